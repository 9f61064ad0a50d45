"""A coup's first card."""

from controller.game import events as ev
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Cause
from controller.game.play.burns import check_burn
from controller.game.play.flagging import escalate, flag
from controller.game.play.turn import Turn


def open_coup(turn: Turn, concealed: bool = False) -> None:
    coup, shoe = turn.coup, turn.state.shoe
    if coup.number == 1 or coup.rules.burn_each_coup:
        check_burn(turn, concealed)
    turn.emit(ev.Opened(coup.shoe, coup.number, concealed))
    if shoe.last_coup is not None and coup.number > shoe.last_coup:
        flag(turn, turn.coup, Kind.PAST_CUT, Cause.PAST_CUT, {"last": shoe.last_coup})
    if shoe.unshuffled:
        escalate(turn, turn.coup, Kind.UNSHUFFLED, Cause.UNDER_ALARM)
