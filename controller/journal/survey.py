"""Going through every entry of a journal that may be damaged anywhere, and on past each fault."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from controller.journal.chain import checked, mended, stored_hash
from controller.journal.entry import Damaged, Entry, entries_named
from controller.journal.gaps import on_record, recorded_gaps
from controller.journal.recount import check_winners
from controller.journal.store import BATCH, LAST, Journal

CHANGED, REORDERED, REMOVED, UNREADABLE = "changed", "reordered", "removed", "unreadable"
MISSING = "missing"  # and on record as such, so it is no damage
NEARBY = 1000  # entries that are tried one by one, for the next that is there or for one that was moved


class Fault(NamedTuple):
    first: int
    last: int
    fate: str

    def __str__(self) -> str:
        if self.last == LAST:
            return f"entry {self.first} and all after it cannot be read"
        named = entries_named(self.first, self.last)
        if self.fate == UNREADABLE:
            return f"{named.rpartition(' ')[0]} cannot be read"
        return f"{named} {self.fate}"


def survey(journal: Journal, first: int, last: int = LAST) -> Iterator[Entry | Fault]:
    """Each sound entry from `first` to `last` or the journal's end, and one fault for each run of others."""
    with suppress(Damaged):
        last = min(last, journal.last_seq())
    rows = _judged(journal, _rows(journal, first, last), stored_hash(journal, first - 1))
    for fate, run in groupby(rows, lambda row: row.fate if isinstance(row, Fault) else None):
        if fate is None:
            yield from run
        else:
            faults = [row for row in run if isinstance(row, Fault)]
            yield Fault(faults[0].first, faults[-1].last, fate)


def _judged(journal: Journal, rows: Iterator[Entry | Fault], start: bytes | None) -> Iterator[Entry | Fault]:
    # The hashes that the next entry may follow: several after a changed entry, and none after a gap.
    hashes = [start] if start else []
    fate = ""
    for row in rows:
        if isinstance(row, Fault):
            hashes = []
            yield row
        elif row.well_formed and _sound(journal, row, hashes):
            hashes, fate = [row.hash], ""
            yield row
        else:
            fate = fate or (REORDERED if hashes and _moved(journal, row.seq, hashes[0]) else CHANGED)
            stored = [row.hash] if isinstance(row.hash, bytes) else []
            due = [row.hash_after(each) for each in hashes[:2]] if isinstance(row.raw, bytes) else []
            hashes = [*stored, *due, *hashes[:3]]
            yield Fault(row.seq, row.seq, fate)


def _sound(journal: Journal, row: Entry, hashes: list[bytes]) -> bool:
    """After a gap, only a recovery's seal can prove a row. With no seal, it must at least agree with itself."""
    if hashes:
        return any(map(row.follows, hashes)) or mended(journal, row)
    with suppress(Damaged):
        for gap, seal in recorded_gaps(journal).items():
            if gap.stop == row.seq and (before := journal.select("WHERE seq = ?", gap.start - 1)):
                return row.bridges(checked(journal, before[0]).hash, seal)
    try:
        check_winners(row, row.caused())
    except Damaged:
        return False
    return True


def _moved(journal: Journal, seq: int, previous: bytes) -> bool:
    with suppress(Damaged):
        later = journal.entries(seq + 1, seq + NEARBY)
        return any(other._replace(seq=seq).follows(previous) for other in later)
    return False


def _rows(journal: Journal, seq: int, last: int) -> Iterator[Entry | Fault]:
    """One row that cannot be read fails its whole batch. The rows of that batch are then read one by one."""
    singly_until = unreadable = 0
    while seq <= last:
        size = 1 if seq < singly_until or unreadable else BATCH
        try:
            batch = journal.select("WHERE seq BETWEEN ? AND ? ORDER BY seq LIMIT ?", seq, last, size)
        except Damaged:
            if size == BATCH:
                singly_until = seq + BATCH
                continue
            unreadable += 1
            end = LAST if unreadable > NEARBY and last == LAST else seq
            yield Fault(seq, end, UNREADABLE)
            seq = end + 1
            continue
        unreadable = 0
        if not batch or batch[0].seq != seq:
            end = max(seq, batch[0].seq - 1) if batch else last
            archived_meanwhile = end < journal.first_seq()
            yield Fault(seq, end, MISSING if archived_meanwhile or on_record(journal, seq, end) else REMOVED)
            seq = end + 1
            continue  # the row that came in its place may have a damaged number
        for entry in batch:
            if entry.seq != seq:
                break
            yield entry
            seq += 1
