"""The one bounded queue between the driver threads and the table loop."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Lock, Semaphore
from typing import NamedTuple

from controller.daemon import clock
from controller.game.events import Event
from controller.game.inputs import Heard, Input, Stalled
from controller.journal.entry import Stamp

DELIVERIES = 16  # that may wait; a driver with more to put is held back
STUCK_SECONDS = 0.9

Reply = Callable[[Sequence[Event] | str], None]
"""Gets a command's events once they are on the disk, or else why it was refused. Its inputs stand or fall together."""


class Arrival(NamedTuple):
    stamp: Stamp
    happened: Input
    raw: bytes = b""
    reply: Reply | None = None


class Inbox:
    """Not on `SimpleQueue`, whose timed `get` may wait for ever in Python 3.11, nor on `Queue`: a signal closes it."""

    def __init__(self) -> None:
        self._deliveries: deque[list[Arrival]] = deque()
        self._bell = Lock()  # released to wake the loop
        self._bell.acquire()
        self._room = Semaphore(DELIVERIES)
        self._taken = 0
        self._taken_at: float | None = None
        self.closed = False
        self.catch_up: Callable[[], bool] = lambda: True  # hands over all that has reached the reader's port

    def put_in_turn(self, heard: Sequence[Heard]) -> None:
        """For what a person does: it must not overtake a card that came first, unless the game is told that it may."""
        stamp = clock.now()
        self.put(heard if self.catch_up() else [(Stalled(), b""), *heard], stamp=stamp)

    def put(self, heard: Sequence[Heard], reply: Reply | None = None, stamp: Stamp | None = None) -> None:
        stamp = stamp or clock.now()
        while heard and not self.closed:
            if self._room.acquire(timeout=0.2):
                self._deliveries.append([Arrival(stamp, happened, raw, reply) for happened, raw in heard])
                self._ring()
                return

    def take(self, timeout: float) -> list[Arrival]:
        """All that is waiting, in order. It may be nothing, even before `timeout` has passed."""
        self._taken_at = None
        if self._taken:  # done here so that it comes after the lamps
            self._room.release(self._taken)
        self._bell.acquire(timeout=timeout)
        self._taken, self._taken_at = len(self._deliveries), time.monotonic()
        return [arrival for _ in range(self._taken) for arrival in self._deliveries.popleft()]

    def _ring(self) -> None:
        with suppress(RuntimeError):  # it is ringing already
            self._bell.release()

    @property
    def stuck(self) -> bool:
        """The loop has not come back for more: it is waiting on a hung disk, say."""
        taken_at = self._taken_at
        return taken_at is not None and time.monotonic() - taken_at > STUCK_SECONDS

    def close(self) -> None:
        self.closed = True
        self._ring()
