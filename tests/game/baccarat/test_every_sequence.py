"""Every complete sequence of points, through the real state machine."""

from collections import Counter
from math import perm, prod

import pytest

from controller.game import events as ev
from controller.game.inputs import CardRead, End
from controller.game.step import step
from tests.rigs.game import Felt

READS = [CardRead(f"{rank}S") for rank in "KA23456789"]
EXACT = {
    6: {"banker": 403_095_751_234_560, "player": 392_220_492_728_832, "tie": 83_552_962_932_288},
    8: {"banker": 2_292_252_566_437_888, "player": 2_230_518_282_592_256, "tie": 475_627_426_473_216},
}


def deal_every_way(state, points, found):
    """The table itself says when a coup is complete; sequences share the states of their common start."""
    for value, read in enumerate(READS):
        after, _ = step(state, read)
        assert not after.coup.flags, (*points, value)
        if after.coup.layout.owed:
            deal_every_way(after, (*points, value), found)
        else:
            _, (_, settled) = step(after, End())
            assert type(settled) is ev.Settled, (*points, value)
            found[settled.result.winner, *sorted((*points, value))] += 1


def ways(points, decks):
    """How many ordered six cards of a full shoe begin with these points."""
    drawn = prod(perm((16 if value == 0 else 4) * decks, n) for value, n in Counter(points).items())
    return drawn * perm(52 * decks - len(points), 6 - len(points))


@pytest.mark.timeout(900)
def test_all_sequences_settle_without_alarm_and_give_the_exact_odds():
    found = Counter()
    deal_every_way(Felt().state, (), found)
    assert found.total() == 339_400
    for decks, exact in EXACT.items():
        counts = Counter()
        for (winner, *points), orders in found.items():
            counts[winner] += orders * ways(points, decks)
        assert counts == exact
