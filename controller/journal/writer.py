"""Writing the journal. One process at a time may; an append is on the disk when it returns."""

import fcntl
import os
import sqlite3
import stat
import struct
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

from controller.journal import index
from controller.journal.entry import Damaged, Entry
from controller.journal.store import (
    APPLICATION_ID,
    FORMAT,
    PAGE,
    Journal,
    Unusable,
    beside,
    check_stamp,
    not_a_journal,
)
from controller.journal.tail import Mark, check_tail
from controller.journal.wal import HEADER
from controller.problem import Problem

_ENTRIES = f"""
PRAGMA page_size = {PAGE};
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE entries (
    seq      INTEGER PRIMARY KEY,
    time     INTEGER NOT NULL, -- ms since 1970, UTC
    synced   INTEGER NOT NULL, -- 1 if the clock had been synchronised
    boot     INTEGER NOT NULL, -- names the machine's boot
    uptime   INTEGER NOT NULL, -- ms since that boot
    opens    INTEGER,          -- the shoe that this entry opens
    rules_on INTEGER,          -- the shoe that its ruling names
    raw      BLOB NOT NULL,    -- the reader's bytes
    input    TEXT NOT NULL,    -- JSON
    events   TEXT NOT NULL,    -- JSON
    hash     BLOB NOT NULL     -- SHA-256 of the last hash and the columns above
);
CREATE INDEX openings ON entries (opens) WHERE opens IS NOT NULL;
CREATE INDEX rulings ON entries (rules_on) WHERE rules_on IS NOT NULL;
"""
OLDER_SCHEMA = f"{_ENTRIES} COMMIT;"
SCHEMA = f"{_ENTRIES} {'; '.join(index.TABLES)}; COMMIT;"
INSERT = f"INSERT INTO entries VALUES ({', '.join('?' * len(Entry._fields))})"
COMMITS_A_CHECKPOINT = 200
BUSY_SECONDS = 2
PRIVATE = 0o640  # it holds burned cards. SQLite gives its own files the journal's mode
IN_WAL_MODE = b"\2"  # byte 18 of the file


class InUse(Problem):
    """Another process has the journal's lock."""


