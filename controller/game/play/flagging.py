"""Recording a misdeal: what happened, the cards, the rule, and the next step."""

from controller.game.events import Escalated, Misdeal
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.coup import Coup
from controller.game.play.turn import Turn

NEXT_STEP = {
    Remedy.NOTICE: "Play goes on.",
    Remedy.HOLD: "Leave the cards as they lie and call the supervisor.",
    Remedy.VOID: "The coup is void. Call the supervisor.",
    Remedy.WAIT: "Deal the card that is owed, then close the coup again.",
    Remedy.BY_ORDER: "Move it there and go on.",
    Remedy.ALARM: "Later coups are held. Call the supervisor to change the shoe.",
    Remedy.BURN: "The result stands. Set that card aside.",
    Remedy.BURN_VALUE: "The result stands. Close the coup, turn that card up, and burn as many as it counts.",
    Remedy.NEXT_COUP: "The result stands. Keep that card face down: it opens the next coup.",
    Remedy.FREE_HAND: "The result stands. Keep that card face down: it opens a free hand.",
}


def flag(
    turn: Turn, coup: Coup, kind: Kind, *what: str, remedy: Remedy | None = None, then: str = ""
) -> None:
    """Records a new misdeal, with the house's remedy unless the case demands another."""
    remedy = remedy or coup.rules.remedies[kind]
    message = _message(coup, remedy, what, then)
    dealer = coup.dealer or turn.state.dealer
    turn.emit(Misdeal(coup.shoe, coup.number, kind, remedy, message, coup.closed, dealer))


def hold(turn: Turn, coup: Coup, kind: Kind, *what: str) -> None:
    """Holds the coup. One mistake has one record, so a kind that it already has is not recorded again."""
    if kind not in coup.flags:
        void = coup.rules.remedies[kind] is Remedy.VOID
        flag(turn, coup, kind, *what, remedy=Remedy.VOID if void else Remedy.HOLD)
    elif kind not in coup.holds:
        escalate(turn, coup, kind, *what)


def escalate(turn: Turn, coup: Coup, kind: Kind, *what: str, then: str = "") -> None:
    """Holds the coup for a mistake that is already on record."""
    turn.emit(Escalated(coup.shoe, coup.number, kind, _message(coup, Remedy.HOLD, what, then)))


def _message(coup: Coup, remedy: Remedy, what: tuple[str, ...], then: str) -> str:
    title = {Remedy.NOTICE: "Notice", Remedy.ALARM: "Alarm"}.get(remedy, "Misdeal")
    return " ".join(filter(None, (f"{title}, coup {coup.number}:", *what, then or NEXT_STEP[remedy])))
