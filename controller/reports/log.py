"""The log: coups as finally ruled, and between them what else happened at the table."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import merge
from typing import NamedTuple

from controller.journal.entry import Damaged, iso_time
from controller.journal.export import Extract
from controller.journal.records import OUTCOME_TYPES, Record, record_of, stamped
from controller.journal.search import shoes_with_holds, span_of
from controller.reports.happenings import Happening, changes_before, happenings
from controller.reports.lines import line_of

POLL_SECONDS = 0.25

Told = list[Record] | Happening  # all the records of one coup, or else a happening


class Filter(NamedTuple):
    misdeals: bool
    held: bool
    dealer: str | None

    def keeps(self, told: Told) -> bool:
        if isinstance(told, Happening):
            return not (self.misdeals or self.held) and self._names([told.dealer] if told.dealer else [])
        types = {record["type"] for record in told}
        if (self.misdeals and types == {"coup"}) or (self.held and "held" not in types):
            return False
        return self._names(str(record.get("dealer", "")) for record in told)

    def _names(self, dealers: Iterable[str]) -> bool:
        return self.dealer is None or self.dealer.strip().casefold() in map(str.casefold, dealers)


def so_far(extract: Extract, wanted: Filter, most: int | None) -> list[Told]:
    """It reads back only as many shoes as it takes to find `most` coups."""
    journal, shoes = extract.journal, extract.shoes
    if wanted.held and not extract.shoe:
        with suppress(Damaged):
            shoes = sorted(
                {journal.stretch(shoe).shoes.start for shoe in shoes_with_holds(journal)} & {*shoes}
            )
    coups: list[Told] = []
    span = span_of(journal, extract.shoe)
    others = changes_before(journal, span, extract.period)
    for shoe in reversed(shoes):
        coups[:0] = sorted(filter(wanted.keeps, _by_coup(extract, shoe)), key=_place)
        if most is not None and len(coups) > most:
            span = range(_place(coups[-most - 1]) + 1 if most else span.stop, span.stop)
            coups, others = coups[len(coups) - most :], iter(())
            break
    if wanted.misdeals or wanted.held:
        return coups
    during = happenings(journal, range(span.start, min(span.stop, extract.until + 1)), extract.period)
    return list(merge(coups, sorted(filter(wanted.keeps, [*others, *during]), key=_place), key=_place))


def from_now_on(extract: Extract, wanted: Filter) -> Iterator[Told]:
    """It never ends."""
    journal, seq = extract.journal, extract.until
    while True:
        for entry in journal.entries(seq + 1):
            seq = entry.seq
            records = [stamped(record, "", entry) for record in map(record_of, entry.caused()) if record]
            told: list[Told] = [[record] for record in records if extract.shoe in (None, record["shoe"])]
            if seq in span_of(journal, extract.shoe):
                told += happenings(journal, range(seq, seq + 1))
            if extract.period.has(entry.time):
                yield from filter(wanted.keeps, told)
        time.sleep(POLL_SECONDS)


def lines_of(told: Told) -> list[tuple[str, bool, str]]:
    """Each with its time, and whether the clock was set."""
    if isinstance(told, Happening):
        return [(iso_time(told.entry.time), bool(told.entry.synced), line) for line in told.lines]
    return [(record["time"], record["clock_synced"], line_of(record)) for record in told]


def _by_coup(extract: Extract, shoe: int) -> Iterable[Told]:
    """So that a ruling stands under the coup that it changed."""
    coups = defaultdict(list)
    for record, *_ in extract.records_among(shoe, extract.entries(shoe)):
        coups[record["shoe"], record["coup"]].append(record)
    return coups.values()


def _place(told: Told) -> int:
    """A coup stands where it was closed."""
    if isinstance(told, Happening):
        return told.entry.seq
    return next((record for record in told if record["type"] in OUTCOME_TYPES), told[0])["seq"]
