"""Checks a coup's cards against the rules. The first departure names the misdeal; what follows from it is none."""

from controller.game.baccarat.judge import SHORTEST_COUP, Layout
from controller.game.doubt import Cause
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.checks import misplaced
from controller.game.play.coup import Coup
from controller.game.play.flagging import flag, hold
from controller.game.play.reasons import cards_and_rule, cards_of
from controller.game.play.turn import Turn
from controller.game.rules import Close

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")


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
    if coup.closed_at or coup.overdrawn or coup.strays or len(coup.draws) > len(layout.sides):
        _check_surplus(turn, coup, layout)
        coup = turn.fresh(coup)
    if coup.verdict and (difference := coup.disagreement):
        # A shoe that dealt the surplus card to a hand will have counted it too.
        kind = Kind.OVERDRAW if len(coup.draws) > len(layout.sides) else Kind.RESULT_MISMATCH
        hold(
            turn,
            coup,
            kind,
            difference,
            cards_of(coup),
            cause=Cause.VERDICT if kind is Kind.RESULT_MISMATCH else Cause.MISDEAL,
        )


def _flag_misplaced(turn: Turn, coup: Coup, index: int) -> None:
    card, said, _ = coup.draws[index]
    named = f", {card}," if card and not coup.secret else ""
    belongs = coup.layout.sides[index]
    what = f"The {ORDINALS[index]} card{named} went to {str(said).title()} but belongs to {belongs.title()}."
    rule = cards_and_rule(coup, index)
    if coup.concealed:
        hold(turn, coup, Kind.RESULT_MISMATCH, "The shoe placed a card wrongly.", what, rule)
    elif coup.rules.remedies[Kind.WRONG_SIDE] is not Remedy.BY_ORDER or Kind.WRONG_SIDE not in coup.flags:
        flag(turn, coup, Kind.WRONG_SIDE, rule, what)


def _check_surplus(turn: Turn, coup: Coup, layout: Layout) -> None:
    surplus = max(coup.surplus + len(coup.strays), coup.overdrawn)
    cards = cards_and_rule(coup)
    if surplus > 1:
        hold(turn, coup, Kind.OVERDRAW, "More than one card too many was drawn.", cards)
    elif surplus and (coup.closed_at or not layout.complete):
        hold(turn, coup, Kind.OVERDRAW, "A card too many was drawn, in a coup that was not in order.", cards)
    elif (
        surplus and coup.doubted(Cause.STALL) and coup.rules.close is not Close.READER and not coup.concealed
    ):
        what = "The controller was stalled, so the last card may have come after the close."
        hold(turn, coup, Kind.OVERDRAW, what, cards)
    elif surplus and Kind.OVERDRAW not in coup.flags and _long_after(coup):
        what = "A card came long after the last that was owed. It may be the next coup's first."
        hold(turn, coup, Kind.OVERDRAW, what, cards)
    elif surplus and Kind.OVERDRAW not in coup.flags:
        _flag_one_surplus(
            turn, coup, f"A {ORDINALS[len(layout.sides)]} card was drawn when none was owed.", cards
        )
    elif coup.closed_at and len(coup.draws) - coup.closed_at >= SHORTEST_COUP:
        hold(turn, coup, Kind.UNDERDRAW, "The cards since the early close may be a coup of their own.", cards)


def _long_after(coup: Coup) -> bool:
    """An outage would have hidden the wait, and perhaps the close."""
    return not coup.concealed and (coup.doubted(Cause.UNCLOSED) or coup.doubted(Cause.GAP))


def _flag_one_surplus(turn: Turn, coup: Coup, *what: str) -> None:
    remedy = _remedy_for_surplus(coup)
    then = ""
    if remedy is not Remedy.HOLD and coup.holds:
        then = "Set that card aside."
    elif remedy is not Remedy.HOLD and coup.strays == (None,):
        then = "The result stands. Keep that card face down: the shoe has not disclosed it."
    flag(turn, coup, Kind.OVERDRAW, *what, remedy=remedy, then=then)


def _remedy_for_surplus(coup: Coup) -> Remedy:
    """The house's, where it can be followed."""
    house = coup.rules.remedies[Kind.OVERDRAW]
    if house is Remedy.HOLD:
        return house
    if coup.strays == (None,):  # the shoe is keeping the card for the next coup
        return Remedy.FREE_HAND if house is Remedy.FREE_HAND else Remedy.NEXT_COUP
    if coup.closed or coup.concealed or coup.holds or coup.draws[-1].card is None:
        return Remedy.BURN
    return house
