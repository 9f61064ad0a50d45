"""What a break does to the table. Whether it is one is for the trust module to say."""

from controller.game import events as ev
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Cause
from controller.game.play.flagging import flag, hold
from controller.game.play.turn import Turn
from controller.game.trust import Signal

# The other breaks show as a fault, or are meant.
_NOTICED = (Cause.GAP, Cause.NOISE, Cause.NO_CARDS, Cause.ONLY_BURNS)


def heed(turn: Turn, signal: Signal, cause: Cause) -> None:
    """Tells the trust module. If the table is then not following, all that is in play waits for a supervisor."""
    before = turn.state
    turn.signal(signal)
    if turn.state.following:
        return
    if before.following:
        turn.emit(ev.PlaceLost(cause))
    if turn.state.current:
        turn.emit(ev.Dimmed())
    if turn.coup.begun and not turn.coup.breaks:
        hold(turn, turn.coup, Kind.LOST_FRAMES, cause)
    elif before.following and cause in _NOTICED and not turn.coup.begun:
        flag(turn, turn.coup, Kind.LOST_FRAMES, cause)
    if turn.coup.bets:
        hold(turn, turn.coup, Kind.LOST_FRAMES, Cause.STAKES)


def note(turn: Turn, signal: Signal, cause: Cause) -> None:
    """The same, just after a coup has closed: nothing is in play yet."""
    was_following = turn.state.following
    turn.signal(signal)
    if was_following and not turn.state.following:
        turn.emit(ev.PlaceLost(cause))


def lose(turn: Turn, cause: Cause) -> None:
    heed(turn, Signal.BREAK, cause)


def follows_a_card(turn: Turn) -> bool:
    """The reader has given a card. If the table cannot say whose it is, it records only that one came."""
    heed(turn, Signal.CARD, Cause.LATE_CARD)
    if not (follows := turn.state.following):
        unplaced(turn)
    return follows


def unplaced(turn: Turn) -> None:
    hold(turn, turn.coup, Kind.LOST_FRAMES, Cause.UNPLACED)
