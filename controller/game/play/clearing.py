"""Finding the place again: by Table clear, or by the reader's own first card."""

from controller.game import events as ev
from controller.game.coup import Betting, Status
from controller.game.misdeals.finding import Cause
from controller.game.play.closing import NOT_USED, break_off, put_aside
from controller.game.play.turn import Refused, Turn
from controller.game.trust import FOLLOWING, Signal, after

READER_AWAY = "Table clear was not given, because the reader is away. Give it when the reader is back."


def table_clear(turn: Turn) -> None:
    """In a coup that the table is following, it may be a slip. So it is a break, and must be given again."""
    if not turn.state.live:
        raise Refused(READER_AWAY)
    if not turn.state.following:
        find_place(turn, Signal.CLEAR)
    elif turn.coup.begun:
        break_off(turn, Cause.CLEARED)


def find_place(turn: Turn, signal: Signal) -> None:
    """If the trust module takes this signal for a coup's start, the table begins from an empty felt."""
    state = turn.state
    if state.following or after(state.trust, signal) not in FOLLOWING:
        return
    put_aside(turn)
    _burn_kept_card(turn)
    if (owed := _burns_before_the_coup(turn)) != turn.state.shoe.burn_owed:
        turn.emit(ev.BurnOwed(owed))
    turn.signal(signal)
    expect_first_card(turn)


def expect_first_card(turn: Turn) -> None:
    """The table follows the reader again. If bets were closed meanwhile, it now waits for the first card."""
    if turn.coup.betting is Betting.CLOSED:
        turn.signal(Signal.BETS_CLOSED)


def _burn_kept_card(turn: Turn) -> None:
    """No kept card outlasts a break. The display tells the dealer so, until he deals."""
    coup = turn.coup
    if coup.carried and coup.status is Status.NEXT:
        turn.emit(ev.Dropped())
        turn.emit(ev.Burned(coup.draws[0].card if coup.draws else None))
        turn.emit(ev.Remarked(NOT_USED))


def _burns_before_the_coup(turn: Turn) -> int:
    state = turn.state
    if state.burns_between_coups:
        return state.rules.burn_each_coup
    return state.shoe.burn_owed if state.shoe.burn_ruled == state.coup.number else 0
