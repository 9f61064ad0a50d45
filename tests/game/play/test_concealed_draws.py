"""Incidents at a table with a shoe that draws face down."""

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.baccarat.wagers import Wager
from controller.game.coup import Verdict
from controller.game.rules import Close
from tests.rigs.game import drawn_and_shown, house

DRAWS, SHOWS = "P1 B1 P2 B2", "P1=9S B1=2H P2=KD B2=3C"
NATURAL = f"{DRAWS} {SHOWS} G=player"
SIX_CARDS = drawn_and_shown("2S 2D KH 3D 5H 4D") + " G=banker"
STAKE = inp.Stake((Bet(1, Wager.BANKER, 500),))


def shoe(words="", **rules):
    return house("angel-eye", **rules).deal(f"S {words}")


def story_of(table):
    return [record.get("kind") or record.get("winner") or record["type"] for record in table.records()]


def losing(words, lost):
    """Those frames, less the ones at these indexes."""
    return " ".join("-" * (at in lost) + word for at, word in enumerate(words.split()))


def test_the_card_lamps_stop_after_the_fourth_draw():
    table = shoe("P1 B1 P2")
    assert table.lit == {"card_to_banker"}
    assert (table.deal("B2 P3").lit, table.view.player) == (set(), ("??", "??", "??"))


def test_a_result_given_twice_settles_once():
    assert story_of(shoe(f"{NATURAL} G=player P")) == ["player"]


@pytest.mark.parametrize(
    ("cards", "result", "says"),
    [
        ("9S 2H KD 3C", "banker", "The shoe gives a Banker win, but the cards give a Player win."),
        ("9S 2H KD 3C", "tie", "The shoe gives a tie, but"),
        ("9S 2H KD 3C", "player+pp", "The shoe gives a Player pair, but the cards give no pair."),
        ("9S 2H KD 2C", "player", "The shoe gives no pair, but the cards give a Banker pair."),
        ("2S 9H KD KC", "six", "The shoe says that Banker wins on 6, but Banker has 9."),
    ],
)
def test_the_shoes_word_is_never_taken(cards, result, says):
    table = shoe(f"{drawn_and_shown(cards)} G={result}")
    assert story_of(table) == ["result_mismatch", "held"]
    assert says in table.staff.message


def test_a_banker_win_on_six_agrees_and_an_unknown_result_does_not():
    assert story_of(shoe(drawn_and_shown("2S 6H KD KC AS") + " G=six")) == ["banker"]
    assert shoe(f"{DRAWS} {SHOWS}").put(inp.ShoeResult(Verdict(None, False, False))).misdeals == [
        "result_mismatch"
    ]


@pytest.mark.parametrize(
    "words",
    [
        f"B1 P1 P2 B2 {SHOWS}",
        f"P1 P2 B2 {SHOWS}",
        f"P1 B1 B1 P2 B2 {SHOWS}",
        f"P1 B1 P2 {SHOWS}",
        f"P1 B1 P2 d B2 {SHOWS}",
        f"{DRAWS} B3 P3 P1=2S B1=2D P2=KH B2=3D P3=5H B3=4D",
        f"{DRAWS} P1=2S B1=7D P2=KH B2=KS P3 P3=7H",
    ],
)
def test_frames_out_of_turn_are_a_break(words):
    assert set(story_of(shoe(f"{words} G=player"))) == {"lost_frames", "held"}


def test_two_values_for_one_card_are_a_mismatch():
    assert story_of(shoe(f"{DRAWS} P1=8S {SHOWS} G=player")) == ["result_mismatch", "held"]


def test_an_overdraw_lights_the_lamp_at_once_and_is_recorded_at_the_close():
    table = shoe(f"{DRAWS} E2")
    assert (table.lit, table.view.misdeal, table.records()) == ({"misdeal", "buzzer"}, "overdraw", [])
    table.deal(f"d i=7S e2 {SHOWS} G=player E2")
    assert (story_of(table), table.staff.cards_out) == (["overdraw", "player"], 5)
    assert table.records("misdeal")[0]["remedy"] == "burn"


