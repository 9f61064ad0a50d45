"""The game's waits, on the clock. Each runs from when an input arrived, however late that input is judged."""

from typing import NamedTuple, Self

from controller.daemon.inbox import Arrival
from controller.game.inputs import Elapsed, Timer
from controller.game.play.state import State
from controller.game.play.timers import Wait, waits
from controller.journal.entry import Stamp


class Timers(NamedTuple):
    running: dict[Timer, tuple[Wait, int]]  # each with the uptime at which it elapses

    @property
    def due(self) -> int | None:
        return min([at for _, at in self.running.values()], default=None)

    def due_of(self, timer: Timer) -> int | None:
        return self.running[timer][1] if timer in self.running else None

    def following(self, state: State, arrival: Arrival) -> Self:
        """Once that arrival has led to that state."""
        ended = arrival.happened.timer if type(arrival.happened) is Elapsed else None
        running = {}
        for timer, wait in waits(state).items():
            earlier = self.running.get(timer)
            goes_on = earlier and earlier[0] == wait and timer is not ended
            running[timer] = (
                earlier if earlier and goes_on else (wait, arrival.stamp.uptime + _milliseconds(wait))
            )
        return self._replace(running=running)

    def elapsed_by(self, now: Stamp) -> Arrival | None:
        """The first that has, stamped with the moment when it did."""
        due = self.due
        if due is None or due > now.uptime:
            return None
        timer = next(timer for timer, (_, at) in self.running.items() if at == due)
        return Arrival(now._replace(time=now.time - (now.uptime - due), uptime=due), Elapsed(timer))


def _milliseconds(wait: Wait) -> int:
    return max(1, round(wait.seconds * 1000))
