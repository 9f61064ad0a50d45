"""Readers that give a card's place with its value: an Angel Eye with open draws, and antennas."""

from itertools import permutations

import pytest

from controller.game import inputs as inp
from controller.game.cards import Side, Winner
from controller.game.coup import Verdict
from tests.rigs.game import house

NATURAL = "P1=9S B1=2H P2=KD B2=3C"
PLAYER_WINS = inp.ShoeResult(Verdict(Winner.PLAYER, False, False))


def draws(words):
    sides = {"P": Side.PLAYER, "B": Side.BANKER}
    return [inp.Drawn(sides[word[0]], int(word[1]), word[3:] or None) for word in words.split()]


def shoe(words, **rules):
    return house("angel-eye", **rules).deal("S").put(*draws(words))


def test_the_card_to_lamps_work_to_the_last_card():
    table, lit = shoe(""), []
    for draw in draws("P1=2S B1=2D P2=KH B2=3D P3=5H B3=4D"):
        lit += table.put(draw).lit
    assert [lamp[8] for lamp in lit] == list("bpbpb")


def test_a_card_too_many_is_seen_as_it_is_drawn_and_its_value_is_not():
    table = shoe(f"{NATURAL} P3=5H")
    assert (table.misdeals, "5H" in str([table.view, table.staff])) == (["overdraw"], False)


def test_an_unread_draw_holds_the_coup_until_it_is_entered():
    table = shoe("P1=9S B1 P2=KD B2=3C").put(PLAYER_WINS)
    assert (table.misdeals, table.winners) == (["unreadable"], [])
    assert table.rule("enter", 1, 1, card="2H").winners == ["player"]


@pytest.mark.parametrize("between", [inp.Gap(), inp.Elapsed(inp.Timer.PAUSE)])
def test_two_coups_are_not_spliced_though_every_place_is_in_order(between):
    assert shoe("P1=9S B1=2H").put(between, *draws("P2=KD B2=3C"), PLAYER_WINS).view.phase == "hold"


def test_a_kept_card_opens_the_next_coup_face_down():
    table = shoe(NATURAL).put(inp.StrayDrawn(), PLAYER_WINS, inp.StrayKept("8S"), *draws("B1=2D"))
    assert "8S" not in str([table.view, table.staff, table.records()])
    assert table.put(*draws("P2=KH B2=3D"), PLAYER_WINS).records("coup")[1]["player"] == ["8S", "KH"]


def test_a_forced_quit_is_an_interrupted_coup_and_the_shoe_goes_on():
    table = shoe("P1=8S B1=2H").put(inp.Quit(), *draws(NATURAL), PLAYER_WINS)
    assert (table.misdeals, table.view.shoe, table.view.coup, table.view.winner) == (
        ["interrupted"],
        1,
        2,
        "player",
    )


@pytest.mark.parametrize(
    ("around", "number"), [([], 1), ([inp.Cut(), inp.NewShoe(restart=True)], 2), ([inp.Burn("AC")], 2)]
)
def test_a_house_may_go_on_with_the_shoe_after_a_bare_restart(around, number):
    table = shoe(NATURAL, restart_opens_shoe=False).put(PLAYER_WINS, inp.NewShoe(restart=True), *around)
    assert table.put(*draws(NATURAL)).view.shoe == number


def test_antennas_may_report_the_first_four_in_any_order():
    for order in permutations(NATURAL.replace("=", ":").split()):
        table = house().deal(f"{' '.join(order)} {order[0]} END")
        assert (table.misdeals, table.view.player, table.view.banker) == ([], ("9S", "KD"), ("2H", "3C"))


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("P1:9S P1:2H", "wrong_side"),
        ("P1:2S B1:7H P2:KD B2:KC B3:5H", "wrong_side"),
        ("P1:9S B1:2H B2:3C END", "unreadable"),
    ],
)
def test_antennas_still_see_a_misplaced_or_missing_card(words, kind):
    assert house().deal(words).staff.holds[0].kinds == (kind,)


def test_a_unique_tag_is_impossible_a_second_time_in_one_shoe():
    table = house().put(inp.Burn("9S", tag="A1"), inp.CardRead("9S", tag="A2"))
    assert table.misdeals == []
    assert table.put(inp.CardRead("9S", tag="A1")).misdeals == ["impossible_card"]
    assert table.deal("SHOE").put(inp.Burn("9S", tag="A1")).misdeals.count("impossible_card") == 1
