"""The third-card rules. Play, rulings and the audit all lay cards out with this one function."""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

from controller.game.baccarat.tableau import Tableau
from controller.game.cards import POINTS, Card, Side, Winner, total
from controller.game.values import Value

FIRST_FOUR = (Side.PLAYER, Side.BANKER, Side.PLAYER, Side.BANKER)
SHORTEST_COUP, LONGEST_COUP = 4, 6

Face = TypeVar("Face")


class Layout(Value):
    """Where cards belong, by their order out of the shoe.

    If nothing is owed and the coup is not complete, the rules turn on a card whose value is unknown.
    """

    sides: tuple[Side, ...]  # one for each card that has a place
    owed: Side | None = None
    complete: bool = False  # the rules owe no more cards; any beyond `sides` are surplus


class Result(Value):
    player: tuple[Card, ...]
    banker: tuple[Card, ...]
    player_total: int
    banker_total: int
    winner: Winner
    natural: bool
    player_pair: bool
    banker_pair: bool


_layout = cache(Layout)  # there are only a dozen


def judge(tableau: Tableau, cards: Sequence[Card | None]) -> Layout:
    if len(cards) < 4:
        return _layout(FIRST_FOUR[: len(cards)], FIRST_FOUR[len(cards)])
    sides: tuple[Side, ...] = FIRST_FOUR
    p1, b1, p2, b2 = cards[:4]
    if p1 is None or b1 is None or p2 is None or b2 is None:
        return _layout(sides)
    player, banker = (POINTS[p1] + POINTS[p2]) % 10, (POINTS[b1] + POINTS[b2]) % 10
    if player >= 8 or banker >= 8:
        return _layout(sides, complete=True)

    if player in tableau.player_draws:
        if len(cards) == 4:
            return _layout(sides, Side.PLAYER)
        sides += (Side.PLAYER,)
        if cards[4] is None:
            return _layout(sides)
        banker_draws = POINTS[cards[4]] in tableau.banker_draws_against[banker]
    else:
        banker_draws = banker in tableau.banker_draws

    if banker_draws:
        if len(cards) == len(sides):
            return _layout(sides, Side.BANKER)
        sides += (Side.BANKER,)
    return _layout(sides, complete=True)


def hands(sides: Sequence[Side], cards: Sequence[Face]) -> tuple[tuple[Face, ...], tuple[Face, ...]]:
    """Player's and Banker's. The first four alternate, and `sides` says where the others go."""
    player, banker = tuple(cards[0:4:2]), tuple(cards[1:4:2])
    for at in range(4, len(sides)):
        if sides[at] is Side.PLAYER:
            player += (cards[at],)
        else:
            banker += (cards[at],)
    return player, banker


def place_names(sides: Sequence[Side]) -> list[str]:
    """What a supervisor calls cards that went to these hands: P1, B1 and so on."""
    return [f"{side[0].upper()}{sides[: index + 1].count(side)}" for index, side in enumerate(sides)]


def in_deal_order(player: Sequence[Card], banker: Sequence[Card]) -> tuple[Card, ...]:
    """Two hands of at least two cards each, as they left the shoe."""
    return (player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:])


def result_of(tableau: Tableau, cards: Sequence[Card | None]) -> Result | None:
    """The result, once the coup is complete and every card that counts is known."""
    layout = judge(tableau, cards)
    known = [card for card in cards[: len(layout.sides)] if card]
    if not layout.complete or len(known) < len(layout.sides):
        return None
    player, banker = hands(layout.sides, known)
    p, b = total(player), total(banker)
    return Result(
        player,
        banker,
        p,
        b,
        winner=Winner.PLAYER if p > b else Winner.BANKER if b > p else Winner.TIE,
        natural=len(known) == 4 and (p >= 8 or b >= 8),
        player_pair=player[0][0] == player[1][0],
        banker_pair=banker[0][0] == banker[1][0],
    )
