"""Going through every entry of a journal that may be damaged anywhere, and on past each fault."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from controller.journal.chain import mended, stored_hash
from controller.journal.entry import Damaged, Entry, entries_named
from controller.journal.gaps import on_record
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
        return (
            f"{named.rpartition(' ')[0]} cannot be read"
            if self.fate == UNREADABLE
            else f"{named} {self.fate}"
        )


def survey(journal: Journal, first: int, last: int = LAST) -> Iterator[Entry | Fault]:
    """Each sound entry from `first` to `last` or the journal's end, and one fault for each run of others."""
    with suppress(Damaged):
        last = min(last, journal.last_seq())
    run: Fault | None = None
    for each in _judged(journal, _rows(journal, first, last), stored_hash(journal, first - 1)):
        if run and isinstance(each, Fault) and (each.first, each.fate) == (run.last + 1, run.fate):
            run = run._replace(last=each.last)
            continue
        if run:
            yield run
        run = each if isinstance(each, Fault) else None
        if not run:
            yield each
    if run:
        yield run


def _judged(journal: Journal, rows: Iterator[Entry | Fault], start: bytes | None) -> Iterator[Entry | Fault]:
    hashes = (
        [start] if start else []
    )  # those that the next entry may follow: several after a changed one, none after a gap
    fate = ""
    for row in rows:
        if isinstance(row, Fault):
            hashes = []
            yield row
        elif row.well_formed and (not hashes or any(map(row.follows, hashes)) or mended(journal, row)):
            hashes, fate = [row.hash], ""
            yield row
        else:
            fate = fate or (REORDERED if hashes and _moved(journal, row.seq, hashes[0]) else CHANGED)
            stored = [row.hash] if isinstance(row.hash, bytes) else []
            due = [row.hash_after(each) for each in hashes[:2]] if isinstance(row.raw, bytes) else []
            hashes = [*stored, *due, *hashes[:3]]
            yield Fault(row.seq, row.seq, fate)


def _moved(journal: Journal, seq: int, previous: bytes) -> bool:
    with suppress(Damaged):
        return any(
            other._replace(seq=seq).follows(previous) for other in journal.entries(seq + 1, seq + NEARBY)
        )
    return False


def _rows(journal: Journal, seq: int, last: int) -> Iterator[Entry | Fault]:
    unreadable = 0
    while seq <= last:
        if not unreadable and (batch := _unbroken(journal, seq, last)):
            yield from batch
            seq += len(batch)
            continue
        for _ in range(BATCH):  # the fault is somewhere among these
            row = _one(journal, seq)
            unreadable = unreadable + 1 if isinstance(row, Fault) and row.fate == UNREADABLE else 0
            if isinstance(row, Fault) and row.fate == REMOVED:
                row = _absent(journal, seq, last)
            elif unreadable > NEARBY and last == LAST:
                row = Fault(seq, LAST, UNREADABLE)
            yield row
            seq = (row.last if isinstance(row, Fault) else seq) + 1
            if seq > last:
                return


def _unbroken(journal: Journal, first: int, last: int) -> list[Entry]:
    try:
        batch = journal.select("WHERE seq BETWEEN ? AND ? ORDER BY seq LIMIT ?", first, last, BATCH)
    except Damaged:
        return []
    for at, entry in enumerate(batch):
        if entry.seq != first + at:
            return batch[:at]
    return batch


def _one(journal: Journal, seq: int) -> Entry | Fault:
    try:
        found = journal.select("WHERE seq = ?", seq)
    except Damaged:
        return Fault(seq, seq, UNREADABLE)
    return found[0] if found and found[0].seq == seq else Fault(seq, seq, REMOVED)


def _absent(journal: Journal, first: int, last: int) -> Fault:
    try:
        ((following,),) = journal.query("SELECT min(seq) FROM entries WHERE seq > ?", first)
        last = last if following is None else min(last, max(first, int(following) - 1))
    except Damaged:
        last = first
    archived_meanwhile = last < journal.first_seq()
    return Fault(first, last, MISSING if archived_meanwhile or on_record(journal, first, last) else REMOVED)
