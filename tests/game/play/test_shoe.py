"""The life of a shoe."""

from random import Random

import pytest

from controller.game import inputs as inp
from controller.game.play.shoe import CARRIED_HOLDS
from controller.game.rules import Rules
from tests.rigs.game import drawn_and_shown, house

NATURAL = "9S 2H KD 3C END"
CONCEALED = drawn_and_shown("9S 2H KD 3C") + " G=player"


def with_cards_left(left, protocol="text", **rules):
    """A one-deck shoe whose other cards were burned unseen, after a first coup."""
    table = house(protocol, decks=1, **rules)
    table.deal(
        "9D 2D KH 3D END" if protocol == "text" else "S " + drawn_and_shown("9D 2D KH 3D") + " G=player"
    )
    table.put(*[inp.Burn(None)] * (48 - left))
    table.events.clear()
    return table


def test_a_shoe_with_no_cards_is_not_replaced():
    table = house().deal("SHOE SHOE").press("new_shoe")
    assert table.view.shoe == 1
    assert table.deal("BURN:AS SHOE").view.shoe == 2
    assert table.deal(NATURAL).press("new_shoe").view.shoe == 3
    assert (table.view.coup, table.view.scores, table.lit) == (1, (), set())


def test_a_void_uses_up_its_number():
    assert house().deal("9S").rule("void", 1, 1).clear().deal(NATURAL).records("coup")[0]["coup"] == 2


@pytest.mark.parametrize(
    ("burn", "words", "says"),
    [
        (None, "SHOE BURN:2S BURN:? BURN:4S", ""),
        (None, "SHOE BURN:QS" + " BURN:?" * 10, ""),
        (None, "SHOE BURN:2S BURN:?", "2, not 3"),
        (None, "SHOE BURN:2S", "1, not 3"),
        (None, "BURN:AS BURN:? BURN:?", "3, not 2"),
        (None, "BURN:5S BURN:?", "2, not 6"),
        (None, "SHOE BURN:? BURN:?", ""),
        (None, "SHOE", ""),
        (None, "BURN:5S", ""),
        (3, "SHOE BURN:5S BURN:? BURN:?", ""),
        (3, "SHOE BURN:AS BURN:?", "2, not 3"),
        (0, "SHOE BURN:5S", "1, not 0"),
    ],
)
def test_the_opening_burn_is_counted_if_it_was_seen(burn, words, says):
    table = house(burn=burn).deal(f"{words} {NATURAL}")
    assert (table.misdeals, table.lit) == (["burn_count"] if says else [], {"player"})
    assert says in table.staff.message
    assert table.deal(f"BURN:7S BURN:8S {NATURAL}").misdeals == (["burn_count"] if says else [])


def test_an_angel_eyes_burn_is_not_counted_unless_all_of_it_was_heard():
    assert house("angel-eye").deal(f"C=3S X=4S {CONCEALED}").misdeals == ["burn_count"]
    assert house("angel-eye").deal(f"X=9D X=4S {CONCEALED}").misdeals == []
    assert house("angel-eye").deal(f"C=2S -X=4S X=5S {CONCEALED}").misdeals == ["lost_frames"]


@pytest.mark.parametrize(
    ("burn", "words", "partial"),
    [
        (None, "", True),
        (None, "SHOE", True),
        (None, "SHOE BURN:AS BURN:?", False),
        (0, "SHOE", False),
        (0, "", True),
    ],
)
def test_a_shoe_whose_burn_was_not_seen_is_partial(burn, words, partial):
    assert house(burn=burn).deal(f"{words} {NATURAL} 9D").staff.partial is partial


@pytest.mark.parametrize(("burn", "burned"), [(None, "2S 7H 8H"), (2, "5S 7H"), (0, "")])
def test_a_reader_may_send_the_burn_as_ordinary_cards(burn, burned):
    table = house(burn=burn, burn_marked=False).deal("SHOE")
    assert table.view.phase == ("burn" if burned else "waiting")
    assert [record["type"] for record in table.deal(burned).clear().deal(NATURAL).records()] == ["coup"]


def test_a_card_put_on_a_hand_is_no_burn():
    table = house(burn_marked=False).deal("SHOE 2S 7H P:9S B:2H P:KD B:3C END")
    assert (table.winners, len(table.records("held")), table.staff.cards_out) == ([], 1, 2)


