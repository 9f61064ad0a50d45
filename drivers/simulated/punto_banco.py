"""The game as the simulated dealer knows it. It shares no code with the controller that it checks."""

from collections.abc import Container, Sequence
from typing import NamedTuple

RANKS = "A23456789TJQK"
PLAYER, BANKER, TIE = "player", "banker", "tie"

# As a pack leaves the factory: hearts and clubs run up, diamonds and spades run down.
NEW_DECK = [rank + suit for suit in "HCDS" for rank in (RANKS if suit in "HC" else reversed(RANKS))]


class Tableau(NamedTuple):
    player_draws: Container[int]  # on these totals
    banker_draws: Container[int]  # on these, when Player stood
    banker_draws_against: Sequence[Container[int]]  # by Banker's total: these values of Player's third card


STANDARD = Tableau(
    player_draws=range(6),
    banker_draws=range(6),
    banker_draws_against=(
        range(10),
        range(10),
        range(10),
        (0, 1, 2, 3, 4, 5, 6, 7, 9),
        (2, 3, 4, 5, 6, 7),
        (4, 5, 6, 7),
        (6, 7),
        (),
    ),
)


def value(card: str) -> int:
    """What a card counts in a burn. In a hand, tens fall away."""
    return min(RANKS.index(card[0]) + 1, 10)


def total(cards: Sequence[str]) -> int:
    return sum(map(value, cards)) % 10


def sides_of(cards: Sequence[str], tableau: Tableau = STANDARD) -> list[str]:
    """The hand that each card of the next coup goes to. It is longer than `cards` if they run out."""
    sides = [PLAYER, BANKER, PLAYER, BANKER]
    if len(cards) < 4:
        return sides
    player, banker = total([cards[0], cards[2]]), total([cards[1], cards[3]])
    if player >= 8 or banker >= 8:
        return sides
    if player not in tableau.player_draws:
        return [*sides, BANKER] if banker in tableau.banker_draws else sides
    if len(cards) > 4 and value(cards[4]) % 10 in tableau.banker_draws_against[banker]:
        return [*sides, PLAYER, BANKER]
    return [*sides, PLAYER]


def hands(cards: Sequence[str], tableau: Tableau = STANDARD) -> tuple[tuple[str, ...], tuple[str, ...]]:
    placed = list(zip(cards, sides_of(cards, tableau), strict=False))
    return (
        tuple(card for card, side in placed if side == PLAYER),
        tuple(card for card, side in placed if side == BANKER),
    )


def winner(player: Sequence[str], banker: Sequence[str]) -> str:
    lead = total(player) - total(banker)
    return PLAYER if lead > 0 else BANKER if lead < 0 else TIE


def left_over(cards: Sequence[str], tableau: Tableau) -> int:
    """How many cards remain, too few for a coup, when these are dealt to the end."""
    while len(cards) >= (taken := len(sides_of(cards, tableau))):
        cards = cards[taken:]
    return len(cards)
