"""Every complete sequence of points, through the real state machine."""

from collections import Counter
from functools import cache
from itertools import product
from math import perm, prod

import pytest

from controller.game import events as ev
from controller.game.inputs import CardRead, End
from controller.game.step import step
from tests.rigs.game import Felt
from tests.rigs.share import EVERY_CASE

READS = [CardRead(f"{rank}S") for rank in "KA23456789"]
EXACT = {
    6: {"banker": 403_095_751_234_560, "player": 392_220_492_728_832, "tie": 83_552_962_932_288},
    8: {"banker": 2_292_252_566_437_888, "player": 2_230_518_282_592_256, "tie": 475_627_426_473_216},
}


def endings(state, drawn=()):
    """Each winner, with the third cards that lead to it. The table itself says when a coup is complete."""
    assert not state.coup.flags, state.coup.cards
    if state.coup.layout.owed:
        for value, read in enumerate(READS):
            yield from endings(step(state, read)[0], (*drawn, value))
    else:
        _, (_, settled, _) = step(state, End())
        assert type(settled) is ev.Settled, state.coup.cards
        yield settled.result.winner, drawn


def stand_in(start):
    """Four other cards that give both hands the same totals."""
    player, banker = (start[0] + start[2]) % 10, (start[1] + start[3]) % 10
    return banker, player, (player - banker) % 10, (banker - player) % 10


def ways(points, decks):
    """How many ordered six cards of a full shoe begin with these points."""
    drawn = prod(perm((16 if value == 0 else 4) * decks, n) for value, n in Counter(points).items())
    return drawn * perm(52 * decks - len(points), 6 - len(points))


@pytest.mark.timeout(900)
def test_all_sequences_settle_without_alarm_and_give_the_exact_odds():
    found, empty = Counter(), Felt().state

    @cache
    def dealt_on(start):
        state = empty
        for value in start:
            state, _ = step(state, READS[value])
        return list(endings(state))

    for start in product(range(10), repeat=4):
        for winner, drawn in dealt_on(start if EVERY_CASE else stand_in(start)):
            found[winner, *sorted(start + drawn)] += 1
    assert found.total() == 339_400
    for decks, exact in EXACT.items():
        counts = Counter()
        for (winner, *points), orders in found.items():
            counts[winner] += orders * ways(points, decks)
        assert counts == exact
