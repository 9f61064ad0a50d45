"""Talking with the technician, at the terminal."""

from collections.abc import Sequence

from controller.game.cards import POINTS, RANKS
from controller.reports.lines import printable
from controller.settings.codes import SUIT_NAMES

_RANK_NAMES = dict(zip(RANKS, ["ace", *map(str, range(2, 11)), "jack", "queen", "king"], strict=True))


def tell(words: str) -> None:
    print(printable(words), flush=True)


def choose(question: str, answers: Sequence[str]) -> str:
    """The first letters of an answer are enough. Raises `EOFError` if nobody is there."""
    while True:
        typed = input(f"{question} [{'/'.join(answers)}] ").strip().lower()
        typed = typed.replace(" ", "_").replace("-", "_")
        meant = [answer for answer in answers if answer.startswith(typed)]
        if len(meant) == 1:
            return meant[0]
        tell("Type one of the answers in the brackets, then press Enter.")


def agrees(question: str) -> bool:
    return choose(question, ("yes", "no")) == "yes"


def named(meaning: str) -> str:
    """A card in words. Anything else stays as it is."""
    return f"the {_RANK_NAMES[meaning[0]]} of {SUIT_NAMES[meaning[1]]}" if meaning in POINTS else meaning
