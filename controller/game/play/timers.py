"""The waits that the game asks for. The daemon keeps the clock, and says when one has elapsed."""

from typing import NamedTuple, assert_never

from controller.game import events as ev
from controller.game import trust
from controller.game.coup import Betting, Status
from controller.game.inputs import Timer
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Cause
from controller.game.play.breaks import heed, lose
from controller.game.play.closing import close
from controller.game.play.flagging import flag
from controller.game.play.open_draws import in_order
from controller.game.play.stakes import close_bets
from controller.game.play.state import State
from controller.game.play.turn import Turn
from controller.game.rules import Close


class Wait(NamedTuple):
    seconds: float
    since: object = None  # the wait starts again whenever this changes


def waits(state: State) -> dict[Timer, Wait]:
    coup = state.coup
    progress = (coup.shoe, coup.number, coup.draws, coup.strays, coup.verdict)
    wanted = {}
    if state.buzzing:
        wanted[Timer.BUZZER] = Wait(state.rules.buzz_seconds)
    if coup.betting is Betting.OPEN and coup.status is Status.NEXT and coup.rules.betting_seconds:
        wanted[Timer.BETTING] = Wait(coup.rules.betting_seconds, coup.number)
    if state.trust in trust.PATIENCE:
        wanted[Timer.PAUSE] = Wait(trust.PATIENCE[state.trust], (state.trust, progress))
    if state.following and not state.live:
        wanted[Timer.AWAY] = Wait(trust.PAUSE_SECONDS)
    elif state.following and coup.begun:
        by_timer = coup.rules.close is Close.TIMER and not state.by_hand
        if by_timer and (coup.verdict if coup.concealed else in_order(coup)):
            wanted[Timer.QUIET] = Wait(coup.rules.quiet_seconds, progress)
        elif Kind.STALLED not in coup.flags and not coup.holding:
            wanted[Timer.UNFINISHED] = Wait(coup.rules.stall_seconds, progress)
    return wanted


def elapsed(turn: Turn, timer: Timer) -> None:
    if timer not in waits(turn.state):
        return
    coup = turn.coup
    match timer:
        case Timer.PAUSE:
            heed(turn, trust.Signal.PAUSE, Cause.PAUSE if coup.begun else Cause.NO_FIRST_CARD)
        case Timer.AWAY:
            lose(turn, Cause.OUTAGE)
        case Timer.QUIET:
            close(turn)
        case Timer.UNFINISHED:
            flag(turn, coup, Kind.STALLED, Cause.UNFINISHED, {"seconds": f"{coup.rules.stall_seconds:g}"})
        case Timer.BETTING:
            close_bets(turn)
        case Timer.BUZZER:
            turn.emit(ev.Silenced())
        case _:
            assert_never(timer)
