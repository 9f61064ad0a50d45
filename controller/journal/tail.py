"""Has the journal lost its end? A chain that is cut short is sound in itself, so this asks two other witnesses.

One is the write-ahead log. The other, for a log that is gone, is the mark: a small file in which a running table notes
how far the journal has reached. It is never synced, so it may be behind the journal, but not ahead. It stays after a
stop, to show that there was a journal, and which shoes it had used.
"""

import struct
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self
from zlib import crc32

from controller.journal.entry import Damaged, entries_named
from controller.journal.store import Journal, Unusable, beside
from controller.journal.wal import Break, find_break


class Mark(NamedTuple):
    seq: int = 0
    shoe: int = 0
    stopped: bool = False  # in good order, so the journal went no further

    def __bytes__(self) -> bytes:
        return _with_sum(struct.pack(">Q", self.seq)) + _with_sum(struct.pack(">Q?", self.shoe, self.stopped))

    @classmethod
    def of(cls, journal: Path) -> Self:
        """Zeros, if there is none. Releases up to 0.2.0 wrote only the first part."""
        with suppress(OSError):
            stored = beside(journal, "mark").read_bytes()
            seq, rest = stored[:8], stored[12:21].ljust(9)
            if stored == _with_sum(seq) + _with_sum(rest):
                return cls(*struct.unpack(">QQ?", seq + rest))
            if stored[:12] == _with_sum(seq):
                return cls(int.from_bytes(seq))
        return cls()


def _with_sum(data: bytes) -> bytes:
    return data + crc32(data).to_bytes(4)


def check_tail(journal: Journal) -> None:
    if lost := lost_tail(journal):
        raise Damaged(lost, journal.path)


def lost_tail(journal: Journal) -> str | None:
    """Which entries are lost, and how that is known."""
    if journal.query("PRAGMA journal_mode") != [("wal",)]:
        return None  # its table stopped in good order, or it is a backup
    log = beside(journal.path, "wal")
    marked, broken = Mark.of(journal.path).seq, _break_in(log, journal)
    if broken and broken != _break_in(log, journal):
        broken = None  # it was read while the table wrote
    head = journal.last_seq()  # last, since it only grows
    if broken and (last := max(broken.last(head), marked)) > head:
        return f"{entries_named(head + 1, last)} lost from its end, as {log.name} is broken at byte {broken.offset}"
    if marked > head:
        return (
            f"{entries_named(head + 1, marked)} lost from its end, with the commit that followed, "
            f"as {log.name} was cut short or deleted"
        )
    return None


def _break_in(log: Path, journal: Journal) -> Break | None:
    try:
        data = log.read_bytes()  # SQLite keeps no lock on this file, so none is dropped
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Unusable(f"{log}: {error.strerror}. Check the disk, and that this user may read it.") from None
    return find_break(data, journal.query("PRAGMA page_size")[0][0])
