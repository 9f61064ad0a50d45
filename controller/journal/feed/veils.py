"""Cards that format 1's release showed, and that are secret now: possible burns, and those that nobody turned up.

An entry does not say its format. A later one has these veils already, and a second changes nothing.
"""

from collections.abc import Iterator

from controller.game import events as ev
from controller.game.inputs import Action
from controller.game.misdeals.catalogue import Kind
from controller.journal.entry import Entry
from controller.journal.walk import Walk

_BURN_UNREAD = "The card that sets the burn was not read"


def with_veils(walk: Walk, entry: Entry) -> Iterator[ev.Event]:
    """The entry's events, for that walk to take one by one."""
    events = entry.caused()
    for event in events:
        coup = walk.state.coup
        if type(event) is ev.Closed and coup.secret and not coup.concealed and any(map(_breaks_off, events)):
            yield ev.Veiled()
        yield event
        if type(event) is ev.Misdeal and _BURN_UNREAD in event.message:
            yield ev.Veiled()


def _breaks_off(event: ev.Event) -> bool:
    match event:
        case ev.Misdeal(kind=Kind.INTERRUPTED) | ev.Ruled(action=Action.VOID):
            return True
    return False
