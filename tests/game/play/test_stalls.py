"""After a stall, neither the time between two inputs nor the order of a press and a card can be trusted."""

import pytest

from controller.game import inputs as inp
from controller.game.rules import Close
from tests.rigs.game import house

PLAYER = "9S 2H KD 3C END"
TWIN = inp.CardRead("7S", twin=True)


def on_show(table):
    return [*table.view.player, *table.view.banker]


def test_two_equal_scans_whose_times_are_unknown_hold_the_coup():
    table = house().deal("7S").put(TWIN).deal("KD KC END")
    assert (table.view.phase, table.winners) == ("hold", [])
    assert "scanned twice" in table.staff.holds[0].message
    assert table.rule("accept", 1, 1).winners == ["tie"]


def test_a_first_card_that_may_be_the_last_burn_scanned_again_is_not_shown():
    burned = house(burn=1).deal("SHOE BURN:7S")
    assert on_show(burned.put(TWIN)) == ["??"]
    assert on_show(house(burn=1).deal("SHOE BURN:7S 7S")) == ["7S"]


@pytest.mark.parametrize("unseen", [False, True])
def test_a_press_made_in_a_long_stall_does_not_settle_the_cards_read_before_it(unseen):
    table = house(close=Close.BUTTON).deal("9S 2H KD 3C").put(inp.Pressed(inp.Button.RESULT, unseen))
    assert (table.view.phase, table.winners) == (("hold", []) if unseen else ("result", ["player"]))


def test_a_long_stall_does_not_hold_a_coup_whose_cards_name_their_places():
    table = house(close=Close.BUTTON).deal("P1:9S B1:2H P2:KD B2:3C")
    assert table.put(inp.Pressed(inp.Button.RESULT, unseen=True)).winners == ["player"]


@pytest.mark.parametrize(("before", "settled"), [([], ["player"]), ([inp.Stalled()], [])])
def test_an_unmarked_burn_may_have_been_read_before_the_new_shoe_button(before, settled):
    table = house(burn=1, burn_marked=False).put(*before).press("new_shoe").deal(f"4D {PLAYER}")
    assert table.winners == settled
    assert (on_show(table) == ["??"] * 4) == (not settled)


def test_the_key_does_not_rule_on_a_hold_that_no_display_has_shown():
    table = house(remedies={"overdraw": "hold"}).deal("9S 2H KD 3C 5H END")
    table.put(inp.Pressed(inp.Button.ACCEPT, unseen=True))
    assert table.winners == [] and "Look, and turn it again" in table.state.coup.remark
    assert table.press("accept").winners == ["player"]
