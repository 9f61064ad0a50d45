"""What the lamps, the public view and the staff's view say, and what they keep back."""

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.roads import Score
from controller.game.play.timers import waits
from controller.game.view.picture import Lamps
from controller.game.view.show import lamps, view
from tests.rigs.game import drawn_and_shown, house

NATURAL = "9S 2H KD 3C END"


def everything(table):
    return table.view, table.staff, table.records()


def test_the_lamps_follow_a_coup():
    table = house()
    lit = [table.deal(word).lit for word in ["2S", "2D", "KH", "3D", "5H", "4D", "END"]]
    to_player, to_banker = {"card_to_player"}, {"card_to_banker"}
    assert lit == [to_banker, to_player, to_banker, to_player, to_banker, set(), {"banker"}]
    shown = table.view
    assert (shown.player, shown.player_total, shown.banker_total) == (("2S", "KH", "5H"), 7, 9)
    assert shown.scores == (Score(1, "banker", 7, 9, False, False, False),)


@pytest.mark.parametrize(
    ("words", "phase", "prompt"),
    [
        ("", "waiting", "Deal coup 1"),
        ("CUT", "waiting", "Deal coup 1. Last coup"),
        ("SHOE BURN:AS", "burn", "Burn a card"),
        ("SHOE BURN:AS BURN:2S", "waiting", "Deal coup 1"),
        ("9S", "dealing", "Card to Banker"),
        ("9S 9H KD KC END", "result", "Tie."),
        (f"{NATURAL} CUT", "result", "Player wins. Last coup next"),
        (f"CUT {NATURAL} 8S 2S KS 4S", "dealing", "Past the cut: change the shoe"),
        ("?", "hold", "Hold coup 1. Call supervisor"),
        ("? 2H KD 3C END 9S", "dealing", "Card to Banker"),
        ("? END SHOE CLEAR", "waiting", "Hold, old shoe. Call supervisor"),
        ("? END ? END", "hold", "Hold coup 1. Call supervisor"),
    ],
)
def test_the_prompt_is_the_dealers_next_step(words, phase, prompt):
    shown = house().deal(words).view
    assert (shown.phase, shown.prompt) == (phase, prompt)


def test_a_fault_blinks_and_shows_no_winner():
    table = house().deal(NATURAL)
    assert lamps(table.state, journal_fault=True) == Lamps(misdeal="blink")
    shown = view(table.state, journal_fault=True)
    assert (shown.winner, shown.fault, shown.prompt) == (None, "journal", "Log fault. Stop dealing")
    shown = table.put(inp.Disconnected("gone")).view
    assert (shown.lamps, shown.fault, shown.prompt) == (
        Lamps(misdeal="blink"),
        "reader",
        "Reader fault. Stop dealing",
    )
    assert table.put(inp.Connected(False)).clear().lit == set()
    assert table.deal("9S").put(inp.Disconnected("gone")).lit == {"buzzer"}


@pytest.mark.parametrize(
    "silence",
    [inp.Pressed(inp.Button.SILENCE), inp.Elapsed(inp.Timer.BUZZER), inp.Started("B07", house().state.rules)],
)
def test_silence_stops_the_buzzer_and_leaves_the_lamp(silence):
    table = house().deal("? END")
    assert table.lit == {"misdeal", "buzzer"}
    assert table.put(silence, inp.Connected(False)).lit == {"misdeal"}


def test_a_notice_does_not_hide_a_misdeals_message():
    assert "closed without" in house().deal("9S END").elapse("unfinished").staff.message


@pytest.mark.parametrize(
    ("words", "actions", "accepted"),
    [
        ("B:9S 2H KD 3C END", "accept correct key-in void", "player"),
        ("9S ? KD 3C END", "enter correct key-in void", None),
        ("? END", "enter key-in void", None),
        ("9S 2H KD 3C SHOE", "accept correct key-in void", "player"),
    ],
)
def test_a_hold_offers_the_rulings_that_make_sense(words, actions, accepted):
    (hold,) = house().deal(words).staff.holds
    assert (" ".join(hold.actions), hold.accepted and hold.accepted.winner) == (actions, accepted)


@pytest.mark.parametrize(
    ("protocol", "one", "other"),
    [
        ("text", "9S 2H KD 3C", "2S 2D KH 3D"),
        ("text", "2S 2D KH 3D 5H", "6S 2H KD 3C 4D"),
        ("text", "2S 2D KH 3D END", "6S 2H KD 3C END"),
        ("text", "9S 2H KD 3C 5H", "6S 7H KS KC 4D"),
        ("text", "B:9S 2H KD 3C", "B:2S 9H KS KC"),
        ("text", "9S ? KD", "2S ? 4D"),
        ("angel-eye", drawn_and_shown("9S 2H KD 3C"), drawn_and_shown("2S 2D KH 3D")),
    ],
)
def test_face_down_nothing_before_the_close_depends_on_the_cards(protocol, one, other):
    tables = [house(protocol, face_down=True).deal(words).elapse("unfinished") for words in (one, other)]
    assert everything(tables[0]) == everything(tables[1])


