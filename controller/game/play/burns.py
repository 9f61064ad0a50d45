"""Cards that are burned: at a shoe's start, before each coup, and where none should be."""

from controller.game import events as ev
from controller.game.cards import Card, burn_value
from controller.game.coup import Status
from controller.game.doubt import Cause
from controller.game.inputs import Burn, CardRead
from controller.game.misdeals.catalogue import KEEP_THE_CARD, Kind, Remedy
from controller.game.play.doubts import answer, doubt_place
from controller.game.play.flagging import flag
from controller.game.play.reasons import cards_of
from controller.game.play.shoe import count_in, make_room, new_shoe, note_tag
from controller.game.play.state import State
from controller.game.play.turn import Turn

ANSWERED_BY_A_BURN = (
    Cause.MID_DEAL,
    Cause.MID_BURN,
    Cause.TAIL,
    Cause.SHORT,
    Cause.INTERRUPTED,
    Cause.ENDED,
    Cause.BEGUN,
)


def burn(turn: Turn, burned: Burn) -> None:
    """One that the reader or a person says is a burn."""
    if burned.indicator or turn.state.shoe.restarted:
        new_shoe(turn, "A new shoe's burn began")
    if turn.coup.carried or turn.coup.surplus_remedy in KEEP_THE_CARD:
        doubt_place(turn, Cause.KEPT)  # it may be the card that was to be kept
    if turn.coup.carried and turn.state.current:
        turn.emit(ev.Dimmed())  # or that card may have opened the coup
    burn_card(turn, burned.card)
    note_tag(turn, burned.tag)


def burn_unmarked(turn: Turn, read: CardRead) -> None:
    """One that only the count says is a burn. Noise, or a second scan, would put that count out."""
    again = turn.state.may_be_scanned_again(read)
    burn_card(turn, read.card)
    note_tag(turn, read.tag)
    state = turn.state
    after_a_doubt = state.doubted(Cause.MID_BURN) and turn.coup.number > 1  # it may be that coup's card
    unprompted = state.doubted(Cause.STALL)  # no display was asking for a burn
    if (read.card is None or again or after_a_doubt or unprompted) and not turn.coup.doubted(Cause.BURN):
        doubt_place(turn, Cause.BURN)
    if state.current and turn.state.doubted(Cause.BURN):
        turn.emit(ev.Dimmed())


def burn_card(turn: Turn, card: Card | None) -> None:
    make_room(turn)
    state = turn.state
    first_of_shoe = state.shoe.announced and not state.cards_out
    turns_up = first_of_shoe and state.burns_unmarked and state.shoe.burn_owed and state.rules.burn is None
    turn.emit(ev.Burned(card))
    if state.coup.status is Status.OPEN and state.coup.draws:
        _burned_in_mid_coup(turn)
    if card:
        count_in(turn, card)
    if turns_up and card:
        turn.emit(ev.BurnOwed(burn_value(card) + state.rules.burn_each_coup))
    elif turns_up:
        what = "The card that sets the burn was not read, so burned cards may be taken for this coup's."
        flag(turn, turn.coup, Kind.UNREADABLE, what, cause=Cause.BURN)
        turn.emit(ev.Veiled())
    elif turn.state.doubts and _opening_burn_is_whole(turn.state):
        answer(turn, *ANSWERED_BY_A_BURN)


def _opening_burn_is_whole(state: State) -> bool:
    """One unmarked card is too little to go by: it could be a coup's second."""
    at_start = state.shoe.announced and state.coup.number == 1 and state.coup.status is Status.NEXT
    return at_start and state.shoe.burned == state.burn_due and state.shoe.burned > state.burns_unmarked


def _burned_in_mid_coup(turn: Turn) -> None:
    coup = turn.coup
    if coup.doubted(Cause.GAP) or Kind.OVERDRAW in coup.flags:
        return  # a new shoe's burn whose start was lost, or the surplus card on its way out
    if coup.layout.complete:
        what = "A card was burned before the close."
        flag(turn, coup, Kind.OVERDRAW, what, cards_of(coup), remedy=Remedy.BURN)
    else:
        what = "A card was burned in mid-coup, so later cards are out of their order."
        flag(turn, coup, Kind.OVERDRAW, what, cards_of(coup), remedy=Remedy.HOLD)


def check_burn(turn: Turn, concealed: bool) -> None:
    """As a coup opens. After the first coup, more burns than are due are routine."""
    state = turn.state
    first, due = state.coup.number == 1, state.burn_due
    burned = state.shoe.out.size if first else state.shoe.burned
    if due is None or not _all_burns_were_heard(state, concealed):
        return
    if burned < due or (burned > due and first):
        amount = "Too many" if burned > due else "Too few"
        what = f"{amount} cards were burned: {burned}, where {due} {'was' if due == 1 else 'were'} due."
        flag(turn, turn.coup, Kind.BURN_COUNT, what)


def _all_burns_were_heard(state: State, concealed: bool) -> bool:
    if state.doubted(Cause.GAP):
        return False
    if state.coup.number > 1:  # if the last coup's end was lost, the burn may have been counted in that coup
        return Kind.LOST_FRAMES not in state.coups[-1].flags
    if state.shoe.announced:
        return state.shoe.out.size > 0 or state.rules.burn == 0
    # Unannounced, a lone burn is routine; and a concealing shoe marks its burn's start, so that was missed.
    return state.shoe.out.size > 1 and not concealed
