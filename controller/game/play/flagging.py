"""Recording a misdeal: what happened, the cards, the rule, and the next step."""

from controller.game import events as ev
from controller.game.doubt import Cause
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.coup import Coup
from controller.game.play.reasons import Aside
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
    turn: Turn, coup: Coup, kind: Kind, *what: str, remedy: Remedy | None = None, then: str = "",
    cause: Cause = Cause.MISDEAL, card: int | None = None,
) -> None:  # fmt: skip
    """Records a new misdeal, with the house's remedy unless the case demands another."""
    remedy = remedy or coup.rules.remedies[kind]
    message, dealer = _message(coup, remedy, what, then), coup.dealer or turn.state.dealer
    turn.emit(
        ev.Misdeal(
            coup.shoe,
            coup.number,
            kind,
            remedy,
            message,
            coup.closed,
            dealer,
            cause=cause,
            card=card,
            what=_gist(what),
        )
    )


def hold(
    turn: Turn, coup: Coup, kind: Kind, *what: str, cause: Cause = Cause.MISDEAL, card: int | None = None
) -> None:
    """Holds the coup for a doubt, unless that very doubt holds it already."""
    if not any((doubt.kind, doubt.cause, doubt.card) == (kind, cause, card) for doubt in coup.doubts):
        hold_anew(turn, coup, kind, *what, cause=cause, card=card)


def hold_anew(
    turn: Turn, coup: Coup, kind: Kind, *what: str, cause: Cause = Cause.MISDEAL, card: int | None = None
) -> None:
    """For something that has just happened. A kind that the coup has on record is not recorded again."""
    if kind in coup.flags:
        escalate(turn, coup, kind, *what, cause=cause, card=card)
    else:
        void = coup.rules.remedies[kind] is Remedy.VOID
        flag(turn, coup, kind, *what, remedy=Remedy.VOID if void else Remedy.HOLD, cause=cause, card=card)


def escalate(
    turn: Turn, coup: Coup, kind: Kind, *what: str, then: str = "",
    cause: Cause = Cause.MISDEAL, card: int | None = None,
) -> None:  # fmt: skip
    """Holds the coup for a mistake that is already on record."""
    turn.emit(
        ev.Escalated(
            coup.shoe, coup.number, kind, _message(coup, Remedy.HOLD, what, then), cause, card, _gist(what)
        )
    )


def _message(coup: Coup, remedy: Remedy, what: tuple[str, ...], then: str) -> str:
    title = {Remedy.NOTICE: "Notice", Remedy.ALARM: "Alarm"}.get(remedy, "Misdeal")
    return " ".join(filter(None, (f"{title}, coup {coup.number}:", *what, then or NEXT_STEP[remedy])))


def _gist(what: tuple[str, ...]) -> str:
    return " ".join(part for part in what if part and not isinstance(part, Aside))
