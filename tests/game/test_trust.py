"""The one rule, as a supervisor learns it. `tests/explorer` checks it in every order."""

import pytest

from controller.game import inputs as inp
from controller.game import trust
from controller.game.baccarat.settlement import Bet
from controller.game.play.turn import Refused
from controller.game.rules import Close
from controller.game.trust import MOVES, Signal, Trust
from tests.rigs.game import drawn_and_shown, house

PLAYER, BANKER = "9S 2H KD 3C", "2S 2D KH 3D 5H 4D"
CONCEALED = drawn_and_shown(PLAYER) + " G=player"
STAKE = inp.Stake((Bet(1, "banker", 500),))
BREAKS = {
    "outage": [inp.Disconnected("unplugged"), inp.Connected(False)],
    "restart": [inp.Started("B07", house().state.rules), inp.Connected(False, recent=False)],
    "freeze": [inp.Frozen()],
    "gap": [inp.Gap()],
    "noise": [inp.CardRead(None, garbled=True)],
    "a card that may have been scanned twice": [inp.CardRead("9S", twin=True)],
}
each_break = pytest.mark.parametrize("broken", BREAKS.values(), ids=BREAKS)


def test_only_a_person_or_the_readers_own_first_card_finds_the_place():
    finders = {
        signal
        for state, row in MOVES.items()
        for signal, after in row.items()
        if after in trust.FOLLOWING and state not in trust.FOLLOWING
    }
    assert finders == {Signal.CLEAR, Signal.BY_HAND, Signal.SHOE_BEGINS, Signal.FIRST_ANTENNA}
    assert set(MOVES) == set(Trust)


@each_break
def test_a_break_between_coups_needs_table_clear_and_no_supervisor(broken):
    table = house().deal(f"{PLAYER} END").put(*broken)
    assert (table.view.prompt, table.view.following, table.lit) == (
        "Lost my place. Table clear?",
        False,
        set(),
    )
    assert (table.clear().deal(f"{BANKER} END").lit, table.staff.holds) == ({"banker"}, ())


@each_break
@pytest.mark.parametrize("dealt", range(1, 7))
def test_a_break_in_a_coup_holds_it_and_hides_its_cards(broken, dealt):
    cards = BANKER.split()
    table = house().deal(" ".join(cards[:dealt])).put(*broken).deal(" ".join([*cards[dealt:], "END"]))
    assert (table.winners, table.view.player, table.misdeals) == ([], (), ["lost_frames"])
    table.rule("key-in", 1, 1, "2S KH 5H", "2D 3D 4D", table_clear=True).deal(f"{PLAYER} END")
    assert (table.winners, table.lit, table.staff.cards_out) == (["banker", "player"], {"player"}, 10)


@each_break
def test_stakes_that_stood_through_a_break_wait_for_a_supervisor(broken):
    table = house().put(STAKE, *broken).clear().deal(f"{PLAYER} END")
    assert table.winners == []
    assert table.rule("accept", 1, 1).records("coup")[0]["payouts"][0]["net"] == -500


@each_break
def test_no_stake_is_taken_while_the_place_is_lost(broken):
    table = house().put(*broken, STAKE)
    assert (table.staff.bets, len(table.records("late_stake")), table.view.takes_stakes) == ((), 1, False)


def test_neither_a_close_nor_a_new_shoe_nor_time_finds_the_place():
    table = house().put(inp.Gap()).deal(f"{PLAYER} END SHOE BURN:AC BURN:7C")
    table.put(*map(inp.Elapsed, inp.Timer)).deal(f"{BANKER} END")
    assert (table.winners, table.view.following) == ([], False)


@pytest.mark.parametrize(
    ("cards", "squeeze"), [("2S", False), ("2S 2D KH", False), ("2S 2D KH 3D", True), (BANKER, True)]
)
def test_a_pause_is_a_break_among_the_first_four_cards(cards, squeeze):
    table = house().deal(cards).elapse("pause").deal(f"{BANKER.removeprefix(cards)} END")
    assert table.winners == ["banker"] * squeeze


def test_where_a_timer_closes_any_pause_in_a_coup_is_a_break():
    assert not house(close=Close.TIMER).deal("2S 2D KH 3D").elapse("pause").view.following


@pytest.mark.parametrize("cards", [PLAYER, "2S 2D KH 3D END"])
def test_a_late_card_joins_no_coup(cards):
    table = house().deal(cards).elapse("pause").deal("5H")
    assert (table.view.following, table.staff.cards_out) == (False, 4)


