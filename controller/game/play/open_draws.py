"""A reader that gives each card's value as it is drawn, and no result: every card is judged at once."""

from controller.game import events as ev
from controller.game.baccarat.judge import SHORTEST_COUP
from controller.game.coup import PLACES, TURN, Status
from controller.game.inputs import CardRead
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Cause
from controller.game.play.breaks import follows_a_card, heed, lose
from controller.game.play.burns import burn_unmarked
from controller.game.play.checking import check_cards
from controller.game.play.clearing import find_place
from controller.game.play.closing import close, run_out
from controller.game.play.coup import Coup
from controller.game.play.flagging import flag, hold
from controller.game.play.opening import open_coup
from controller.game.play.shoe import count_in, make_room, note_tag
from controller.game.play.turn import Turn
from controller.game.rules import Close
from controller.game.trust import Signal


def card_read(turn: Turn, read: CardRead) -> None:
    if read.garbled or read.twin:
        lose(turn, Cause.NOISE if read.garbled else Cause.TWIN)
        return
    if (read.side, read.number) == PLACES[0]:
        find_place(turn, Signal.FIRST_ANTENNA)
    if turn.state.following:
        make_room(turn)
    if turn.state.takes_for_a_burn and read.side is None:
        burn_unmarked(turn, read)
    elif _told_again(turn.coup, read):
        heed(turn, Signal.SAME_CARD, Cause.LATE_CARD)
    elif follows_a_card(turn):
        deal(turn, read)


def _told_again(coup: Coup, read: CardRead) -> bool:
    """An antenna tells of the card that is lying on it."""
    index = coup.index_of((read.side, read.number)) if read.side and read.number else None
    there = coup.draws[index].card if index is not None else None
    return there is not None and read.card in (there, None)


def deal(turn: Turn, read: CardRead) -> None:
    """The card is the current coup's."""
    if turn.coup.status is Status.NEXT:
        if _may_be_a_burn(turn, read):
            turn.emit(ev.Veiled(until_close=True))
        open_coup(turn)
    index = _lay(turn, read)
    if read.card is None and index in turn.coup.unread:
        flag(turn, turn.coup, Kind.UNREADABLE, Cause.UNREAD, draw=index)
    check_cards(turn, turn.coup)
    if read.card:
        count_in(turn, read.card, index)
    if read.tag:
        note_tag(turn, read.tag, index)
    set_pace(turn)

    if turn.state.cards_left <= 0 and turn.coup.layout.owed and not _awaits_an_antenna(turn.coup):
        run_out(turn)
    elif turn.coup.rules.close is Close.RULES and in_order(turn.coup):
        close(turn)


def _may_be_a_burn(turn: Turn, read: CardRead) -> bool:
    state = turn.state
    if read.side:
        return False
    if state.by_hand:
        return state.shoe.burn_owed > 0
    return state.awaits_burn or state.shoe_is_over or read.tag in state.shoe.tags


def _lay(turn: Turn, read: CardRead) -> int:
    """Says which draw the card is."""
    coup = turn.coup
    if read.side and read.number:
        place = (read.side, read.number)
        index = coup.index_of(place)
        if index is not None and not coup.draws[index].card:
            if read.card:
                turn.emit(ev.Revealed(index, read.card))
            return index
        if index is not None or TURN[place] < min(len(coup.draws), SHORTEST_COUP):
            hold(
                turn,
                coup,
                Kind.WRONG_SIDE,
                Cause.PLACE_TAKEN,
                {"place": f"{read.side[0].upper()}{read.number}"},
            )
        for awaited in PLACES[len(coup.draws) : min(TURN[place], SHORTEST_COUP)]:
            turn.emit(ev.Dealt(None, *awaited))  # the antennas for the first four may report in any order
    turn.emit(ev.Dealt(read.card, read.side, read.number, turn.state.by_hand))
    return len(turn.coup.draws) - 1


def set_pace(turn: Turn) -> None:
    """Tells the trust module what a pause would now mean. Where a timer closes, only a pause parts two coups."""
    coup = turn.coup
    if len(coup.draws) < SHORTEST_COUP or _awaits_an_antenna(coup):
        return
    if coup.layout.complete:
        turn.signal(Signal.ALL_DEALT)
    elif coup.rules.close is not Close.TIMER:
        turn.signal(Signal.MAY_WAIT)


def _awaits_an_antenna(coup: Coup) -> bool:
    """Its card is counted as out already."""
    unread = {finding.draw for finding in coup.holding if finding.cause is Cause.UNREAD}
    return any(draw.number and not draw.card and at not in unread for at, draw in enumerate(coup.draws))


def in_order(coup: Coup) -> bool:
    """With no close signal, only a complete coup whose cards are not in doubt shows where the next begins."""
    layout = coup.layout
    return layout.complete and len(coup.draws) <= len(layout.sides) + 1 and not coup.layout_in_doubt
