"""What the table can still know when it has not heard everything."""

from controller.game import events as ev
from controller.game.coup import Status
from controller.game.doubt import Cause
from controller.game.inputs import Connected, Gap
from controller.game.misdeals.catalogue import KEEP_THE_CARD, Kind
from controller.game.play.doubts import answer, doubt_place, suspect
from controller.game.play.flagging import flag, hold, hold_anew
from controller.game.play.reasons import cards_of
from controller.game.play.shoe import STAKES_IN_DOUBT
from controller.game.play.state import State
from controller.game.play.turn import Turn

OUT_OF_TOUCH = "The reader was out of touch in mid-coup."


def connected(turn: Turn, link: Connected) -> None:
    turn.emit(ev.Linked(True))
    state = turn.state
    if state.by_hand:
        if not state.no_reader:
            unheeded(turn)
        return
    if not link.recent or state.doubted(Cause.STALL):
        out_of_touch(turn)
    elif link.numbered:  # a gap will show, but only with the next frame
        if state.coup.status is Status.NEXT and _was_dealing(state):
            turn.emit(ev.Dimmed())
            doubt_stakes(turn)  # a natural is nine frames, and would leave no gap
        if state.coup.status is Status.NEXT and state.coup.bets:
            doubt_place(turn, Cause.UNHEARD)  # and not if that frame is a restart
    elif state.coup.status is Status.OPEN:
        lose(turn, OUT_OF_TOUCH, certain=state.coup.whole)
    elif _was_dealing(state):
        out_of_touch(turn)


def unheeded(turn: Turn) -> None:
    """While cards come by hand, the reader has given one, or is back. Should it take over, a coup may have begun."""
    if not turn.state.doubted(Cause.MID_DEAL):
        turn.emit(ev.Doubted(Cause.MID_DEAL))


def _was_dealing(state: State) -> bool:
    """A short silence hides no card only if it began with a close or a change of shoe, since betting follows."""
    cut_just_now = state.shoe.last_coup == state.coup.number and state.shoe.cut_at == state.cards_out
    untouched = not (state.shoe.announced or state.cards_out or state.shoe.burn_ruled)
    burning = (state.shoe.burn_owed > 0 and not untouched) or state.shoe.burned > 0
    flags = state.latest.flags if state.latest else ()
    closed_late = Kind.LOST_FRAMES in flags or Kind.OVERDRAW in flags  # it may end in the next one's burn
    return burning or cut_just_now or closed_late or state.shoe.restarted


def out_of_touch(turn: Turn) -> None:
    """The table has been deaf for long enough to miss a whole coup."""
    state = turn.state
    if state.by_hand:
        return
    doubt_place(turn, Cause.UNHEARD)
    if state.coup.status is Status.OPEN:
        lose(turn, OUT_OF_TOUCH, certain=False)
        if not state.coup.concealed:  # a ruling may close it just as another is being dealt
            doubt_place(turn, Cause.MID_DEAL)
        return
    _missed_between_coups(turn)
    doubt_stakes(turn)


def doubt_stakes(turn: Turn) -> None:
    if turn.coup.bets:
        what = "The reader was out of touch."
        hold_anew(turn, turn.coup, Kind.LOST_FRAMES, what, STAKES_IN_DOUBT, cause=Cause.STAKES)


def _missed_between_coups(turn: Turn) -> None:
    state = turn.state
    turn.emit(ev.Dimmed())
    doubt_place(turn, Cause.MID_DEAL, Cause.TAIL)
    if state.coup.carried:
        doubt_place(turn, Cause.KEPT)
    if state.shoe.burn_owed or state.burns_unmarked:  # a change of shoe may have gone unheard too
        doubt_place(turn, Cause.BURN)


def stalled(turn: Turn) -> None:
    doubt_place(turn, Cause.STALL)
    if turn.coup.status is Status.OPEN and not turn.state.by_hand:
        suspect(turn, Cause.STALL)
        if turn.state.burns_unmarked and not turn.coup.whole:
            turn.emit(ev.Veiled())  # the new-shoe button may have been pressed before the cards that come now


def gap(turn: Turn, missing: Gap) -> None:
    """Frames are missing. Their numbers wrap, so there may be a whole coup more than they show."""
    coup, long = turn.coup, missing.long or turn.state.doubted(Cause.STALL)
    if coup.status is Status.NEXT:
        _gap_between_coups(turn)
        return
    if not coup.concealed:
        certain = coup.whole and not long
    elif coup.whole:
        certain = True
    elif any(coup.cards):
        certain = all(coup.cards) and not long
    else:  # the cards to come are whole, but may not be those that the stakes were locked on
        certain = not coup.bets and not long
    lose(turn, "Messages from the shoe were lost.", certain)
    if long and coup.concealed:
        doubt_place(turn, Cause.MID_DEAL, Cause.TAIL)


def _gap_between_coups(turn: Turn) -> None:
    coup, what = turn.coup, "Messages from the shoe were lost before this coup."
    _missed_between_coups(turn)
    doubt_place(turn, Cause.GAP, Cause.ECHO)
    if turn.state.doubted(Cause.REST):
        answer(turn, Cause.REST)
        hold(turn, coup, Kind.LOST_FRAMES, what, "What follows may be the rest of the last one.")
    elif coup.bets:
        hold_anew(turn, coup, Kind.LOST_FRAMES, what, STAKES_IN_DOUBT, cause=Cause.STAKES)
    elif Kind.LOST_FRAMES not in coup.flags:
        flag(turn, coup, Kind.LOST_FRAMES, what)


def lose(turn: Turn, what: str, certain: bool) -> None:
    """Frames of the open coup are, or may be, missing."""
    if not (certain or turn.coup.concealed or turn.coup.whole) and turn.state.burns_unmarked:
        turn.emit(ev.Veiled())  # a change of shoe may have gone unheard, and the cards to come be its burn
    coup = turn.coup
    if not certain:
        hold_anew(turn, coup, Kind.LOST_FRAMES, what, "Its cards are not certain.", cards_of(coup))
    elif Kind.LOST_FRAMES not in coup.flags:
        flag(turn, coup, Kind.LOST_FRAMES, what, cards_of(coup))
    suspect(turn, Cause.GAP)
    if coup.concealed and any(coup.cards):
        suspect(turn, Cause.SPLICE)
    if (
        coup.concealed
        and not certain
        and (coup.strays or coup.rules.remedies[Kind.OVERDRAW] in KEEP_THE_CARD)
    ):
        suspect(turn, Cause.KEPT)  # what is shown next may be a later coup's kept card
