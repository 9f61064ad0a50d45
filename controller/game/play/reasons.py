"""The drawing rules, and a coup, in words."""

from collections.abc import Sequence

from controller.game.baccarat.judge import judge
from controller.game.baccarat.tableau import Tableau
from controller.game.cards import POINTS, Card, Side, total
from controller.game.coup import Status
from controller.game.play.coup import Coup


def reason(tableau: Tableau, cards: Sequence[Card | None]) -> str:
    """The rule that says what follows these cards."""
    if len(cards) < 4:
        return "The first four cards go Player, Banker, Player, Banker."
    layout = judge(tableau, cards)
    p1, b1, p2, b2 = cards[:4]
    if not (p1 and b1 and p2 and b2) or not (layout.owed or layout.complete):
        return "The next draw turns on a card whose value is not known."
    player, banker = total((p1, p2)), total((b1, b2))
    if max(player, banker) >= 8:
        who = "Player" if player >= banker else "Banker"
        return f"{who} has a natural {max(player, banker)}, so nobody draws."
    if layout.owed is Side.PLAYER:
        return f"Player draws on {player}."
    if Side.BANKER in layout.sides[4:]:
        return "Banker's third card ends the coup."
    does = "draws" if layout.owed else "stands"
    if len(layout.sides) == 5 and cards[4]:
        return f"Banker {does} on {banker} against Player's {POINTS[cards[4]]}."
    return f"Player stands on {player}, and Banker {does} on {banker}."


class Aside(str):
    """Tells of the cards as they lay at one moment. A screen that draws them leaves it out."""


def cards_and_rule(coup: Coup, upto: int | None = None) -> str:
    """The hands after `upto` cards and the rule that applied there; nothing while they are secret."""
    if coup.secret:
        return ""
    coup = coup._replace(draws=coup.draws[:upto])
    return Aside(f"{cards_of(coup)} {reason(coup.rules.tableau, coup.cards)}".strip())


def cards_of(coup: Coup) -> str:
    player, banker = coup.hands()
    if coup.secret or not any(coup.cards):
        return ""
    return Aside(f"Player has {' '.join(player) or 'no card'}, Banker {' '.join(banker) or 'no card'}.")


def name_of(coup: Coup) -> str:
    return f"Shoe {coup.shoe} coup {coup.number}"


def standing(coup: Coup) -> str:
    return {Status.NEXT: "not begun", Status.OPEN: "still being dealt"}.get(coup.status, coup.status)
