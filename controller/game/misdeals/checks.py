"""Where a reader's word differs from the rules."""

from collections.abc import Sequence

from controller.game.baccarat.judge import Layout, Result
from controller.game.cards import Winner
from controller.game.coup import Draw, Verdict


def misplaced(draws: Sequence[Draw], layout: Layout) -> int | None:
    """The first card that the reader put on another hand than its order out of the shoe does."""
    for index, side in enumerate(layout.sides):
        if draws[index].side not in (side, None):
            return index
    return None


def disagreement(verdict: Verdict | None, result: Result | None) -> str:
    """How the shoe's own result differs from ours; empty if it does not."""
    if verdict is None or result is None:
        return ""
    if verdict.winner is not result.winner:
        return f"The shoe gives {_outcome(verdict.winner)}, but the cards give {_outcome(result.winner)}."
    if (verdict.player_pair, verdict.banker_pair) != (result.player_pair, result.banker_pair):
        return f"The shoe gives {_pairs(verdict)}, but the cards give {_pairs(result)}."
    if verdict.on_six and result.banker_total != 6:
        return f"The shoe says that Banker wins on 6, but Banker has {result.banker_total}."
    return ""


def _outcome(winner: Winner | None) -> str:
    if winner is None:
        return "no known result"
    return "a tie" if winner is Winner.TIE else f"a {winner.title()} win"


def _pairs(of: Verdict | Result) -> str:
    pairs = {"a Player pair": of.player_pair, "a Banker pair": of.banker_pair}
    return " and ".join(name for name, dealt in pairs.items() if dealt) or "no pair"
