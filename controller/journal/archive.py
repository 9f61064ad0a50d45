"""Making room: dropping old shoes once they are safe in a backup, even while the table plays."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

from controller.journal import index
from controller.journal.backup import Files, back_up
from controller.journal.drafts import draft_for, keep_as_evidence, locked, put_in_place, write_draft
from controller.journal.entry import Damaged, listed
from controller.journal.history import resume
from controller.journal.store import ARCHIVED, Journal, Progress, Unusable
from controller.journal.tail import check_tail
from controller.journal.verify import Head, Verified
from controller.journal.writer import InUse
from controller.problem import Problem

REST_SECONDS = 0.02  # between two shoes, so that the table gets its turn to write


class Archived(NamedTuple):
    verified: Verified
    last_dropped: Head
    evidence: Path | None = None  # where a damaged journal went


def archive(
    path: Path, target: Path, keep_from: int, progress: Progress | None = None, files: Files | None = None
) -> Archived:
    """Backs up, then drops the shoes before `keep_from`."""
    with Journal.read(path):
        path = path.resolve()
    with ExitStack() as stack:
        playing = True
        with suppress(InUse):
            stack.enter_context(locked(path))
            playing = False
        with Journal.read(path) as journal:
            _check_cut(journal, keep_from)
            verified, form = back_up(journal, target, progress, files), journal.format()
        copy = stack.enter_context(Journal.read(target))
        cuts = {shoe: last for shoe, last in _cuts(copy) if shoe <= keep_from}
        if keep_from not in cuts or (verified.faults and playing):
            fix = "stop the table first" if keep_from in cuts else "name a later shoe"
            advice = f"{target} has all that is sound. Nothing was dropped: {fix}."
            raise Damaged(listed(verified.faults), advice=advice)
        last = cuts[keep_from]
        if verified.faults:  # SQLite cannot delete from a page that it cannot read
            with draft_for(path) as draft:
                write_draft(draft, last, copy.entries(last.seq + 1), form)
                evidence = keep_as_evidence(path)
                put_in_place(draft, path)
            return Archived(verified, last, evidence)
        try:
            _drop(path, cuts if playing else {keep_from: last}, form, shrink=not playing)
        except sqlite3.Error as error:
            raise Unusable(
                f"{target} is complete, but not every shoe could be dropped from {path}: {error}. "
                "Check its permissions and the free space."
            ) from None
    return Archived(verified, last)


def _cuts(journal: Journal) -> Iterator[tuple[int, Head]]:
    """Each shoe, and the last entry before it."""
    for shoe, seq in journal.openings().items():
        for entry in journal.select("WHERE seq < ? ORDER BY seq DESC LIMIT 1", seq):
            yield shoe, Head(entry.seq, entry.hash)


def _drop(path: Path, cuts: dict[int, Head], form: int, shrink: bool) -> None:
    """The journal is whole after each cut."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF")
        passed = 0
        for shoe, last in cuts.items():
            db.execute("BEGIN IMMEDIATE")
            db.execute(ARCHIVED)
            db.execute("DELETE FROM archived WHERE seq = ?", (passed,))
            db.execute("INSERT INTO archived VALUES (?, ?)", last)
            db.execute("DELETE FROM entries WHERE seq <= ?", (passed := last.seq,))
            if form >= index.SINCE_FORMAT:
                index.drop(db, last.seq, shoe)
            db.execute("COMMIT")
            time.sleep(REST_SECONDS)
        if shrink:
            with suppress(sqlite3.Error):  # it needs spare room; without it, new shoes fill the freed pages
                db.execute("VACUUM")


def _check_cut(journal: Journal, keep_from: int) -> None:
    check_tail(journal)
    shoes = list(journal.openings())
    if keep_from not in shoes[1:]:
        fix = f"Name one from {shoes[1]} to {shoes[-1]}." if len(shoes) > 1 else "There is nothing to drop."
        raise Problem(f"The journal cannot be cut at shoe {keep_from}. {fix}")
    for coup in resume(journal).coups:
        if coup.shoe < keep_from:
            raise Problem(
                f"Shoe {coup.shoe} coup {coup.number} waits for a ruling, or had one during the present shoe. "
                "Keep that shoe, or rule on it and archive after the next change of shoe."
            )
