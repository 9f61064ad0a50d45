"""A coup's first card."""

from controller.game import events as ev
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.burns import check_burn
from controller.game.play.flagging import escalate, flag
from controller.game.play.turn import Turn


def open_coup(turn: Turn, concealed: bool = False) -> None:
    coup, shoe = turn.coup, turn.state.shoe
    if coup.number == 1 or coup.rules.burn_each_coup:
        check_burn(turn, concealed)
    turn.emit(ev.Opened(coup.shoe, coup.number, concealed, by_reader=not turn.state.by_hand))
    if shoe.last_coup is not None and coup.number > shoe.last_coup:
        what = f"The cut card made coup {shoe.last_coup} the last of this shoe."
        notice = coup.rules.remedies[Kind.PAST_CUT] is Remedy.NOTICE
        flag(turn, turn.coup, Kind.PAST_CUT, what, then="Finish it, then change the shoe." if notice else "")
    if shoe.unshuffled:
        escalate(turn, turn.coup, Kind.UNSHUFFLED, "It is dealt from a shoe that looks unshuffled.")
