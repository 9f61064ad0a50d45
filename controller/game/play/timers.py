"""The waits that the game asks for. The daemon keeps the clock, and says when one has elapsed."""

from typing import NamedTuple, assert_never

from controller.game import events as ev
from controller.game.coup import Status
from controller.game.inputs import Timer
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.closing import signal_close
from controller.game.play.flagging import flag
from controller.game.play.gaps import lose
from controller.game.play.open_draws import in_order
from controller.game.play.reasons import cards_and_rule
from controller.game.play.state import State
from controller.game.play.turn import Turn
from controller.game.rules import Close

SHOW_SECONDS = 10  # a shoe shows its cards in one burst; a pause this long may hide a coup
WARY_SECONDS = 5  # the first four cards of a coup come faster than this


class Wait(NamedTuple):
    seconds: float
    since: object = None  # the wait starts again whenever this changes


def waits(state: State) -> dict[Timer, Wait]:
    coup = state.coup
    wanted = {}
    if state.buzzing:
        wanted[Timer.BUZZER] = Wait(state.rules.buzz_seconds)
    if not state.connected:
        return wanted
    if coup.status is Status.NEXT:
        if coup.wary:
            wanted[Timer.WARY] = Wait(WARY_SECONDS)
        return wanted
    progress = (coup.shoe, coup.number, coup.draws, coup.strays, coup.verdict)
    if coup.rules.close is Close.TIMER and (coup.verdict if coup.concealed else in_order(coup)):
        wanted[Timer.QUIET] = Wait(coup.rules.quiet_seconds, progress)
    elif not coup.holds:
        if coup.concealed and any(coup.cards) and not all(coup.cards) and not coup.closed_at:
            wanted[Timer.SHOW] = Wait(SHOW_SECONDS, progress)
        if Kind.STALLED not in coup.flags:
            wanted[Timer.STALL] = Wait(coup.rules.stall_seconds, progress)
    return wanted


def elapsed(turn: Turn, timer: Timer) -> None:
    if timer not in waits(turn.state):
        return
    coup = turn.coup
    match timer:
        case Timer.QUIET:
            signal_close(turn)
        case Timer.STALL:
            what = f"Nothing has happened for {coup.rules.stall_seconds:g} s, and the coup is unfinished."
            then = (
                "Finish it, or call the supervisor."
                if coup.rules.remedies[Kind.STALLED] is Remedy.NOTICE
                else ""
            )
            flag(turn, coup, Kind.STALLED, what, "" if coup.concealed else cards_and_rule(coup), then=then)
        case Timer.SHOW:
            lose(turn, "The shoe stopped while it was showing the cards.", certain=False)
        case Timer.WARY:
            turn.emit(ev.Wary(False))
        case Timer.BUZZER:
            turn.emit(ev.Silenced())
        case _:
            assert_never(timer)
