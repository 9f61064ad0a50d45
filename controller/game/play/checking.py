"""Checks a coup's cards against the rules. The first departure names the misdeal; what follows from it is none."""

from controller.game.baccarat.judge import SHORTEST_COUP, Layout
from controller.game.coup import Source
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.checks import misplaced
from controller.game.misdeals.finding import Cause, Details
from controller.game.play.coup import Coup
from controller.game.play.flagging import flag, hold
from controller.game.play.turn import Turn


def check_cards(turn: Turn, coup: Coup) -> None:
    """Safe to repeat: nothing is recorded twice."""
    if coup.layout_in_doubt:
        return
    layout = coup.layout
    if (index := misplaced(coup.draws, layout)) is not None:
        _flag_misplaced(turn, coup, index)
        coup = turn.fresh(coup)
        if coup.layout_in_doubt:
            return
    overdrawn = len(coup.draws) > len(layout.sides)
    if overdrawn or coup.closed_at or coup.overdrawn or coup.strays:
        _check_surplus(turn, coup, layout)
        coup = turn.fresh(coup)
    if disagreement := coup.disagreement:
        cause, facts = disagreement
        counted_the_surplus = overdrawn and cause is not Cause.CALL  # a shoe that dealt it to a hand has
        hold(turn, coup, Kind.OVERDRAW if counted_the_surplus else Kind.RESULT_MISMATCH, cause, facts)


def _flag_misplaced(turn: Turn, coup: Coup, index: int) -> None:
    facts: Details = {"said": str(coup.draws[index].side), "found": str(coup.layout.sides[index])}
    kind = Kind.RESULT_MISMATCH if coup.concealed else Kind.WRONG_SIDE  # a shoe chooses the hand itself
    if coup.rules.remedies[kind] is not Remedy.BY_ORDER or kind not in coup.flags:
        flag(turn, coup, kind, Cause.MISPLACED, facts, draw=index)


def _check_surplus(turn: Turn, coup: Coup, layout: Layout) -> None:
    surplus = max(coup.surplus + len(coup.strays), coup.overdrawn)
    if surplus > 1:
        hold(turn, coup, Kind.OVERDRAW, Cause.SURPLUS_CARDS)
    elif surplus and (coup.closed_at or not layout.complete):
        hold(turn, coup, Kind.OVERDRAW, Cause.SURPLUS_OUT_OF_ORDER)
    elif surplus and Kind.OVERDRAW not in coup.flags:
        flag(
            turn, coup, Kind.OVERDRAW, Cause.SURPLUS, remedy=_remedy_for_surplus(coup), draw=len(layout.sides)
        )
    elif coup.closed_at and len(coup.draws) - coup.closed_at >= SHORTEST_COUP:
        hold(turn, coup, Kind.UNDERDRAW, Cause.COUP_SINCE_CLOSE)


def _remedy_for_surplus(coup: Coup) -> Remedy:
    """The house's, where it can be followed."""
    house = coup.rules.remedies[Kind.OVERDRAW]
    unnamed = coup.source is Source.READER and not all(draw.side for draw in coup.draws[coup.carried :])
    if house is Remedy.HOLD or (unnamed and coup.rules.hold_unnamed_surplus):
        return Remedy.HOLD
    if coup.strays == (None,):  # the shoe is keeping the card for the next coup
        return Remedy.FREE_HAND if house is Remedy.FREE_HAND else Remedy.NEXT_COUP
    if coup.closed or coup.concealed or coup.holds or coup.draws[-1].card is None:
        return Remedy.BURN
    return house
