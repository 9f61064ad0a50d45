"""Rebuilding the table, or one coup, from stored events. Neither reads more than one shoe."""

from collections.abc import Iterator
from itertools import dropwhile

from controller.game.events import Event, NumberedCoupEvent, ShoeOpened
from controller.game.play.coup import Coup
from controller.game.play.fold import apply
from controller.game.play.progress import advance
from controller.game.play.state import RECENT_SHOES, State
from controller.journal.entry import GENESIS, Damaged, Entry
from controller.journal.store import LAST, Journal

FRAME_SEARCH = 1000  # entries looked through for the reader's last frame


def _from_opening(entry: Entry) -> list[Event]:
    """The entry that opens a shoe may first have ended the last one's coup."""
    return list(dropwhile(lambda event: not isinstance(event, ShoeOpened), entry.caused()))


def resume(journal: Journal) -> State:
    """The table as its last entry left it."""
    state = State()
    openings = journal.last_openings(RECENT_SHOES)
    if not openings:
        if journal.head():
            raise Damaged("no entry opens a shoe")
        return state
    for opening in openings:
        if not opening.follows(_hash_before(journal, opening)):
            raise Damaged(f"entry {opening.seq} does not follow the one before it")
        for event in _from_opening(opening):
            state = apply(state, event)
    previous = openings[-1]
    for entry in journal.entries(previous.seq + 1):
        if not entry.follows(previous.hash):
            raise Damaged(f"entry {entry.seq} does not follow the one before it")
        for event in entry.caused():
            state = apply(state, event)
        previous = entry
    return state


def _hash_before(journal: Journal, entry: Entry) -> bytes:
    for (before,) in journal.query("SELECT CAST(hash AS BLOB) FROM entries WHERE seq = ?", entry.seq - 1):
        return bytes(before)
    return archived[1] if (archived := journal.archived()) else GENESIS


def last_frame(journal: Journal) -> Entry | None:
    where = "WHERE seq > (SELECT max(seq) FROM entries) - ? AND raw != x'' ORDER BY seq DESC LIMIT 1"
    return next(iter(journal.select(where, FRAME_SEARCH)), None)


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


def coups_of(journal: Journal, shoe: int) -> dict[int, Coup]:
    """Every coup of a shoe as finally ruled, by number; the last has not closed. Empty if there is no such shoe."""
    state, ended, coups = State(), False, {}
    for entry in shoe_entries(journal, shoe):
        for event in _from_opening(entry) if entry.opens == shoe else entry.caused():
            if isinstance(event, ShoeOpened) and event.shoe != shoe and not ended:
                ended, coups = True, _own_coups(state)
            elif not ended:
                state = apply(state, event)
            elif isinstance(event, NumberedCoupEvent) and event.shoe == shoe:
                coups[event.coup] = advance(coups[event.coup], event)
    return coups if ended or not state.shoe.number else _own_coups(state)


def _own_coups(state: State) -> dict[int, Coup]:
    return {coup.number: coup for coup in (*state.coups, state.coup) if coup.shoe == state.shoe.number}