def test_face_down_the_close_shows_everything():
    table = house(face_down=True).deal("9S 2H KD")
    assert (table.view.player, table.lit) == (("??", "??"), {"card_to_banker"})
    assert (table.deal("3C END").view.player, table.lit) == (("9S", "KD"), {"player"})


@pytest.mark.parametrize("then", ["", "END", "END 2D", "END 2D KS 3D"])
@pytest.mark.parametrize("remedy", ["next-coup", "free-hand"])
def test_nothing_depends_on_a_surplus_card_until_the_coup_it_opens_is_closed(remedy, then):
    one, other = (
        house(remedies={"overdraw": remedy}).deal(f"9S 2H KD 3C {card} {then}") for card in ("8C", "2C")
    )
    assert everything(one) == everything(other)


def test_nothing_depends_on_the_burned_cards():
    one, other = (house().deal(f"SHOE BURN:AS BURN:{card} {NATURAL} BURN:{card}") for card in ("8C", "2C"))
    assert everything(one) == everything(other)


def test_the_view_agrees_with_the_lamps():
    table = house().deal("9S")
    assert (table.view.owed, table.view.banker_total, view(table.state, True).owed) == ("banker", None, None)
    assert table.deal("2H KD 3C END").view.winner == "player"
    assert house().deal("B:9S").lit == {"misdeal", "buzzer"}


def test_a_hold_keeps_every_message_and_leads_what_the_staff_see():
    message = house().deal(f"? P:2H END {NATURAL}").staff.message
    assert message.startswith("Misdeal, coup 1: The first card could not be read.")
    assert "The second card went to Player" in message


@pytest.mark.parametrize(
    ("cards", "rule"),
    [
        ("2S 8H KD KC", "Banker has a natural 8, so nobody draws."),
        ("2S 2D KH 3D 5H 4D", "Banker's third card ends the coup."),
        ("6S 2D KH 3D 4D", "Banker's third card ends the coup."),
        ("6S 7D KH KD", "Player stands on 6, and Banker stands on 7."),
    ],
)
def test_an_overdraw_gives_the_rule_that_ended_the_coup(cards, rule):
    assert rule in house().deal(f"{cards} 7C").staff.message


def test_a_shoe_is_partial_until_it_is_announced():
    assert [house().deal(words).staff.partial for words in ("", "SHOE", "SHOE 9S")] == [True, False, True]


def test_a_possible_surplus_card_is_not_shown_on_the_readers_word():
    table = house().deal("P:9S ? P:KD B:3C P:5H")
    assert table.view.player == ("9S", "KD")


def test_the_buzzer_sounds_again_only_for_something_new():
    assert "buzzer" not in house().deal("9S 2H KD 3C 5H 6H").press("silence").deal("7H").lit
    assert "buzzer" in house().deal("2S 2D KH 3D END").press("silence").deal("SHOE").lit


def test_a_void_with_two_unread_cards_keeps_its_lamp():
    assert "misdeal" in house(remedies={"unreadable": "void"}).deal("? ? END").lit


def test_an_idle_table_asks_for_no_timer():
    assert waits(house().deal(NATURAL).state) == {}


@pytest.mark.parametrize(
    ("words", "next_step"),
    [
        ("9S SHOE", "Leave the cards as they lie and call the supervisor."),
        (f"CUT {NATURAL} 8S", "Finish it, then change the shoe."),
        ("9S STALL", "Banker. Finish it, or call the supervisor."),
    ],
)
def test_a_message_ends_with_the_next_step(words, next_step):
    table = house().deal(words.removesuffix("STALL"))
    assert (table.elapse("unfinished") if "STALL" in words else table).staff.message.endswith(next_step)


def test_a_void_is_shown_as_void_while_it_waits_and_a_later_coup_is_never_a_burn():
    assert (
        house("angel-eye", remedies={"underdraw": "void"})
        .deal(drawn_and_shown("2S 7H KD KC") + " G=tie")
        .view.phase
        == "void"
    )
    assert house().deal("KS 9H KD KC END").put(inp.Gap()).view.phase == "waiting"


def test_the_advice_on_a_hold_names_no_ruling_that_would_be_refused():
    (hold,) = house().deal("9S 2H").put(inp.Disconnected("unplugged")).staff.holds
    assert ("accept" in hold.actions, "accept" in hold.advice.lower()) == (False, False)
