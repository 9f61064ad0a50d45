"""Two things wrong at once, each as the simulation first came upon it."""

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.rules import Close
from controller.settings.reader import Reader
from drivers.readers.listener import Listener
from tests.game.play.test_doubts import OUTAGE, PLAYER, REST, held
from tests.rigs.game import CARD_BYTES, drawn_and_shown, frame, house

NOISE = "~!"
KEEPS = {"overdraw": "next-coup"}


def veiled(table):
    return table.view.player and set(table.view.player + table.view.banker) == {"??"}


def test_a_press_that_overtakes_the_only_card_does_not_join_it_to_the_next_coup():
    def pressed():
        return house(close=Close.BUTTON).press("result")

    assert held(pressed().deal("8S").elapse("pace").deal("6C 4C 8H 3H 3D").press("result"))
    assert pressed().deal("9S 2H KD 3C").press("result").winners == ["player"]


@pytest.mark.parametrize("between", [inp.Elapsed(inp.Timer.UNCLOSED), inp.Stalled()])
def test_a_card_long_after_an_early_close_may_be_the_next_coups_first(between):
    assert held(house().deal("9S 2H KD END").put(between).deal("3C END"))
    assert house().deal("9S 2H KD END 3C END").winners == ["player"]


@pytest.mark.parametrize(("entered", "settles"), [("TS", False), ("TD", True)])
def test_an_entered_card_is_not_also_the_unseen_one_behind_it(entered, settles):
    table = house().deal("KD QS JC 3C ? TS").rule("enter", 1, 1, card=entered).deal("END")
    assert table.winners == ["banker"] * settles


def test_noise_after_a_stall_may_be_a_whole_coup():
    table = house(burn=1, burn_marked=False).put(inp.Stake((Bet(1, "banker", 500),)), inp.Stalled())
    assert held(table.deal(NOISE).deal("P1:9S B1:2H P2:KD B2:3C END"))


def test_noise_does_not_count_among_the_cards_that_the_dealer_may_go_on_from():
    assert held(house().deal("KS").deal(NOISE).rule("void", 1, 1).deal(REST))


def test_a_kept_card_may_outlast_the_void_of_its_coup():
    table = house(remedies=KEEPS).deal("9S 2H KD 3C KS END").deal(NOISE).rule("void", 1, 2)
    assert held(table.elapse("wary").deal(REST))


@pytest.mark.parametrize("then", ["END", "BURN:5S"])
def test_a_kept_card_may_have_opened_a_coup_so_the_winner_goes_out(then):
    table = house(remedies=KEEPS).deal("9S 2H KD 3C KS END")
    assert table.view.winner == "player"
    assert table.deal(then).view.winner is None and held(table.deal(REST))


def test_stakes_on_a_kept_cards_coup_are_held_over_a_change_of_shoe():
    table = house(remedies=KEEPS).deal("9S 2H KD 3C KS END").put(inp.Stake((Bet(1, "banker", 500),)))
    assert held(table.deal(f"SHOE BURN:AC BURN:4D {PLAYER}"))


def test_the_rest_of_an_interrupted_coup_may_have_passed_for_the_burn_before_the_next():
    table = house(burn=3, burn_marked=False, burn_each_coup=1).deal("2C 7H SHOE 3C 6C 3D 7C")
    assert veiled(table.rule("accept", 1, 1).deal("7S"))


def test_no_display_asks_for_an_unmarked_burn_during_a_stall():
    table = house(burn=0, burn_marked=False, burn_each_coup=1).deal(f"2C {PLAYER}").put(inp.Stalled())
    assert table.deal("KS").view.winner is None and veiled(table.deal(REST))


@pytest.mark.parametrize("words", [f"9S 2H\n{NOISE}\n5D", "P:9S B:2H 5D"])
def test_where_burns_are_unmarked_a_change_of_shoe_may_have_been_missed_in_mid_coup(words):
    table = house(burn=1, burn_marked=False).deal(f"SHOE 4C {words}")
    assert held(table) and veiled(table)


def test_a_draw_after_a_key_in_puts_the_winner_out_though_no_gap_showed():
    table = house("angel-eye").deal("S P1").rule("key-in", 1, 1, "9S KD", "2H 3C")
    assert table.view.winner == "player"
    assert table.deal("B1").view.winner is None


def test_a_coup_whose_first_frame_was_lost_may_have_a_kept_card_so_none_is_shown_before_its_close():
    lost_first = "-" + drawn_and_shown("9S 2H KD 3C")
    table = house("angel-eye").deal(f"S {drawn_and_shown('8S 2D KH 3S')} G=player {lost_first}")
    assert veiled(table) and table.deal("G=player").view.player == ("9S", "KD")


