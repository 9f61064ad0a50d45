"""Listening to a reader, at one speed after another, until its bytes make sense."""

import time
from itertools import cycle
from typing import NamedTuple

from controller.technician.doctor.deduce import Chunk, Deduced, deduce
from controller.technician.tap import Tap, speed_of

BAUDS = (4800, 9600, 19200, 38400, 115200, 57600, 2400, 1200)
PAUSE_SECONDS = 0.3  # this much silence ends a burst
ENOUGH = 256  # bytes; a reader that never pauses has sent a whole message by then
MOST_CHUNKS = 2000


class Hearing(NamedTuple):
    size: int  # bytes, at all speeds
    baud: int | None  # the last speed that was tried
    found: Deduced | None


def identify(tap: Tap, seconds: float) -> Hearing:
    """A reader speaks only when a card is drawn, so the speed changes only after a burst of nonsense."""
    deadline = time.monotonic() + seconds
    baud, size, found = speed_of(tap.reader), 0, None
    next_speeds = cycle([*(each for each in BAUDS if each != baud), baud] if baud else [])
    chunks: list[Chunk] = []
    while not (found and found.sure) and (burst := _burst(tap, deadline)):
        size += sum(len(chunk.data) for chunk in burst)
        chunks = (chunks + burst)[-MOST_CHUNKS:]
        if not (found := deduce(chunks, tap.reader)):
            chunks = []
            if baud := next(next_speeds, None):
                tap.set_baud(baud)
    return Hearing(size, baud, found)


def _burst(tap: Tap, deadline: float) -> list[Chunk]:
    chunks: list[Chunk] = []
    until, size = deadline, 0
    while size < ENOUGH and time.monotonic() < until:
        data, _ = tap.look()
        if data:
            chunks.append(Chunk(time.monotonic(), data))
            until, size = min(deadline, time.monotonic() + PAUSE_SECONDS), size + len(data)
    return chunks
