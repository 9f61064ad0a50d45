"""Writing a new journal, the draft, and putting it in place of the old one. It is safe to kill at any point."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from controller.journal import index
from controller.journal.entry import Entry
from controller.journal.store import ARCHIVED, FORMAT, beside
from controller.journal.verify import Head
from controller.journal.writer import INSERT, OLDER_SCHEMA, PRIVATE, SCHEMA, claim

EVIDENCE = "damaged."  # how the name of such a folder begins
SIDE_FILES = ("mark", "checked", "shm", "journal", "wal")  # the log goes last: until then no table will start


@contextmanager
def drafting(draft: Path) -> Iterator[sqlite3.Connection]:
    """Nothing is synced until the end, since nobody uses a draft that is not finished."""
    with closing(sqlite3.connect(draft)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        yield db
        db.commit()
    sync(draft)


def write_draft(draft: Path, start: Head, entries: Iterable[Entry], form: int = FORMAT) -> int:
    """Returns how many entries it wrote. Each must be one that can be decoded."""
    filed, count = form >= index.SINCE_FORMAT, 0
    with drafting(draft) as db:
        db.executescript(f"{SCHEMA if filed else OLDER_SCHEMA} PRAGMA user_version = {form};")
        if start.seq:
            db.execute(ARCHIVED)
            db.execute("INSERT INTO archived VALUES (?, ?)", start)
        for entry in entries:
            db.execute(INSERT, entry)
            if filed:
                index.file(db, entry, entry.caused())
            count += 1
    return count


@contextmanager
def locked(path: Path) -> Iterator[int]:
    """Takes the table's lock, even on a damaged file. Close every connection to it before this ends."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        claim(path, descriptor)
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def draft_for(path: Path) -> Iterator[Path]:
    """Makes an empty file beside the journal. The caller must hold the journal's lock."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    draft.touch(PRIVATE)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def keep_as_evidence(path: Path) -> Path | None:
    """Gives each of a journal's files a second name, in a new folder. That takes no room."""
    files = [file for file in (path, *(beside(path, ending) for ending in SIDE_FILES)) if file.exists()]
    if not any(file.stat().st_size for file in files):
        return None
    folder = Path(mkdtemp(prefix=f"{EVIDENCE}{time.strftime('%Y-%m-%d', time.gmtime())}.", dir=path.parent))
    for file in files:
        (folder / file.name).hardlink_to(file)
    sync(folder)
    sync(path.parent)
    return folder


def put_in_place(draft: Path, path: Path) -> None:
    """The new journal gets the old one's owner. If that was root, it gets the folder's owner."""
    owner = path.stat() if path.stat().st_uid else path.parent.stat()
    with suppress(PermissionError):
        os.chown(draft, owner.st_uid, owner.st_gid)
    draft.chmod(PRIVATE)
    with locked(draft):
        draft.replace(path)
        sync(path.parent)
        drop_side_files_in_evidence(path)


def drop_side_files_in_evidence(path: Path) -> None:
    """Removes a replaced journal's log, mark and so on, once the evidence folder has them."""
    for folder in path.parent.glob(f"{EVIDENCE}*"):
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            if not (folder / path.name).samefile(path):
                for file in (beside(path, ending) for ending in SIDE_FILES):
                    if file.exists() and (folder / file.name).exists() and file.samefile(folder / file.name):
                        file.unlink()
    sync(path.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
