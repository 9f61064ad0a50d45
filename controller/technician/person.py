"""The technician, as the work sees them."""

from collections.abc import Sequence
from typing import Protocol

from controller.game.cards import POINTS, RANKS
from controller.settings.codes import SUIT_NAMES

_RANK_NAMES = dict(zip(RANKS, ["ace", *map(str, range(2, 11)), "jack", "queen", "king"], strict=True))


class Person(Protocol):
    def tell(self, words: str) -> None: ...

    def choose(self, question: str, answers: Sequence[str]) -> str:
        """One of `answers`. Raises `EOFError` if nobody is there."""


def agrees(person: Person, question: str) -> bool:
    return person.choose(question, ("yes", "no")) == "yes"


def named(meaning: str) -> str:
    """A card in words. Anything else stays as it is."""
    return f"the {_RANK_NAMES[meaning[0]]} of {SUIT_NAMES[meaning[1]]}" if meaning in POINTS else meaning
