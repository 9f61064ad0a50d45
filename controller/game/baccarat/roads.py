"""The five roads of a scoreboard. Each is worked out afresh from the scores, so it follows any ruling."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, StrEnum
from itertools import groupby
from typing import NamedTuple

from controller.game.cards import Winner
from controller.game.values import Value

ROWS = 6


class Score(Value):
    """A settled coup of this shoe."""

    coup: int
    winner: Winner
    player_total: int
    banker_total: int
    natural: bool
    player_pair: bool
    banker_pair: bool


class Derived(IntEnum):
    """A road drawn from the big road, by how many streaks it looks back."""

    BIG_EYE_BOY = 1
    SMALL_ROAD = 2
    COCKROACH_PIG = 3


class Colour(StrEnum):
    RED = "red"  # the big road repeated itself
    BLUE = "blue"  # it broke its pattern


class Bead(NamedTuple):
    column: int
    row: int
    winner: Winner
    total: int  # the winner's
    player_pair: bool
    banker_pair: bool


class Ring(NamedTuple):
    """A win on the big road, with the ties that followed it and the pairs of all those coups."""

    column: int
    row: int
    winner: Winner | None  # None: the shoe has had only ties so far
    ties: int
    player_pair: bool
    banker_pair: bool


class Mark(NamedTuple):
    column: int
    row: int
    colour: Colour


def bead_plate(scores: Sequence[Score]) -> list[Bead]:
    return [
        Bead(*divmod(n, ROWS), s.winner, max(s.player_total, s.banker_total), s.player_pair, s.banker_pair)
        for n, s in enumerate(scores)
    ]


def big_road(scores: Sequence[Score]) -> list[Ring]:
    """Ties that open a shoe go on its first ring."""
    wins = _wins(scores)
    winners: Sequence[Winner | None] = wins or ([None] if scores else [])
    shares: list[list[Score]] = [[] for _ in winners]
    won = 0
    for score in scores:
        won += score.winner is not Winner.TIE
        shares[max(won - 1, 0)].append(score)
    return [
        Ring(
            *cell,
            winner,
            ties=sum(score.winner is Winner.TIE for score in share),
            player_pair=any(score.player_pair for score in share),
            banker_pair=any(score.banker_pair for score in share),
        )
        for cell, winner, share in zip(_cells(winners), winners, shares, strict=True)
    ]


def derived_road(scores: Sequence[Score], road: Derived) -> list[Mark]:
    colours = list(_colours(_wins(scores), road))
    return [Mark(*cell, colour) for cell, colour in zip(_cells(colours), colours, strict=True)]


def ask(scores: Sequence[Score], road: Derived, winner: Winner) -> Colour | None:
    """The mark that this road would get if Player or Banker won the next coup."""
    wins = _wins(scores)
    before, after = list(_colours(wins, road)), list(_colours([*wins, winner], road))
    return after[-1] if len(after) > len(before) else None


def _wins(scores: Sequence[Score]) -> list[Winner]:
    return [score.winner for score in scores if score.winner is not Winner.TIE]


def _streaks(marks: Sequence[object]) -> list[int]:
    return [len(list(streak)) for _, streak in groupby(marks)]


def _colours(wins: Sequence[Winner], back: int) -> Iterator[Colour]:
    """Streaks are compared by their whole length, however their tails are bent to fit the grid."""
    streaks = _streaks(wins)
    for n, length in enumerate(streaks):
        if n > back:  # a new streak: was the last one as long as the one it is compared with?
            yield Colour.RED if streaks[n - 1] == streaks[n - 1 - back] else Colour.BLUE
        if n >= back:  # a streak goes on: blue only where it first outgrows the other
            for depth in range(1, length):
                yield Colour.BLUE if depth == streaks[n - back] else Colour.RED


def _cells(marks: Sequence[object]) -> list[tuple[int, int]]:
    """A streak runs down until the edge or an older tail stops it. Then it turns right for good."""
    cells: dict[tuple[int, int], None] = {}
    head = 0
    for length in _streaks(marks):
        while (head, 0) in cells:
            head += 1
        column, row = head, 0
        for _ in range(length):
            cells[column, row] = None
            if column == head and row + 1 < ROWS and (column, row + 1) not in cells:
                row += 1
            else:
                column += 1
    return list(cells)