@pytest.mark.parametrize("extra", ["E2", "d", "i=7S", "d i=7S"])
def test_any_one_sign_of_a_surplus_card_is_an_overdraw(extra):
    table = shoe(f"{DRAWS} {extra} {SHOWS} G=player {SIX_CARDS}", remedies={"overdraw": "next-coup"})
    assert story_of(table) == ["overdraw", "player", "banker"]


@pytest.mark.parametrize(("remedy", "free"), [("burn", False), ("free-hand", True)])
def test_a_surplus_card_that_the_shoe_keeps_opens_the_next_coup(remedy, free):
    table = shoe(f"{DRAWS} E2 d e2 {SHOWS} G=player", remedies={"overdraw": remedy})
    assert table.view.prompt == "Player wins. Keep extra card"
    assert table.records("misdeal")[0]["remedy"] == ("free-hand" if free else "next-coup")
    table.deal(SIX_CARDS.replace("P1", "R", 1))
    assert (story_of(table), table.staff.cards_out) == (["overdraw", "player", "banker"], 10)
    assert table.records("coup")[1]["free_hand"] is free


def test_a_surplus_card_may_be_disclosed_after_the_close():
    table = shoe(f"{DRAWS} E2 d {SHOWS} G=player i=7S")
    assert (table.view.prompt, table.state.shoe.out) == ("Player wins. Burn extra card", "9S2HKD3C7S")


@pytest.mark.parametrize(("then", "out"), [("i=7S P1", 6), ("R", 5)])
def test_a_card_drawn_after_the_close_is_an_overdraw_of_that_coup(then, out):
    table = shoe(f"{NATURAL} E2 d")
    assert (story_of(table), table.lit) == (["player", "overdraw"], {"player", "misdeal", "buzzer"})
    assert table.deal(then).staff.cards_out == out


def test_a_burn_between_coups_is_routine():
    table = shoe(f"{NATURAL} d i=7S {SIX_CARDS}")
    assert (story_of(table), table.staff.cards_out) == (["player", "banker"], 11)


@pytest.mark.parametrize("extra", ["E2 d d", "E2 d i=7S i=8S"])
def test_two_surplus_cards_hold_the_coup(extra):
    assert story_of(shoe(f"{DRAWS} {extra} {SHOWS} G=player")) == ["overdraw", "held"]


@pytest.mark.parametrize(("result", "ending"), [("player", "player"), ("banker", "held")])
def test_a_surplus_card_that_the_shoe_counted_is_one_misdeal(result, ending):
    assert story_of(shoe(drawn_and_shown("9S 2H KD 3C 2C") + f" G={result}")) == ["overdraw", ending]


def test_an_underdraw_is_made_good_by_the_card_and_a_second_result():
    table = shoe(drawn_and_shown("2S 7H KD KC") + " G=banker")
    assert table.lit == {"card_to_player", "misdeal", "buzzer"}
    table.deal("P3 P1=2S B1=7H P2=KD B2=KC P3=6S G=player")
    assert story_of(table) == ["underdraw", "player"]


@pytest.mark.parametrize(
    "words", [f"P1 E1 e1 B1 P2 B2 {SHOWS[6:]}", f"{DRAWS} P1=?? {SHOWS[6:]}", f"{DRAWS} {SHOWS[6:]}"]
)
def test_an_unread_card_holds_the_coup_until_it_is_entered(words):
    table = shoe(f"{words} G=player")
    assert story_of(table) == ["unreadable", "held"]
    assert table.rule("enter", 1, 1, card="9S").lit == {"player"}


def test_an_entered_card_is_checked_against_the_shoes_result():
    table = shoe(f"{DRAWS} {SHOWS[6:]} G=banker").rule("enter", 1, 1, card="9S")
    assert (table.misdeals, table.winners) == (["unreadable", "result_mismatch"], [])


