"""What answers each doubt about the table's place, and what does not."""

from dataclasses import replace

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.cards import Winner
from controller.game.coup import PLACES, Verdict
from controller.game.play.turn import Refused
from controller.game.rules import Close
from tests.rigs.game import drawn_and_shown, house

PLAYER, REST = "9S 2H KD 3C END", "7H 3D KC 3H END"
OUTAGE = (inp.Disconnected("unplugged"), inp.Connected(False, recent=False))


def held(table):
    return (table.view.phase, table.view.winner) == ("hold", None)


@pytest.mark.parametrize("between", ["SHOE", "CUT", "END", "SHOE BURN:2C BURN:4D"])
def test_after_an_outage_only_silence_or_a_whole_burn_shows_the_place(between):
    assert held(house().deal(PLAYER).put(*OUTAGE).deal(f"{between} {REST}"))


def test_a_ruling_on_a_coup_that_was_not_heard_leaves_the_tables_doubt():
    assert held(house().put(*OUTAGE).rule("key-in", 1, 1, "9S KD", "2H 3C").deal(REST))


@pytest.mark.parametrize("then", [inp.End(), inp.Elapsed(inp.Timer.PACE)])
def test_the_third_cards_of_an_unheard_coup_do_not_begin_one(then):
    assert held(house().put(*OUTAGE).elapse("wary").deal("5H 4D").put(then).deal("4S 2C END"))


def test_a_card_that_a_held_coup_was_still_owed_does_not_begin_one():
    assert held(house().deal("2S ? KD KC END 6S END"))
    assert house().deal("9S ? KD 3C END").rule("enter", 1, 1, card="2H").deal("9D END").lit >= {
        "card_to_banker"
    }


@pytest.mark.parametrize(
    ("burn", "settles"), [("", False), ("BURN:2C BURN:4D", False), ("BURN:AC BURN:4D", True)]
)
def test_the_coup_after_an_interrupted_one_is_held_unless_a_whole_burn_was_heard(burn, settles):
    table = house().deal("KS SHOE").rule("accept", 1, 1).elapse("wary").deal(f"{burn} {REST}")
    assert table.winners == ["player"] * settles


def test_a_reader_that_names_places_answers_that_by_itself():
    assert house("angel-eye").deal(f"S P1 S {drawn_and_shown('9S 2H KD 3C')} G=player").winners == ["player"]
    assert house().deal("P1:KS SHOE P1:9S B1:2H P2:KD B2:3C END").winners == ["player"]


def test_a_dealer_who_deals_on_after_a_void_does_not_make_a_coup_of_the_rest():
    def voided():
        return house().deal("KS").rule("void", 1, 1)

    assert held(voided().deal(REST))
    assert voided().deal(PLAYER).winners == voided().elapse("wary").deal(REST).winners == ["player"]


def test_a_coup_that_was_keyed_in_does_not_settle_again_when_the_reader_sends_it():
    assert held(house().rule("key-in", 1, 1, "9S KD", "2H 3C").elapse("wary").deal(PLAYER))


def test_a_shoe_that_then_shows_other_cards_than_were_keyed_in_gets_its_own_record():
    def keyed():
        return house("angel-eye").deal("S P1 B1 P2 B2").rule("key-in", 1, 1, "9S KD", "2H 3C")

    assert keyed().deal("P1=9S B1=2H P2=KD B2=3C G=player").lit == {"player"}
    table = keyed().deal("P1=2S B1=9H P2=KH B2=KC G=banker")
    assert held(table) and table.staff.holds[0].accepted.winner == "banker"


def test_a_gap_on_a_plug_in_that_names_no_places_holds_the_coup():
    assert held(house().put(inp.Gap()).elapse("wary").deal(REST))
    assert held(house().deal("KS").put(inp.Gap()).deal("3D KC 3H 5S END"))


def test_each_unread_card_is_its_own_doubt_with_its_own_words():
    table = house().deal("9S ? KD ? END")
    assert table.staff.holds[0].messages == (
        "The second card could not be read.",
        "The fourth card could not be read.",
    )
    assert table.rule("enter", 1, 1, card="2H", place="B1").staff.holds[0].messages == (
        "The fourth card could not be read.",
    )


def test_a_correction_does_not_answer_a_card_drawn_out_of_turn():
    table = house("angel-eye").deal("S P1 B1 B1 P2 B2 P1=9S B1=2H P2=KD B2=3C G=banker")
    assert held(
        table.rule("correct", 1, 1, card="2S", place="P1").rule("correct", 1, 1, card="6H", place="B1")
    )


@pytest.mark.parametrize("words", ["SHOE 2C ? 9C", "SHOE 9C 4D SHOE AC 4H", "? 2C 4D 9C", "SHOE AC 4D END"])
def test_whatever_puts_an_unmarked_burn_in_doubt_veils_the_coup(words):
    table = house(burn_marked=False).deal(f"{words} {PLAYER}")
    assert held(table) and set(table.view.player) == {"??"}


def test_a_face_down_coup_that_is_broken_off_is_never_turned_up():
    table = house(face_down=True).deal("KS 7H SHOE")
    assert "KS" not in str([table.view, table.staff, table.records()])


