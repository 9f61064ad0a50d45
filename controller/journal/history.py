"""Rebuilding the table, or one coup, from stored events. Neither reads more than one shoe."""

from itertools import dropwhile

from controller.game.events import Event, ShoeOpened
from controller.game.play.coup import Coup
from controller.game.play.state import RECENT_SHOES, State
from controller.journal.entry import GENESIS, Damaged, Entry
from controller.journal.store import Journal
from controller.journal.walk import Walk, passages

FRAME_SEARCH = 1000  # entries looked through for the reader's last frame


def _from_opening(entry: Entry) -> list[Event]:
    """The entry that opens a shoe may first have ended the last one's coup."""
    return list(dropwhile(lambda event: not isinstance(event, ShoeOpened), entry.caused()))


def resume(journal: Journal) -> State:
    """The table as its last entry left it."""
    walk = Walk()
    openings = journal.last_openings(RECENT_SHOES)
    if not openings:
        if journal.head():
            raise Damaged("no entry opens a shoe")
        return walk.state
    for opening in openings:
        if not opening.follows(_hash_before(journal, opening)):
            raise Damaged(f"entry {opening.seq} does not follow the one before it")
        walk.past(_from_opening(opening))
    previous = openings[-1]
    for entry in journal.entries(previous.seq + 1):
        if not entry.follows(previous.hash):
            raise Damaged(f"entry {entry.seq} does not follow the one before it")
        walk.past(entry.caused())
        previous = entry
    return walk.state


def _hash_before(journal: Journal, entry: Entry) -> bytes:
    for (before,) in journal.query("SELECT CAST(hash AS BLOB) FROM entries WHERE seq = ?", entry.seq - 1):
        return bytes(before)
    return archived[1] if (archived := journal.archived()) else GENESIS


def last_frame(journal: Journal) -> Entry | None:
    where = "WHERE seq > (SELECT max(seq) FROM entries) - ? AND raw != x'' ORDER BY seq DESC LIMIT 1"
    return next(iter(journal.select(where, FRAME_SEARCH)), None)


def coups_of(journal: Journal, shoe: int) -> dict[int, Coup]:
    """Every coup of a shoe as finally ruled, by number; the last has not closed. Empty if there is no such shoe."""
    states = [passage.after for passage in passages(journal, shoe)]
    return {
        coup.number: coup for state in states[-1:] for coup in (*state.coups, state.coup) if coup.shoe == shoe
    }
