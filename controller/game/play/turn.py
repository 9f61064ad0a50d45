"""The work of one step."""

from controller.game.events import Event
from controller.game.play.coup import Coup
from controller.game.play.fold import apply
from controller.game.play.state import State


class Refused(Exception):
    """A command makes no sense now. It says why, and has changed nothing."""


class Turn:
    """The events that an input has caused so far, and the state that they lead to."""

    __slots__ = ("coup", "events", "state")

    def __init__(self, state: State) -> None:
        self.state, self.coup = state, state.coup
        self.events: list[Event] = []

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.state = apply(self.state, event)
        self.coup = self.state.coup

    def fresh(self, coup: Coup) -> Coup:
        """That coup, as the events so far have left it."""
        found = self.state.find(coup.shoe, coup.number)
        assert found is not None
        return found
