"""Judges a whole coup before its close comes, so that the close has only to be stored. The game is pure."""

from controller.game.events import Event
from controller.game.inputs import Input
from controller.game.play.state import State
from controller.game.step import likely_closes, step
from controller.journal.entry import Content

Judged = tuple[State, list[Event], Content]


class Foresight:
    def __init__(self, state: State) -> None:
        self.state = state
        self._foreseen = {close: _judge(state, close) for close in likely_closes(state)}

    def judge(self, state: State, happened: Input) -> Judged:
        foreseen = self._foreseen.get(happened) if state is self.state else None
        return foreseen or _judge(state, happened)


def _judge(state: State, happened: Input) -> Judged:
    state, events = step(state, happened)
    return state, events, Content.of(happened, events)
