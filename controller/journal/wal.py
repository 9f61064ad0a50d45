"""Reading SQLite's write-ahead log for the commits that SQLite itself drops.

SQLite takes the first bad checksum for the log's end. That is right after a power cut, which can tear only the last
commit. It is damage if a later commit was built on the bad one, or if a single bit is all that is wrong.

The layouts are those of https://www.sqlite.org/fileformat2.html.
"""

import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

HEADER, FRAME_HEADER = 32, 24
_ORDERS = {b"\x37\x7f\x06\x82": "<", b"\x37\x7f\x06\x83": ">"}  # of the summed words, by magic number
_NATIVE = "<" if sys.byteorder == "little" else ">"
_WORD = 2**32
_TABLE_LEAF = 13
_LONGEST_ROW = 2**24
_PAGE_1 = b"SQLite format 3\0"

Sums = tuple[int, int]


class Frame(NamedTuple):
    page: bytes
    commits: bool
    salts: bytes
    stored: Sums
    summed: Sums  # what `stored` should be, going by the frame before
    linked: bool  # it was written after the frame before, and is as it was written


class Break(NamedTuple):
    """Where a log is damaged, and what lies beyond."""

    offset: int
    proven: int  # the last entry that the log is known to have held
    likely: frozenset[int]  # the entries that the damaged frame itself seems to hold

    def last(self, head: int) -> int:
        """The last entry written, if SQLite finds them up to `head`."""
        last = max(self.proven, head)
        while last + 1 in self.likely:
            last += 1
        return last


def find_break(log: bytes, page_size: int) -> Break | None:
    if len(log) < HEADER:
        return None
    order = _ORDERS.get(log[:4], _NATIVE)
    stored, summed = struct.unpack_from(">II", log, 24), _sum(log[:24], (0, 0), order)
    salts = log[16:24] if stored == summed and log[:4] in _ORDERS else None
    frames = list(_frames(log, page_size, order, (stored[0], stored[1]), summed))
    ours = [frame.linked and salts in (None, frame.salts) for frame in frames]  # others are from an older log
    end = 0 if salts is None else [*ours, False].index(False)
    if end == len(frames):
        return None
    beyond = [at for at in range(end, len(frames)) if ours[at]]
    built_on = any(at > end and frames[at - 1].commits for at in beyond)
    # Page 1 over an older copy of itself differs in one word, which the sums cannot tell from one bit.
    cut_off = frames[end].page.startswith(_PAGE_1) and not (frames[end].commits or beyond)
    if salts and not built_on and (cut_off or not _one_bit_off(frames[end], salts)):
        return None
    kept = max((at + 1 for at in range(end) if frames[at].commits), default=0)
    next_entry = 1 + max((row for frame in frames[:kept] for row in _rows(frame.page)), default=-1)
    later = [row for at in (*range(kept, end), *beyond) for row in _rows(frames[at].page)]
    offset = HEADER + end * (FRAME_HEADER + page_size) if salts else 0
    return Break(offset, max([next_entry, *later]), frozenset(_rows(frames[end].page)))


def _frames(log: bytes, page_size: int, order: str, stored: Sums, summed: Sums) -> Iterator[Frame]:
    size = FRAME_HEADER + page_size
    for at in range(HEADER, len(log) - size + 1, size):
        _, pages, salts, first, second = struct.unpack_from(">II8sII", log, at)
        page = log[at + FRAME_HEADER : at + size]
        covered = log[at : at + 8] + page
        sums = _sum(covered, stored, order)
        # The damage may be in the checksum that the frame before has stored.
        linked = (first, second) in (sums, summed != stored and _sum(covered, summed, order))
        stored = (first, second)
        summed = stored if linked else sums
        yield Frame(page, pages > 0, salts, stored, summed, linked)


def _sum(data: bytes, start: Sums, order: str) -> Sums:
    first, second = start
    for even, odd in struct.iter_unpack(f"{order}II", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return first, second


def _one_bit_off(frame: Frame, salts: bytes) -> bool:
    if frame.salts != salts:
        return frame.linked and (int.from_bytes(frame.salts) ^ int.from_bytes(salts)).bit_count() == 1
    (stored_1, stored_2), (summed_1, summed_2) = frame.stored, frame.summed
    if (stored_1 ^ summed_1).bit_count() + (stored_2 ^ summed_2).bit_count() == 1:
        return True
    # Counted from the end, each word adds to the two sums by two neighbours in the Fibonacci series.
    difference = ((stored_1 - summed_1) % _WORD, (stored_2 - summed_2) % _WORD)
    steps = [sign << bit for bit in range(32) for sign in (1, -1)]
    first, second = 0, 1
    for _ in range((8 + len(frame.page)) // 4):
        if any((step * first % _WORD, step * second % _WORD) == difference for step in steps):
            return True
        first, second = second, (first + second) % _WORD
    return False


def _rows(page: bytes) -> list[int]:
    return [seq for seq, _, _ in cells(page)]


def cells(page: bytes) -> Iterator[tuple[int, int, int]]:
    """The number, size and place of each row on a page, if it is a leaf."""
    if len(page) >= 512 and page[0] == _TABLE_LEAF:
        count = min(int.from_bytes(page[3:5]), len(page) // 8)
        for cell in filter(None, struct.unpack_from(f">{count}H", page, 8)):
            with suppress(IndexError):
                size, at = varint(page, cell)
                seq, at = varint(page, at)
                if 0 < size < _LONGEST_ROW and 0 < seq < 2**53:
                    yield seq, size, at


def varint(page: bytes, at: int) -> tuple[int, int]:
    value = 0
    while page[at] & 0x80:
        value, at = value << 7 | page[at] & 0x7F, at + 1
    return value << 7 | page[at], at + 1
