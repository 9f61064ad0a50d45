"""Cards, the two hands, and what they count."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NewType

Card = NewType("Card", str)
"""A rank and a suit, as in "TH". No letter is both, so cards joined into a string can be searched."""

RANKS = "A23456789TJQK"
SUITS = "SHDC"
UNSEEN = "??"
POINTS = {Card(rank + suit): n if n < 10 else 0 for suit in SUITS for n, rank in enumerate(RANKS, 1)}

_SUIT_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")


class Side(StrEnum):
    PLAYER = "player"
    BANKER = "banker"


class Winner(StrEnum):
    PLAYER = "player"
    BANKER = "banker"
    TIE = "tie"


CALLS = {"P": Winner.PLAYER, "B": Winner.BANKER, "T": Winner.TIE}


def parse_card(text: str) -> Card | None:
    """The card that a person means by "AS", "10h" or "Q♣"."""
    text = text.translate(_SUIT_SIGNS)
    card = Card(text.upper().replace("10", "T"))
    return card if text.isascii() and card in POINTS else None


def total(cards: Iterable[Card]) -> int:
    return sum(map(POINTS.__getitem__, cards)) % 10


def burn_value(card: Card) -> int:
    """How many cards are burned after this one is turned up."""
    return POINTS[card] or 10


def faces(cards: Iterable[Card | None]) -> tuple[str, ...]:
    return tuple([card or UNSEEN for card in cards])


class Run(str):
    """Cards in their order out of the shoe, two letters each: "9S2H??"."""

    @classmethod
    def of(cls, cards: Iterable[Card | None]) -> "Run":
        return cls("".join([card or UNSEEN for card in cards]))

    @property
    def size(self) -> int:
        return len(self) // 2

    @property
    def first(self) -> Card | None:
        return Card(self[:2]) if self[:2] in POINTS else None

    def then(self, more: str) -> "Run":
        return Run(self + more)

    def with_last(self, old: str, new: str) -> "Run":
        """The last of `old` among them, if there is one, has become `new`."""
        return Run(new.join(self.rsplit(old, 1)) if old else self + new)