def test_a_bee_teks_noise_may_be_no_card_either():
    table = house("bee-tek", close=Close.BUTTON).feed(b"x#zq\r\n[Game]<Card:7C>").rule("void", 1, 1)
    table.feed(b"".join(b"[Game]<Card:%s>" % card for card in b"KS 8D 4S 6S AS".split()))
    assert held(table.press("result"))


def test_a_ruled_burn_stays_on_the_display_when_the_last_coup_is_voided():
    table = house().deal("9S ? KD 3C END").rule("burn", 1, 2).rule("void", 1, 1)
    assert table.view.prompt == "Coup 1 void. Burn a card"


def test_a_burn_that_the_display_asked_for_does_not_show_that_a_kept_card_was_dropped():
    table = house(burn=2, burn_marked=False, remedies=KEEPS).deal("SHOE 2C 4D 9S 2H KD 3C KS SHOE 5C 5D")
    assert held(table.deal(REST))


def test_stakes_on_a_coup_that_may_have_passed_for_burns_are_held_over_a_change_of_shoe():
    table = house(burn_marked=False).deal("SHOE").put(*OUTAGE, inp.Stake((Bet(1, "banker", 500),)))
    assert held(table.deal(f"9C 4H 4D KD 8D SHOE AC 6S {PLAYER}"))


@pytest.mark.parametrize("before", ["S", "S d i=7S"])
def test_a_restart_may_hide_the_coup_that_was_staked_on_behind_a_short_outage(before):
    def back():
        table = house("angel-eye").deal(before).put(inp.Stake((Bet(1, "banker", 500),)))
        table.codec.resume(frame(0, "S") if before == "S" else frame(2, "i", 0x81, CARD_BYTES["7S"]))
        return table.put(OUTAGE[0], inp.Connected(True))

    assert held(back().deal("S"))
    if before == "S":  # after a burn, nine lost frames could hide it too
        assert back().deal(f"{drawn_and_shown('9S 2H KD 3C')} G=player").winners == ["player"]


def test_a_burn_is_counted_while_the_rest_of_a_keyed_in_coup_is_awaited():
    table = house("angel-eye", burn=0, burn_each_coup=1).deal("S d i=7S P1 B1 P2 B2")
    assert table.rule("key-in", 1, 1, "9S KD", "2H 3C").view.prompt == "Player wins. Burn a card"
    assert table.deal("d i=5D").view.prompt == "Player wins."


@pytest.mark.parametrize("outage", [(), (OUTAGE[0], inp.Connected(True, recent=False))])
def test_after_an_outage_the_rest_of_a_void_coup_may_be_the_one_that_was_staked_on(outage):
    table = house("angel-eye").deal("S P1").put(*outage).rule("void", 1, 1)
    table.put(inp.Stake((Bet(1, "banker", 500),))).deal("B1 P2 B2 P1=9S B1=2H P2=KD B2=3C G=player")
    assert bool(table.staff.holds) == bool(outage)


def test_a_coup_whose_frames_come_again_after_others_were_dealt_does_not_settle_twice():
    coups = [f"{drawn_and_shown(f'9S 2H KD {card}')} G=player" for card in ("3C", "4C", "5C")]
    table = house("angel-eye").deal(" ".join(["S", *coups])).put(inp.Gap())
    assert held(table.deal(coups[0]))


def test_a_quick_restart_is_not_trusted_after_a_coup_that_was_closed_late():
    table = house(burn=0, burn_each_coup=1).deal("BURN:5H 9S 2H KD 3C").put(*OUTAGE).deal("BURN:7H")
    table.rule("accept", 1, 1).elapse("wary").put(inp.Started("B07", table.state.rules), inp.Connected(False))
    assert table.view.winner is None and held(table.deal(REST))


def test_a_coup_that_comes_again_from_its_first_frame_does_not_settle_twice():
    coup = drawn_and_shown("9S 2H KD 3C")
    table = house("angel-eye").deal(f"S {drawn_and_shown('8S 2D KH 3S')} G=player {coup}")
    assert table.put(inp.Gap()).deal(f"{coup} G=player").winners == ["player", "player"] and held(table)


def test_a_kept_card_is_in_doubt_after_a_restart_even_by_hand():
    table = house(remedies=KEEPS).rule("by-hand", 1, 1).type("9S 2H KD 3C KS END")
    assert held(table.put(inp.Started("B07", table.state.rules)).type(REST))