def test_other_errors_are_shown_and_are_no_misdeal():
    table = shoe("P1 E7")
    assert (table.staff.message, table.records()) == ("The shoe reports: draw time-out.", [])
    assert table.deal("e7").staff.message == ""
    assert shoe("E2").records() == []


@pytest.mark.parametrize("cause", ["S", "P1", "R", "C=2C"])
def test_a_restart_or_a_new_coup_in_mid_coup_holds_it(cause):
    table = shoe(f"P1 B1 {cause}")
    assert (story_of(table), table.view.misdeal) == (["interrupted", "held"], "interrupted")


@pytest.mark.parametrize("close", [Close.BUTTON, Close.TIMER])
def test_another_close_waits_for_the_shoes_result(close):
    table = shoe(f"{DRAWS} {SHOWS}", close=close).press("result").elapse("quiet")
    assert table.deal("G=player").records() == []
    assert story_of(table.press("result").elapse("quiet")) == ["player"]
    assert story_of(table.deal(f"{SIX_CARDS} P1")) == ["player", "interrupted", "held"]


def test_with_a_timer_an_underdraw_shows_at_the_shoes_result():
    assert shoe(drawn_and_shown("2S 7H KD KC") + " G=banker", close=Close.TIMER).misdeals == ["underdraw"]


def test_the_rest_of_a_voided_coup_is_not_a_new_coup():
    table = shoe("P1 B1").rule("void", 1, 1).deal(f"{NATURAL[6:]} E2 d R B1")
    assert story_of(table) == ["void", "ruling"]
    assert table.staff.current_coup == 2
    assert story_of(shoe("P1").rule("void", 1, 1).deal(NATURAL)) == ["void", "ruling", "player"]
    assert story_of(shoe("P1").press("new_shoe").deal(NATURAL[3:])) == ["interrupted", "held"]


def test_a_third_card_to_the_wrong_hand_is_a_mismatch_and_not_an_underdraw():
    assert story_of(shoe(drawn_and_shown("2S KH KD KC 5H", "B3") + " G=tie")) == ["result_mismatch", "held"]
    table = shoe(drawn_and_shown("2S 7H KD KC 5H", "B3") + " G=tie")
    assert (story_of(table), table.view.player) == (["result_mismatch", "held"], ("2S", "KD", "5H"))


@pytest.mark.parametrize("draws", ["P1 P2", f"{DRAWS} B3 P3", "P1 B1 B1", f"{DRAWS} P1=9S P3"])
def test_the_order_is_checked_as_the_cards_leave_the_shoe(draws):
    assert shoe(draws).misdeals == ["lost_frames"]


def test_each_card_that_left_the_shoe_is_counted_once():
    assert [shoe(words).staff.cards_out for words in ("P1 B1 B1", f"{DRAWS} P1=9S P3", f"{DRAWS} d")] == [
        2,
        4,
        5,
    ]


@pytest.mark.parametrize(
    ("words", "out"),
    [
        (f"{NATURAL} d", "9S2HKD3C??"),
        (f"{NATURAL} i=??", "9S2HKD3C"),
        (f"{DRAWS} {SHOWS[:-6]} G=player i=7S", "9S2HKD??7S"),
        (f"{DRAWS} {SHOWS[:-6]} G=player R", "9S2HKD??"),
        (f"X=?? {NATURAL} d i=7S i=8S", "??9S2HKD3C7S8S"),
        (f"X=?? {NATURAL} d i=7S R", "??9S2HKD3C7S"),
        (f"{DRAWS} d {SHOWS} G=player d i=7S i=8S", "9S2HKD3C??7S8S"),
        (f"{DRAWS} d i=7S d {SHOWS} G=player i=8S", "9S2HKD3C7S8S"),
        (f"{DRAWS} d i=7S d i=8S {SHOWS} G=player", "9S2HKD3C7S8S"),
        (f"{DRAWS} d i=7S d {SHOWS} G=player R", "9S2HKD3C7S"),
        ("d i=7S d R", "7S"),
    ],
)
def test_cards_drawn_outside_a_coup_are_counted_where_they_came(words, out):
    table = shoe(words)
    assert table.state.shoe.out == out
    assert all(coup.run in out for coup in table.state.coups)


