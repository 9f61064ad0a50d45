"""A reader that gives each card's value as it is drawn, and no result: every card is judged at once."""

from controller.game import events as ev
from controller.game.baccarat.judge import SHORTEST_COUP
from controller.game.coup import PLACES, TURN, Status
from controller.game.doubt import Cause
from controller.game.inputs import CardRead
from controller.game.misdeals.catalogue import Kind
from controller.game.play.burns import burn_unmarked
from controller.game.play.checking import ORDINALS, check_cards
from controller.game.play.closing import close_and_decide, flag_short_shoe, signal_close
from controller.game.play.coup import Coup
from controller.game.play.doubts import AT_ONCE, hold_for_place, suspect
from controller.game.play.flagging import flag, hold
from controller.game.play.opening import open_coup
from controller.game.play.reasons import cards_of
from controller.game.play.shoe import count_in, make_room, note_tag
from controller.game.play.turn import Turn
from controller.game.rules import Close


def card_read(turn: Turn, read: CardRead) -> None:
    if turn.state.shoe.burn_owed and read.side is None:
        burn_unmarked(turn, read)
        return
    make_room(turn)
    if turn.coup.status is Status.NEXT:
        _open(turn, read)
    elif turn.state.burns_unmarked and not turn.coup.whole:
        _mind_burns(turn, read)
    elif turn.coup.doubted(Cause.NOISE) and turn.state.doubted(Cause.MID_DEAL) and not any(turn.coup.cards):
        turn.emit(ev.Veiled())  # that noise may have been `SHOE`, and this a burn that has lost its mark
    if read.garbled:
        suspect(turn, Cause.NOISE)
    if turn.coup.doubts and not (read.number or turn.state.by_hand):
        hold_for_place(turn)
    index = _lay(turn, read)
    if index is None:
        return

    if read.card is None and index in turn.coup.unread:
        what = f"The {ORDINALS[index]} card could not be read."
        flag(turn, turn.coup, Kind.UNREADABLE, what, cards_of(turn.coup), cause=Cause.UNREAD, card=index)
    if read.twin:
        what = "Two equal cards came so that their times cannot be told. They may be one card, scanned twice."
        hold(turn, turn.coup, Kind.LOST_FRAMES, what, cards_of(turn.coup), cause=Cause.TWIN, card=index)
    check_cards(turn, turn.coup)
    if read.card:
        count_in(turn, read.card, index)
    if read.tag:
        note_tag(turn, read.tag, index)

    if turn.state.cards_left <= 0 and turn.coup.layout.owed and not awaits_an_antenna(turn.coup):
        flag_short_shoe(turn)
        close_and_decide(turn)
    elif turn.coup.rules.close is Close.RULES and in_order(turn.coup):
        signal_close(turn)


def _open(turn: Turn, read: CardRead) -> None:
    """The card may be a burn: scanned again, with its mark lost, or after a `SHOE` that was garbled or is late."""
    state = turn.state
    mark_lost = state.awaits_burn and state.doubted(Cause.MID_DEAL)
    shoe_missed = state.burns_unmarked and (read.card is None or state.doubted(Cause.STALL))
    if (state.may_be_scanned_again(read) and state.shoe.burned) or mark_lost or shoe_missed:
        turn.emit(ev.Veiled())
    open_coup(turn)


def _mind_burns(turn: Turn, read: CardRead) -> None:
    """In mid-coup. Noise may have been `SHOE`, and a reader that names hands names none for a burn."""
    if read.garbled:
        turn.emit(ev.Veiled())
    elif read.card and not read.side and any(draw.side for draw in turn.coup.draws):
        turn.emit(ev.Veiled())
        hold(turn, turn.coup, Kind.LOST_FRAMES, AT_ONCE[Cause.BURN], cause=Cause.BURN)


def _lay(turn: Turn, read: CardRead) -> int | None:
    """Which draw the card is; None if an antenna has only told of it again."""
    coup = turn.coup
    if read.side and read.number:
        place = (read.side, read.number)
        index = coup.index_of(place)
        taken = index is not None or TURN[place] < min(len(coup.draws), SHORTEST_COUP)
        there = coup.draws[index].card if index is not None else None
        if not taken:  # the antennas for the first four may report in any order
            for awaited in PLACES[len(coup.draws) : min(TURN[place], SHORTEST_COUP)]:
                turn.emit(ev.Dealt(None, *awaited))
        elif there and read.card in (there, None):
            return None
        elif index is not None and not there:
            if read.card:
                turn.emit(ev.Revealed(index, read.card))
            return index
        else:
            what = f"A second card was put in the place of {read.side.title()}'s {ORDINALS[read.number - 1]}."
            hold(turn, coup, Kind.WRONG_SIDE, what, cards_of(coup))
    turn.emit(ev.Dealt(read.card, read.side, read.number, turn.state.by_hand))
    return len(turn.coup.draws) - 1


def awaits_an_antenna(coup: Coup) -> bool:
    """Its card is counted as out already."""
    unread = {doubt.card for doubt in coup.doubts if doubt.cause is Cause.UNREAD}
    return any(draw.card is None and index not in unread for index, draw in enumerate(coup.draws))


def in_order(coup: Coup) -> bool:
    """With no close signal, only a complete coup whose cards are not in doubt shows where the next begins."""
    layout = coup.layout
    return layout.complete and len(coup.draws) <= len(layout.sides) + 1 and not coup.layout_in_doubt
