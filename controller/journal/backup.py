"""Copying all that is sound of a journal while its table plays, with the other files that a blank card needs."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.journal import index
from controller.journal.drafts import drafting, sync, write_draft
from controller.journal.entry import Damaged, Entry
from controller.journal.store import FILES, Journal, Progress, Unusable
from controller.journal.survey import MISSING, survey
from controller.journal.verify import Head, Verified, examine, faults_around, start_of
from controller.problem import Problem

Files = Mapping[str, bytes]  # the table's other files, by role


def back_up(
    journal: Journal,
    target: Path,
    progress: Progress | None = None,
    files: Files | None = None,
    kept: Head | None = None,
) -> Verified:
    """`target` appears only once it is verified and on the disk. The `faults` that it gives are the journal's."""
    _require_unused(target)
    try:
        scratch = TemporaryDirectory(prefix=f".{target.name}.", suffix=".partial", dir=target.parent)
    except OSError as error:
        fix = "Name a folder that this user may write."
        raise Unusable(f"Cannot write in {target.parent}: {error.strerror}. {fix}") from None
    with scratch as folder:
        draft, form = Path(folder, target.name), journal.format()
        # No more open than the journal, which holds burned cards. A FAT stick would refuse a later chmod.
        draft.touch(journal.path.stat().st_mode & 0o660 | 0o600)
        left_out: list[str] = []
        try:
            written = write_draft(draft, start_of(journal), _sound(journal, left_out), form)
            if files and form >= index.SINCE_FORMAT:  # the older formats have no table for them
                _add_files(draft, files)
        except sqlite3.Error as error:
            fix = "Free some space, or name another disk."
            raise Unusable(f"Cannot write {target}: {error}. {fix}") from None
        with Journal.read(draft) as copy:
            found = examine(copy, kept, progress)
        if found.entries != written:
            raise Unusable(f"{target} did not read back as it was written. Name another disk.")
        _require_unused(target)
        draft.rename(target)
    sync(target.parent)
    found.faults = left_out or found.faults
    found.faults += faults_around(journal, found)
    return found


def files_in(backup: Path) -> dict[str, bytes]:
    """By role. Raises `Damaged` unless all are as they were saved."""
    with Journal.read(backup, cut_short=True) as copy:
        if not copy.query("SELECT 1 FROM sqlite_master WHERE name = 'files'"):
            return {}
        rows = copy.query("SELECT role, CAST(content AS BLOB), hash FROM files")
    if any(_hash(role, content or b"") != hashed for role, content, hashed in rows):
        raise Damaged("a file in it was changed", backup)
    return {role: content for role, content, _ in rows}


def _add_files(draft: Path, files: Files) -> None:
    with drafting(draft) as db:
        db.execute(FILES)
        for role, content in files.items():
            db.execute("INSERT INTO files VALUES (?, ?, ?)", (role, content, _hash(role, content)))


def _hash(role: str, content: bytes) -> bytes:
    return sha256(f"{role}\n".encode() + content).digest()


def _sound(journal: Journal, left_out: list[str]) -> Iterator[Entry]:
    where = ""
    for entry in survey(journal, journal.first_seq()):
        if isinstance(entry, Entry) and entry.legible:
            where = f" (after shoe {entry.opens} opened)" if entry.opens else where
            yield entry
        elif isinstance(entry, Entry):
            left_out.append(f"entry {entry.seq} cannot be read{where}")
        elif entry.fate != MISSING:
            left_out.append(f"{entry}{where}")


def _require_unused(target: Path) -> None:
    if target.is_dir():
        raise Problem(f"{target} is a folder. Name a new file, such as {target / 'journal-2025-03.db'}.")
    if not target.parent.is_dir():
        raise Problem(f"There is no folder {target.parent}. Make it, or mount the disk.")
    for taken in (target, Path(f"{target}-wal"), Path(f"{target}-journal")):  # SQLite would apply a stale log
        if os.path.lexists(taken):
            raise Problem(f"{taken} exists, and a backup overwrites nothing. Move it, or name a new file.")
