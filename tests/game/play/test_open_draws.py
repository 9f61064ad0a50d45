"""Incidents at a table whose reader gives each card as it is drawn."""

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.tableau import Tableau
from controller.game.play.timers import waits
from controller.game.rules import Close
from tests.rigs.game import house

NATURAL = "9S 2H KD 3C"  # Player wins, 9 to 5
SIX_CARDS = "2S 2D KH 3D 5H 4D"  # Banker wins, 9 to 7


def test_a_coup_has_no_winner_until_it_is_closed():
    table = house().deal(NATURAL)
    assert (table.winners, table.lit, table.view.prompt) == ([], set(), "No more cards. Press result")
    assert table.deal("END").lit == {"player"}
    assert table.deal("END").winners == ["player"]


@pytest.mark.parametrize(
    ("cards", "totals", "winner", "natural", "pairs"),
    [
        ("4S 7H 4D KC", (8, 7), "player", True, (True, False)),
        ("KS 4H 7D 4C", (7, 8), "banker", True, (False, True)),
        ("KS QH 7D 7C", (7, 7), "tie", False, (False, False)),
        ("KS QH TD 7C 9S", (9, 7), "player", False, (False, False)),
        ("KS 2H 6S 3H 3D", (6, 8), "banker", False, (False, False)),
    ],
)
def test_a_result_has_its_totals_natural_and_pairs(cards, totals, winner, natural, pairs):
    (coup,) = house().deal(f"{cards} END").records()
    assert (coup["player_total"], coup["banker_total"]) == totals
    assert (coup["winner"], coup["natural"], coup["revision"]) == (winner, natural, 1)
    assert (coup["player_pair"], coup["banker_pair"]) == pairs


def test_the_tableau_is_the_houses():
    rows = Tableau().banker_draws_against
    table = house(tableau=Tableau(banker_draws_against=(*rows[:3], rows[0], *rows[4:])))
    assert table.deal("2S 3H KD KC 8H").lit == {"card_to_banker"}


def test_an_overdraw_names_the_coup_the_cards_the_rule_and_the_next_step():
    table = house().deal("2S 6H KD KC 5H 4D")
    assert table.staff.message == (
        "Misdeal, coup 1: A sixth card was drawn when none was owed. Player has 2S KD 5H, Banker 6H KC. "
        "Banker stands on 6 against Player's 5. The result stands. Set that card aside."
    )
    assert (table.lit, table.view.prompt) == ({"misdeal", "buzzer"}, "Extra card. Draw no more")
    assert table.deal("END").view.prompt == "Player wins. Burn extra card"
    assert table.deal("9S").lit == {"card_to_banker"}


@pytest.mark.parametrize("cards", [f"{NATURAL} 5H 6H", "2S 7H KD KC END 5H 6H"])
def test_two_surplus_cards_or_one_after_an_underdraw_hold_the_coup(cards):
    table = house().deal(f"{cards} END")
    assert table.misdeals.count("overdraw") == 1
    assert [record["kinds"] for record in table.records("held", "coup")] == [["overdraw"]]


def test_an_unread_surplus_card_is_one_overdraw_and_is_burned():
    table = house(remedies={"overdraw": "next-coup"}).deal(f"{NATURAL} ? END")
    assert [(r["kind"], r["remedy"]) for r in table.records("misdeal")] == [("overdraw", "burn")]
    assert table.deal(f"{SIX_CARDS} END").winners == ["player", "banker"]


def test_a_surplus_card_may_be_followed_by_a_burn_of_its_value():
    table = house(remedies={"overdraw": "burn-value"}).deal(f"{NATURAL} 2C END")
    assert table.view.prompt == "Player wins. Burn a card"
    assert table.deal(f"7C BURN:8C {SIX_CARDS} END").winners == ["player", "banker"]
    assert (table.misdeals, table.staff.cards_out) == (["overdraw"], 13)