class Writer:
    """Holds the journal's lock from construction to `close`. `open` may be tried again after a disk fault."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db: sqlite3.Connection | None = None
        self._journal: Journal | None = None
        self._format = FORMAT
        self._mark: int | None = None
        self._to_mark: int | None = None
        self._head = self._shoe = 0
        self._commits = COMMITS_A_CHECKPOINT  # a daemon that was killed has left a log to fold in
        self._new = beside(path, "new")  # while it is there, an empty journal is one that is being made
        try:
            if not path.exists():
                check_files(path, None)
                self._new.touch(PRIVATE)
            # Closing any descriptor of the file drops SQLite's own locks, so this one is closed last.
            self._lock = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_NONBLOCK, PRIVATE)
        except OSError as error:
            raise Problem(
                f"Cannot open the journal {path}: {error.strerror}. "
                "Give journal.path a file in a folder that exists, and that this user may write."
            ) from None
        try:
            self._file = os.fstat(self._lock)
            claim(path, self._lock)
            check_files(path, os.pread(self._lock, 72, 0))  # SQLite may write to a file as it opens it
        except BaseException:
            os.close(self._lock)
            raise
        self._unused = not self._file.st_size
        for file in (path, *(beside(path, ending) for ending in ("wal", "shm"))):
            with suppress(OSError):  # earlier releases left them open to all
                file.chmod(stat.S_IMODE(file.stat().st_mode) & ~stat.S_IRWXO)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self) -> Journal:
        """The journal, to resume from. It is read-only, so a damaged file is found before a byte is written."""
        self._check_in_place()
        if not os.fstat(self._lock).st_size or beside(self.path, "journal").exists():
            self._disconnect()
            try:  # new, or cut off while it was being created or changing its mode
                with closing(sqlite3.connect(self.path, isolation_level=None, timeout=BUSY_SECONDS)) as db:
                    if db.execute("PRAGMA page_count").fetchall() == [(0,)]:
                        db.executescript(SCHEMA)
            except sqlite3.Error as error:
                raise self._unwritable(error) from None
        # Some connection stays open throughout. The first to come after none would read the log afresh, and take
        # a commit whose sync had failed for a good one. As it is, the next commit is written over that one.
        journal = Journal.read(self.path)
        self._disconnect()
        self._journal = journal
        check_tail(journal)
        self._format = journal.format()
        with suppress(Damaged):  # resuming will say so
            self._shoe = journal.shoes().stop - 1
        return journal

    def _connect(self) -> sqlite3.Connection:
        for left_behind in (beside(self.path, "mark"), self._new):  # that mark may be another journal's
            with suppress(OSError):
                left_behind.unlink()
        self._db = sqlite3.connect(self.path, isolation_level=None, timeout=BUSY_SECONDS)
        if self._db.execute("PRAGMA journal_mode = WAL").fetchall() != [("wal",)]:
            raise sqlite3.OperationalError("its file system cannot hold a write-ahead log")
        self._db.executescript(
            "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 0; PRAGMA cache_size = -256;"
            "PRAGMA journal_size_limit = 4194304"
        )
        self._db.execute("BEGIN IMMEDIATE")
        _write_again(beside(self.path, "wal"))
        self._db.execute("COMMIT")
        return self._db

    def append(self, entries: Sequence[Entry]) -> None:
        """All or none. After `Unusable`, call `open` again, and see from the head which it was."""
        self._check_in_place()
        try:
            db = self._db or self._connect()
            try:
                self._commit(db, entries, filed=entries)
            except sqlite3.DatabaseError as error:
                if _code(error) != sqlite3.SQLITE_CORRUPT:
                    raise
                db.rollback()
                self._commit(db, entries, filed=())  # play does not need an index that is damaged
        except (sqlite3.Error, OSError) as error:
            if self._db:
                with suppress(sqlite3.Error):
                    self._db.rollback()
            raise self._unwritable(error) from None
        self._format, self._unused = FORMAT, False
        for entry in entries:
            self._head, self._shoe = entry.seq, entry.opens or self._shoe
        self._to_mark = entries[0].seq - 1 if entries else None
        self._commits += 1 + len(entries) // 8

    def _commit(self, db: sqlite3.Connection, entries: Sequence[Entry], filed: Sequence[Entry]) -> None:
        db.execute("BEGIN IMMEDIATE")
        if self._format < index.SINCE_FORMAT:
            index.add_to_older_journal(db)
        if self._format < FORMAT:  # with the first entry that an older release could not read
            db.execute(f"PRAGMA user_version = {FORMAT}")
        db.executemany(INSERT, entries)
        for entry in filed:
            index.file(db, entry, entry.caused())
        db.execute("COMMIT")

    def _check_in_place(self) -> None:
        """SQLite would go on writing to a file that was moved or deleted, where no restart would find it."""
        try:
            if os.path.samestat(self._file, self.path.stat()):
                return
        except OSError:
            pass
        self._checkpoint("TRUNCATE")  # the file is then whole wherever it is, and leaves no log for a new one
        raise Unusable(f"{self.path} has been moved, replaced or deleted. Put it back, or restart the table.")

    def tidy(self) -> None:
        """Moves the mark, and folds the log into the file when that is due. Call it after the lamps, not before."""
        if self._to_mark is not None:
            self._move_mark(self._to_mark)
        if self._commits >= COMMITS_A_CHECKPOINT:
            self._checkpoint("PASSIVE")

    def _move_mark(self, seq: int, stopped: bool = False) -> None:
        """It stays one commit behind: a disk may tear its last write. Followers wake when it is written."""
        self._to_mark = None
        with suppress(OSError):  # play does not need it
            if self._mark is None:
                self._mark = os.open(beside(self.path, "mark"), os.O_WRONLY | os.O_CREAT, PRIVATE)
            os.pwrite(self._mark, bytes(Mark(seq, self._shoe, stopped)), 0)

    def _checkpoint(self, mode: str) -> None:
        if self._db:
            self._commits = 0
            with suppress(sqlite3.Error):  # nothing is lost, and the next append will meet the same fault
                self._db.execute(f"PRAGMA wal_checkpoint({mode})").fetchall()

    def close(self) -> None:
        self._stop_reading()
        if self._db:
            # Out of WAL mode, a user who cannot write the folder can still read the file.
            with suppress(sqlite3.Error):
                self._db.executescript("PRAGMA busy_timeout = 200; PRAGMA journal_mode = DELETE")
                if self._head:
                    self._move_mark(self._head, stopped=True)
        self._disconnect()
        if self._unused:  # the first start was refused
            for file in (self.path.resolve(), *(beside(self.path, end) for end in ("wal", "shm", "new"))):
                with suppress(OSError):
                    file.unlink()
        os.close(self._lock)

    def _stop_reading(self) -> None:
        if self._journal:
            self._journal.__exit__()
            self._journal = None

    def _disconnect(self) -> None:
        self._stop_reading()
        if self._mark is not None:
            os.close(self._mark)
            self._mark = None
        if self._db:
            self._db.close()
            self._db = None

    def _unwritable(self, error: sqlite3.Error | OSError) -> Unusable:
        fix = {
            sqlite3.SQLITE_BUSY: "Close the program that has it open.",
            sqlite3.SQLITE_CORRUPT: "Stop the table, and run `shoectl recover`.",
        }.get(_code(error), "Free some space, or make the disk writable.")
        return Unusable(f"Cannot write {self.path}: {error}. {fix}")


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def claim(path: Path, descriptor: int) -> None:
    """Takes the lock that every writer needs."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InUse(f"Another shoectl is writing {path}. Stop it, or name another journal.") from None
    if not path.is_file():
        raise not_a_journal(path)


def check_files(path: Path, header: bytes | None) -> None:
    """Before SQLite sees them. `header` is the start of the journal, or None if there is no such file."""
    if header:
        if len(header) < 72 or not header.startswith(b"SQLite format 3\0"):
            raise not_a_journal(path)
        version, _, application = struct.unpack(">iii", header[60:72])
        check_stamp(path, application, version)
    fate = "replaced" if header else "removed" if header is None else "emptied"
    log = beside(path, "wal")
    if (header or b"")[18:19] != IN_WAL_MODE and log.is_file() and log.stat().st_size > HEADER:
        # SQLite would delete that log, or lay its pages over a file that they are not from.
        raise Damaged(f"it was {fate}, and its newest entries were left behind in {log.name}", path)
    if beside(path, "mark").exists() if header is None else not (header or beside(path, "new").exists()):
        raise Damaged(f"it was {fate}", path)


def _write_again(log: Path) -> None:
    """After a failed sync Linux keeps the data in memory, and never tries again. The last daemon may have met one."""
    with suppress(FileNotFoundError), log.open("r+b") as file:
        if data := file.read():
            file.seek(0)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
