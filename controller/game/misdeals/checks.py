"""Where a witness's word differs from the rules."""

from collections.abc import Sequence

from controller.game.baccarat.judge import Layout, Result
from controller.game.cards import Winner
from controller.game.coup import Draw, Verdict
from controller.game.misdeals.finding import Cause, Details

Disagreement = tuple[Cause, Details]


def misplaced(draws: Sequence[Draw], layout: Layout) -> int | None:
    """The first card that the reader put on another hand than its order out of the shoe does."""
    for index, side in enumerate(layout.sides):
        if draws[index].side not in (side, None):
            return index
    return None


def disagreement(result: Result, verdict: Verdict | None, called: Winner | None) -> Disagreement | None:
    """How the dealer's call, or the shoe's own result, differs from the cards'."""
    if called and called is not result.winner:
        return Cause.CALL, {"said": _win(called), "found": _win(result.winner)}
    if verdict is None:
        return None
    if verdict.winner is not result.winner:
        return Cause.VERDICT, {"said": _win(verdict.winner), "found": _win(result.winner)}
    if _pairs(verdict) != _pairs(result):
        return Cause.VERDICT, {"said": _pairs(verdict), "found": _pairs(result)}
    if verdict.on_six and result.banker_total != 6:
        return Cause.ON_SIX, {"total": result.banker_total}
    return None


def _win(winner: Winner | None) -> str:
    return f"{winner or 'no'}_win"


def _pairs(of: Verdict | Result) -> str:
    if of.player_pair:
        return "both_pairs" if of.banker_pair else "player_pair"
    return "banker_pair" if of.banker_pair else "no_pair"