@pytest.mark.parametrize(("remedy", "paid"), [("next-coup", "1"), ("free-hand", "0")])
def test_a_surplus_card_may_open_the_next_coup(remedy, paid):
    table = house(remedies={"overdraw": remedy}).deal(f"{NATURAL} 8C END")
    assert (table.view.prompt, table.staff.cards_out) == ("Player wins. Keep extra card", 5)
    second = table.deal("2D KS 3D END").records("coup")[1]
    assert (second["player"], second["settlement"]["player"]) == (["8C", "KS"], paid)
    assert table.staff.cards_out == 8


def test_a_house_may_hold_every_overdraw():
    table = house(remedies={"overdraw": "hold"}).deal(f"{NATURAL} 8C END")
    assert (table.winners, table.view.phase) == ([], "hold")
    assert table.staff.message.endswith("call the supervisor.")


def test_the_surplus_card_of_a_held_coup_is_set_aside_and_opens_nothing():
    table = house(remedies={"overdraw": "next-coup", "stalled": "hold"})
    table.deal("9S").elapse("unfinished").deal("2H KD 3C 8C END")
    assert table.records("misdeal")[1]["remedy"] == "burn"
    assert table.rule("accept", 1, 1).deal(f"{SIX_CARDS} END").winners == ["player", "banker"]


def test_an_underdraw_waits_and_is_recorded_once_however_often_the_button_is_pressed():
    table = house().deal("2S 2D KH 3D 5H END END")
    assert table.staff.message == (
        "Misdeal, coup 1: The coup was closed without Banker's card. Player has 2S KH 5H, Banker 2D 3D. "
        "Banker draws on 5 against Player's 5. Deal the card that is owed, then close the coup again."
    )
    assert (table.view.misdeal, table.view.prompt) == ("underdraw", "Closed early. Card to Banker")
    assert (table.deal("4D END").misdeals, table.lit) == (["underdraw"], {"banker"})


def test_an_underdraw_that_is_never_made_good_is_held():
    table = house().deal("2S 2D KH 3D END SHOE")
    assert (table.misdeals, len(table.records("held"))) == (["underdraw"], 1)
    assert table.rule("void", 1, 1, table_clear=True).lit == set()


@pytest.mark.parametrize(
    ("kind", "cards", "confirm"),
    [
        ("underdraw", "2S 2D KH 3D END", True),
        ("unreadable", "9S ? KD 3C END", False),
        ("wrong_side", "P:9S P:2H P:KD B:3C END", False),
        ("interrupted", "9S 2H SHOE", True),
    ],
)
def test_a_house_chooses_between_hold_and_void(kind, cards, confirm):
    held = house(remedies={kind: "hold"}).deal(cards)
    assert ([r["type"] for r in held.records()], held.view.misdeal) == (["misdeal", "held"], kind)
    assert "void" not in held.staff.message
    void = house(remedies={kind: "void"}).deal(cards)
    assert ([r["type"] for r in void.records()], void.view.misdeal) == (["misdeal", "void"], kind)
    assert bool(void.staff.holds) is confirm


def test_the_first_departure_names_the_kind():
    table = house().deal("P:2S B:7H P:KD B:KC B:5H P:4D B:AS END")
    assert table.misdeals == ["wrong_side"]
    assert "belongs to Player. Player has 2S KD, Banker 7H KC. Player draws on 2." in table.staff.message


def test_a_house_may_settle_a_wrong_side_by_the_order_out_of_the_shoe():
    table = house(remedies={"wrong_side": "by-order"}).deal("B:9S P:2H P:KD B:3C")
    assert "misdeal" in table.lit
    assert (table.deal("END").misdeals, table.lit) == (["wrong_side"], {"player"})
    assert table.deal("B:9S P:2H P:KD B:3C P:4H END").misdeals == ["wrong_side", "wrong_side", "overdraw"]


