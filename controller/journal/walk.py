"""The one way from stored entries to the table's state."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from controller.game.events import Event, NumberedCoupEvent, ShoeOpened
from controller.game.play.fold import apply
from controller.game.play.state import State
from controller.journal.entry import Entry
from controller.journal.store import LAST, Journal


class Walk:
    """Folds events, from any entry that opens a shoe. Given a `shoe`, it stays there, and follows later rulings."""

    def __init__(self, shoe: int | None = None) -> None:
        self.state = State()
        self.over = False  # that shoe has ended
        self._shoe = shoe

    def through(self, events: Iterable[Event]) -> Iterator[tuple[State, Event]]:
        """Each event that counts, once it is applied, with the state that it found."""
        for event in events:
            before = self.state
            if type(event) is ShoeOpened:
                self.over |= self._shoe not in (None, event.shoe)
            elif not before.shoe.number:
                continue  # the entry that opens a shoe may first have ended the last one's coup
            if not self.over or (isinstance(event, NumberedCoupEvent) and event.shoe == self._shoe):
                self.state = apply(before, event)
                yield before, event

    def past(self, events: Iterable[Event]) -> State:
        for _ in self.through(events):
            pass
        return self.state


class Passage(NamedTuple):
    """An entry, and its shoe on either side of it."""

    entry: Entry
    events: list[Event]
    before: State
    after: State
    over: bool


def passages(journal: Journal, shoe: int) -> Iterator[Passage]:
    walk = Walk(shoe)
    for entry in shoe_entries(journal, shoe):
        events = entry.caused()
        yield Passage(entry, events, walk.state, walk.past(events), walk.over)


def shoe_entries(journal: Journal, shoe: int) -> Iterator[Entry]:
    """From the entry that opens the shoe to the one that opens the next, then any later ruling on it."""
    opening, following = journal.opening(shoe), journal.opening(shoe + 1)
    if opening is None:
        return
    for entry in journal.entries(opening.seq, following.seq if following else LAST):
        yield entry
        if entry.opens == shoe + 1:
            yield from journal.rulings_on(shoe, after=entry.seq)
            return
