"""The one bounded queue between the driver threads and the table loop."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Lock, Thread
from typing import NamedTuple

from controller.daemon import clock
from controller.daemon.pulse import BEAT_MS, FROZEN_MS, Pulse
from controller.game.events import Event
from controller.game.inputs import Frozen, Heard, Input
from controller.journal.entry import Stamp

WAITING = 256  # inputs that may wait; a driver with more to put is held back
FULL_SECONDS = 0.01  # between its looks for room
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
        self._waiting: deque[Arrival] = deque()
        self._bell = Lock()  # released to wake the loop
        self._bell.acquire()
        self._taken_at: float | None = None
        self._pulse: Pulse | None = None
        self._feeling = Lock()
        self.closed = False
        self.catch_up: Callable[[], bool] = lambda: True  # hands over all that has reached the reader's port

    def watch_for_freezes(self) -> None:
        """From now on, `Frozen` comes before anything whose time or order a freeze may have changed."""
        self._pulse = Pulse(clock.uptime())
        Thread(target=self._beat, name="pulse", daemon=True).start()

    def _beat(self) -> None:
        while not self.closed:
            time.sleep(BEAT_MS / 1000)
            self.now()

    def now(self) -> Stamp:
        with self._feeling:
            stamp = clock.now()
            if self._pulse and self._pulse.missed(stamp.uptime):
                self._deliver([Arrival(stamp, Frozen())])
        return stamp

    def put_in_turn(self, heard: Sequence[Heard]) -> None:
        """For what a person does: it must not overtake a card that came first."""
        stamp = self.now()
        self.put(heard if self.catch_up() else [(Frozen(), b""), *heard], stamp=stamp)

    def put(self, heard: Sequence[Heard], reply: Reply | None = None, stamp: Stamp | None = None) -> None:
        began = self.now()
        while len(self._waiting) >= WAITING and not self.closed:
            time.sleep(FULL_SECONDS)
        if heard and not self.closed:
            self._deliver([Arrival(stamp or began, happened, raw, reply) for happened, raw in heard])
            if not reply and clock.uptime() - began.uptime > FROZEN_MS:  # its driver has been deaf
                self._deliver([Arrival(clock.now(), Frozen())])

    def _deliver(self, arrivals: list[Arrival]) -> None:
        self._waiting.extend(arrivals)  # all at once, so a command's inputs are taken together
        self._ring()

    def take(self, timeout: float) -> tuple[list[Arrival], Stamp]:
        """All that is waiting, in order, and the time up to which that is all. It may be nothing."""
        self._taken_at = None
        self._bell.acquire(timeout=timeout)
        now, self._taken_at = self.now(), time.monotonic()
        return [self._waiting.popleft() for _ in range(len(self._waiting))], now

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
