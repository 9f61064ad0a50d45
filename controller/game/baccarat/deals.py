"""Every ordered six cards from a full shoe, counted by the facts of the coup that they deal.

Pairs and suits turn on the first four cards alone, and the third cards on only the values that those four took from
the shoe. So for each four values the two are counted apart, and multiplied.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from math import perm, prod
from typing import NamedTuple

from controller.game.baccarat.judge import judge, result_of
from controller.game.baccarat.tableau import Tableau
from controller.game.baccarat.wagers import Facts
from controller.game.cards import SUITS, Card

_RANKS_WORTH = ("TJQK", *"A23456789")

Values = tuple[int, ...]


class _Looks(NamedTuple):
    """Of the first four cards."""

    player_pair: bool
    banker_pair: bool
    player_suited: bool
    banker_suited: bool


def deals(decks: int) -> int:
    return perm(52 * decks, 6)


@lru_cache(maxsize=8)
def ways_to_end(tableau: Tableau, decks: int) -> Mapping[Facts, int]:
    """Out of `deals`. What cannot happen is left out."""
    draws = {totals: list(_draws(tableau, totals)) for totals in product(range(10), repeat=2)}
    sums: dict[tuple[Values, _Looks], list[int]] = {}  # one for each of those totals' draws
    for player, banker in product(combinations_with_replacement(range(10), 2), repeat=2):
        totals: Values = (sum(player) % 10, sum(banker) % 10)
        orders = len(set(player)) * len(set(banker))  # a hand's two values may come either way round
        rest = _ways_to_draw(player + banker, draws[totals], decks)
        for looks, ways in _ways_to_look(player + banker, decks).items():
            so_far = sums.get((totals, looks)) or [0] * len(rest)
            sums[totals, looks] = [n + orders * ways * more for n, more in zip(so_far, rest, strict=True)]

    endings = {totals: [_ending(tableau, totals, drawn) for drawn in draws[totals]] for totals in draws}
    counts: Counter[tuple[Facts, _Looks]] = Counter()
    for (totals, looks), each in sums.items():
        for ending, ways in zip(endings[totals], each, strict=True):
            counts[ending, looks] += ways
    return {ending._replace(**looks._asdict()): ways for (ending, looks), ways in counts.items() if ways}


def _draws(tableau: Tableau, totals: Values, *drawn: int) -> Iterator[Values]:
    """Each run of third cards, by value, that completes a coup which began on these totals."""
    if judge(tableau, _cards(totals, drawn)).complete:
        yield drawn
    else:
        for value in range(10):
            yield from _draws(tableau, totals, *drawn, value)


def _ending(tableau: Tableau, totals: Values, drawn: Values) -> Facts:
    """Its pairs and suits are yet to be filled in."""
    result = result_of(tableau, _cards(totals, drawn))
    assert result is not None
    return Facts.of(result)._replace(**dict.fromkeys(_Looks._fields, False))  # type: ignore[arg-type]


def _cards(totals: Values, drawn: Values) -> list[Card]:
    return [Card(f"{_RANKS_WORTH[value][0]}S") for value in (*totals, 0, 0, *drawn)]


def _ways_to_draw(first_four: Values, draws: list[Values], decks: int) -> list[int]:
    """For each run of third cards, how many fifth and sixth cards give it."""
    left = [4 * decks * len(ranks) - first_four.count(value) for value, ranks in enumerate(_RANKS_WORTH)]
    others = 52 * decks - 5
    if draws == [()]:
        return [(others + 1) * others]
    return [left[run[0]] * (others if len(run) == 1 else left[run[1]] - (run[0] == run[1])) for run in draws]


def _ways_to_look(first_four: Values, decks: int) -> Counter[_Looks]:
    """How many four cards have these values, Player's two first."""
    ways: Counter[_Looks] = Counter()
    for ranks in product(*(_RANKS_WORTH[value] for value in first_four)):
        ways.update(_ways_to_suit(tuple(map(ranks.index, ranks)), decks))
    return ways


@cache
def _ways_to_suit(ranks: Values, decks: int) -> Counter[_Looks]:
    """All that matters of `ranks` is which of them are equal."""
    ways: Counter[_Looks] = Counter()
    for suits in product(SUITS, repeat=4):
        cards = list(zip(ranks, suits, strict=True))
        looks = _Looks(ranks[0] == ranks[1], ranks[2] == ranks[3], suits[0] == suits[1], suits[2] == suits[3])
        ways[looks] += prod(decks - cards[:at].count(card) for at, card in enumerate(cards))
    return ways
