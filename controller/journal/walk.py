"""The one way from stored entries to the table's state."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from controller.game.coup import FIRST_INSERTED
from controller.game.events import Event, Inserted, NumberedCoupEvent, ShoeOpened
from controller.game.play.fold import apply
from controller.game.play.state import State
from controller.journal import older
from controller.journal.chain import following
from controller.journal.encoding import events_of
from controller.journal.entry import Damaged, Entry, making_sense
from controller.journal.gaps import gap_among
from controller.journal.store import LAST, Journal, Stretch
from controller.journal.survey import MISSING, Fault, survey
from controller.journal.tail import check_tail


class Walk:
    """Folds events, from any entry that opens a shoe. Given a `shoe`, it stays there, and follows later rulings."""

    def __init__(self, shoe: int | None = None, state: State | None = None) -> None:
        self.state = state or State()
        self.over = False  # that shoe has ended
        self._shoe, self._broke_at = shoe, LAST
        self._older = older.Reading()

    def read(self, entry: Entry) -> list[Event]:
        """The events of the entry that comes next."""
        if not older.holds_events(entry.events):
            return entry.caused()
        with making_sense(entry):
            return events_of(self._older.events(entry.events, self.state.coup.secret))

    def through(self, events: Iterable[Event]) -> Iterator[tuple[State, Event]]:
        """Each event that counts, once it is applied, with the state that it found."""
        for event in events:
            before = self.state
            if type(event) is ShoeOpened:
                self.over |= self._shoe not in (None, event.shoe)
            elif not before.shoe.number:
                continue  # the entry that opens a shoe may first have ended the last one's coup
            if not self.over or self._follows(event):
                self.state = apply(before, event)
                yield before, event

    def _follows(self, event: Event) -> bool:
        if type(event) is Inserted:
            return event.past.shoe == self._shoe
        if not isinstance(event, NumberedCoupEvent) or event.shoe != self._shoe:
            return False
        return (
            event.coup < self._broke_at
            if event.coup < FIRST_INSERTED
            else bool(self.state.find(event.shoe, event.coup))
        )

    def break_off(self) -> None:
        """Entries of its shoe are missing. Only the coups that had closed by then can still be followed."""
        self.over, self._broke_at = True, self.state.coup.number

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
    return passages_among(shoe, shoe_entries(journal, shoe))


def passages_among(shoe: int, entries: Iterable[Entry | Fault]) -> Iterator[Passage]:
    return _passages(Walk(shoe), entries)


def passages_since(journal: Journal, seq: int, state: State) -> Iterator[Passage]:
    """The rest of the present shoe, for one who knows the state that entry `seq` left it in."""
    shoe, entries = state.shoe.number, journal.entries(seq)
    try:
        if (seen := next(entries, None)) is None or seen.seq != seq:
            raise Damaged(f"entry {seq} was removed")
        yield from _passages(Walk(shoe, state), following(journal, seen, entries))
    except Damaged as damage:
        raise damage_in(journal, shoe, damage) from None


def _passages(walk: Walk, entries: Iterable[Entry | Fault]) -> Iterator[Passage]:
    for entry in entries:
        if isinstance(entry, Fault):
            walk.break_off()
            continue
        events, before = walk.read(entry), walk.state
        with making_sense(entry):
            after = walk.past(events)
        yield Passage(entry, events, before, after, walk.over)


def shoe_entries(journal: Journal, shoe: int) -> Iterator[Entry | Fault]:
    """Raises `Damaged` sooner than give what may not have happened. A fault is a gap that is on record."""
    stretch = journal.stretch(shoe)
    try:
        if stretch.shoes.start == shoe > 0:
            for entry in stretch_entries(journal, stretch):
                if isinstance(entry, Fault) and entry.fate != MISSING:
                    raise Damaged(str(entry))
                yield entry
        elif _opening_is_missing(journal, shoe, stretch):
            raise Damaged("the entry that opens it is missing")
    except Damaged as damage:
        raise damage_in(journal, shoe, damage) from None
    if stretch.last == LAST:
        check_tail(journal)


def _opening_is_missing(journal: Journal, shoe: int, stretch: Stretch) -> bool:
    played = 0 < shoe < journal.shoes().stop and stretch.first < stretch.last
    return played and not gap_among(journal, stretch.first, stretch.last)


def stretch_entries(journal: Journal, stretch: Stretch) -> Iterator[Entry | Fault]:
    """All of its own, then any later ruling on its shoes."""
    yield from survey(journal, stretch.first, stretch.last)
    later = "SELECT seq FROM entries WHERE rules_on >= ? AND rules_on < ? AND +seq > ?"
    if stretch.last != LAST:
        for (seq,) in sorted(journal.query(later, stretch.shoes.start, stretch.shoes.stop, stretch.last)):
            yield from survey(journal, seq, seq)


def damage_in(journal: Journal, shoe: int, damage: Damaged) -> Damaged:
    """The same damage, with the advice that fits its shoe."""
    what = f"in shoe {shoe}, {damage.what}"
    if shoe >= journal.shoes().stop - 1:
        return Damaged(what, journal.path)
    advice = (
        "That shoe cannot be shown or ruled on, but play can go on. `shoectl verify` names all the damage. "
        "When the table is next closed, run `shoectl recover`."
    )
    return Damaged(what, advice=advice)
