from functools import reduce

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.play.by_hand import tidy_word
from controller.game.play.fold import apply
from controller.game.play.state import State
from controller.game.play.timers import waits
from controller.game.play.turn import Refused
from controller.game.rules import Close, Rules
from tests.rigs.game import house
from tests.rigs.journal import Journalled

PLAYER = "9S 2H KD 3C END"


def by_hand(**rules):
    return house(**rules).rule("by-hand", 1, 1)


@pytest.mark.parametrize("close", [Close.READER, Close.BUTTON, Close.TIMER])
def test_end_and_the_button_both_close_and_the_timer_never_does(close):
    table = by_hand(close=close).type("9S 2H KD 3C")
    assert "quiet" not in waits(table.state)
    table.type("END 2D 9H 3S KC").press("result")
    assert [(r["winner"], r["source"]) for r in table.records("coup")] == [
        ("player", "hand"),
        ("banker", "hand"),
    ]


def test_typed_cards_are_checked_like_a_readers():
    assert by_hand().type("2S 7H KD KC END 6S 5D END").misdeals == ["underdraw", "overdraw"]


def test_nothing_can_be_typed_while_the_table_follows_its_reader():
    with pytest.raises(Refused, match="by-hand 1 1"):
        house().type("9S")


def test_meanwhile_the_reader_is_neither_played_nor_a_fault():
    table = by_hand().type(PLAYER).deal("KS SHOE").put(inp.Disconnected("gone"))
    assert (table.lit, table.view.fault, table.staff.cards_out) == ({"player"}, None, 4)
    assert table.put(inp.Connected(False, recent=False)).type(f"SHOE {PLAYER}").misdeals == []


@pytest.mark.parametrize(
    ("protocol", "heard", "rest"), [("text", "9S 2H", "KD 3C END"), ("angel-eye", "S P1 B1", PLAYER)]
)
def test_a_coup_that_the_reader_left_is_finished_by_hand_and_play_returns(protocol, heard, rest):
    table = house(protocol).deal(heard).rule("by-hand", 1, 1).type(rest).rule("by-reader", 1, 2)
    table.deal("2D 9H 3S KC END" if protocol == "text" else "P1 B1 P2 B2 P1=2D B1=9H P2=3S B2=KC G=banker")
    assert [(r["coup"], r["winner"], r["source"]) for r in table.records("coup")] == [
        (1, "player", "hand"),
        (2, "banker", "reader"),
    ]


def test_a_table_with_no_reader_stays_by_hand_until_it_is_given_one():
    table = house()
    table.put(inp.Started("B07", table.state.rules, no_reader=True)).type(f"{PLAYER} SHOE")
    with pytest.raises(Refused, match="no reader"):
        table.rule("by-reader", 2, 1)
    assert table.put(inp.Started("B07", table.state.rules)).view.fault == "reader"


def test_the_last_typed_card_can_be_taken_back():
    table = by_hand().type("9S 2H KD 7C UNDO 3C END")
    assert (table.winners, table.misdeals, table.staff.cards_out) == (["player"], [], 4)


@pytest.mark.parametrize("before", ["", "9S 2H UNDO UNDO", PLAYER, "2S 7H KD KC END", "9S BURN:4D"])
def test_no_other_card_can(before):
    with pytest.raises(Refused, match="typed since the last close"):
        by_hand().type(f"{before} UNDO")


def test_nor_can_one_that_the_reader_gave():
    with pytest.raises(Refused, match="typed since the last close"):
        house().deal("9S").rule("by-hand", 1, 1).type("UNDO")


def test_taking_back_lifts_no_hold_removes_no_misdeal_and_reopens_no_stakes():
    assert by_hand(decks=1).type("9S 9S UNDO 2H KD 3C END").view.phase == "hold"
    assert by_hand().type("9S 2H KD 3C 5H UNDO END").misdeals == ["overdraw"]
    assert by_hand().type("9S 2H KD 3C 5H UNDO 6H END").view.phase == "hold"
    late = by_hand().type("9S UNDO").put(inp.Stake((Bet(1, "player", 100),)))
    assert (len(late.records("late_stake")), late.staff.bets) == (1, ())


def test_a_surplus_card_that_was_taken_back_is_not_to_be_burned():
    assert by_hand().type("9S 2H KD 3C 5H UNDO END").view.prompt == "Player wins."


def test_a_deal_is_all_or_nothing_and_a_resent_one_is_refused(tmp_path):
    with Journalled(tmp_path / "journal.db") as table:
        seen = table.rule("by-hand", 1, 1).seq
        with pytest.raises(Refused, match="typed since the last close"):
            table.type("9S UNDO UNDO")
        table.put(inp.Typed("9S", seq=seen))
        with pytest.raises(Refused, match="moved on"):
            table.put(inp.Typed("9S", seq=seen))
        assert table.staff.cards_out == 1


@pytest.mark.parametrize(
    ("text", "word"),
    [(" 10h", "TH"), ("p:Q♣", "P:QC"), ("burn:?", "BURN:?"), ("end", "END"), (":7H", None), ("X:7H", None)],
)
def test_words_as_people_type_them(text, word):
    assert tidy_word(text) == word


