"""Reading entries straight from the pages of a journal and its log, where SQLite would give up.

Entries are on the leaves of a tree. SQLite needs the header and every branch above a leaf, and this needs none of them.
What it finds is not trusted: the hash chain says which rows are entries.

The layouts are those of https://www.sqlite.org/fileformat2.html.
"""

import heapq
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, groupby, pairwise, repeat
from pathlib import Path
from typing import Any, NamedTuple

from controller.journal.entry import Entry
from controller.journal.store import APPLICATION_ID, PAGE, beside, check_stamp
from controller.journal.verify import Head
from controller.journal.wal import FRAME_HEADER, HEADER, cells, varint
from controller.problem import Problem

MOST_ON_A_LEAF, LEAST_ON_A_LEAF = PAGE - 35, (PAGE - 12) * 32 // 255 - 23  # bytes of one row
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8)


class Place(NamedTuple):
    descriptor: int
    offset: int

    def read(self, size: int = PAGE) -> bytes:
        try:
            return os.pread(self.descriptor, size, self.offset)
        except OSError:  # a dying card will not give every block
            return b""


class Forked(Problem):
    """Two files hold different histories."""


class Remains:
    """Whatever is left of one journal. No SQLite connection of this process may be open when `files` is closed."""

    def __init__(self, path: Path, files: ExitStack) -> None:
        self.archived: Head | None = None
        self._main = _opened(path, files)
        header = Place(self._main, 0).read(72)
        if (
            int.from_bytes(header[68:72]) == APPLICATION_ID
        ):  # a newer release's entries would look like damage
            check_stamp(path, APPLICATION_ID, int.from_bytes(header[60:64]))
        self._logged: dict[int, Place] = {}  # by page number. What an older log left comes later
        self._leaves: list[tuple[int, Place]] = []  # each with the lowest number on it
        for offset in range(0, os.fstat(self._main).st_size, PAGE):
            self._note(Place(self._main, offset))
        log = _opened(beside(path, "wal"), files)
        for offset in range(HEADER, os.fstat(log).st_size, FRAME_HEADER + PAGE):
            page = Place(log, offset + FRAME_HEADER)
            self._logged.setdefault(int.from_bytes(Place(log, offset).read(4)), page)
            self._note(page)

    def _note(self, place: Place) -> None:
        page = place.read()
        if rows := list(cells(page)):
            self._leaves.append((min(rows)[0], place))
        for seq, size, at in rows:
            if page[at : at + 3] == b"\3\0\x4c" and size == 35:  # a row of the table `archived`
                self.archived = max(self.archived or Head(0, b""), Head(seq, page[at + 3 : at + size]))

    def rows(self) -> Iterator[Entry]:
        """By number, and each once, though a log has many copies of it."""
        for _, same in groupby(self._copies(), lambda entry: entry.seq):
            yield from dict.fromkeys(same)

    def _copies(self) -> Iterator[Entry]:
        """Of several with one number, a commit that failed comes after the one that took its place."""
        waiting: list[tuple[int, Place, int, Entry]] = []
        for lowest, place in sorted(self._leaves):
            while waiting and waiting[0][0] < lowest:
                yield heapq.heappop(waiting)[-1]
            for count, entry in enumerate(self._on(place)):
                heapq.heappush(waiting, (entry.seq, place, count, entry))
        yield from (each[-1] for each in sorted(waiting))

    def _on(self, place: Place) -> Iterator[Entry]:
        page = place.read()
        for seq, size, at in cells(page):
            for find in (self._in_file, self._in_log) if size > MOST_ON_A_LEAF else (self._in_file,):
                with suppress(ValueError, IndexError):  # it is garbled
                    _, *columns = _values(_row(page, at, size, find))
                    if len(columns) + 1 == len(Entry._fields):
                        yield Entry._make((seq, *columns))

    def _in_file(self, number: int) -> Place:
        return Place(self._main, (number - 1) * PAGE)

    def _in_log(self, number: int) -> Place:
        return self._logged.get(number) or self._in_file(number)


def sound_entries(sources: Iterable[Remains], start: Head, marked: int) -> Iterator[Entry]:
    """Those after `start`, from whichever source has each.

    Each follows the hash before it. Where that hash is lost, the entry after must follow its own,
    or else the mark must say that the table committed it last.
    """
    rows = heapq.merge(
        *(zip(source.rows(), repeat(source)) for source in sources), key=lambda row: row[0].seq
    )
    by_number = (list(same) for seq, same in groupby(rows, lambda row: row[0].seq) if seq > start.seq)
    seq, hashes = start.seq, [start.hash]
    for found, following in pairwise(chain(by_number, [[]])):
        if found[0][0].seq != seq + 1:
            hashes = []
        seq = found[0][0].seq
        by_the_mark = seq == marked and not following and len({entry for entry, _ in found}) == 1
        sound = [
            (entry, source)
            for entry, source in found
            if entry.legible
            and (any(map(entry.follows, hashes)) if hashes else by_the_mark or _vouched(entry, following))
        ]
        if sound:
            chosen, _ = sound[0]
            agreeing = {other for entry, other in sound if entry.hash == chosen.hash}
            if any(other not in agreeing for _, other in sound):
                raise Forked(f"They differ from entry {seq} on.")
            hashes = [chosen.hash]
            yield chosen
        else:  # the damage may be in its hash, or in its other columns
            changed = [entry for entry, _ in found if entry.well_formed]
            due = [entry.hash_after(before) for entry in changed for before in hashes[:1]]
            hashes = [*(entry.hash for entry in changed), *due]


def _vouched(entry: Entry, following: list[tuple[Entry, Remains]]) -> bool:
    return any(after.seq == entry.seq + 1 and after.follows(entry.hash) for after, _ in following)


def _opened(path: Path, files: ExitStack) -> int:
    return files.enter_context((path if path.exists() else Path(os.devnull)).open("rb")).fileno()


def _row(page: bytes, at: int, size: int, find: Callable[[int], Place]) -> bytes:
    """A long one goes on over a list of other pages."""
    if size <= MOST_ON_A_LEAF:
        return page[at : at + size]
    here = LEAST_ON_A_LEAF + (size - LEAST_ON_A_LEAF) % (PAGE - 4)
    end = at + (here if here <= MOST_ON_A_LEAF else LEAST_ON_A_LEAF)
    row, number = bytearray(page[at:end]), int.from_bytes(page[end : end + 4])
    while len(row) < size and number:
        more = find(number).read()
        row += more[4:]
        number = int.from_bytes(more[:4])
    return bytes(row[:size])


def _values(row: bytes) -> list[Any]:
    start, at = varint(row, 0)
    values: list[Any] = []
    end = start
    while at < start:
        kind, at = varint(row, at)
        size = (kind - 12) // 2 if kind >= 12 else 0 if kind in (8, 9) else _INTEGER_BYTES[kind]
        data, end = row[end : end + size], end + size
        if kind >= 12:
            values.append(data.decode() if kind % 2 else data)
        else:
            values.append(None if not kind else kind - 8 if kind >= 8 else int.from_bytes(data, signed=True))
    if end != len(row):
        raise ValueError("the row is not whole")
    return values