@pytest.mark.parametrize(
    ("before", "trusted"), [(PLAYER, True), (f"{PLAYER} CUT", False), (f"{PLAYER} BURN:2C", False)]
)
def test_a_short_restart_is_trusted_only_while_bets_are_being_placed(before, trusted):
    table = house().deal(before)
    table.put(inp.Started("B07", table.state.rules), inp.Connected(False)).deal(REST)
    assert held(table) != trusted


def test_a_step_that_has_been_done_leaves_the_message():
    assert house().deal("2C 7H 3D KH END 4S END").staff.message == ""


def test_results_with_no_cards_cannot_grow_one_shoe_without_end():
    table = house("angel-eye", close=Close.READER).deal("-P G=tie " * 300)
    assert (table.state.shoe.number, len(table.records("held"))) == (2, 300)


def test_a_whole_burn_shows_that_the_next_cards_are_no_tail():
    table = house().deal("2C 3D SHOE BURN:AC BURN:4D 9S 2H").put(inp.Elapsed(inp.Timer.PACE))
    assert table.deal("KD 3C END").winners == ["player"]


def test_a_burn_that_goes_on_after_it_was_voided_as_a_coup_stays_secret():
    table = house(burn_marked=False).deal("SHOE ? 4D 9C").rule("void", 1, 1).deal("5H")
    assert held(table) and table.view.player == ("??",)
    table = house(burn_marked=False).deal("SHOE ? 4D 9C").rule("void", 1, 1).elapse("wary")
    assert table.deal(PLAYER).winners == ["player"]


def test_the_display_asks_for_no_unmarked_burn_that_the_table_would_take_for_a_card():
    assert house(burn_marked=False).rule("burn", 1, 1).deal("5H").view.prompt == "Deal coup 1"


def test_a_winner_lit_while_the_reader_is_away_goes_out_before_another_coup_can_begin():
    table = house(close=Close.BUTTON).deal("9S 2H KD 3C").put(OUTAGE[0], inp.Pressed(inp.Button.RESULT))
    assert table.view.winner == "player"
    assert table.elapse("paid").view.winner is None


def test_a_card_long_after_a_complete_coup_may_be_the_next_ones_first():
    table = house().deal("9S 2H KD 3C").elapse("unclosed").deal("KS END")
    assert held(table)
    assert held(table.deal(REST)) and table.winners == []


def test_the_rest_of_a_coup_whose_first_card_was_read_before_a_late_press_is_held():
    press = inp.Pressed(inp.Button.RESULT)
    table = house(close=Close.BUTTON).deal("9S 2H KD 3C").put(inp.Stalled()).deal("KS").put(press)
    assert table.elapse("waking").deal("7H 3D KC 3H").put(press).winners == []


@pytest.mark.parametrize(
    ("rules", "before"),
    [({"burn_each_coup": 1}, inp.End()), ({"burn": 3}, inp.Stalled())],
)
def test_a_card_that_may_be_an_unmarked_burn_is_not_shown_in_an_open_coup(rules, before):
    table = house(burn_marked=False, **rules).deal("2C KS").put(before).deal("7H")
    assert "7H" not in table.view.player + table.view.banker and table.view.player


def test_an_owed_card_is_not_taken_for_the_burn_between_coups():
    table = house(burn=0, burn_marked=False, burn_each_coup=1).deal("2C 7S JH").rule("void", 1, 1)
    assert held(table.deal("8S").elapse("wary").deal(f"KS {REST}"))


def test_a_ruled_burn_is_on_the_display_after_a_void_and_is_refused_before_a_kept_card():
    assert house().deal("9S").rule("void", 1, 1).rule("burn", 1, 2).view.prompt == "Burn a card"
    with pytest.raises(Refused, match="A kept card opens coup 2"):
        house(remedies={"overdraw": "next-coup"}).deal("9S 2H KD 3C 5H END").rule("burn", 1, 2)


def test_a_key_in_does_not_unwittingly_replace_another():
    table = house().put(OUTAGE[0]).rule("key-in", 1, 1, "9S KD", "2H 3C")
    with pytest.raises(Refused, match="may be another coup"):
        table.rule("key-in", 1, 1, "4C 5H", "2D 8D")


def test_a_ruling_that_closes_a_coup_just_after_an_outage_does_not_vouch_for_the_next():
    assert held(house().deal("9S 2H KD 3C").put(*OUTAGE).rule("accept", 1, 1).deal(REST))


def test_a_coup_whose_cards_are_not_shown_cannot_be_accepted():
    table = house(burn_marked=False).deal("SHOE AC 4D KS 7H").put(*OUTAGE).deal("3D KC 3H END")
    with pytest.raises(Refused, match="cannot be compared"):
        table.rule("accept", 1, 1)
    with pytest.raises(Refused, match="cannot be compared"):
        house(burn_marked=False).deal("? 5H 9D 2H QD END").rule("enter", 1, 1, card="5H")