def test_table_clear_does_nothing_on_an_empty_felt_and_lifts_no_hold():
    assert house().deal(f"{PLAYER} END").clear().lit == {"player"}
    table = house().deal("9S").put(inp.Gap()).deal("CLEAR")
    assert (table.view.following, len(table.staff.holds)) == (True, 1)


def test_table_clear_in_mid_coup_is_a_break():
    table = house().deal("9S").clear()
    assert (table.misdeals, table.view.following) == (["interrupted"], False)


def test_table_clear_waits_for_the_reader():
    table = house().deal("9S").put(inp.Disconnected("gone"))
    with pytest.raises(Refused, match="the reader is away"):
        table.rule("void", 1, 1, table_clear=True)
    assert not table.clear().put(inp.Connected(False)).view.following


@pytest.mark.parametrize("coup", [CONCEALED, drawn_and_shown(BANKER) + " G=banker"])
def test_an_angel_eye_gives_no_result_after_lost_frames_and_finds_its_own_place(coup):
    words = coup.split()
    for first in range(len(words)):
        for last in range(first, min(first + 7, len(words))):  # only time tells eight from a copy
            heard = " ".join("-" * (first <= at <= last) + word for at, word in enumerate(words))
            table = house("angel-eye").deal(f"S {heard} {CONCEALED.replace('3C', '4C')}")
            assert [(r["coup"], r["winner"]) for r in table.records("coup")] == [(2, "player")], heard


@pytest.mark.parametrize(("away", "winners"), [([], ["player"]), ([inp.Elapsed(inp.Timer.AWAY)], [])])
def test_a_short_outage_of_a_numbered_reader_is_no_break(away, winners):
    table = house("angel-eye").deal("S P1 B1").put(inp.Disconnected("gone"), *away, inp.Connected(True))
    assert table.deal(CONCEALED[6:]).winners == winners


def test_a_pause_while_a_shoe_shows_its_cards_may_hide_nine_frames():
    table = house("angel-eye").deal("S P1 B1 P2 B2").elapse("pause")
    assert table.view.following
    assert table.deal("P1=9S B1=2H").elapse("pause").deal("P2=KD B2=3C G=player").winners == []


def test_frames_that_come_again_after_a_gap_settle_nothing_twice():
    assert house("angel-eye").deal(f"S {CONCEALED} -P {CONCEALED}").winners == ["player"]


def test_antennas_that_tell_again_of_a_closed_coup_settle_nothing_twice():
    assert house().deal("P1:9S B1:2H P2:KD B2:3C END " * 2).winners == ["player"]


@pytest.mark.parametrize("coup", [PLAYER, BANKER, "2S 7H KD KC 5H", "KS 4H 4D 3C 5C", "6S 2H KD 3C 4D"])
@pytest.mark.parametrize("typed", [False, True])
def test_no_one_slip_lights_a_wrong_winner_where_the_dealer_calls(coup, typed):
    def played(cards, call):
        table, words = house(close=Close.CALL, hold_unnamed_surplus=True), " ".join([*cards, call])
        return table.rule("by-hand", 1, 1).type(words) if typed else table.deal(words)

    cards, others = coup.split(), [f"{rank}D" for rank in "A23456789K"]
    (right,) = house().deal(f"{coup} END").winners
    call = f"END:{right[0].upper()}"
    assert played(cards, call).winners == [right]
    for at in range(len(cards) + 1):
        lost, doubled = cards[:at] + cards[at + 1 :], cards[: at + 1] + cards[at:]
        misread = [[*cards[:at], other, *cards[at + 1 :]] for other in others]
        added = [[*cards[:at], other, *cards[at:]] for other in others]
        for slipped in (lost, doubled, *misread, *added):
            assert played(slipped, call).winners in ([], [right]), slipped
    for wrong in {"END:P", "END:B", "END:T"} - {call}:
        assert (played(cards, wrong).misdeals, played(cards, wrong).winners) == (["result_mismatch"], [])


def test_the_dealer_sees_no_total_before_his_call():
    table = house(close=Close.CALL).deal(f"{PLAYER} END").press("result")
    assert (table.view.dealers_totals, table.view.prompt) == ((None, None), "No more cards. Call the winner")
    assert table.press("player").view.dealers_totals == (9, 5)
    assert table.records("coup")[0]["called"] == "player"
