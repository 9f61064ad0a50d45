"""Telling cards that were never shuffled, with few false alarms.

Both tests look at the last `WINDOW` cards seen. They are in factory order if they move only forward through one such
order and cover at most `SPAN` places of it, which leaves room for cards that nobody saw. They are a repeat if
exactly that run came earlier in this shoe or in a recent one.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise, permutations
from operator import ne

from controller.game.cards import RANKS, SUITS, UNSEEN
from controller.game.misdeals.finding import Cause

WINDOW = 12
SPAN = 28
MOST_SUITS = (SPAN - 2) // 13 + 2  # that SPAN places can touch


@cache
def factory_orders() -> tuple[dict[str, int], ...]:
    """Each card's place in every new-deck order, read as a circle because one deck follows another."""
    up, ace_high = RANKS, RANKS[1:] + RANKS[0]
    down = up[::-1]
    orders = set()
    for suits in permutations(SUITS):
        for runs in ((up,) * 4, (ace_high,) * 4, (up, up, down, down)):
            deck = [rank + suit for suit, ranks in zip(suits, runs, strict=True) for rank in ranks]
            for cards in (deck, deck[::-1]):
                ace = cards.index("AS")
                orders.add(tuple(cards[ace:] + cards[:ace]))
    return tuple({card: place for place, card in enumerate(order)} for order in sorted(orders))


def in_factory_order(run: str) -> bool:
    suits = run[1::2]
    if sum(map(ne, suits, suits[1:])) >= MOST_SUITS:
        return False
    steps = list(pairwise(run[at : at + 2] for at in range(0, len(run), 2)))
    return any(
        sum((places[b] - places[a]) % 52 or 52 for a, b in steps) < SPAN for places in factory_orders()
    )


def suspicion(out: str, recent: Sequence[str], since: int = 0) -> Cause | None:
    """Why the cards `out` look unshuffled, leaving out the first `since`, if they do."""
    all_seen = out.replace(UNSEEN, "")
    seen = out[2 * since :].replace(UNSEEN, "") if since else all_seen
    run = seen[-2 * WINDOW :]
    if len(run) < 2 * WINDOW:
        return None
    if in_factory_order(run):
        return Cause.NEW_DECK_ORDER
    if run in all_seen[: -2 * WINDOW]:
        return Cause.RUN_IN_SHOE
    letters = len(run) // 2
    half = seen[: len(seen) // letters * letters][-letters:]  # of the run; it changes seldom, so it is cached
    if _came_in(tuple(recent), half) and _came_in(tuple(recent), run):
        return Cause.RUN_IN_RECENT_SHOE
    return None


@lru_cache(maxsize=2)
def _came_in(shoes: tuple[str, ...], cards: str) -> bool:
    return cards in " ".join(shoes)
