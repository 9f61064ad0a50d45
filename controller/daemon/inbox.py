"""The one bounded queue between the driver threads and the table loop."""

import time
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import NamedTuple

from controller.daemon import clock
from controller.game.events import Event
from controller.game.inputs import Heard, Input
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
    def __init__(self) -> None:
        self._queue: SimpleQueue[list[Arrival]] = SimpleQueue()
        self._room: SimpleQueue[None] = SimpleQueue()  # one item for each delivery that may yet be put
        self._taken = 0
        self._make_room(DELIVERIES)
        self._taken_at: float | None = None
        self.closed = False
        self.catch_up: Callable[[], bool] = lambda: True  # hands over all that has reached the reader's port

    def put_in_turn(self, heard: Sequence[Heard]) -> None:
        """For what a person does: it must not overtake a card that came first."""
        stamp = clock.now()
        self.catch_up()
        self.put(heard, stamp=stamp)

    def put(self, heard: Sequence[Heard], reply: Reply | None = None, stamp: Stamp | None = None) -> None:
        stamp = stamp or clock.now()
        while heard and not self.closed:
            try:
                self._room.get(timeout=0.2)
            except Empty:
                continue
            self._queue.put([Arrival(stamp, happened, raw, reply) for happened, raw in heard])
            return

    def take(self, timeout: float | None) -> list[Arrival]:
        """All that is waiting, in order; nothing if `timeout` passes first, or the inbox is closed."""
        self._taken_at = None
        self._make_room(self._taken)  # done here so that it comes after the lamps
        try:
            deliveries = [self._queue.get(timeout=timeout)]
        except Empty:
            deliveries = []
        while not self._queue.empty():
            deliveries.append(self._queue.get())
        self._taken, self._taken_at = len(deliveries), time.monotonic()
        return [arrival for delivery in deliveries for arrival in delivery]

    def _make_room(self, deliveries: int) -> None:
        for _ in range(deliveries):
            self._room.put(None)

    @property
    def stuck(self) -> bool:
        """The loop has not come back for more: it is waiting on a hung disk, say."""
        taken_at = self._taken_at
        return taken_at is not None and time.monotonic() - taken_at > STUCK_SECONDS

    def close(self) -> None:
        self.closed = True
        self._queue.put([])
