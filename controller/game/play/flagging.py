"""Recording a misdeal."""

from controller.game import events as ev
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.finding import Cause, Details, Finding
from controller.game.play.coup import Coup
from controller.game.play.turn import Turn
from controller.game.values import replace

_NO_SECRET = frozenset({"cards", "seconds", "last", "burned", "due", "place"})  # facts that tell no card


def flag(
    turn: Turn,
    coup: Coup,
    kind: Kind,
    cause: Cause,
    facts: Details | None = None,
    remedy: Remedy | None = None,
    draw: int | None = None,
) -> None:
    """Records a new misdeal, with the house's remedy unless the case demands another."""
    record(turn, coup, _finding(coup, kind, cause, facts, remedy or coup.rules.remedies[kind], draw))


def hold(turn: Turn, coup: Coup, kind: Kind, cause: Cause, facts: Details | None = None) -> None:
    """Holds the coup, unless this holds it already. A kind that the coup has on record is not recorded again."""
    if any(each.kind is kind and each.cause is cause for each in coup.holding):
        return
    if kind in coup.flags:
        escalate(turn, coup, kind, cause, facts)
    else:
        void = coup.rules.remedies[kind] is Remedy.VOID
        flag(turn, coup, kind, cause, facts, Remedy.VOID if void else Remedy.HOLD)


def escalate(turn: Turn, coup: Coup, kind: Kind, cause: Cause, facts: Details | None = None) -> None:
    """Holds the coup for a mistake that is already on record."""
    turn.emit(ev.Escalated(coup.shoe, coup.number, _finding(coup, kind, cause, facts, Remedy.HOLD, None)))


def record(turn: Turn, coup: Coup, finding: Finding) -> None:
    turn.emit(ev.Misdeal(coup.shoe, coup.number, finding, coup.dealer or turn.state.dealer, coup.round))


def _finding(
    coup: Coup, kind: Kind, cause: Cause, facts: Details | None, remedy: Remedy, draw: int | None
) -> Finding:
    told = {name: fact for name, fact in (facts or {}).items() if name in _NO_SECRET or not coup.secret}
    laid = replace(coup, draws=coup.draws[:draw]) if cause is Cause.MISPLACED else coup
    private = coup.secret or kind is Kind.BURN_COUNT  # the burn's length tells its first card
    return Finding(coup.number, kind, cause, remedy, draw, told, laid.lie(), private, bool(coup.holding))