def test_a_kept_card_opens_the_coup_and_locks_its_stakes():
    table = shoe(f"{SIX_CARDS} {DRAWS} E2 d {SHOWS} G=player R").put(STAKE)
    assert (table.records()[-1]["type"], table.lit) == ("late_stake", {"card_to_banker"})
    assert story_of(table.deal(f"{SIX_CARDS[3:-9]} G=tie"))[-2:] == ["result_mismatch", "held"]
    assert [score.coup for score in table.view.scores] == [1, 2]


def test_a_kept_card_ends_the_skipping_of_a_voided_coup():
    table = shoe("P1").rule("void", 1, 1).deal(NATURAL.replace("P1", "R", 1))
    assert story_of(table) == ["void", "ruling", "player"]


def test_an_overdraw_in_a_coup_that_is_a_card_short_is_held():
    table = shoe(f"{DRAWS} E2 P1=2S B1=7H P2=KD B2=KC G=banker")
    assert story_of(table) == ["overdraw", "held"]


def test_a_surplus_card_that_a_shoe_has_shown_cannot_open_the_next_coup():
    table = shoe(
        drawn_and_shown("9S 2H KD 3C KC") + f" G=player {SIX_CARDS}", remedies={"overdraw": "next-coup"}
    )
    assert story_of(table) == ["overdraw", "player", "banker"]


def test_a_card_shown_as_unreadable_lights_the_lamp_before_the_close():
    assert shoe(f"{DRAWS} P1=??").view.misdeal == "unreadable"


def test_after_an_early_close_the_shoes_first_result_is_forgotten():
    table = shoe(drawn_and_shown("2S 7H KD KC") + " G=banker P3 P3=6S", close=Close.TIMER).elapse("quiet")
    assert story_of(table) == ["underdraw"]


def test_a_house_may_void_a_mismatch():
    table = shoe(f"{DRAWS} {SHOWS} G=tie", remedies={"result_mismatch": "void"})
    assert (story_of(table), table.records()[0]["remedy"]) == (["result_mismatch", "void"], "void")
    assert shoe(f"{DRAWS} {SHOWS} G=tie").records()[0]["remedy"] == "hold"


def test_a_first_card_drawn_after_any_was_shown_begins_a_new_coup():
    assert shoe("B1=2H P1").view.coup == 2


def test_a_coup_opened_by_a_kept_card_is_checked_as_any_other():
    table = shoe(drawn_and_shown("2S 7H KD KC 5H", "B3").replace("P1", "R", 1) + " G=tie")
    assert table.misdeals == ["result_mismatch"]


def test_an_overdraw_after_an_underdraw_is_what_the_display_names():
    table = shoe(drawn_and_shown("2S 7H KD KC") + " G=banker P3 E2")
    assert (table.view.misdeal, table.view.prompt) == ("overdraw", "Extra card. Draw no more")
    assert table.staff.message.endswith("The shoe reports a card too many. Draw no more.")


def test_a_coup_interrupted_after_an_overdraw_is_one_record():
    assert shoe(f"{DRAWS} E2 S").misdeals == ["interrupted"]


@pytest.mark.parametrize("close", [Close.READER, Close.BUTTON, Close.TIMER])
def test_a_result_with_no_cards_is_closed_at_once_and_cannot_be_accepted(close):
    table = shoe("G=tie", close=close)
    assert (story_of(table), table.staff.holds[0].actions) == (["lost_frames", "held"], ("key-in", "void"))
    assert story_of(table.deal(NATURAL).press("result").elapse("quiet")) == ["lost_frames", "held", "player"]


def test_a_result_given_again_causes_nothing():
    table = shoe(NATURAL)
    events = list(table.events)
    assert table.deal("G=player").events == events
