"""Copying a journal while its table plays, and dropping old shoes once they are safe in such a copy."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.journal.entry import Damaged
from controller.journal.history import resume
from controller.journal.store import ARCHIVED, LAST, Journal, Progress, Unusable
from controller.journal.tail import check_tail
from controller.journal.verify import Head, Verified, verify
from controller.journal.writer import INSERT, SCHEMA, Writer
from controller.problem import Problem


def back_up(journal: Journal, target: Path, progress: Progress | None = None) -> Verified:
    """`target` appears only once it is whole, verified and on the disk. The journal is read in short statements."""
    _require_unused(target)
    check_tail(journal)  # the copy would look whole
    try:
        scratch = TemporaryDirectory(prefix=f".{target.name}.", suffix=".partial", dir=target.parent)
    except OSError as error:
        raise Unusable(
            f"Cannot write in {target.parent}: {error.strerror}. Name a folder that this user may write."
        ) from None
    with scratch as folder:
        draft = Path(folder, target.name)
        # No more open than the journal, which holds burned cards. A FAT stick would refuse a later chmod.
        draft.touch(journal.path.stat().st_mode & 0o660 | 0o600)
        try:
            head = _copy(journal, draft, progress and (lambda done, total: progress(done, total * 5)))
        except sqlite3.Error as error:
            verify(journal)  # a row that the copy would not take is damage, and this names it
            raise Unusable(
                f"Cannot write {target}: {error}. Free some space, or name another disk."
            ) from None
        try:
            with Journal.read(draft) as copy:
                verified = verify(
                    copy, head, progress and (lambda done, total: progress(total + done * 4, total * 5))
                )
        except Damaged as damage:
            verify(journal)  # so that the advice is about the journal, if the damage is there
            raise Damaged(damage.what, advice="Only the copy is at fault. Name another disk.") from None
        _sync(draft)
        _require_unused(target)
        draft.rename(target)
    _sync(target.parent)
    return verified


def archive(
    path: Path, target: Path, keep_from: int, progress: Progress | None = None
) -> tuple[Verified, Head]:
    """Backs up, then drops the shoes before `keep_from`. Gives the last entry dropped. The table must be stopped."""
    with Journal.read(path):
        pass  # the writer would make a journal where there was none
    with Writer(path):
        with Journal.read(path) as journal:
            last = _last_to_drop(journal, keep_from)
            verified = back_up(journal, target, progress)
        try:
            with closing(sqlite3.connect(path, isolation_level=None)) as db:
                db.execute("BEGIN IMMEDIATE")
                db.execute(ARCHIVED)
                db.execute("INSERT INTO archived VALUES (?, ?)", last)
                db.execute("DELETE FROM entries WHERE seq <= ?", (last.seq,))
                db.execute("COMMIT")
                with suppress(
                    sqlite3.Error
                ):  # it needs spare room; without it, new shoes fill the freed pages
                    db.execute("VACUUM")
        except sqlite3.Error as error:
            raise Unusable(
                f"{target} is complete, but no shoe could be dropped from {path}: {error}. "
                "Check its permissions and the free space, and that nothing else is reading it."
            ) from None
    return verified, last


def _last_to_drop(journal: Journal, keep_from: int) -> Head:
    shoes, opening = journal.shoes(), journal.opening(keep_from)
    if opening is None or keep_from == shoes.start:
        choice = (
            f"Name one from {shoes[1]} to {shoes[-1]}." if len(shoes) > 1 else "There is nothing to drop."
        )
        raise Problem(f"The journal cannot be cut at shoe {keep_from}. {choice}")
    for coup in resume(journal).coups:
        if coup.shoe < keep_from:
            raise Problem(
                f"Shoe {coup.shoe} coup {coup.number} waits for a ruling, or had one during the present shoe. "
                "Keep that shoe, or rule on it and archive after the next change of shoe."
            )
    (last,) = journal.select("WHERE seq < ? ORDER BY seq DESC LIMIT 1", opening.seq)
    return Head(last.seq, last.hash)


def _require_unused(target: Path) -> None:
    if target.is_dir():
        raise Problem(f"{target} is a folder. Name a new file, such as {target / 'journal-2025-03.db'}.")
    if not target.parent.is_dir():
        raise Problem(f"There is no folder {target.parent}. Make it, or mount the disk.")
    for taken in (target, Path(f"{target}-wal"), Path(f"{target}-journal")):  # SQLite would apply a stale log
        if os.path.lexists(taken):
            raise Problem(
                f"{taken} exists, and a backup overwrites nothing. Move it aside, or name a new file."
            )


def _copy(journal: Journal, draft: Path, progress: Progress | None) -> Head | None:
    archived, head = journal.archived(), journal.head()
    with closing(sqlite3.connect(draft)) as db:
        db.executescript(f"{SCHEMA} PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        db.execute(f"PRAGMA user_version = {journal.format()}")
        if archived:
            db.execute(ARCHIVED)
            db.execute("INSERT INTO archived VALUES (?, ?)", archived)
        if head:
            first = archived[0] if archived else 0
            for entry in journal.entries(-LAST, head.seq):
                db.execute(INSERT, entry)
                if progress and entry.opens:
                    progress(entry.seq - first, head.seq - first)
        db.commit()
    return head and Head(head.seq, head.hash)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