def test_the_reader_takes_over_with_the_doubts_and_the_burn_that_were_left():
    def by_hand_and_back(table, shoe, coup):
        return table.rule("by-hand", shoe, coup).rule("by-reader", shoe, coup)

    assert held(house().rule("by-hand", 1, 1).deal("KS").rule("by-reader", 1, 1).deal(REST))
    assert held(by_hand_and_back(house().deal("KS SHOE"), 2, 1).elapse("wary").deal(REST))
    burning = house(burn=0, burn_marked=False, burn_each_coup=1)
    assert by_hand_and_back(burning, 1, 1).elapse("wary").deal(f"8D KS {REST}").winners == ["banker"]


def test_by_hand_no_card_is_taken_for_a_burn_and_stakes_that_stood_through_an_outage_hold():
    typed = [inp.Typed(word) for word in f"KS {REST}".split()]
    table = house(burn=0, burn_marked=False, burn_each_coup=1).rule("by-hand", 1, 1)
    assert table.put(*typed).winners == ["banker"]
    staked = house().put(inp.Stake((Bet(1, "banker", 500),)), OUTAGE[0]).rule("by-hand", 1, 1)
    assert held(staked.put(*typed))


def test_the_rest_of_a_coup_that_was_closed_after_one_card_is_no_coup():
    assert held(house(remedies={"underdraw": "hold"}).deal(f"KS END {REST}"))


@pytest.mark.parametrize(("old", "new"), [(0, 1), (1, 0)])
def test_an_unmarked_burn_before_each_coup_follows_a_change_of_rules(old, new):
    table = house(burn=0, burn_marked=False, burn_each_coup=old).deal(f"SHOE {'5C' * old} {PLAYER}")
    table.put(inp.Started(table.state.table, replace(table.state.rules, burn_each_coup=new)))
    assert table.state.shoe.burn_owed == new


def test_a_press_long_after_the_last_card_with_the_reader_away_may_be_a_later_coups():
    table = house(close=Close.BUTTON).deal("9S 2H KD 3C").put(OUTAGE[0]).elapse("unclosed")
    assert table.put(inp.Pressed(inp.Button.RESULT)).winners == []


def test_frames_that_come_again_with_a_restart_among_them_do_not_settle_twice():
    coup = f"{drawn_and_shown('9S 2H KD 3C')} G=player"
    assert house("angel-eye").deal(f"S {coup}").put(inp.Gap()).deal(f"S {coup}").winners == ["player"]


def test_by_hand_too_a_card_that_the_dealer_was_told_to_keep_is_not_forgotten():
    table = house(remedies={"overdraw": "next-coup"}).rule("by-hand", 1, 1)
    table.put(*map(inp.Typed, f"9S 2H KD 3C KS SHOE {REST}".split()))
    assert held(table)


def test_an_open_shoes_draws_that_come_again_behind_an_old_result_do_not_settle_twice():
    draws = [inp.Drawn(*place, card) for place, card in zip(PLACES, PLAYER.split()[:4], strict=False)]
    old, own = (inp.ShoeResult(Verdict(winner, False, False)) for winner in (Winner.TIE, Winner.PLAYER))
    table = house("angel-eye", close=Close.BUTTON).put(*draws, inp.Gap(), old, *draws, own)
    assert table.press("result").winners == []


def test_a_quick_restart_after_the_burn_before_the_first_coup_is_not_trusted():
    table = house(burn=0, burn_each_coup=1).deal("BURN:2C").put(OUTAGE[0], inp.Connected(False))
    assert held(table.deal(REST))


def test_a_result_after_a_long_gap_settles_a_whole_coup_but_lights_nothing():
    table = house("angel-eye").deal(f"S {drawn_and_shown('9S 2H KD 3C')}").put(inp.Gap(long=True))
    assert (table.deal("G=player").winners, table.view.winner) == (["player"], None)


def test_noise_in_an_antennas_place_is_not_entered_as_that_card_twice():
    table = house().deal("P1:9D B1:TC P2:7C ? B2:TS END")
    assert held(table.rule("enter", 1, 1, card="TS"))


def test_a_restart_straight_after_the_opening_burn_may_hide_the_first_card():
    table = house().deal("SHOE BURN:AC BURN:4D")
    assert held(table.put(inp.Started("B07", table.state.rules), inp.Connected(False)).deal(REST))


def test_a_late_key_in_does_not_replace_a_coup_of_the_next_shoe():
    table = house().put(*OUTAGE).deal(f"SHOE BURN:AC BURN:4D {PLAYER}")
    with pytest.raises(Refused, match="another coup"):
        table.rule("key-in", 1, 1, "2D 3S", "9H KC")


def test_voiding_a_coup_that_has_not_begun_does_not_turn_its_burn_into_cards():
    table = house(burn=3, burn_marked=False).deal("SHOE 4D").rule("void", 1, 1, seq=1).deal("JS 2C")
    assert held(table) and table.view.player == ("??",)


def test_going_by_hand_does_not_light_a_winner_from_before_an_outage():
    assert house().deal(PLAYER).put(inp.Disconnected("gone")).rule("by-hand", 1, 2).lit == set()
