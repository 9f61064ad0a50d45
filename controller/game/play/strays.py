"""What a shoe tells beside the coup's own cards: its errors, and cards drawn outside the coup."""

from controller.game import events as ev
from controller.game.cards import Card
from controller.game.coup import PLACES, Status
from controller.game.doubt import Cause
from controller.game.inputs import ShoeError, StrayShown, Trouble
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.burns import burn_card
from controller.game.play.closing import abandon
from controller.game.play.flagging import flag, hold
from controller.game.play.opening import open_coup
from controller.game.play.reasons import cards_of
from controller.game.play.shoe import count_in, make_room
from controller.game.play.turn import Turn


def stray_drawn(turn: Turn) -> None:
    make_room(turn)
    if turn.coup.status is Status.OPEN:
        turn.emit(ev.Strayed())
    else:
        burn_card(turn, None)


def shoe_error(turn: Turn, error: ShoeError) -> None:
    coup, latest = turn.coup, turn.state.latest
    if not error.raised:
        if coup.remark:
            turn.emit(ev.Remarked(""))
    elif error.trouble is Trouble.OVERDRAW and coup.status is Status.OPEN:
        turn.emit(
            ev.Overdrawn(f"Misdeal, coup {coup.number}: The shoe reports a card too many. Draw no more.")
        )
    elif error.trouble is Trouble.OVERDRAW and latest and not coup.flags:
        if Kind.OVERDRAW not in latest.flags:
            what, then = "A card was drawn after the close.", "" if latest.result else "Set that card aside."
            flag(turn, latest, Kind.OVERDRAW, what, cards_of(latest), remedy=Remedy.BURN, then=then)
    elif error.trouble is Trouble.UNREADABLE:
        hold(turn, coup, Kind.UNREADABLE, "A card left the shoe unread.", cause=Cause.UNREAD)
        if turn.state.current and coup.status is Status.NEXT:
            turn.emit(ev.Dimmed())
    else:
        turn.emit(ev.Remarked(f"The shoe reports: {error.trouble}."))


def kept(turn: Turn, card: Card | None) -> None:
    abandon(turn, "A new coup began")
    turn.emit(ev.Carried(None))
    if turn.coup.rules.remedies[Kind.OVERDRAW] is Remedy.FREE_HAND:
        turn.emit(ev.Freed())
    open_coup(turn, concealed=True)
    if card:
        turn.emit(ev.Edited(turn.coup.shoe, turn.coup.number, (), turn.coup.holds))
        turn.emit(ev.Dealt(card, *PLACES[0]))
        count_in(turn, card, 0)


def disclosed(turn: Turn, shown: StrayShown) -> None:
    if shown.card is None:
        return
    make_room(turn)
    if turn.coup.status is Status.OPEN and turn.coup.strays[-1:] != (None,):
        turn.emit(ev.Strayed())
    turn.emit(ev.Disclosed(shown.card))
    count_in(turn, shown.card)
