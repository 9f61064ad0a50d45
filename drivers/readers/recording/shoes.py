"""Sorts a sheet's rows into shoes, so that the order of the rows does not change the verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from drivers.readers.recording.sheet import Coup, whole_number


class Shoe(NamedTuple):
    table: str
    number: int
    rows: list[Coup]  # in the order of play


def shoes_of(rows: Iterable[Coup]) -> list[Shoe]:
    """Each table's shoes together. A shoe that the sheet gives no number is counted from 1."""
    labelled: dict[tuple[str, int, str], list[Coup]] = defaultdict(list)
    for row in rows:
        number = whole_number(row.shoe) or 0
        labelled[row.table, number, "" if number else row.shoe].append(row)
    counted: Counter[str] = Counter()
    shoes = []
    for (table, number, _), together in sorted(labelled.items()):
        for part in _split(together):
            counted[table] += 1
            shoes.append(Shoe(table, number or counted[table], part))
    return shoes


def _split(rows: list[Coup]) -> list[list[Coup]]:
    """Rows with one label are one shoe, unless a coup's number comes twice. Then only their order can tell."""
    coups = [row.coup for row in rows if row.coup is not None]
    if len(set(coups)) == len(rows):
        return [sorted(rows, key=lambda row: row.coup or 0)]
    newest_first = sum(a > b for a, b in pairwise(coups)) > sum(a < b for a, b in pairwise(coups))
    parts: list[list[Coup]] = [[]]
    last = 0
    for row in reversed(rows) if newest_first else rows:
        if row.coup is not None and row.coup < last:
            parts.append([])
        last = last + 1 if row.coup is None else row.coup
        parts[-1].append(row._replace(coup=last))
    return parts
