"""Exact odds, counted over every ordered six cards from a full shoe, and paid by the game's own settlement."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import perm
from typing import NamedTuple, Protocol

from controller.game.baccarat.judge import Result, judge, result_of
from controller.game.baccarat.settlement import offered, settle
from controller.game.baccarat.tableau import Tableau
from controller.game.baccarat.wagers import PayTable, Wager
from controller.game.cards import RANKS, Card, Side, Winner

_WORTH = [Card(f"{rank}S") for rank in "TA23456789"]  # a card of each value

Totals = tuple[int, int]  # Player's and Banker's, on two cards each


class Terms(Protocol):
    """Those of the house rules that the odds turn on."""

    @property
    def decks(self) -> int: ...
    @property
    def tableau(self) -> Tableau: ...
    @property
    def pays(self) -> PayTable: ...


class Chances(NamedTuple):
    """Of one wager."""

    win: Fraction
    push: Fraction
    lose: Fraction
    edge: Fraction  # what the house keeps of each unit staked, pushes included


def deals(decks: int) -> int:
    return perm(52 * decks, 6)


def ways_to_win(rules: Terms) -> dict[Winner, int]:
    """Out of `deals`."""
    ways = dict.fromkeys(Winner, 0)
    for result, count in _endings(rules.tableau, rules.decks).items():
        ways[result.winner] += count
    return ways


def pair_chance(decks: int) -> Fraction:
    """That one hand's first two cards are of one rank."""
    return Fraction(len(RANKS) * perm(4 * decks, 2), perm(52 * decks, 2))


def chances(rules: Terms) -> dict[Wager, Chances]:
    """Of every wager that the table offers."""
    total = deals(rules.decks)
    returns: dict[Wager, Counter[Fraction]] = {wager: Counter() for wager in offered(rules.pays)}
    # Endings are counted by points, which cannot tell a pair. A pair turns on nothing else, so it is weighed apart.
    paired = pair_chance(rules.decks)
    for result, count in _endings(rules.tableau, rules.decks).items():
        for pair, share in ((True, paired.numerator), (False, paired.denominator - paired.numerator)):
            for wager, net in settle(rules.pays, result._replace(player_pair=pair, banker_pair=pair)).items():
                returns[Wager(wager)][net] += count * share
    return {wager: _chances(ways, total * paired.denominator) for wager, ways in returns.items()}


def edges(rules: Terms) -> dict[Wager, Fraction]:
    """The house edge of each wager. Below zero, it favours the player."""
    return {wager: each.edge for wager, each in chances(rules).items()}


def _chances(ways: Counter[Fraction], total: int) -> Chances:
    return Chances(
        win=Fraction(sum(count for net, count in ways.items() if net > 0), total),
        push=Fraction(ways[Fraction(0)], total),
        lose=Fraction(sum(count for net, count in ways.items() if net < 0), total),
        edge=Fraction(-sum(net * count for net, count in ways.items()), total),
    )


@cache
def _endings(tableau: Tableau, decks: int) -> dict[Result, int]:
    """One result for each way that a coup can end (both totals, and who drew), with how many deals end so."""
    examples: dict[tuple[int, int, int, int], Result] = {}
    endings: Counter[Result] = Counter()
    for (totals, drawn), count in _count_draws(tableau, decks).items():
        result = result_of(tableau, _cards(totals, drawn))
        assert result is not None
        ending = (result.player_total, result.banker_total, len(result.player), len(result.banker))
        endings[examples.setdefault(ending, result)] += count
    return endings


def _count_draws(tableau: Tableau, decks: int) -> Counter[tuple[Totals, tuple[int, ...]]]:
    """How many deals give each two totals, followed by each run of third cards."""
    counts: Counter[tuple[Totals, tuple[int, ...]]] = Counter()
    size = 52 * decks

    @cache
    def owed(totals: Totals, *drawn: int) -> Side | None:
        return judge(tableau, _cards(totals, drawn)).owed

    for (p1, p2), (b1, b2) in product(combinations_with_replacement(range(10), 2), repeat=2):
        left = [16 * decks] + [4 * decks] * 9
        ways = (1 + (p1 != p2)) * (1 + (b1 != b2))  # a hand's two cards may come in either order
        for value in (p1, p2, b1, b2):
            ways *= left[value]
            left[value] -= 1
        totals = ((p1 + p2) % 10, (b1 + b2) % 10)
        if not owed(totals):
            counts[totals, ()] += ways * (size - 4) * (size - 5)
            continue
        for fifth in range(10):
            with_fifth = ways * left[fifth]
            if not owed(totals, fifth):
                counts[totals, (fifth,)] += with_fifth * (size - 5)
                continue
            for sixth in range(10):
                counts[totals, (fifth, sixth)] += with_fifth * (left[sixth] - (sixth == fifth))
    return counts


def _cards(totals: Totals, drawn: tuple[int, ...]) -> list[Card]:
    return [_WORTH[value] for value in (*totals, 0, 0, *drawn)]
