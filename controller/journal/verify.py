"""Checking a journal: its hash chain, each result and payout, and the indexes that other readers go by."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from controller.game.inputs import Salvaged
from controller.journal import index
from controller.journal.entry import GENESIS, Damaged, Entry, listed, way_out
from controller.journal.gaps import recorded_gaps
from controller.journal.history import resume
from controller.journal.recount import Recount
from controller.journal.search import span_of
from controller.journal.store import ARCHIVED, BATCH, FILES, LAST, Journal, Progress
from controller.journal.survey import MISSING, Fault, survey
from controller.journal.tail import check_tail, lost_tail
from controller.journal.writer import OLDER_SCHEMA, SCHEMA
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


@dataclass
class Verified:
    start: Head  # what the first entry follows: entry 0, or the last one archived
    head: Head
    entries: int = 0
    results: int = 0  # worked out again; a corrected coup has several
    openings: dict[int, int] = field(default_factory=dict)
    rulings: list[tuple[int, int]] = field(default_factory=list)  # the shoe of each, and its entry
    kinds: list[tuple[str, int]] = field(default_factory=list)  # what the index should hold
    held: list[tuple[int, int, int]] = field(default_factory=list)
    recoveries: list[Entry] = field(default_factory=list)
    missing: list[Fault] = field(default_factory=list)  # the gaps that a recovery has put on record
    faults: list[str] = field(default_factory=list)
    kept_hash: bytes | None = None  # that of the entry whose head was kept

    @property
    def shoes(self) -> int:
        return len(self.openings)

    def note(self, entry: Entry, kept: Head | None) -> None:
        self.entries += 1
        if kept and kept.seq == entry.seq:
            self.kept_hash = entry.hash
        if entry.rules_on is not None:
            self.rulings.append((entry.rules_on, entry.seq))
        if entry.opens is not None:
            self.openings[entry.opens] = entry.seq
            if isinstance(entry.happened(), Salvaged):
                self.recoveries.append(entry)

    def lacks(self, seq: int) -> bool:
        return any(gap.first <= seq <= gap.last for gap in self.missing)


class Diverged(Problem):
    """The journal is sound in itself, and is not the one whose head was kept."""

    status = 1


def verify(journal: Journal, kept: Head | None = None, progress: Progress | None = None) -> Verified:
    """Raises `Damaged`, naming every fault. Entries that are added meanwhile are left for the next time."""
    if kept and kept.seq < journal.first_seq() - 1:
        raise Problem(f"Entry {kept.seq} has been archived. Check that head against the archive.")
    found = examine(journal, kept, progress)
    if faults := [*found.faults, *faults_around(journal, found)]:
        raise Damaged(listed(faults), advice=advice(journal))
    if kept:
        check_kept(found, kept)
    return found


def check_kept(found: Verified, kept: Head) -> None:
    if found.lacks(kept.seq):
        raise Diverged(
            f"Entry {kept.seq}, whose head was kept, was lost before a recovery. Try an older head."
        )
    if found.kept_hash is None:
        raise Diverged(
            f"The journal ends at entry {found.head.seq}, and the kept head is entry {kept.seq}: it has been cut off, "
            "or is an older copy. Keep it as evidence, and look for the rest in its -wal file or a backup."
        )
    if found.kept_hash != kept.hash:
        raise Diverged(
            f"Entry {kept.seq} is not the one whose head was kept: the journal has been rebuilt at or before it, "
            "or is another table's. Keep it as evidence, and compare its export with a backup's."
        )


def examine(journal: Journal, kept: Head | None = None, progress: Progress | None = None) -> Verified:
    """Goes through its entries."""
    found = Verified(start := start_of(journal), start)
    if kept and kept.seq == start.seq:
        found.kept_hash = start.hash
    recount, shoe, last, seals = Recount(), None, span_of(journal).stop, recorded_gaps(journal)
    head: Head | Entry = start
    with closing(sqlite3.connect(":memory:")) as model:
        index.create(model)
        for entry in survey(journal, start.seq + 1):
            if isinstance(entry, Fault) and entry.fate == MISSING:
                found.missing.append(entry)
                recount.lose_track()
                continue
            try:
                if isinstance(entry, Fault):
                    raise Damaged(str(entry))
                before, head, shoe = head, entry, entry.opens or shoe
                found.note(entry, kept)
                if entry.seq > before.seq + 1:
                    check_seal(entry, before, seals)
                events = entry.caused()
                index.file(model, entry, events)
                recount.take(entry, events)
                if progress and entry.opens:
                    progress(entry.seq - start.seq, last - start.seq)
            except Damaged as damage:
                found.faults.append(damage.what + (f" (after shoe {shoe} opened)" if shoe else ""))
                recount.lose_track()
        found.kinds = model.execute("SELECT * FROM kinds").fetchall()
        found.held = model.execute("SELECT * FROM held").fetchall()
    found.head, found.results = Head(head.seq, head.hash), recount.results
    return found


def start_of(journal: Journal) -> Head:
    with suppress(Damaged):  # `faults_around` names that
        return Head(*journal.archived() or (0, GENESIS))
    return Head(0, GENESIS)


def check_seal(entry: Entry, before: Head | Entry, seals: dict[range, str]) -> None:
    seal = seals.get(range(before.seq + 1, entry.seq))
    if seal is not None and not entry.bridges(before.hash, seal):
        raise Damaged(f"entry {entry.seq}, or one before it, was changed after a recovery")


def faults_around(journal: Journal, found: Verified) -> list[str]:
    """In all but its entries. `found` may come from a copy of those."""
    faults: list[str] = []
    try:
        faults += _schema_faults(journal)
        early = journal.query("SELECT seq FROM entries WHERE seq < ? LIMIT ?", journal.first_seq(), BATCH)
        faults += [f"entry {seq} was added" for (seq,) in early]
    except Damaged as damage:
        faults += [] if found.faults else [damage.what]
    try:
        faults += filter(None, [lost_tail(journal)])
        if not (faults or found.faults):
            journal.archived()
            _check_indexes(journal, found)
    except Damaged as damage:
        faults.append(damage.what)
    return faults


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


def advice(journal: Journal) -> str:
    try:
        with Journal.read(journal.path) as as_a_table_would:
            check_tail(as_a_table_would)
            resume(as_a_table_would)
    except Damaged:
        return f"No table will start on it. {way_out(journal.path)}"
    return (
        "The present shoe is sound, so play can go on. The file has not been changed. "
        "When the table is next closed, stop it and run: sudo shoectl recover --by NAME"
    )


def _schema_faults(journal: Journal) -> Iterator[str]:
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(SCHEMA if journal.format() >= index.SINCE_FORMAT else OLDER_SCHEMA)
        stored = dict(journal.query(_SCHEMA_OF))
        for name, table in (("archived", ARCHIVED), ("files", FILES)):
            if name in stored:
                model.execute(table)
        proper = dict(model.execute(_SCHEMA_OF))
    for name in stored | proper:
        if _bare(stored.get(name)) != _bare(proper.get(name)):
            yield f"{name!r} in its schema was added, removed or changed"


def _bare(sql: str | None) -> list[str]:
    return re.sub("--.*", "", str(sql)).split()


def _check_indexes(journal: Journal, found: Verified) -> None:
    last = found.head.seq
    openings = {shoe: seq for shoe, seq in journal.openings().items() if seq <= last}
    if openings != found.openings or any(
        journal.stretch(shoe).first != seq for shoe, seq in openings.items()
    ):
        raise Damaged("its index of shoes does not match its entries")
    rulings = "SELECT rules_on, seq FROM entries WHERE rules_on >= ? AND +seq <= ? ORDER BY rules_on, seq"
    if journal.query(rulings, -LAST, last) != sorted(found.rulings):
        raise Damaged("its index of rulings does not match its entries")
    if (unfiled := index.unfiled(journal)) < last:
        kinds = journal.query("SELECT * FROM kinds WHERE seq > ? AND seq <= ?", unfiled, last)
        if set(kinds) != {(kind, seq) for kind, seq in found.kinds if seq > unfiled}:
            raise Damaged("its index of kinds does not match its entries")
        held = set(journal.query("SELECT shoe, coup FROM held"))
        ruled_since = {shoe for (shoe, _) in journal.query(rulings.replace("<=", ">"), -LAST, last)}
        ruled_since.update(list(openings)[-1:] if journal.last_seq() > last else ())
        for shoe, coup, seq in found.held:
            if seq > unfiled and (shoe, coup) not in held and shoe not in ruled_since:
                raise Damaged(f"its index of held coups does not match its entries, at shoe {shoe}")
