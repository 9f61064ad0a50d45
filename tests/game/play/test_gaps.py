"""Lost frames and silences, at a table with a shoe that draws face down."""

import pytest

from controller.game import inputs as inp
from tests.game.play.test_concealed_draws import (
    DRAWS,
    NATURAL,
    SHOWS,
    SIX_CARDS,
    STAKE,
    losing,
    shoe,
    story_of,
)
from tests.rigs.game import drawn_and_shown, house


@pytest.mark.parametrize("coup", [NATURAL, SIX_CARDS, drawn_and_shown("6S 2D KH 3D 4D", "B3") + " G=banker"])
def test_after_any_run_of_lost_frames_a_coup_settles_only_if_every_card_was_shown(coup):
    words = coup.split()
    shown = {at for at, word in enumerate(words[:-1]) if "=" in word}
    for first in range(len(words)):
        for last in range(first, min(first + 8, len(words))):
            lost = set(range(first, last + 1))
            table = shoe(f"{losing(coup, lost)} P {NATURAL.replace('3C', '4C')}")
            ending = "held" if lost & shown else words[-1][2:]
            assert story_of(table) == ["lost_frames", ending, "player"], lost


@pytest.mark.parametrize("after", ["P1", "P"])
def test_a_lost_result_frame_is_only_a_notice_however_long_the_pause(after):
    table = shoe(f"{DRAWS} {SHOWS}").put(inp.Gap(long=True)).deal(after)
    assert story_of(table) == ["lost_frames", "player"]
    assert "player" not in table.lit  # another coup may be on the felt by now
    assert shoe(f"{DRAWS} {SHOWS} -G=player P").lit == {"player"}


@pytest.mark.parametrize(("result", "ending"), [("player", "player"), ("tie", "held")])
def test_a_result_after_a_gap_may_be_another_coups(result, ending):
    assert story_of(shoe(f"{DRAWS} {SHOWS} -E7 G={result}")) == ["lost_frames", ending]


def test_two_coups_are_never_spliced_into_one():
    table = shoe(f"{DRAWS} P1=9S B1=2H -P -P P2=KH B2=3D G=player")
    assert story_of(table) == ["lost_frames", "held"]
    table = shoe(f"{DRAWS} {SHOWS} -P -P P1=2S B1=9H P2=KH B2=KS G=banker")
    assert story_of(table) == ["lost_frames", "player", "lost_frames", "banker"]
    table = shoe(f"{DRAWS} P1=2S B1=7H P2=KD B2=KC -P P3=6S G=player")
    assert story_of(table) == ["lost_frames", "held"]
    table = shoe(f"{DRAWS} -P B1 P2 B2 {SHOWS} G=player")
    assert story_of(table) == ["lost_frames", "held", "lost_frames", "player"]


def test_a_pause_while_the_cards_are_shown_may_hide_nine_frames():
    assert shoe(DRAWS).elapse("show").records() == shoe(f"{DRAWS} {SHOWS}").elapse("show").records() == []
    table = shoe(f"{DRAWS} P1=9S B1=2H").elapse("show").deal("P2=KD B2=3C G=player")
    assert story_of(table) == ["lost_frames", "held"]


def test_bankers_third_card_is_not_taken_for_a_lost_one_of_players():
    table = shoe("P1 B1 P2 B2 -P3 B3 P1=2S B1=2D P2=KH B2=3D -P3=5H B3=4D -G=banker P1")
    assert table.staff.holds[0].player == ("2S", "KH", "??")
    assert table.rule("enter", 1, 1, card="5H").rule("accept", 1, 1).winners == ["banker"]


@pytest.mark.parametrize("silence", [inp.Gap(long=True), inp.Connected(True, recent=False)])
def test_a_long_silence_in_mid_coup_holds_it_whatever_the_frame_numbers_say(silence):
    assert story_of(shoe("P1 B1").put(silence).deal(NATURAL[6:])) == ["lost_frames", "held"]
    assert story_of(shoe("P1 B1").put(inp.Connected(True)).deal(NATURAL[6:])) == ["player"]


def test_a_house_may_hold_every_coup_with_lost_frames():
    assert story_of(shoe(f"P1 -{NATURAL[3:]}", remedies={"lost_frames": "hold"})) == ["lost_frames", "held"]


def test_a_gap_between_coups_puts_out_the_winner_and_is_one_notice():
    table = shoe(f"{NATURAL} -P P -P P")
    assert (story_of(table), table.lit) == (["player", "lost_frames"], set())


@pytest.mark.parametrize(
    ("before", "silence"), [("", inp.Gap()), ("P1", inp.Gap()), ("", inp.Connected(True, recent=False))]
)
def test_stakes_are_never_paid_on_what_may_be_a_later_coup(before, silence):
    table = shoe().put(STAKE).deal(before).put(silence).deal(NATURAL[len(before) :])
    assert story_of(table) == ["lost_frames", "held"]