def test_a_dealer_who_deals_on_during_a_hold_loses_nothing():
    table = house().deal(f"9S ? KD 3C END {SIX_CARDS} END")
    assert (table.misdeals, table.lit) == (["unreadable"], {"banker", "misdeal", "buzzer"})
    assert (table.view.coup, table.view.misdeal_coup) == (2, 1)
    assert table.rule("enter", 1, 1, card="2H").lit == {"banker"}
    assert [score.winner for score in table.view.scores] == ["player", "banker"]


def test_cards_beyond_a_whole_coup_are_not_each_a_misdeal():
    assert house().deal("? 2H KD 3C 4S 5S ? END").misdeals == ["unreadable"]
    assert house().deal("? 2H KD 3C 4S ? END").misdeals == ["unreadable", "unreadable"]


def test_a_whole_coup_that_was_never_closed_is_interrupted():
    table = house().deal(f"{NATURAL} SHOE")
    assert (table.misdeals, table.winners, table.view.prompt) == (
        ["interrupted"],
        [],
        "Lost my place. Table clear?",
    )


@pytest.mark.parametrize("close", [Close.READER, Close.BUTTON, Close.TIMER])
def test_only_the_houses_close_closes(close):
    for way, signal in {
        Close.READER: inp.End(),
        Close.BUTTON: inp.Pressed(inp.Button.RESULT),
        Close.TIMER: inp.Elapsed(inp.Timer.QUIET),
    }.items():
        assert house(close=close).deal(NATURAL).put(signal).winners == ["player"] * (way is close)


def test_the_quiet_spell_runs_only_after_a_complete_coup():
    table = house(close=Close.TIMER).deal("2S 2D KH 3D 5H").elapse("quiet")
    assert (table.records(), [*waits(table.state)]) == ([], ["pause", "unfinished"])
    first = waits(table.deal("4D").state)["quiet"]
    assert waits(table.deal("8C").state)["quiet"] != first
    assert table.elapse("quiet").winners == ["banker"]


@pytest.mark.parametrize("cards", [f"{NATURAL} 5H 6H", "B:9S 2H KD 3C", "? 2H KD 3C"])
def test_with_no_close_signal_cards_after_a_hold_are_recorded_unjudged(cards):
    table = house(close=Close.TIMER).deal(cards).elapse("quiet").deal(SIX_CARDS).elapse("quiet")
    assert ([r["type"] for r in table.records()], table.view.coup) == (["misdeal"], 1)


def test_a_recording_with_no_close_is_cut_by_the_rules():
    assert house(close=Close.RULES).deal(f"{NATURAL} {SIX_CARDS} 9C").winners == ["player", "banker"]


def test_a_stalled_coup_is_one_notice_and_lights_no_lamp():
    table = house().elapse("unfinished").deal("9S 2H").elapse("unfinished").elapse("unfinished")
    assert (table.misdeals, table.lit) == (["stalled"], {"card_to_player"})
    assert table.staff.message.startswith("Notice, coup 1: Nothing has happened for 120 s")
    assert table.deal("KD 3C END").winners == ["player"]


def test_no_timer_but_the_buzzers_runs_while_the_reader_is_gone():
    table = house(close=Close.TIMER).deal(f"{NATURAL} 5H").put(inp.Disconnected("gone"))
    assert [*waits(table.state)] == ["buzzer"]


@pytest.mark.parametrize("dropped", [False, True])
def test_inputs_dropped_during_a_journal_fault_hold_the_coup(dropped):
    table = house().deal("9S 2H").put(inp.Recovered("disk full", dropped)).deal("KD 3C END")
    assert table.winners == ([] if dropped else ["player"])


def test_a_coup_keeps_the_rules_that_it_opened_under():
    table = house().rule("by-hand", 1, 1).type("9S 2H KD 3C")
    table.put(inp.Started("B08", house(close=Close.CALL).state.rules))
    assert table.press("result").type(SIX_CARDS).press("result").winners == ["player"]
    assert (table.press("banker").winners, table.view.table) == (["player", "banker"], "B08")


