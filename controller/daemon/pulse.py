"""Telling a process that was frozen from one that only waits for its disk."""

BEAT_MS = 500
FROZEN_MS = 2000  # so long without a beat, no thread was reading the port or the buttons


class Pulse:
    """Beaten by a thread that does nothing else, and by whoever is about to trust the time."""

    def __init__(self, uptime: int) -> None:
        self._last = uptime

    def missed(self, uptime: int) -> bool:
        """True once for each freeze."""
        last, self._last = self._last, max(self._last, uptime)
        return uptime - last > FROZEN_MS
