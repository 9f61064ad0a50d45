"""Rebuilding the table, or one coup, from stored events. Neither reads more than one shoe."""

from contextlib import suppress
from itertools import dropwhile

from controller.game.coup import order_of_play
from controller.game.events import ShoeOpened
from controller.game.play.coup import Coup
from controller.game.play.state import RECENT_SHOES, State
from controller.journal.chain import checked, following
from controller.journal.entry import Damaged, Entry, making_sense
from controller.journal.store import Journal
from controller.journal.walk import Walk, passages

FRAME_SEARCH = 1000  # entries looked through for the reader's last frame


def resume(journal: Journal) -> State:
    """The table as its last entry left it. Only damage in the present shoe is raised."""
    walk = Walk()
    try:
        openings = journal.where_shoes_open(RECENT_SHOES)
        if not openings:
            if journal.head():
                raise Damaged("no entry opens a shoe")
            return walk.state
        for seq in openings[:-1]:
            with suppress(Damaged):  # all that is lost is one shoe's cards, to look for a repeated run in
                _open(walk, journal, seq)
        opening = _open(walk, journal, openings[-1])
        for entry in following(journal, opening, journal.entries(opening.seq + 1)):
            with making_sense(entry):
                walk.past(walk.read(entry))
    except Damaged as damage:
        raise Damaged(f"in the present shoe, {damage.what}", journal.path) from None
    return walk.state


def _open(walk: Walk, journal: Journal, seq: int) -> Entry:
    """The entry that opens a shoe may first have ended the last one's coup."""
    for entry in journal.select("WHERE seq = ?", seq):
        events = walk.read(checked(journal, entry))
        with making_sense(entry):
            walk.past(dropwhile(lambda event: not isinstance(event, ShoeOpened), events))
        return entry
    raise Damaged(f"entry {seq} was removed")


def last_frame(journal: Journal) -> Entry | None:
    where = "WHERE seq > (SELECT max(seq) FROM entries) - ? AND raw != x'' ORDER BY seq DESC LIMIT 1"
    with suppress(Damaged):  # it may be an earlier shoe's
        return next((entry for entry in journal.select(where, FRAME_SEARCH) if entry.well_formed), None)
    return None


def coups_of(journal: Journal, shoe: int) -> dict[int, Coup]:
    """Every coup of a shoe as finally ruled, in order; the last has not closed. Empty if there is no such shoe."""
    states = [passage.after for passage in passages(journal, shoe)]
    coups = [coup for state in states[-1:] for coup in (*state.coups, state.coup) if coup.shoe == shoe]
    coups.sort(key=lambda coup: order_of_play(coup.number, coup.after))
    return {coup.number: coup for coup in coups}