@pytest.mark.parametrize(("short", "ending"), [("2S 2D KH", "coup"), ("2S 2D", "held")])
def test_four_cards_after_an_early_close_may_be_a_coup_of_their_own(short, ending):
    table = house().deal(f"{short} END {SIX_CARDS[len(short) :]} END")
    assert [record["type"] for record in table.records()] == ["misdeal", ending]


def test_a_second_wrong_side_after_the_first_was_accepted_is_held_again():
    assert house().deal("B:9S").rule("accept", 1, 1).deal("P:2H KD 3C END").misdeals == ["wrong_side"] * 2


def test_a_recording_with_no_close_does_not_guess_where_a_doubtful_coup_ends():
    assert house(close=Close.RULES).deal(f"B:{NATURAL} {SIX_CARDS}").view.coup == 1


def test_with_a_timer_a_new_shoe_still_interrupts_an_incomplete_coup():
    assert house(close=Close.TIMER).deal("9S 2H SHOE").misdeals == ["interrupted"]


def test_an_unread_last_card_gives_no_result():
    table = house().deal("2S 2D KH 3D 5H ? END")
    assert (table.winners, table.staff.holds[0].accepted) == ([], None)
    assert "accept" not in table.staff.holds[0].actions


def test_each_outage_in_a_whole_coup_is_not_another_record():
    table = house().deal(NATURAL).put(*[inp.Disconnected("gone"), inp.Connected(False)] * 2)
    assert table.deal("END").misdeals == ["lost_frames"]


def test_a_held_coup_does_not_stall_as_well():
    assert house().deal("?").elapse("unfinished").misdeals == ["unreadable"]


def test_a_restart_shows_a_fault_until_the_reader_is_back():
    assert house().put(inp.Started("B07", house().state.rules)).view.fault == "reader"


def test_a_misdeal_is_laid_to_the_dealer_who_began_the_coup():
    table = house().put(inp.Duty("D-7")).deal("9S").put(inp.Duty("D-8")).deal("? KD 3C END").put(inp.Gap())
    assert [record["dealer"] for record in table.records("misdeal")] == ["D-7", "D-8"]


def test_a_surplus_card_opens_nothing_once_its_coup_has_been_held_or_it_has_been_needed():
    def overdrawn(**remedies):
        return house(remedies={"overdraw": "next-coup"} | remedies).deal("8S 7H KD KC 5H")

    held = overdrawn(stalled="hold").elapse("unfinished").deal("END").rule("accept", 1, 1)
    needed = overdrawn().rule("correct", 1, 1, card="3S", place="P1").deal("END")
    noted = overdrawn().elapse("unfinished").deal("END")
    assert [table.state.coup.carried for table in (held, needed, noted)] == [False, False, True]
    assert noted.state.latest.cards == ["8S", "7H", "KD", "KC"]


def test_a_burn_in_mid_coup_is_an_overdraw():
    table = house().deal("2S 7H 3D KC BURN:9S 4S END")
    assert (table.misdeals, table.winners) == (["overdraw"], [])
    assert "9S" not in str(table.records())
    for words in ("9S 2H KD 3C BURN:5H END", "9S 2H KD 3C 5H BURN:5H END"):
        table = house().deal(words)
        assert (table.misdeals, table.winners) == (["overdraw"], ["player"])


def test_a_held_record_says_why_even_if_its_misdeal_said_that_the_result_stands():
    (held,) = house().deal("9S 2H KD 3C 5H 6H END").records("held")
    assert "More than one card too many" in held["message"]


def test_a_burn_rule_changed_before_a_shoes_first_card_is_the_one_that_counts():
    table = house(burn=2, burn_marked=False).deal("SHOE")
    table.put(inp.Started("B07", house(burn=0).state.rules), inp.Connected(False)).clear()
    assert table.deal("9S 2H KD 3C END").winners == ["player"]
