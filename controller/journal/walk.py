"""The one way from stored entries to the table's state."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from controller.game.events import Event, NumberedCoupEvent, ShoeOpened
from controller.game.play.fold import apply
from controller.game.play.state import State
from controller.journal.chain import checked, following
from controller.journal.entry import Damaged, Entry, making_sense
from controller.journal.store import LAST, Journal
from controller.journal.tail import check_tail


class Walk:
    """Folds events, from any entry that opens a shoe. Given a `shoe`, it stays there, and follows later rulings."""

    def __init__(self, shoe: int | None = None, state: State | None = None) -> None:
        self.state = state or State()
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
    return _passages(Walk(shoe), shoe_entries(journal, shoe))


def passages_since(journal: Journal, seq: int, state: State) -> Iterator[Passage]:
    """The rest of the present shoe, for one who knows the state that entry `seq` left it in."""
    shoe, entries = state.shoe.number, journal.entries(seq)
    try:
        if (seen := next(entries, None)) is None or seen.seq != seq:
            raise Damaged(f"entry {seq} was removed")
        yield from _passages(Walk(shoe, state), following(journal, seen, entries))
    except Damaged as damage:
        raise damage_in(journal, shoe, damage) from None


def _passages(walk: Walk, entries: Iterable[Entry]) -> Iterator[Passage]:
    for entry in entries:
        events, before = entry.caused(), walk.state
        with making_sense(entry):
            after = walk.past(events)
        yield Passage(entry, events, before, after, walk.over)


def shoe_entries(journal: Journal, shoe: int) -> Iterator[Entry]:
    """From the entry that opens the shoe to the one that opens the next, then any later ruling on it.

    Each is checked against its hash, so it raises `Damaged` sooner than give what may not have happened.
    """
    shoes = journal.shoes()
    try:
        yield from _shoe_entries(journal, shoe, shoes)
    except Damaged as damage:
        raise damage_in(journal, shoe, damage) from None
    if shoe == shoes.stop - 1:
        check_tail(journal)


def damage_in(journal: Journal, shoe: int, damage: Damaged) -> Damaged:
    """The same damage, with the advice that fits its shoe."""
    what = f"in shoe {shoe}, {damage.what}"
    if shoe >= journal.shoes().stop - 1:
        return Damaged(what, journal.path)
    advice = (
        "That shoe cannot be shown or ruled on, but play can go on. `shoectl verify` names all the damage. "
        "Keep the file as evidence, and read that shoe from a backup with --journal, or restore a backup."
    )
    return Damaged(what, advice=advice)


def _shoe_entries(journal: Journal, shoe: int, shoes: range) -> Iterator[Entry]:
    if (opening := journal.opening(shoe)) is None:
        if shoe in shoes or (0 < shoe < shoes.start and not journal.archived()):
            raise Damaged("the entry that opens it is missing")
        return
    yield (entry := checked(journal, opening))
    ends = journal.query("SELECT seq FROM entries WHERE opens = ? AND seq > ?", shoe + 1, opening.seq)
    last = ends[0][0] if ends else LAST
    for entry in following(journal, opening, journal.entries(opening.seq + 1, last)):
        yield entry
        if entry.opens == shoe + 1:
            yield from (checked(journal, ruling) for ruling in journal.rulings_on(shoe, after=entry.seq))
            return
    if ends:
        raise Damaged(f"entry {entry.seq + 1} was removed")
