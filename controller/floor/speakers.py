"""The uplinks that speak for one table. There should be one, but a table set up from a copy has the same id."""

from controller.floor.messages import HEARTBEAT_SECONDS

SILENCE_SECONDS = 3 * HEARTBEAT_SECONDS
MOST_KNOWN = 8


class Speakers:
    """An uplink takes a new name, its `run`, at each start. So after a restart the old name is never heard again."""

    def __init__(self) -> None:
        self.twins_until = 0.0
        self._spoke: list[str] = []  # in turn
        self._up_until: dict[str, float] = {}

    def may_be_up(self, run: str, now: float) -> None:
        others = [(other, until) for other, until in self._up_until.items() if other != run]
        self._up_until = dict(others[-MOST_KNOWN:]) | {run: now + SILENCE_SECONDS}

    def hear(self, run: str, now: float) -> bool:
        """True if this uplink spoke before another and now speaks again, which proves that there are two."""
        if self._spoke[-1:] == [run]:
            return False
        twins = run in self._spoke
        if twins:
            self.twins_until = now + SILENCE_SECONDS
        self._spoke = [*self._spoke[-MOST_KNOWN:], run]
        return twins

    def leave(self, run: str) -> bool:
        """False if a later run has spoken since, so that the table is still online."""
        self._up_until.pop(run, None)
        return self._spoke[-1:] in ([], [run])

    def count(self, now: float) -> int:
        """How many have neither left nor been silent for long."""
        return sum(now < until for until in self._up_until.values())
