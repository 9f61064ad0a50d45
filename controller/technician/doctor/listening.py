"""Listening to a reader, at one speed after another, until its bytes make sense."""

import time
from contextlib import closing
from itertools import cycle
from typing import NamedTuple

from controller.settings.reader import Reader
from controller.technician.doctor.deduce import Chunk, Deduced, deduce
from drivers.readers.codec import codec_for
from drivers.readers.listener import Listener
from drivers.readers.ports import LOOK_SECONDS, Port, open_port

BAUDS = (4800, 9600, 19200, 38400, 115200, 57600, 2400, 1200)
PAUSE_SECONDS = 0.3  # this much silence ends a burst
LINGER_SECONDS = 3.0  # once it is sure, for a close that may yet come
ENOUGH = 256  # bytes; a reader that never pauses has shown a whole message by then
MOST_CHUNKS = 2000


class Hearing(NamedTuple):
    size: int  # bytes, at all speeds
    tried: tuple[int, ...]  # the speeds at which any came, in order
    baud: int = 0
    found: Deduced | None = None


def has_speed(reader: Reader) -> bool:
    """A device server sets its own, and a keyboard has none."""
    return not (reader.port.lower().startswith("socket://") or reader.is_keyboard)


def identify(reader: Reader, seconds: float) -> Hearing:
    """A reader speaks only when a card is drawn, so the speed moves on only after a burst of nonsense."""
    codec = codec_for(reader)
    configured, listener = reader.baud or codec.baud, Listener(reader, codec)
    deadline, size = time.monotonic() + seconds, 0
    tried: dict[int, None] = {}
    with closing(open_port(reader)) as port:
        for baud in cycle(dict.fromkeys([configured, *(BAUDS if has_speed(reader) else ())])):
            port.set_baud(baud)
            listener.opened(time.monotonic(), b"")
            chunks: list[Chunk] = []
            found, until = None, deadline
            while burst := _burst(port, listener, until):
                size, tried[baud] = size + sum(len(chunk.data) for chunk in burst), None
                chunks = (chunks + burst)[-MOST_CHUNKS:]
                if not (found := deduce(chunks, reader)) or (found.sure and found.done):
                    break
                until = min(deadline, time.monotonic() + LINGER_SECONDS) if found.sure else deadline
            if found or time.monotonic() >= deadline:
                return Hearing(size, tuple(tried), baud, found)
    raise AssertionError("a cycle has no end")


def _burst(port: Port, listener: Listener, deadline: float) -> list[Chunk]:
    """The listener only polls and acknowledges, for a reader that would otherwise say nothing."""
    chunks: list[Chunk] = []
    until, size = deadline, 0
    while size < ENOUGH and (left := until - time.monotonic()) > 0:
        if outgoing := listener.outgoing(time.monotonic()):
            port.write(outgoing)
        port.wait(min(left, LOOK_SECONDS))
        if data := port.read():
            chunks.append(Chunk(time.monotonic(), data))
            listener.read(data, chunks[-1].at)
            until, size = min(deadline, chunks[-1].at + PAUSE_SECONDS), size + len(data)
    return chunks
