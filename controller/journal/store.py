"""Reading the journal's file. Every read is one short statement, so no reader can hold the table up."""

import os
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from controller.journal.entry import Damaged, Entry
from controller.problem import Problem

APPLICATION_ID = 0x53484F45  # "SHOE"
FORMAT = 3
PAGE = 1024  # bytes: a commit writes whole pages, and most entries are tiny
BATCH = 500
LAST = 2**63 - 1
COLUMNS = ", ".join(Entry._fields)
ARCHIVED = "CREATE TABLE IF NOT EXISTS archived (seq INTEGER PRIMARY KEY, hash BLOB NOT NULL)"
FILES = "CREATE TABLE files (role TEXT PRIMARY KEY, content BLOB NOT NULL, hash BLOB NOT NULL) WITHOUT ROWID"

_entry_of = partial(tuple.__new__, Entry)  # `Entry._make`, less a call for each row

Progress = Callable[[int, int], object]
"""Is told how much is done, and how much there is."""


class Stretch(NamedTuple):
    """From an entry that opens a shoe to the one that opens the next. Shoes whose openings are lost lie within it."""

    shoes: range
    first: int
    last: int


def not_a_journal(path: Path) -> Problem:
    return Problem(
        f"{path} is not a shoectl journal, and has been left as it is. Name another file; "
        "or if this was one, it is damaged: run `shoectl recover`."
    )


def beside(path: Path, ending: str) -> Path:
    """One of a journal's other files. SQLite puts its own beside the real file, not beside a link to it."""
    return Path(f"{os.path.realpath(path)}-{ending}")


def check_stamp(path: Path, application: int, version: int) -> None:
    if application != APPLICATION_ID:
        raise not_a_journal(path)
    if version > FORMAT:
        raise Problem(
            f"{path} has journal format {version}, and this release reads up to {FORMAT}. "
            "It has been left as it is. Upgrade shoectl."
        )


