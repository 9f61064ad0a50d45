"""The betting phase, and limits that change between coups."""

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.play.timers import waits
from controller.game.play.turn import Refused
from tests.rigs.game import house

PLAYER = "9S 2H KD 3C END"
STAKE = inp.Stake((Bet(1, "player", 500),))
LIMITS = inp.SetLimits("S-104", 1000, 50_000, 100, 5000)


def test_a_stake_after_the_close_of_bets_is_late():
    table = house().press("bets_open").put(STAKE).press("bets_closed")
    table.put(inp.Stake((Bet(2, "banker", 500),)))
    assert (table.view.prompt, len(table.records("late_stake"))) == ("No more bets", 1)
    assert [bet["box"] for bet in table.deal(PLAYER).records("coup")[0]["payouts"]] == [1]
    assert table.view.takes_stakes


def test_a_countdown_closes_the_bets():
    table = house(betting_seconds=15).press("bets_open")
    assert waits(table.state)["betting"].seconds == 15
    assert (table.elapse("betting").view.betting, table.view.takes_stakes) == ("closed", False)


@pytest.mark.parametrize("then", [inp.Elapsed(inp.Timer.PAUSE), inp.Pressed(inp.Button.BETS_OPEN)])
def test_a_whole_coup_lost_on_the_line_is_caught(then):
    table = house().press("bets_open").put(STAKE).press("bets_closed").put(then)
    assert (table.view.following, table.clear().deal(PLAYER).winners) == (False, [])


def test_a_stake_may_name_its_round():
    table = house()
    first = table.view.next_round
    table.put(inp.Stake(STAKE.bets, round=first)).deal(PLAYER).put(inp.Stake(STAKE.bets, round=first))
    assert [(record["type"], record["round"]) for record in table.records()] == [
        ("coup", first),
        ("late_stake", first),
    ]
    with pytest.raises(Refused, match="That round takes no stakes"):
        table.put(inp.Stake(STAKE.bets, round="another-1-2"))


def test_limits_change_between_coups_and_outlast_a_restart():
    table = house().deal(PLAYER)
    configured = table.state.rules
    table.put(LIMITS, inp.Started("B07", configured), inp.Connected(False)).clear()
    assert table.view.limits.minimum == 1000
    with pytest.raises(Refused, match="1000 to 50000"):
        table.put(STAKE)


def test_limits_wait_for_a_coup_and_for_stakes():
    for table in (house().deal("9S"), house().put(STAKE)):
        with pytest.raises(Refused, match="between coups"):
            table.put(LIMITS)
