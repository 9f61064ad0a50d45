"""Checking a journal: its hash chain, each result and payout, and the indexes that other readers go by."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, Self

from controller.journal.chain import checked
from controller.journal.entry import GENESIS, Damaged, way_out
from controller.journal.history import resume
from controller.journal.recount import Recount
from controller.journal.store import ARCHIVED, Journal, Progress
from controller.journal.survey import Fault, survey
from controller.journal.tail import check_tail, lost_tail
from controller.journal.writer import SCHEMA
from controller.problem import Problem

_SCHEMA_OF = "SELECT name, sql FROM sqlite_master WHERE name NOT IN ('sqlite_stat1', 'sqlite_stat4')"


class Head(NamedTuple):
    """An entry's number and hash, which vouch for it and for every entry before it."""

    seq: int
    hash: bytes

    def __str__(self) -> str:
        return f"{self.seq}:{self.hash.hex()}"

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (parts := re.fullmatch(r"(?:head\W*)?(\d{1,18}):([0-9a-f]{64})", text.strip().lower())):
            raise Problem(
                "--head is not a head. Give it as `shoectl verify` printed it: a number, a colon and 64 hex digits."
            )
        return cls(int(parts[1]), bytes.fromhex(parts[2]))


class Verified(NamedTuple):
    start: Head  # what the first entry follows: entry 0, or the last one archived
    head: Head
    shoes: int
    results: int  # worked out again; a corrected coup has several


class Diverged(Problem):
    """The journal is sound in itself, and is not the one whose head was kept."""

    status = 1


def verify(journal: Journal, kept: Head | None = None, progress: Progress | None = None) -> Verified:
    """Raises `Damaged`, naming every fault. Entries that are added meanwhile are left for the next time."""
    faults = list(_schema_faults(journal))
    start = Head(*journal.archived() or (0, GENESIS))
    if kept and kept.seq < start.seq:
        raise Problem(f"Entry {kept.seq} has been archived. Check that head against the archive.")
    last = None
    with suppress(Damaged):
        last = journal.last_seq()
    seq, previous = start
    found = previous if kept and kept.seq == seq else None
    recount, shoe = Recount(), None
    for entry in survey(journal, *start, last):
        try:
            if isinstance(entry, Fault):
                raise Damaged(str(entry))
            seq, previous, shoe = entry.seq, entry.hash, entry.opens or shoe
            recount.take(entry)
        except Damaged as damage:
            faults.append(damage.what + (f" (after shoe {shoe} opened)" if shoe else ""))
            recount.lose_track()
        if kept and kept.seq == seq:
            found = previous
        if progress and last and not isinstance(entry, Fault) and entry.opens:
            progress(seq - start.seq, last - start.seq)
    try:
        if lost := lost_tail(journal):
            faults.append(lost)
        if not faults:
            _check_indexes(journal, recount, seq)
    except Damaged as damage:
        faults.append(damage.what)
    if faults:
        listed = faults[0] if len(faults) == 1 else "".join(f"\n- {fault}" for fault in faults)
        raise Damaged(listed, advice=_advice(journal))
    if kept and found is None:
        raise Diverged(
            f"The journal ends at entry {seq}, and the kept head is entry {kept.seq}: it has been cut off, or is "
            "an older copy. Keep it as evidence, and look for the rest in its -wal file or a backup."
        )
    if kept and found != kept.hash:
        raise Diverged(
            f"Entry {kept.seq} is not the one whose head was kept: the journal has been rebuilt at or before it, "
            "or is another table's. Keep it as evidence, and compare its export with a backup's."
        )
    return Verified(start, Head(seq, previous), len(recount.openings), recount.results)


def verify_file(path: Path, kept: Head | None = None, progress: Progress | None = None) -> Verified:
    """Even of one that SQLite will not open, it names the entries if it can."""
    try:
        journal = Journal.read(path)
    except Damaged:
        with Journal.read(path, cut_short=True) as remains:
            verify(remains, None, progress)
        raise
    with journal:
        return verify(journal, kept, progress)


def _advice(journal: Journal) -> str:
    try:
        with Journal.read(journal.path) as as_a_table_would:
            check_tail(as_a_table_would)
            resume(as_a_table_would)
    except Damaged:
        return f"No table will start on it. {way_out(journal.path)}"
    return (
        "The present shoe is sound, so play can go on. The file has not been changed: keep it as evidence. "
        "Read a damaged shoe from a backup with --journal. No new backup can be made until you restore a backup "
        "or begin a new journal."
    )


def _schema_faults(journal: Journal) -> Iterator[str]:
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(SCHEMA)
        stored = dict(journal.query(_SCHEMA_OF))
        if "archived" in stored:
            model.execute(ARCHIVED)
        proper = dict(model.execute(_SCHEMA_OF))
    for name in stored | proper:
        if _bare(stored.get(name)) != _bare(proper.get(name)):
            yield f"{name!r} in its schema was added, removed or changed"


def _bare(sql: str | None) -> list[str]:
    return re.sub("--.*", "", str(sql)).split()


def _check_indexes(journal: Journal, recount: Recount, last: int) -> None:
    listed = journal.shoes()
    if recount.openings and (listed.start != min(recount.openings) or max(recount.openings) not in listed):
        raise Damaged("its index of shoes does not match its entries")
    for shoe in listed:
        opening = journal.opening(shoe)
        if opening and opening.seq > last and shoe not in recount.openings:
            return
        if opening is None or checked(journal, opening).seq != recount.openings.get(shoe):
            raise Damaged(f"its index of shoes does not match its entries, at shoe {shoe}")
        rulings = [checked(journal, entry).seq for entry in journal.rulings_on(shoe) if entry.seq <= last]
        if rulings != recount.rulings.get(shoe, []):
            raise Damaged(f"its index of rulings does not match its entries, at shoe {shoe}")