def test_the_cut_card_a_burn_and_a_new_shoe_can_be_typed():
    table = by_hand(burn=1).type("SHOE BURN:5D UNDO BURN:4D")
    assert table.state.shoe.out == "4D"
    assert table.type("9S CUT 2H KD 3C END").view.last_coup == 2
    assert (table.type("END").winners, table.misdeals) == (["player"], [])
    assert (table.type("SHOE").view.shoe, table.view.last_coup) == (2, None)


def test_the_dealer_is_shown_what_he_types_though_an_outage_hid_an_unmarked_burn():
    table = house(burn=1, burn_marked=False).put(inp.Disconnected("unplugged"), inp.Connected(False, False))
    table.rule("by-hand", 1, 1).type("BURN:4D 9S")
    assert table.view.player == ("9S",)
    assert table.type("2H KD 3C END").winners == ["player"]


def keeping_a_card():
    table = by_hand(remedies={"overdraw": "next-coup"}).type("9S 2H KD 3C 5H END:P")
    return table.put(inp.Stake((Bet(1, "banker", 1000),)))


def test_a_kept_card_is_typed_again_and_is_counted_once():
    table = keeping_a_card()
    assert (table.view.prompt, "type it again" in table.staff.message) == (
        "Player wins. Keep extra card",
        True,
    )
    assert table.type("5H 9H").view.player == ("??",)
    assert table.type("3S KC END:B").records("coup")[-1]["player"] == ["5H", "3S"]
    assert table.staff.cards_out == 8


@pytest.mark.parametrize("happened", [inp.Frozen(), inp.Started("B07", Rules()), inp.Typed("BURN:7C")])
def test_a_kept_card_that_the_dealer_does_not_type_is_in_no_coup(happened):
    table = keeping_a_card().put(happened).type("2D 9H 3S KC END:B")
    assert table.records("coup")[-1]["player"] == ["2D", "3S"]


def test_the_reader_does_not_take_over_with_a_kept_card_that_it_will_never_read():
    table = by_hand(remedies={"overdraw": "next-coup"}).type("9S 2H KD 3C 5H END:P").rule("by-reader", 1, 2)
    assert table.view.prompt == "Burn extra card. Table clear?"
    assert table.clear().deal("2D 9H 3S KC END").winners == ["player", "banker"]


def test_a_typed_card_is_a_burn_only_if_the_dealer_says_so():
    table = by_hand(remedies={"overdraw": "burn-value"}).type("9S 2H KD 3C 2C END:P")
    assert table.view.burn_due
    assert table.type("2D 9H 3S KC END:B").winners == ["player", "banker"]


def test_a_kept_card_does_not_outlast_a_break_though_the_dealer_takes_over():
    table = house(remedies={"overdraw": "next-coup"}).deal("9S 2H KD 3C 5H END").put(inp.Frozen())
    table.rule("by-hand", 1, 2).type("2D 9H 3S KC END:B")
    assert table.records("coup")[-1]["player"] == ["2D", "3S"]


def test_a_coup_that_was_typed_after_a_break_is_not_keyed_in_unseen():
    table = house().put(inp.Frozen()).rule("by-hand", 1, 1).type(PLAYER)
    with pytest.raises(Refused, match="may be a later coup"):
        table.rule("key-in", 1, 1, ["2D", "3S"], ["9H", "KC"])


def test_a_reader_that_takes_over_before_an_unmarked_opening_burn_deals_no_burn_as_a_card():
    table = (
        house(burn_marked=False).rule("by-hand", 1, 1).type("SHOE").rule("by-reader", 1, 1).deal("2S 9H 9D")
    )
    assert (table.view.prompt, table.state.coup.draws) == ("Burn, then press Table clear", ())


def test_a_reader_that_takes_over_after_the_close_of_bets_must_give_a_card_in_time():
    table = by_hand().put(inp.Stake((Bet(1, "banker", 1000),))).press("bets_closed").rule("by-reader", 1, 1)
    assert table.elapse("pause").view.prompt == "Hold coup 1. Call supervisor"


@pytest.mark.parametrize("detour", [(), ("by-hand", "by-reader")])
def test_a_ruling_that_gives_table_clear_tells_the_dealer_to_burn_his_kept_card(detour):
    table = house(remedies={"overdraw": "next-coup"}).deal("9S 2H KD 3C 9D END")
    table.put(inp.Stake((Bet(1, "player", 100),)))
    for action in detour:
        table.rule(action, 1, 2)
    table.put(inp.Frozen()).rule("accept", 1, 2, table_clear=True)
    assert table.view.prompt == "Burn extra card. Deal coup 2"
    assert reduce(apply, table.events, State()) == table.state


def test_burns_that_are_owed_stay_owed_and_secret_whoever_deals():
    table = (
        house(burn_marked=False, remedies={"overdraw": "burn-value"}).clear().deal("9S 2H KD 3C 3D END 4H")
    )
    assert table.rule("by-hand", 1, 2).view.burn_due
    assert table.rule("by-reader", 1, 2).deal("KH").state.coup.draws == ()
    assert table.rule("by-hand", 1, 2).type("9C").view.player == ("??",)
