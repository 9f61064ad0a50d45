"""The waits that the game asks for. The daemon keeps the clock, and says when one has elapsed."""

from typing import NamedTuple, assert_never

from controller.game import events as ev
from controller.game.baccarat.judge import SHORTEST_COUP
from controller.game.coup import Source, Status
from controller.game.doubt import Cause
from controller.game.inputs import Timer
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.attention import on_felt
from controller.game.play.closing import signal_close
from controller.game.play.coup import Coup
from controller.game.play.doubts import answer, suspect
from controller.game.play.flagging import flag, hold
from controller.game.play.gaps import lose
from controller.game.play.open_draws import awaits_an_antenna, in_order
from controller.game.play.reasons import cards_and_rule, cards_of
from controller.game.play.state import State
from controller.game.play.turn import Turn
from controller.game.rules import Close

BETTING_SECONDS = 10  # no coup begins sooner after the last, so only a pause this long can hide its start
WARY_SECONDS = 5  # the first four cards of a coup come faster than this, and so do a burn's
ANSWERED_BY_SILENCE = (Cause.MID_DEAL, Cause.MID_BURN, Cause.ENDED)


class Wait(NamedTuple):
    seconds: float
    since: object = None  # the wait starts again whenever this changes


def waits(state: State) -> dict[Timer, Wait]:
    coup = state.coup
    wanted = {}
    if state.buzzing:
        wanted[Timer.BUZZER] = Wait(state.rules.buzz_seconds)
    if coup.draws and not coup.doubted(Cause.UNCLOSED) and _may_be_over(coup):
        wanted[Timer.UNCLOSED] = Wait(BETTING_SECONDS, (coup.number, coup.draws))
    if not state.live:
        if (shown := on_felt(state)).result and shown.source is not Source.KEY_IN:
            wanted[Timer.PAID] = Wait(BETTING_SECONDS, shown.number)
        return wanted
    if state.doubted(Cause.STALL):
        wanted[Timer.WAKING] = Wait(BETTING_SECONDS)
    if state.doubts and not coup.concealed and any(map(state.doubted, ANSWERED_BY_SILENCE)):
        wanted[Timer.WARY] = Wait(WARY_SECONDS, (coup.number, coup.draws))
    if coup.status is Status.NEXT:
        return wanted
    progress = (coup.shoe, coup.number, coup.draws, coup.strays, coup.verdict)
    by_timer = coup.rules.close is Close.TIMER and not state.by_hand
    if by_timer and (coup.verdict if coup.concealed else in_order(coup)):
        wanted[Timer.QUIET] = Wait(coup.rules.quiet_seconds, progress)
    elif not coup.layout_in_doubt:
        spliceable = coup.open_draws or coup.may_be_a_tail
        if spliceable and not state.by_hand and _among_first_four(coup):
            wanted[Timer.PACE] = Wait(BETTING_SECONDS, progress)
        if coup.shows_last and any(coup.cards) and not all(coup.cards) and not (coup.closed_at or coup.holds):
            wanted[Timer.SHOW] = Wait(BETTING_SECONDS, progress)
        if Kind.STALLED not in coup.flags and not coup.holds:
            wanted[Timer.STALL] = Wait(coup.rules.stall_seconds, progress)
    return wanted


def _among_first_four(coup: Coup) -> bool:
    return len(coup.draws) < SHORTEST_COUP or (not coup.concealed and awaits_an_antenna(coup))


def _may_be_over(coup: Coup) -> bool:
    """The dealer may have cleared the felt: he has closed it too early, or has only to close it."""
    by_a_person = coup.rules.close is not Close.TIMER and not coup.awaits_verdict
    return by_a_person and (coup.closed_at == len(coup.draws) or coup.layout.complete)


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
            answer(turn, *ANSWERED_BY_SILENCE)
        case Timer.PACE:
            what = "A long pause came among the first four cards, so they may be from two coups."
            hold(turn, coup, Kind.LOST_FRAMES, what, cards_of(coup), cause=Cause.SPLICE)
        case Timer.WAKING:
            answer(turn, Cause.STALL)
        case Timer.UNCLOSED:
            suspect(turn, Cause.UNCLOSED)
        case Timer.PAID:
            turn.emit(ev.Dimmed())
        case Timer.BUZZER:
            turn.emit(ev.Silenced())
        case _:
            assert_never(timer)
