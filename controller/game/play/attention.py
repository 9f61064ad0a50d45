"""What the table is pointing at: the coup on the felt, the card that is owed, and the misdeal."""

from typing import NamedTuple

from controller.game.baccarat.judge import SHORTEST_COUP
from controller.game.cards import Side
from controller.game.coup import Status
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.coup import Coup
from controller.game.play.state import State


class Alert(NamedTuple):
    """Why the misdeal lamp is on."""

    coup: Coup
    kind: Kind


def on_felt(state: State) -> Coup:
    """The coup to show: the last closed one, for as long as it is surely the one on the felt."""
    latest = state.latest
    shown = latest and state.current and (state.following or not latest.result)
    return latest if latest and shown else state.coup


def attention(state: State) -> tuple[Coup, ...]:
    """The coups that need a supervisor: the one being dealt, then the oldest."""
    return (state.coup, *state.waiting) if state.coup.holds else state.waiting


def owed(state: State) -> Side | None:
    """Past the fourth card, who is owed would give away a total that is face down."""
    coup = state.coup
    if coup.status is not Status.OPEN or coup.holding or not (state.live and state.following):
        return None
    if not coup.concealed and None in coup.cards:  # an antenna has yet to report
        return coup.draws[coup.cards.index(None)].side
    return None if len(coup.draws) >= SHORTEST_COUP and coup.secret else coup.layout.owed


def alert(state: State) -> Alert | None:
    if held := attention(state):
        return Alert(held[0], held[0].holds[0])
    if state.shoe.unshuffled:
        return Alert(state.coup, Kind.UNSHUFFLED)
    coup = state.latest or state.coup
    if not coup.alert:
        return None
    grave = [kind for kind in coup.flags if coup.rules.remedies[kind] not in (Remedy.NOTICE, Remedy.ALARM)]
    kind = grave[-1] if grave and not coup.overdrawn else Kind.OVERDRAW
    mended = coup.result and kind is not Kind.OVERDRAW  # a surplus card still needs the dealer
    return None if mended else Alert(coup, kind)
