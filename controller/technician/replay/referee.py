"""The game, for cards that were dealt long ago. Nobody is there to give Table clear, so this does."""

from collections.abc import Iterator

from controller.game import inputs as inp
from controller.game.play.state import State
from controller.game.rules import Rules
from controller.game.step import step
from controller.game.trust import Trust
from controller.game.values import replace
from controller.journal.records import Record, record_of


def begin(rules: Rules, numbered: bool) -> State:
    state, _ = step(State(), inp.Started("replay", replace(rules, hold_unnamed_surplus=False)))
    return step(state, inp.Connected(numbered))[0]


class Referee:
    def __init__(self, state: State) -> None:
        self.state = state

    def hear(self, happened: inp.Input) -> Iterator[Record]:
        if isinstance(happened, inp.CardRead) and happened.garbled:
            happened = inp.CardRead(None)  # most likely a card that was typed wrongly
        self.state, events = step(self.state, happened)
        if not self.state.following and self._felt_is_clear():
            self.state, _ = step(self.state, inp.Clear())
        return filter(None, map(record_of, events))

    def _felt_is_clear(self) -> bool:
        state = self.state
        if state.trust is Trust.BURNING:
            return state.shoe.burned >= (state.burn_due or 1)
        return not (state.numbered or state.coup.begun)
