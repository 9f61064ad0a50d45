"""The work of one step."""

from controller.game.events import Event, ShoeOpened, Trusted
from controller.game.play.coup import Coup
from controller.game.play.fold import apply
from controller.game.play.state import State
from controller.game.trust import Signal, after
from controller.game.values import replace


class Refused(Exception):
    """A command makes no sense now. It says why, and has changed nothing."""


class Turn:
    """The events that an input has caused so far, and the state that they lead to."""

    __slots__ = ("_stored_trust", "coup", "events", "state")

    def __init__(self, state: State) -> None:
        self.state, self.coup = state, state.coup
        self.events: list[Event] = []
        self._stored_trust = state.trust

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.state = apply(self.state, event)
        self.coup = self.state.coup
        if type(event) is ShoeOpened:
            self._stored_trust = self.state.trust

    def signal(self, signal: Signal) -> None:
        """Tells the trust module. One that can lose the place goes through `breaks.heed`."""
        if (trust := after(self.state.trust, signal)) is not self.state.trust:
            self.state = replace(self.state, trust=trust)

    def finish(self) -> tuple[State, list[Event]]:
        """Of the states that the trust module has passed through, only the last is stored."""
        if self.state.trust is not self._stored_trust:
            self.emit(Trusted(self.state.trust))
        return self.state, self.events

    def fresh(self, coup: Coup) -> Coup:
        """That coup, as the events so far have left it."""
        found = self.state.find(coup.shoe, coup.number)
        assert found is not None
        return found
