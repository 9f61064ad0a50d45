"""Cards that are burned: at a shoe's start, before each coup, and where none should be."""

from controller.game import events as ev
from controller.game.cards import Card
from controller.game.inputs import Burn, CardRead
from controller.game.misdeals.catalogue import KEEP_THE_CARD, Kind, Remedy
from controller.game.misdeals.finding import Cause
from controller.game.play.breaks import heed, lose
from controller.game.play.clearing import find_place
from controller.game.play.flagging import flag
from controller.game.play.shoe import count_in, make_room, new_shoe, note_tag
from controller.game.play.state import State
from controller.game.play.turn import Turn
from controller.game.trust import Signal, Trust


def burn(turn: Turn, burned: Burn) -> None:
    """One that the reader or a person says is a burn."""
    if burned.indicator or turn.state.shoe.restarted:
        new_shoe(turn, Cause.OPENING_BURN)
    if burned.indicator:
        find_place(turn, Signal.SHOE_BEGINS)
    if turn.coup.carried or turn.coup.surplus_remedy in KEEP_THE_CARD:
        lose(turn, Cause.KEPT_CARD)  # it may be the card that was to be kept
    burn_card(turn, burned.card)
    note_tag(turn, burned.tag)


def burn_unmarked(turn: Turn, read: CardRead) -> None:
    """One that only the moment says is a burn."""
    if turn.state.trust is Trust.BURNING:
        heed(turn, Signal.CARD, Cause.OPENING_BURN)
    burn_card(turn, read.card)
    note_tag(turn, read.tag)


def burn_card(turn: Turn, card: Card | None) -> None:
    make_room(turn)
    turn.emit(ev.Burned(card, turn.state.by_hand))
    coup = turn.coup
    if coup.begun and turn.state.following and Kind.OVERDRAW not in coup.flags:
        if coup.layout.complete:
            flag(turn, coup, Kind.OVERDRAW, Cause.BURNED_BEFORE_CLOSE, remedy=Remedy.BURN)
        else:
            flag(turn, coup, Kind.OVERDRAW, Cause.BURNED_IN_COUP, remedy=Remedy.HOLD)
    if card:
        count_in(turn, card)


def check_burn(turn: Turn, concealed: bool) -> None:
    """As a coup opens. After the first coup, more burns than are due are routine."""
    state = turn.state
    first, due = state.coup.number == 1, state.burn_due
    burned = state.shoe.out.size if first else state.shoe.burned
    if due is None or not _all_burns_were_heard(state, concealed):
        return
    if burned < due or (burned > due and first):
        flag(turn, turn.coup, Kind.BURN_COUNT, Cause.BURN_COUNT, {"burned": burned, "due": due})


def _all_burns_were_heard(state: State, concealed: bool) -> bool:
    if state.lost_by not in (None, Cause.OPENING_BURN):
        return False
    if state.coup.number > 1:
        return True
    if state.shoe.announced:
        return state.shoe.out.size > 0 or state.rules.burn == 0
    # Unannounced, a lone burn is routine; and a concealing shoe marks its burn's start, so that was missed.
    return state.shoe.out.size > 1 and not concealed
