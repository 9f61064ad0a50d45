"""The entries that concern one coup, and which of its cards are still secret."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.coup import Status
from controller.game.misdeals.catalogue import Remedy
from controller.game.play.coup import Coup
from controller.game.play.state import State
from controller.game.trust import Trust
from controller.journal.entry import Entry, iso_time
from controller.journal.search import first_with
from controller.journal.store import Journal
from controller.journal.walk import passages
from controller.problem import Problem

Story = dict[str, Any]

_AFTERMATH = (inp.ShoeResult, inp.Standby, inp.ShoeError, inp.StrayDrawn, inp.StrayShown)
_TELLING = (inp.CardRead, inp.Drawn, inp.Shown, inp.ShoeResult, inp.StrayDrawn, inp.StrayShown, inp.StrayKept)
_RECORDING = (ev.Dealt, ev.Revealed, ev.Told, ev.Burned)


class NoSuchCoup(Problem):
    pass


class Moment(NamedTuple):
    """An entry that concerns the coup, and the coup on either side of it."""

    entry: Entry
    happened: inp.Input
    events: list[ev.Event]
    before: Coup
    after: Coup
    unplayed: bool  # it came from the reader while the cards were dealt by hand, or the place was lost


class Past(NamedTuple):
    table: str
    coup: Coup
    moments: list[Moment]
    following: Coup | None  # the next coup of its shoe
    shoe_over: bool
    played_on: bool  # a coup of a later shoe has closed; until then the change of shoe may have been none


def recall(journal: Journal, shoe: int, number: int) -> Past:
    state, over, moments = State(), False, []
    coup: Coup | None = None
    for passage in passages(journal, shoe):
        entry, events, earlier, state, over = passage
        before, coup = coup, state.find(shoe, number)
        if coup and _concerns(coup, entry, events, earlier):
            happened = entry.happened()
            recorded = any(isinstance(event, _RECORDING) for event in events)
            lost = not (state.following or recorded) and isinstance(happened, _TELLING)
            unplayed = lost or (earlier.by_hand and isinstance(happened, inp.Reading))
            moments.append(Moment(entry, happened, events, before or coup, coup, unplayed))
    if not state.shoe.number:
        last = "".join(f" The last is shoe {entry.opens}." for entry in journal.last_openings(1))
        raise NoSuchCoup(f"There is no shoe {shoe}.{last}")
    if coup is None:
        begun = state.coup.number - (state.coup.status is Status.NEXT)
        last = f"Its last is coup {begun}." if begun else "None has begun in it."
        raise NoSuchCoup(f"Shoe {shoe} has no coup {number}. {last}")
    following = journal.opening(shoe + 1) if over else None
    played_on = bool(following and first_with(journal, ev.Closed, after=following.seq))
    return Past(state.table, coup, moments, state.find(shoe, number + 1), over, played_on)


def names(event: ev.Event, coup: Coup) -> bool:
    return (getattr(event, "shoe", None), getattr(event, "coup", None)) == (coup.shoe, coup.number)


def _concerns(coup: Coup, entry: Entry, events: Sequence[ev.Event], earlier: State) -> bool:
    """An entry belongs to each coup that it names, or else to the one on the felt when it came."""
    if named := [event for event in events if hasattr(event, "coup")]:
        return any(names(event, coup) for event in named)
    if earlier.latest and _is_its_aftermath(entry.happened(), earlier):
        return earlier.latest.number == coup.number
    return (earlier.coup.number if earlier.shoe.number else 1) == coup.number and not coup.closed


def _is_its_aftermath(happened: inp.Input, earlier: State) -> bool:
    rest = earlier.trust is Trust.ENDED and isinstance(happened, inp.Drawn | inp.Shown | inp.Quit)
    return rest or (isinstance(happened, _AFTERMATH) and not earlier.coup.begun)


def first_secret(past: Past) -> int | None:
    """Counting in the order out of the shoe, the first card that may not be told yet."""
    coup, following = past.coup, past.following
    if coup.secret:
        return 0
    if past.played_on:
        return None
    if not coup.closed:
        return len(coup.layout.sides)
    carried = following is not None and following.carried
    told_to_keep = not coup.concealed and coup.surplus_remedy in (Remedy.NEXT_COUP, Remedy.FREE_HAND)
    turned_up = following is not None and following.closed and not following.secret
    if (carried or told_to_keep) and not turned_up:  # as it was dealt, whatever has been ruled since
        return min(len(m.after.layout.sides) for m in past.moments if m.after.closed or m.after.surplus)
    if past.shoe_over or following is None or following.closed:
        return None
    if coup.status is Status.HELD and coup.layout.complete:
        return len(coup.layout.sides)
    return None


def when(entry: Entry | None) -> Story:
    return {"time": entry and iso_time(entry.time), "clock_synced": not entry or bool(entry.synced)}
