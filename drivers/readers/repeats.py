"""One card scanned twice, or two equal cards? Only time can tell, and only while the port is being watched.

A scan reached the port some time between the last look that found nothing and the read that took it. The same
scan again is

- the same card, if even the longest time between the two is within the window;
- a second card, if the port was seen empty a whole window after the first;
- otherwise a twin, on which the game holds. That includes two in one read, which a network may have joined.
"""

from typing import NamedTuple

from controller.game.inputs import Burn, CardRead, Clear, Cut, End, Heard, NewShoe
from controller.game.values import replace

MOST_REMEMBERED = 1024  # scans; it bounds a flood that leaves no silence


class _Read(NamedTuple):
    number: int
    earliest: float
    latest: float


class Repeats:
    def __init__(self, window: float, unique: bool) -> None:
        self._window = window
        self.glance_seconds = max(window / 5, 0.01) if window and not unique else None
        self._scans: dict[Heard, _Read] = {}  # oldest first
        self._last: Heard | None = None
        self._read = _Read(0, 0.0, 0.0)
        self._silent_at = float("-inf")

    @property
    def due(self) -> float | None:
        for read in self._scans.values():
            if (end := read.latest + self._window) > self._silent_at:
                return end
        return None

    def silent(self, now: float) -> None:
        self._silent_at = now

    def broken(self, now: float) -> None:
        """Time with the port closed is no silence."""
        self._forget_the_parted()
        self._scans = {scan: read._replace(latest=now) for scan, read in self._scans.items()}

    def arrived(self, earliest: float, latest: float) -> None:
        if self._window:
            self._forget_the_parted()
            self._read = _Read(self._read.number + 1, earliest, latest)

    def _forget_the_parted(self) -> None:
        live = [each for each in self._scans.items() if each[1].latest + self._window > self._silent_at]
        self._scans = dict(live[-MOST_REMEMBERED:])

    def sift(self, messages: list[Heard]) -> list[Heard]:
        """The messages that the last read completed, less the repeats."""
        return list(filter(None, map(self._judge, messages)) if self._window else messages)

    def _judge(self, heard: Heard) -> Heard | None:
        reading, raw = heard
        if not isinstance(reading, (CardRead, Burn, End, NewShoe, Cut, Clear)):
            return heard
        before, again = self._scans.pop(heard, None), heard == self._last
        self._scans[heard], self._last = self._read, heard
        if before is None:
            return heard
        soon = before.number != self._read.number and self._read.latest - before.earliest < self._window
        if not isinstance(reading, (CardRead, Burn)):
            return None if soon and again else heard
        if soon or reading.tag:
            return None
        return (replace(reading, twin=True), raw) if isinstance(reading, CardRead) else heard
