"""What the table can still know when it has not heard everything."""

from controller.game import events as ev
from controller.game.coup import Status
from controller.game.inputs import Connected, Gap
from controller.game.misdeals.catalogue import Kind
from controller.game.play.flagging import flag, hold
from controller.game.play.reasons import cards_of
from controller.game.play.turn import Turn

OUT_OF_TOUCH = "The reader was out of touch in mid-coup."
STAKES_IN_DOUBT = "The stakes may belong to a coup that was never heard."


def connected(turn: Turn, link: Connected) -> None:
    turn.emit(ev.Linked(True))
    if not link.recent:
        out_of_touch(turn)
    elif turn.coup.status is Status.OPEN and not link.numbered:
        lose(turn, OUT_OF_TOUCH, certain=turn.coup.whole)


def out_of_touch(turn: Turn) -> None:
    """The table has been deaf for long enough to miss a whole coup."""
    if turn.coup.status is Status.OPEN:
        lose(turn, OUT_OF_TOUCH, certain=False)
    else:
        turn.emit(ev.Dimmed())
        turn.emit(ev.Wary(True))
        if turn.coup.bets:
            hold(turn, turn.coup, Kind.LOST_FRAMES, "The reader was out of touch.", STAKES_IN_DOUBT)


def gap(turn: Turn, missing: Gap) -> None:
    """Frames are missing. Their numbers wrap, so there may be a whole coup more than they show."""
    coup = turn.coup
    if coup.status is Status.NEXT:
        _gap_between_coups(turn)
        return
    if coup.whole:
        certain = True
    elif any(coup.cards):
        certain = all(coup.cards) and not missing.long
    else:  # the cards to come are whole, but may not be those that the stakes were locked on
        certain = not coup.bets and not missing.long
    lose(turn, "Messages from the shoe were lost.", certain)
    if missing.long:
        turn.emit(ev.Wary(True))


def _gap_between_coups(turn: Turn) -> None:
    coup, what = turn.coup, "Messages from the shoe were lost before this coup."
    turn.emit(ev.Dimmed())
    if turn.state.skipping:
        turn.emit(ev.Skipping(False))
        hold(turn, coup, Kind.LOST_FRAMES, what, "What follows may be the rest of the last one.")
    elif coup.bets:
        hold(turn, coup, Kind.LOST_FRAMES, what, STAKES_IN_DOUBT)
    elif Kind.LOST_FRAMES not in coup.flags:
        flag(turn, coup, Kind.LOST_FRAMES, what)


def lose(turn: Turn, what: str, certain: bool) -> None:
    """Frames of the open coup are, or may be, missing."""
    coup = turn.coup
    if not certain:
        hold(turn, coup, Kind.LOST_FRAMES, what, "Its cards are not certain.", cards_of(coup))
    elif Kind.LOST_FRAMES not in coup.flags:
        flag(turn, coup, Kind.LOST_FRAMES, what, cards_of(coup))
    if coup.concealed and any(coup.cards):
        turn.emit(ev.Torn())
