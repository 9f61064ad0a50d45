"""What a shoe tells beside the coup's own cards: its errors, and cards drawn outside the coup."""

from controller.game import events as ev
from controller.game.cards import Card
from controller.game.coup import PLACES, Status
from controller.game.inputs import ShoeError, Trouble
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.finding import Cause
from controller.game.play.breaks import follows_a_card
from controller.game.play.burns import burn_card
from controller.game.play.flagging import flag, hold
from controller.game.play.opening import open_coup
from controller.game.play.shoe import count_in, make_room
from controller.game.play.turn import Turn


def stray_drawn(turn: Turn) -> None:
    if not turn.state.following:
        return
    make_room(turn)
    if turn.coup.status is Status.OPEN:
        turn.emit(ev.Strayed())
    else:
        burn_card(turn, None)


def shoe_error(turn: Turn, error: ShoeError) -> None:
    coup, latest = turn.coup, turn.state.latest
    trouble = error.trouble if turn.state.following else None  # or it may be about any coup
    if not error.raised:
        if coup.remark:
            turn.emit(ev.Remarked(""))
    elif trouble is Trouble.OVERDRAW and coup.status is Status.OPEN:
        turn.emit(ev.Overdrawn())
    elif trouble is Trouble.OVERDRAW and latest and not coup.flags:
        if Kind.OVERDRAW not in latest.flags:
            flag(turn, latest, Kind.OVERDRAW, Cause.DRAWN_AFTER_CLOSE, remedy=Remedy.BURN)
    elif trouble is Trouble.UNREADABLE:
        hold(turn, coup, Kind.UNREADABLE, Cause.UNREAD)
        if turn.state.current and coup.status is Status.NEXT:
            turn.emit(ev.Dimmed())
    else:
        turn.emit(ev.Remarked(f"The shoe reports: {error.trouble}."))


def kept(turn: Turn, card: Card | None) -> None:
    if not follows_a_card(turn):
        return
    turn.emit(ev.Carried(None))
    if turn.coup.rules.remedies[Kind.OVERDRAW] is Remedy.FREE_HAND:
        turn.emit(ev.Freed())
    open_coup(turn, concealed=True)
    if card:
        turn.emit(ev.Edited(turn.coup.shoe, turn.coup.number, (), turn.coup.holds))
        turn.emit(ev.Dealt(card, *PLACES[0]))
        count_in(turn, card, 0)


def disclosed(turn: Turn, card: Card | None) -> None:
    if card is None or not turn.state.following:
        return
    make_room(turn)
    if turn.coup.status is Status.OPEN and turn.coup.strays[-1:] != (None,):
        turn.emit(ev.Strayed())
    turn.emit(ev.Disclosed(card))
    count_in(turn, card)
