"""A shoe that names each place and gives its own result. Most draw face down, and then show every card.

The order is checked as cards leave the shoe, and the third-card rules once the values are known.
"""

from typing import assert_never

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.baccarat.judge import SHORTEST_COUP
from controller.game.cards import Card
from controller.game.coup import PLACES, TURN, Place, Status
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Cause
from controller.game.play import strays
from controller.game.play.breaks import follows_a_card, lose, unplaced
from controller.game.play.checking import check_cards
from controller.game.play.clearing import find_place
from controller.game.play.closing import break_off, close, close_with_no_cards, run_out
from controller.game.play.coup import Coup
from controller.game.play.flagging import hold
from controller.game.play.opening import open_coup
from controller.game.play.shoe import count_in, make_room
from controller.game.play.turn import Turn
from controller.game.rules import Close
from controller.game.trust import Signal, Trust


def heard(turn: Turn, reading: inp.ConcealedReading) -> None:
    match reading:
        case inp.Drawn():
            _drawn(turn, (reading.side, reading.number), reading.card)
        case inp.Shown():
            _shown(turn, (reading.side, reading.number), reading.card)
        case inp.ShoeResult():
            _result(turn, reading)
        case inp.Quit():
            if turn.coup.awaits_verdict or not turn.state.following:
                break_off(turn, Cause.QUIT)
        case inp.StrayKept():
            _begin(turn)
            strays.kept(turn, reading.card)
        case inp.ShoeError():
            strays.shoe_error(turn, reading)
        case inp.StrayDrawn():
            strays.stray_drawn(turn)
        case inp.StrayShown():
            strays.disclosed(turn, reading.card)
        case inp.Standby():
            pass
        case _:
            assert_never(reading)


def _begin(turn: Turn) -> None:
    """The shoe names a coup's first card."""
    break_off(turn, Cause.NEW_COUP)
    find_place(turn, Signal.SHOE_BEGINS)


def _follows(turn: Turn, in_turn: bool) -> bool:
    if turn.state.trust is Trust.ENDED:
        return False  # it is the rest of the coup that was ended, or the numbers would have shown a gap
    if not in_turn:
        lose(turn, Cause.OUT_OF_TURN)
    return follows_a_card(turn)


def _drawn(turn: Turn, place: Place, card: Card | None) -> None:
    if place == PLACES[0]:
        _begin(turn)
    if turn.state.following:
        make_room(turn)
    if not _follows(turn, _may_be_drawn(turn.coup, place, card)):
        return
    if turn.coup.status is Status.NEXT:
        open_coup(turn, concealed=True)
    turn.emit(ev.Dealt(card, *place))
    coup, index = turn.coup, len(turn.coup.draws) - 1
    if card:
        check_cards(turn, coup)
        count_in(turn, card, index)
    elif coup.open_draws and index in coup.unread:
        hold(turn, coup, Kind.UNREADABLE, Cause.UNREAD)
    _set_pace(turn)
    owed = coup.layout.owed if coup.open_draws else len(coup.draws) < SHORTEST_COUP
    if owed and turn.state.cards_left <= 0:
        run_out(turn)


def _may_be_drawn(coup: Coup, place: Place, card: Card | None) -> bool:
    if len(coup.draws) < SHORTEST_COUP:
        in_order = TURN[place] == len(coup.draws)
    else:
        in_order = TURN[place] > TURN.get(coup.draws[-1].place, len(PLACES))
    after_the_values = not card and coup.shows_last and any(coup.cards) and not coup.closed_at
    return in_order and not (after_the_values or coup.strays)


def _shown(turn: Turn, place: Place, card: Card | None) -> None:
    index = turn.coup.index_of(place)
    if not _follows(turn, index is not None) or index is None:
        return
    known = turn.coup.draws[index].card
    if card and not known:
        turn.emit(ev.Revealed(index, card))
        count_in(turn, card, index)
    elif not known:
        hold(turn, turn.coup, Kind.UNREADABLE, Cause.UNREAD)
    elif card and card != known:
        hold(turn, turn.coup, Kind.RESULT_MISMATCH, Cause.TWO_VALUES)
    _set_pace(turn)


def _set_pace(turn: Turn) -> None:
    """The first four cards come at once, and so do the values that the shoe shows."""
    coup = turn.coup
    if len(coup.draws) < SHORTEST_COUP:
        return
    cards = coup.cards
    showing = coup.shows_last and any(cards) and not all(cards) and not coup.closed_at
    if not showing:
        turn.signal(Signal.MAY_WAIT)


def _result(turn: Turn, result: inp.ShoeResult) -> None:
    if turn.state.following and not turn.coup.begun:
        latest = turn.state.latest
        close_with_no_cards(turn, repeated=latest is not None and latest.verdict == result.verdict)
        if turn.state.following:
            return
    if not turn.state.following:
        if turn.state.trust is not Trust.ENDED:
            unplaced(turn)  # a result is proof of a coup
        close(turn)
    else:
        turn.emit(ev.Told(result.verdict))
        turn.signal(Signal.MAY_WAIT)
        way = turn.coup.rules.close
        if way in (Close.READER, Close.RULES) or (way is Close.TIMER and turn.coup.layout.owed):
            close(turn)
