"""The codes that have been learned so far, and the card that is wanted next."""

import csv
import io
import re
from collections import Counter
from itertools import product
from pathlib import Path

from controller.game.cards import POINTS
from controller.problem import Problem
from controller.saving import save
from controller.settings.codes import read_codes
from controller.settings.reader import Reader
from controller.technician.person import named

HEADER = ["code", "card"]
SKIPPED = ""  # in place of a code

_FORMULA = re.compile("^(?=[-=+@'])")  # with an apostrophe there, a spreadsheet takes the code as text


class Lesson:
    """The file is saved at each change, so a later lesson goes on where this one stops."""

    def __init__(self, path: Path, reader: Reader, decks: int) -> None:
        self._path, self.decks = path.resolve(), decks
        filed = _codes_in(reader.codes_file)
        self._configured = {code: card for code, card in reader.codes.items() if code not in filed}
        self._steps = list(_learned(path).items())  # each code, and its card
        self._save()  # finds a folder that cannot be written, before the first card

    @property
    def codes(self) -> dict[str, str]:
        return {code: card for code, card in self._steps if code != SKIPPED}

    @property
    def left(self) -> int:
        have = Counter(self.codes.values())
        return sum(max(0, self.decks - have[card]) for card in POINTS)

    @property
    def wanted(self) -> tuple[int, str] | None:
        """The next deck, from 1, and card."""
        asked = Counter(card for _, card in self._steps)
        every = product(range(1, self.decks + 1), POINTS)
        return next(((deck, card) for deck, card in every if asked[card] < deck), None)

    def take(self, code: str, deck: int, card: str) -> str:
        """Why it was refused, or nothing."""
        if self.codes.get(code) == card and deck > 1:
            return (
                f"That is {named(card)} of an earlier deck. If it is from this one, the decks share their "
                "codes and one deck is enough: stop, and remove reader.unique."
            )
        if code in self.codes or self._configured.get(code, card) != card:
            return f"That code is already {named((self._configured | self.codes)[code])}."
        self._steps.append((code, card))
        if not self._save():
            self._steps.pop()
            return f"A codes file cannot hold {code!a}. Check reader.prefix and reader.suffix."
        return ""

    def skip(self, card: str) -> str:
        self._steps.append((SKIPPED, card))
        return "Skipped."

    def back(self) -> str:
        if not self._steps:
            return "This is the first card."
        code, card = self._steps.pop()
        self._save()
        return f"Forgot {code!a}, which was {named(card)}." if code else f"Back to {named(card)}."

    def _save(self) -> bool:
        """Only if it reads back the same. The service's user must be able to read it."""
        codes, sheet = self.codes, io.StringIO()
        rows = ([_FORMULA.sub("'", code), card] for code, card in codes.items())
        csv.writer(sheet).writerows([HEADER, *rows])
        data = sheet.getvalue().encode()
        try:
            return save(self._path, data, 0o644, only_if=lambda draft: _codes_in(draft) == codes)
        except OSError as error:
            raise Problem(f"Cannot write {self._path}: {error.strerror}. Use sudo, or name a FILE.") from None


def _codes_in(path: Path | None) -> dict[str, str]:
    try:
        return read_codes(path) if path else {}
    except (OSError, Problem):
        return {}


def _learned(path: Path) -> dict[str, str]:
    """Somebody's own sheet is never written over: its other columns would be lost."""
    try:
        codes = read_codes(path)
    except FileNotFoundError:
        return {}
    lines = list(filter(str.strip, path.read_text("utf-8-sig", errors="replace").splitlines()))
    if lines and (re.findall(r"\w+", lines[0].lower()) != HEADER or len(lines) > len(codes) + 1):
        raise Problem(f"{path} is not as `learn` writes it, and has been left as it is. Name a new FILE.")
    return codes