def test_what_is_shown_after_a_long_gap_may_be_a_later_coups_kept_card():
    table = house("angel-eye", remedies=KEEPS).deal("S P1 B1 P2 B2").put(inp.Gap(long=True))
    assert veiled(table.deal("P1=6C"))


def test_the_last_card_of_a_coup_with_lost_cards_may_have_been_anothers_first():
    def closed():
        return house().deal("9S 2H").put(*OUTAGE).elapse("wary").deal("KD KS END")

    assert held(closed().deal(REST)) and closed().elapse("wary").deal(REST).winners == ["player"]


def test_a_burn_that_lost_its_mark_is_not_shown_behind_a_torn_change_of_shoe():
    assert veiled(house().put(*OUTAGE).deal(NOISE).put(*OUTAGE).deal("3S"))


def test_a_coup_that_comes_again_two_shoes_later_does_not_settle_twice():
    coup = f"{drawn_and_shown('9S 2H KD 3C')} G=player"
    table = house("angel-eye").deal(f"S {coup} S P1 S").put(inp.Gap()).deal(coup)
    assert table.winners == ["player"]


@pytest.mark.parametrize(("before", "late"), [("9S 2H KD 3C", "KS"), ("9S 2H KD END", "KS")])
def test_silence_does_not_show_that_a_late_card_began_no_coup(before, late):
    table = house().deal(before).elapse("unclosed").deal(late).rule("accept", 1, 1).deal("END")
    assert table.view.winner is None or before.endswith("END")
    assert held(table.elapse("wary").deal(REST))


def test_a_card_that_leaves_the_shoe_unread_puts_the_last_winner_out():
    table = house("angel-eye").deal(f"S {drawn_and_shown('9S 2H KD 3C')} G=player E1")
    assert table.view.winner is None


@pytest.mark.parametrize("place", ["P1", "B1"])
@pytest.mark.parametrize(("seconds", "heard"), [(0.5, []), (5, [inp.Gap, inp.Drawn])])
def test_the_same_draw_after_an_outage_is_a_copy_only_if_it_comes_at_once(place, seconds, heard):
    drawn = frame(3, "D", {"P1": 0x81, "B1": 0x91}[place], 0x80)
    listener = Listener(Reader(), house("angel-eye").codec)
    listener.opened(0, drawn, waiting=False)
    assert [type(reading) for reading, _ in listener.read(3 * drawn, seconds)] == heard


def test_after_the_void_of_a_coup_that_had_not_begun_its_burn_may_not_be_made_again():
    table = house(burn=0, burn_marked=False, burn_each_coup=1).deal("7D").rule("void", 1, 1, seq=1)
    assert held(table.elapse("wary").deal(f"KS {REST}"))


def test_a_coup_that_had_a_gap_may_come_again_with_none():
    shown = drawn_and_shown("9S 2H KD 3C")
    table = house("angel-eye").deal(f"S {shown}").put(inp.Gap()).deal(f"G=player {shown} G=player")
    assert table.winners == ["player"] and held(table)


@pytest.mark.parametrize("first", [NOISE, "?"])
def test_an_entered_card_is_not_also_the_face_down_one_behind_it(first):
    table = house(face_down=True).deal(f"{first} KC 6H JC 3D").rule("enter", 1, 1, card="KC")
    assert held(table.deal("END"))


def test_noise_that_is_entered_as_a_card_leaves_no_surplus_to_keep():
    table = house(remedies=KEEPS).deal(f"3H 7D {NOISE} ? 2D")
    table.rule("enter", 1, 1, place="P2", card="4H").rule("enter", 1, 1, place="B2", card="2D")
    assert held(table) and table.rule("accept", 1, 1).winners == ["banker"]
    assert not table.state.coup.carried


def test_a_quick_reconnect_does_not_light_the_winner_from_before_a_shoes_restart():
    table = house("angel-eye").deal(f"S {drawn_and_shown('9S 2H KD 3C')} G=player S")
    assert table.put(inp.Disconnected(""), inp.Connected(recent=True, numbered=True)).view.winner is None


def test_a_stall_does_not_keep_a_winner_lit_while_the_reader_is_away():
    table = house(close=Close.BUTTON).deal("9S 2H KD 3C").put(inp.Disconnected("")).press("result")
    assert table.view.winner == "player" and table.put(inp.Stalled()).view.winner is None


def test_a_quick_restart_after_a_burn_may_hide_the_staked_coup_in_nine_frames():
    table = house("angel-eye").deal(f"S {drawn_and_shown('9S 2H KD 3C')} G=player")
    table.put(inp.Stake((Bet(1, "banker", 500),)), inp.Burn("7D"), inp.Connected(recent=True, numbered=True))
    assert held(table)
