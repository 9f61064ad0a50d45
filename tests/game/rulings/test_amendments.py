"""Rulings that change a coup's cards."""

import pytest

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.play.turn import Refused
from controller.game.rules import Close
from tests.game.rulings.test_rulings import NATURAL, STAKE, UNREAD, last_ruling
from tests.rigs.game import drawn_and_shown, house


def test_a_settled_coup_is_corrected_then_voided_and_each_time_the_money_follows():
    table = house().put(STAKE).deal("9S 8H KD KC END")
    assert table.rule("correct", 1, 1, card="7S", place="P1", revision=1).lit == {"banker"}
    assert table.records("ruling")[0]["before"]["winner"] == "player"
    assert (table.rule("void", 1, 1).lit, table.view.scores) == (set(), ())
    table.rule("key-in", 1, 1, "9S KD", "8H KC")
    paid = [(r["revision"], r["payouts"][0]["change"]) for r in table.records("coup", "void")]
    assert paid == [(1, 500), (2, -1000), (3, 500), (4, 500)]


def test_a_ruling_on_an_earlier_coup_lights_no_winner():
    table = house().deal(f"{UNREAD} 2S").rule("enter", 1, 1, card="2H")
    assert (table.winners, table.lit) == (["player"], {"card_to_banker"})


def test_a_correction_does_not_relight_a_winner_that_was_put_out():
    table = house().deal(NATURAL).put(inp.Connected(False, recent=False))
    assert table.rule("correct", 1, 1, card="8S", place="P1").lit == set()


def test_a_coup_of_an_earlier_shoe_is_ruled_on_and_leaves_this_shoe_alone():
    table = house().deal(NATURAL)
    past = table.state.latest
    table.deal(f"SHOE {NATURAL}").rule("key-in", 1, 1, "2S KD", "9H KC", past=past)
    assert (table.winners[-1], table.lit, table.state.shoe.out) == ("banker", {"player"}, "9S2HKD3C")
    assert len(table.view.scores) == 1


def test_a_card_entered_in_mid_coup_lets_play_go_on():
    table = house().deal("2S ? KD ?").rule("enter", 1, 1, card="KC", place="B2")
    assert table.view.phase == "hold"
    assert table.rule("enter", 1, 1, card="7H").lit == {"card_to_player"}
    assert table.deal("6S END").winners == ["player"]


def test_an_entered_card_may_show_an_overdraw():
    assert house().deal("9S ? KD 3C 5H").rule("enter", 1, 1, card="2H").misdeals == ["unreadable", "overdraw"]
    table = house(remedies={"overdraw": "next-coup"}).deal("9S ? KD 3C 5H END").rule("enter", 1, 1, card="2H")
    assert (table.records("misdeal")[1]["remedy"], table.winners) == ("burn", ["player"])


def test_an_entered_card_may_show_that_another_is_owed():
    table = house().deal("2S ? KD KC END").rule("enter", 1, 1, card="7H")
    assert (table.misdeals, last_ruling(table)) == (["unreadable", "underdraw"], ("held", "open"))
    assert (table.deal("6S END").winners, table.staff.cards_out) == (["player"], 5)


@pytest.mark.parametrize(
    "since",
    [
        inp.CardRead("9S"),
        STAKE,
        inp.Burn("9S"),
        inp.Gap(),
        inp.Ruling(inp.Action.BURN, 1, 2, "S-104", "test"),
    ],
)
def test_but_a_ruling_never_takes_a_card_from_the_next_coup(since):
    table = house().deal("2S ? KD KC END").put(since).rule("enter", 1, 1, card="7H")
    assert (table.misdeals[-1], last_ruling(table)) == ("underdraw", ("held", "held"))


def test_nor_does_it_reopen_a_coup_in_a_house_that_holds_an_underdraw():
    table = house(remedies={"underdraw": "hold"}).deal("2S ? KD KC END").rule("enter", 1, 1, card="7H")
    assert (last_ruling(table), table.staff.holds[0].kinds) == (("held", "held"), ("underdraw",))


def test_an_entered_card_may_show_a_wrong_side_first():
    table = house().deal("P:2S ? P:KD B:3C B:5H END").rule("enter", 1, 1, card="KH")
    assert table.misdeals == ["unreadable", "wrong_side"]


def test_a_card_may_be_entered_before_the_shoe_shows_the_others():
    table = house("angel-eye").deal("S P1 B1 E1").rule("enter", 1, 1, card="2H", place="B1")
    assert table.deal("P1=9S").deal("B1=??").misdeals == ["unreadable"]
    assert table.staff.holds == ()


def test_only_correcting_the_impossible_card_lifts_its_hold():
    table = house(decks=1).deal(f"{NATURAL} 9S 4H QD 2C END").rule("correct", 1, 2, card="4D", place="B1")
    assert table.winners == ["player"]
    table.rule("correct", 1, 2, card="9C", place="P1")
    assert (table.winners, table.state.shoe.out) == (["player"] * 2, "9S2HKD3C9C4DQD2C")


def test_a_correction_that_agrees_with_the_shoe_lifts_a_mismatch():
    table = house("angel-eye").deal(drawn_and_shown("7S 8H KD KC") + " G=player")
    assert table.rule("correct", 1, 1, card="8S", place="P1").winners == []
    assert table.rule("correct", 1, 1, card="9S", place="P1").winners == ["player"]


def test_correcting_a_coup_whose_surplus_was_carried_counts_no_card_twice():
    table = house(remedies={"overdraw": "next-coup"}).deal("9S 2H KD 3C 8C END")
    assert table.rule("correct", 1, 1, card="8S", place="P1").staff.cards_out == 5