def test_a_table_that_starts_in_mid_coup_settles_it_with_a_notice():
    assert story_of(house("angel-eye").deal(NATURAL[6:])) == ["lost_frames", "player"]
    assert story_of(house("angel-eye").deal("G=player")) == ["lost_frames", "held"]
    assert story_of(house("angel-eye").deal(NATURAL)) == ["player"]
    back = shoe(NATURAL).put(inp.Connected(True, recent=False))
    assert story_of(back.deal(SIX_CARDS[6:])) == ["player", "lost_frames", "banker"]
    back = shoe(NATURAL).put(inp.Connected(True, recent=False))
    assert story_of(back.deal("G=tie")) == ["player", "lost_frames", "held"]


def test_a_gap_after_a_voided_coup_cannot_swallow_the_next():
    table = shoe("P1 B1").rule("void", 1, 1).deal(f"-{NATURAL}")
    assert story_of(table) == ["void", "ruling", "lost_frames", "held"]
    assert table.rule("accept", 1, 2).winners == ["player"]


def test_only_an_overdraw_error_straight_after_a_coup_is_that_coups():
    assert shoe(f"{NATURAL} E7").misdeals == []
    assert shoe(f"{NATURAL} -P1 E2").misdeals == ["lost_frames"]
    assert shoe(f"{NATURAL} E1").staff.holds[0].coup == 2


def test_standby_closes_nothing_but_a_whole_coup_that_lost_its_result():
    assert shoe(f"{DRAWS} {SHOWS} P").records() == []
    assert story_of(shoe(drawn_and_shown("2S 7H KD KC") + " -P P")) == ["lost_frames"]


def test_a_coup_that_lost_its_end_is_held_when_the_next_begins():
    table = shoe(drawn_and_shown("2S 7H KD KC") + " -P3=6S P1")
    assert (story_of(table), table.staff.holds[0].kinds) == (["lost_frames", "held"], ("lost_frames",))
    assert story_of(shoe("P1 B1 -P2 E7 S")) == ["lost_frames", "held"]


def test_a_gap_while_the_cards_are_shown_holds_the_coup_at_once():
    assert shoe(f"{DRAWS} P1=9S").put(inp.Gap()).view.phase == "hold"
    short = drawn_and_shown("2S 7H KD KC") + " G=banker"
    assert shoe(short).put(inp.Gap(long=True)).view.phase == "hold"
    assert shoe(short).put(inp.Gap()).view.phase == "dealing"
    assert shoe(f"{DRAWS} P1=9S").elapse("show").view.phase == "hold"


def test_the_wait_for_an_owed_card_is_no_pause_in_the_showing():
    assert shoe(drawn_and_shown("2S 7H KD KC") + " G=banker P3").elapse("show").misdeals == ["underdraw"]
    assert (
        house().deal("9S ?").rule("void", 1, 1).deal("9S 2H KD 3C ?").elapse("show").misdeals[-1]
        == "overdraw"
    )


@pytest.mark.parametrize("before", [NATURAL, f"P1 -{NATURAL[3:]}"])
def test_a_coup_that_begins_out_of_turn_after_a_result_is_a_mismatch(before):
    table = house("angel-eye").deal(f"{before} B1")
    assert table.misdeals[-1] == "result_mismatch"


def test_a_result_alone_after_a_gap_is_a_coup_that_was_not_heard():
    assert story_of(shoe(f"{NATURAL} -P1 G=tie")) == ["player", "lost_frames", "held"]
    assert story_of(shoe("G=tie")) == ["lost_frames", "held"]


def test_a_gap_and_a_late_start_are_one_record():
    assert house("angel-eye").put(inp.Gap()).deal("B1").misdeals == ["lost_frames"]


@pytest.mark.parametrize(
    ("words", "out"), [("P1 -P d P2", 3), (drawn_and_shown("2S 2D KH 3D 5H", "B3"), 5), ("P1 -B1 P2", 3)]
)
def test_a_missing_card_is_supposed_only_if_lost_frames_explain_it(words, out):
    assert shoe(words).staff.cards_out == out


def test_after_a_gap_a_coup_is_held_for_what_is_really_wrong():
    assert shoe("P1 -B1 E1 P2 S").staff.holds[0].kinds == ("unreadable", "lost_frames")
    assert story_of(shoe(f"P1 -{DRAWS[3:]} {SHOWS} G=tie"))[:2] == ["lost_frames", "result_mismatch"]
    assert shoe("G=tie").records()[0]["remedy"] == "hold"


def test_standby_does_not_close_a_coup_that_is_held():
    assert story_of(shoe(f"E1 {DRAWS} {SHOWS} -G=player P")) == ["unreadable", "lost_frames"]


@pytest.mark.parametrize("ruling", ["key-in", "void"])
def test_a_coup_ruled_on_while_the_shoe_was_away_does_not_settle_again_when_it_returns(ruling):
    def ruled():
        table = shoe(NATURAL).put(inp.Disconnected("unplugged"))
        table.rule(ruling, 1, 2, player="8S KH", banker="2D 3D")
        return table.put(inp.Connected(True)).deal("-P1 -B1 -P2 -B2")

    table = ruled().deal("P1=8S B1=2D P2=KH B2=3D G=player")
    assert (table.view.coup, table.view.phase, table.view.winner) == (3, "hold", None)
    another = NATURAL.replace("3C", "4C")  # a whole coup after it is no longer in doubt
    assert ruled().deal(f"-P {another}").view.winner == "player"