@pytest.mark.parametrize(
    ("words", "last"), [(f"CUT {NATURAL}", 1), (f"9S CUT {NATURAL[3:]} CUT {NATURAL}", 2)]
)
def test_the_cut_card_names_the_last_coup(words, last):
    table = house().deal(words)
    assert (table.view.last_coup, table.misdeals, table.view.prompt) == (
        last,
        [],
        "Player wins. Change the shoe",
    )
    assert (table.deal("8D 4H QD 2C END").misdeals, table.lit) == (["past_cut"], {"player"})
    assert table.deal("SHOE").view.last_coup is None


def test_a_cut_card_behind_a_carried_card_is_not_before_that_coups_first():
    table = house(remedies={"overdraw": "next-coup"}).deal("9S 2H KD 3C 5H END").press("cut_card")
    assert table.view.last_coup == 3


@pytest.mark.parametrize(("kind", "words"), [("past_cut", f"CUT {NATURAL}"), ("burn_count", "SHOE BURN:5S")])
def test_a_house_may_hold_for_a_notice(kind, words):
    assert house(remedies={kind: "hold"}).deal(f"{words} {NATURAL}").records("held")[0]["kinds"] == [kind]


def test_one_copy_more_than_the_decks_hold_is_impossible():
    table = house(decks=2).deal(f"{NATURAL} 9S 4H QD 2C END")
    assert table.misdeals == []
    assert (table.deal("9S 5H JD AC END").misdeals, table.view.phase) == (["impossible_card"], "hold")
    assert "One more 9S is out than a shoe of 104 cards holds." in table.staff.message
    assert table.deal(f"SHOE {NATURAL}").misdeals == ["impossible_card"]


@pytest.mark.parametrize(
    ("protocol", "words"),
    [
        ("text", f"{NATURAL} BURN:9S"),
        ("text", "9S 2H KD 3C 9S"),
        ("angel-eye", "S P1 B1 P2 B2 P1=9S B1=2H P2=KD B2=3C i=9S"),
        ("angel-eye", "S " + drawn_and_shown("9S 2H KD 3C 9S")),
    ],
)
def test_an_impossible_burned_or_surplus_card_is_not_named(protocol, words):
    message = house(protocol, decks=1).deal(words).records("misdeal")[-1]["message"]
    assert "One more copy of a card is out than the decks hold." in message


@pytest.mark.parametrize(
    ("protocol", "words"),
    [
        ("text", "9S 2H KD"),
        ("text", "2S 7H KD KC"),
        ("angel-eye", "P1 B1 P2"),
        ("angel-eye", drawn_and_shown("2S 7H KD KC") + " G=banker"),
    ],
)
def test_a_short_shoe_is_void_and_says_so_until_the_shoe_is_changed(protocol, words):
    table = with_cards_left(3 + ("KC" in words), protocol).deal(words)
    assert [record["type"] for record in table.records()] == ["misdeal", "void"]
    assert (table.view.misdeal, table.view.prompt) == ("short_shoe", "Coup 2 void. Change the shoe")
    table.clear().deal(NATURAL if protocol == "text" else CONCEALED)
    assert (table.view.shoe, table.view.coup, table.lit, table.misdeals) == (2, 1, {"player"}, ["short_shoe"])


def test_a_shoe_restarted_when_its_cards_ran_out_is_short_not_interrupted():
    assert with_cards_left(4, "angel-eye").deal("P1 B1 P2 B2 S").misdeals == ["short_shoe"]
    assert with_cards_left(5, "angel-eye").deal("P1 B1 P2 B2 S").misdeals == ["interrupted"]
    assert with_cards_left(4).deal("9S 2H KD 3C SHOE").misdeals == ["interrupted"]
    assert with_cards_left(5).deal("2S 7H KD KC END").misdeals == ["underdraw"]


@pytest.mark.parametrize(("protocol", "coup"), [("text", NATURAL), ("angel-eye", CONCEALED)])
def test_the_last_cards_may_just_finish_a_coup_and_the_next_card_opens_a_shoe(protocol, coup):
    table = with_cards_left(4, protocol).deal(coup)
    assert table.view.prompt == "Player wins. Change the shoe"
    assert [(r["type"], r["shoe"]) for r in table.deal(coup).records()] == [("coup", 1), ("coup", 2)]


def test_a_coup_that_never_ends_cannot_outgrow_its_shoe():
    table = house(decks=1).put(*[inp.CardRead(None)] * 60)
    assert (table.view.shoe, table.misdeals[6]) == (2, "short_shoe")