def test_a_refusal_does_not_tell_a_secret_card():
    house(face_down=True).deal("9S").rule("correct", 1, 1, card="9S", place="P1")
    table = house().deal("P:9S B:2H P:KD B:3C P:5H").rule("correct", 1, 1, card="5H", place="P3")
    assert last_ruling(table) == ("open", "open")


def test_coups_are_keyed_in_or_voided_while_the_reader_is_down():
    table = house().deal("9S").put(inp.Disconnected("gone")).rule("key-in", 1, 1, "9S KD", "2H 3C")
    assert (table.lit, table.view.lamps.misdeal) == (set(), "blink")
    assert table.rule("key-in", 1, 2, "2S KH 5H", "2D 3D 4D").winners == ["player", "banker"]
    assert (table.rule("void", 1, 3).view.coup, table.staff.cards_out) == (3, 10)


def test_an_interrupted_coup_is_keyed_in_after_the_shoe_has_changed():
    table = house().deal("9S 2H SHOE").rule("key-in", 1, 1, "9S KD", "2H 3C")
    assert (table.records("coup")[0]["revision"], table.lit, table.staff.cards_out) == (1, set(), 0)


def test_a_concealed_coup_stays_held_while_any_card_is_unread():
    table = house("angel-eye").deal("S P1 B1 P2 B2 P2=KD B2=3C G=player")
    assert table.rule("enter", 1, 1, card="9S", place="P1").staff.holds[0].kinds == ("unreadable",)
    assert [record["type"] for record in table.records()] == ["misdeal", "held", "held", "ruling"]
    assert table.rule("enter", 1, 1, card="2H").winners == ["player"]


def test_a_face_down_card_cannot_be_entered_in_a_sound_coup():
    with pytest.raises(Refused, match="has no unread card"):
        house("angel-eye").deal("S P1").rule("enter", 1, 1, card="9S")


def test_a_correction_lifts_no_hold_that_it_does_not_explain():
    table = house("angel-eye").deal(f"S P1 B1 {drawn_and_shown('9S 2H KD 3C')[3:]} G=player")
    assert table.rule("correct", 1, 1, card="8S", place="P1").winners == []
    table = house(decks=1, face_down=True).deal("9S 9S").rule("correct", 1, 1, card="9S", place="B1")
    assert table.staff.holds[0].kinds == ("impossible_card",)
    table = house(decks=1).deal("9S 9S ? 3C END").rule("enter", 1, 1, card="KD")
    assert table.staff.holds[0].kinds == ("impossible_card",)


def test_an_impossible_card_is_corrected_after_its_shoe():
    table = house(decks=1).deal("9S 9S KD 3C END SHOE").rule("correct", 1, 1, card="5S", place="B1")
    assert table.winners == ["player"]


def test_a_coup_is_not_reopened_once_a_free_hand_or_another_shoe_follows_it():
    table = house().deal("2S ? KD KC END").rule("free-hand", 1, 2).rule("enter", 1, 1, card="7H")
    assert last_ruling(table) == ("held", "held")
    table = house().deal(f"2S ? KD KC END {NATURAL}").rule("enter", 1, 1, card="7H")
    assert last_ruling(table) == ("held", "held")


def test_a_keyed_in_coup_has_its_dealer():
    assert house().put(inp.Duty("D-7")).rule("key-in", 1, 1, "9S KD", "2H 3C").records()[0]["dealer"] == "D-7"


def test_a_correction_that_still_differs_from_the_shoe_settles_nothing():
    table = house("angel-eye", close=Close.BUTTON).deal(drawn_and_shown("7S 8H KD KC") + " G=player")
    assert table.rule("correct", 1, 1, card="8S", place="P1").misdeals == []  # it is judged at the close
    table.press("result").press("silence").rule("correct", 1, 1, card="6S", place="P1")
    assert not any(isinstance(event, ev.Escalated) for event in table.events)
    assert table.staff.holds[0].kinds == ("result_mismatch",)


def test_places_count_within_each_hand():
    table = house().deal("2S 2D KH 3D 5H 4D END").rule("correct", 1, 1, card="3C", place="B2")
    assert table.view.banker == ("2D", "3C", "4D")
    assert (
        house().deal("2S 7D KH KD 5H END").rule("correct", 1, 1, card="QD", place="B2").view.banker[1] == "QD"
    )
    assert (
        house().deal("6S 2D KH KD 5H END").rule("correct", 1, 1, card="QD", place="B2").view.banker[1] == "QD"
    )


def test_a_ruling_lights_no_winner_while_the_place_is_lost():
    table = house().deal(UNREAD).put(inp.Connected(False, recent=False)).rule("enter", 1, 1, card="2H")
    assert (table.winners, table.lit) == (["player"], set())


def test_a_wrong_side_is_found_by_an_entered_card_whatever_else_holds_the_coup():
    table = house(decks=1).deal("P:2S ? P:2S B:3C B:5H END").rule("enter", 1, 1, card="KH")
    assert table.misdeals == ["unreadable", "impossible_card", "wrong_side"]


def test_a_surplus_card_is_still_kept_if_the_hold_is_lifted_before_the_close():
    table = house(decks=1, remedies={"overdraw": "next-coup"}).deal("9S 2H KD 3C 9S")
    table.rule("correct", 1, 1, card="8S", place="P1").deal("END")
    assert (table.view.prompt, table.state.coup.carried) == ("Player wins. Keep extra card", True)


def test_a_ruling_on_an_earlier_coup_does_not_relight_the_latest():
    table = house().deal(f"{UNREAD} {NATURAL}").put(inp.Connected(False, recent=False))
    assert table.rule("enter", 1, 1, card="2H").lit == set()
