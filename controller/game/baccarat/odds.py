"""Exact odds: every possible deal, paid by the game's own settlement."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import perm
from typing import NamedTuple, Protocol

from controller.game.baccarat.deals import deals, ways_to_end
from controller.game.baccarat.settlement import LOSS, main_returns
from controller.game.baccarat.tableau import Tableau
from controller.game.baccarat.wagers import PayTable, SideWager, Wager
from controller.game.cards import RANKS, Winner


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
    lines: tuple[Fraction, ...] = ()  # of a side wager: that each line is the one paid


class DeadLine(NamedTuple):
    """A line that no deal reaches."""

    wager: SideWager
    number: int  # from 1
    behind: tuple[int, ...]  # the earlier lines that take all of its deals; none if it has no deals


def ways_to_win(rules: Terms) -> dict[Winner, int]:
    """Out of `deals`."""
    ways = dict.fromkeys(Winner, 0)
    for facts, count in ways_to_end(rules.tableau, rules.decks).items():
        ways[facts.winner] += count
    return ways


def pair_chance(decks: int) -> Fraction:
    """That one hand's first two cards are of one rank."""
    return Fraction(len(RANKS) * perm(4 * decks, 2), perm(52 * decks, 2))


def chances(rules: Terms) -> dict[str, Chances]:
    """Of every wager that the table offers."""
    returns: dict[str, Counter[Fraction]] = {Wager.PLAYER: Counter(), Wager.BANKER: Counter()}
    for facts, count in ways_to_end(rules.tableau, rules.decks).items():
        for key, net in main_returns(rules.pays, facts).items():
            returns[key][net] += count
    main = {key: _chances(ways) for key, ways in returns.items()}
    return main | {wager.key: _side_chances(rules, wager) for wager in rules.pays.side_wagers}


def edges(rules: Terms) -> dict[str, Fraction]:
    """The house edge of each wager. Below zero, it favours the player."""
    return {wager: each.edge for wager, each in chances(rules).items()}


def dead_lines(rules: Terms) -> Iterator[DeadLine]:
    """Among the house's own wagers."""
    for wager in rules.pays.wagers:
        paid = {facts: wager.line_paid(facts) or 0 for facts in ways_to_end(rules.tableau, rules.decks)}
        for index, line in enumerate(wager.lines):
            takers = {taker for facts, taker in paid.items() if line.holds(facts)}
            if index not in takers:
                yield DeadLine(wager, index + 1, tuple(sorted(taker + 1 for taker in takers)))


def _side_chances(rules: Terms, wager: SideWager) -> Chances:
    paid: Counter[int | None] = Counter()
    for facts, count in ways_to_end(rules.tableau, rules.decks).items():
        paid[wager.line_paid(facts)] += count
    returns = Counter({LOSS: paid[None]})
    for index, line in enumerate(wager.lines):
        returns[line.odds] += paid[index]
    lines = tuple(Fraction(paid[index], deals(rules.decks)) for index in range(len(wager.lines)))
    return _chances(returns)._replace(lines=lines)


def _chances(ways: Mapping[Fraction, int]) -> Chances:
    total = sum(ways.values())
    return Chances(
        win=Fraction(sum(count for net, count in ways.items() if net > 0), total),
        push=Fraction(ways.get(Fraction(0), 0), total),
        lose=Fraction(sum(count for net, count in ways.items() if net < 0), total),
        edge=Fraction(-sum(net * count for net, count in ways.items()), total),
    )