def test_the_dealer_stays_and_the_pack_goes_with_its_shoe():
    table = house().put(inp.Duty("D-7", "A1")).deal("9S").put(inp.Duty("D-8")).deal(NATURAL[3:])
    table.deal(f"{NATURAL} SHOE {NATURAL}").put(inp.Duty(pack="B2")).deal(f"SHOE {NATURAL}")
    assert [(r["dealer"], r["pack"]) for r in table.records()] == [
        ("D-7", "A1"),
        ("D-8", "A1"),
        ("D-8", ""),
        ("D-8", "B2"),
    ]


def test_only_so_many_holds_are_carried_into_a_new_shoe():
    table, random = house(decks=8), Random(1)
    for _ in range(CARRIED_HOLDS + 1):
        table.deal(f"? ? ? {random.choice('23456789')}{random.choice('SHDC')} END")
    assert [hold.coup for hold in table.deal("SHOE").staff.holds] == list(range(2, 34))


def test_a_house_may_hold_a_short_shoe():
    table = with_cards_left(3, remedies={"short_shoe": "hold"}).deal("9S 2H KD")
    assert [record["type"] for record in table.records()] == ["misdeal", "held"]
    assert "All 52 cards are out" in table.staff.message
    assert "void" not in table.staff.message


def test_a_short_shoe_is_closed_at_once_and_its_last_frames_are_no_coup():
    table = with_cards_left(3, "angel-eye").deal("P1 B1 P2 P1=9S B1=2H G=tie")
    assert [record["type"] for record in table.records()] == ["misdeal", "void"]
    table = with_cards_left(4, "angel-eye").deal("P1 B1 P2 B2 S")
    assert [record["type"] for record in table.records()] == ["misdeal", "void"]


@pytest.mark.parametrize(
    ("protocol", "word"),
    [("text", "BURN:9S"), ("text", "9S"), *(("angel-eye", w) for w in ("d", "i=9S", "P1"))],
)
@pytest.mark.parametrize(("left", "shoe"), [(1, 1), (0, 2)])
def test_any_card_after_the_last_is_from_a_new_shoe(protocol, word, left, shoe):
    assert with_cards_left(left, protocol).deal(word).view.shoe == shoe


def test_a_coup_is_not_reopened_for_a_card_that_the_shoe_does_not_hold():
    for left, status in ((5, "open"), (4, "held")):
        table = with_cards_left(left).deal("2S ? KD KC END").rule("enter", 1, 2, card="7H")
        assert table.records("ruling")[0]["after"]["status"] == status


def test_a_fixed_burn_that_was_not_seen_is_not_too_few():
    assert house(burn=3).deal(f"SHOE {NATURAL}").misdeals == []


def test_the_cut_card_counts_once_and_not_before_the_shoe_is_announced():
    assert house().deal(f"CUT {NATURAL} CUT").view.last_coup == 1
    assert house().deal("CUT SHOE").view.last_coup is None


def test_a_shoe_with_only_a_void_in_it_is_still_used():
    table = house().deal("SHOE").put(inp.Disconnected("gone")).rule("void", 1, 1)
    assert table.rule("new-shoe", 1, 2).view.shoe == 2
    assert house().deal("SHOE BURN:AS").rule("new-shoe", 1, 1).view.shoe == 2


def test_a_change_of_dealer_does_not_spend_a_pack_that_waits_for_its_shoe():
    table = house().deal(NATURAL).put(inp.Duty(pack="B2"), inp.Duty("D-8"))
    assert table.deal(f"SHOE {NATURAL}").records()[-1]["pack"] == "B2"


def test_an_impossible_card_that_is_face_down_is_not_named():
    assert "9S" not in house(decks=1, face_down=True).deal("9S 9S").staff.message


def test_a_coup_held_for_a_mismatch_is_not_short_as_well():
    table = with_cards_left(5, "angel-eye").deal(drawn_and_shown("2S QH KD KC 5H", "B3") + " G=tie")
    assert table.misdeals == ["result_mismatch"]


def test_strays_cannot_outgrow_a_shoe_either():
    assert with_cards_left(5, "angel-eye").deal("P1" + " d" * 7).view.shoe == 2


def test_a_shoe_has_the_most_decks_that_any_rules_gave_it_while_it_was_dealt():
    table = house(decks=1).deal(NATURAL)
    table.put(inp.Started("B07", Rules(decks=2)), inp.Connected(False)).clear().deal(NATURAL)
    assert (table.winners, table.misdeals) == (["player"] * 2, [])
    assert "than a shoe of 104 cards holds" in table.deal("9S").records("misdeal")[0]["message"]