class Journal:
    """A journal, open for reading, whether or not its table is running."""

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path = path
        self._db = db

    @classmethod
    def read(cls, path: Path, cut_short: bool = False) -> Self:
        """`cut_short`: read what is left of a file that is shorter than its header says."""
        _require_readable(path)
        try:
            db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, isolation_level=None)
        except sqlite3.Error as error:
            raise _explained(path, error) from None
        journal = cls(path, db)
        try:
            if cut_short:
                journal.query(
                    "PRAGMA writable_schema = ON"
                )  # it lifts that check; the file is still read-only
            journal.check_stamp()
        except Problem:
            db.close()
            raise
        return journal

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def query(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise _explained(self.path, error) from None
        except UnicodeDecodeError:  # SQLite's own message quoted the damage
            raise Damaged("its schema cannot be read", self.path) from None

    def check_stamp(self) -> None:
        check_stamp(self.path, self.query("PRAGMA application_id")[0][0], self.format())

    def format(self) -> int:
        """That of its newest entry."""
        return int(self.query("PRAGMA user_version")[0][0])

    def select(self, where: str, *values: object) -> list[Entry]:
        return list(map(_entry_of, self.query(f"SELECT {COLUMNS} FROM entries {where}", *values)))

    def head(self) -> Entry | None:
        return next(iter(self.select("ORDER BY seq DESC LIMIT 1")), None)

    def last_seq(self) -> int:
        return int(self.query("SELECT max(seq) FROM entries")[0][0] or 0)

    def first_seq(self) -> int:
        """The number that its first entry should have."""
        with suppress(Damaged):
            return (self.archived() or (0,))[0] + 1
        return 1

    def stretch(self, shoe: int) -> Stretch:
        """The one in which that shoe was played. Only the index is read."""
        index = "SELECT opens, seq FROM entries WHERE typeof(opens) = 'integer' AND opens"
        before = self.query(f"{index} <= ? ORDER BY opens DESC LIMIT 1", shoe)
        number, first = before[0] if before else (0, self.first_seq())
        after = self.query(f"{index} > ? AND +seq >= ? ORDER BY opens LIMIT 1", shoe, first)
        following, last = after[0] if after else (LAST, LAST)
        return Stretch(range(number, following), first, last)

    def openings(self) -> dict[int, int]:
        """Each shoe, and the number of the entry that opens it. Only the index is read."""
        index = "SELECT opens, seq FROM entries WHERE typeof(opens) = 'integer' AND opens IS NOT NULL"
        return dict(self.query(f"{index} ORDER BY opens"))

    def entries(self, first: int = 0, last: int = LAST) -> Iterator[Entry]:
        while batch := self.select("WHERE seq BETWEEN ? AND ? ORDER BY seq LIMIT ?", first, last, BATCH):
            if batch[-1].seq < first:  # or it would be read for ever
                raise Damaged(f"the entries after {first - 1} are out of order")
            yield from batch
            if batch[-1].seq >= last:
                return
            first = batch[-1].seq + 1

    def opening(self, shoe: int) -> Entry | None:
        return next(iter(self.select("WHERE opens = ?", shoe)), None)

    def shoes(self) -> range:
        """Their numbers. The first is 1, unless older ones have been archived. A recovery may have skipped some."""
        ends = (
            "SELECT opens FROM entries WHERE typeof(opens) = 'integer' AND opens IS NOT NULL ORDER BY opens"
        )
        ((first, last),) = self.query(f"SELECT ({ends} LIMIT 1), ({ends} DESC LIMIT 1)")
        return range(0) if first is None else range(first, last + 1)

    def archived(self) -> tuple[int, bytes] | None:
        """The number and hash of the last entry that was moved to an archive."""
        if not self.query("SELECT 1 FROM sqlite_master WHERE name = 'archived'"):
            return None
        last = self.query("SELECT seq, CAST(hash AS BLOB) FROM archived ORDER BY seq DESC LIMIT 1")
        return next(iter(last), None)

    def last_openings(self, count: int) -> list[Entry]:
        return self.select("WHERE opens IS NOT NULL ORDER BY opens DESC LIMIT ?", count)[::-1]

    def where_shoes_open(self, count: int) -> list[int]:
        """The numbers of the last entries that open one, in order. Only the index is read."""
        newest = "SELECT seq FROM entries WHERE opens IS NOT NULL ORDER BY opens DESC LIMIT ?"
        return sorted(seq for (seq,) in self.query(newest, count))

    def rulings_on(self, shoe: int, after: int = 0) -> list[Entry]:
        return self.select("WHERE rules_on = ? AND seq > ? ORDER BY seq", shoe, after)


class Unusable(Problem):
    """The disk or its permissions are at fault, not the journal."""


def _require_readable(path: Path) -> None:
    """The file is not opened to find out: closing it again would drop this process's SQLite locks."""
    try:
        found = stat.S_ISREG(path.stat().st_mode)
        allowed = os.access(path, os.R_OK, effective_ids=True)
    except (FileNotFoundError, NotADirectoryError):
        found, allowed = False, True
    except PermissionError:
        found, allowed = True, False
    if not found:
        raise Problem(f"There is no journal at {path}. Give the table's --config, or --journal FILE.")
    if not allowed:
        raise Unusable(f"{path}: permission denied. Use sudo, or join the daemon's group.")
    if not path.stat().st_size:  # SQLite would delete a log that lies beside it
        if beside(path, "new").exists():
            raise Problem(f"{path} has no shoe in it yet. Wait for the table to start.")
        raise Damaged("it was emptied", path)


def _explained(path: Path, error: sqlite3.Error) -> Problem:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    if code == sqlite3.SQLITE_NOTADB:
        return not_a_journal(path)
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
        said = str(error).partition(" with text ")[0]  # the text may hold cards that are secret
        return Damaged(f"a part of it cannot be read ({said})", path)
    return Unusable(f"{path}: {error}. Check the disk, and that this user may use the file and its folder.")
