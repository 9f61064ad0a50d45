"""A reader that gives each card's value as it is drawn: every card is judged at once."""

from controller.game import events as ev
from controller.game.coup import Status
from controller.game.inputs import Burn, CardRead
from controller.game.misdeals.catalogue import Kind
from controller.game.play.checking import LAYOUT_IN_DOUBT, ORDINALS, check_cards
from controller.game.play.closing import close_and_decide, flag_short_shoe, signal_close
from controller.game.play.coup import Coup
from controller.game.play.flagging import flag, hold
from controller.game.play.reasons import cards_of
from controller.game.play.shoe import burn, count_in, make_room, open_coup
from controller.game.play.turn import Turn
from controller.game.rules import Close


def card_read(turn: Turn, read: CardRead) -> None:
    if turn.state.shoe.burn_owed and read.side is None:
        burn(turn, Burn(read.card))
        return
    make_room(turn)
    if turn.coup.status is Status.NEXT:
        open_coup(turn)
        if turn.coup.wary:
            what = "The reader came back only just before this card, so the coup may have begun unseen."
            hold(turn, turn.coup, Kind.LOST_FRAMES, what)
    turn.emit(ev.Dealt(read.card, read.side))

    coup = turn.coup
    layout = coup.layout
    index = len(coup.draws) - 1
    if index in coup.unread:
        what = f"The {ORDINALS[index]} card could not be read."
        flag(turn, coup, Kind.UNREADABLE, what, cards_of(coup))
    check_cards(turn, turn.coup)
    if read.card:
        count_in(turn, read.card, counts=index < len(layout.sides))

    if layout.owed and turn.state.cards_left <= 0:
        flag_short_shoe(turn)
        close_and_decide(turn)
    elif coup.rules.close is Close.RULES and in_order(turn.coup):
        signal_close(turn)


def in_order(coup: Coup) -> bool:
    """With no close signal, only a complete coup whose cards are not in doubt shows where the next begins."""
    layout = coup.layout
    return (
        layout.complete
        and len(coup.draws) <= len(layout.sides) + 1
        and LAYOUT_IN_DOUBT.isdisjoint(coup.holds)
    )
