"""The journal's disk, which fills up. It outlives each daemon."""

import sqlite3
import tempfile
from pathlib import Path

from controller.journal.store import Journal, Unusable
from controller.journal.walk import Walk
from controller.journal.writer import INSERT, SCHEMA
from tests.rigs.journal import UnsyncedWriter

MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


class Disk:
    """`files`: with the real writer on real files, and a reader of the event feed. Without, it is quicker."""

    def __init__(self, files):
        self.full = self.takes_one_more = False
        self.written = []  # entries that the witness has yet to read
        self.feed = Walk() if files else None
        self._folder = tempfile.TemporaryDirectory(dir=MEMORY) if files else None
        self._database = None if files else _InMemory()

    def writer(self):
        return _Writer(self, self._database or UnsyncedWriter(Path(self._folder.name, "journal.sqlite")))

    def discard(self):
        self._folder.cleanup() if self._folder else self._database.db.close()


class _InMemory:
    """The journal's own schema and queries, with no file."""

    def __init__(self):
        self.db = sqlite3.connect(":memory:", isolation_level=None)
        self.db.executescript(SCHEMA)

    def open(self):
        return Journal(Path("journal.sqlite"), self.db)

    def append(self, entries):
        self.db.executemany(INSERT, entries)

    def tidy(self):
        pass

    def close(self):
        pass


class _Writer:
    def __init__(self, disk, real):
        self._disk, self._real, self._failures = disk, real, 0
        self.tidy, self.close = real.tidy, real.close

    def open(self):
        """On a full disk the first two tries get as far as the append. Later ones fail here, which is quicker."""
        self._failures = self._failures + 1 if self._disk.full else 0
        if self._failures > 2:
            raise Unusable("The disk is full.")
        return self._real.open()

    def append(self, entries):
        disk = self._disk
        if not disk.full or disk.takes_one_more:
            self._real.append(entries)
            disk.written += entries
        if disk.full:
            disk.takes_one_more = False
            raise Unusable("The disk is full.")
