"""The codes that have been learned so far, and the card that is wanted next."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from controller.game.cards import POINTS
from controller.problem import Problem
from controller.saving import save
from controller.settings.codes import read_codes
from controller.settings.reader import Reader
from controller.technician.person import named

HEADER = ["code", "card"]

_FORMULA = re.compile("^(?=[-=+@'])")  # an apostrophe there keeps a spreadsheet off it


class Lesson:
    """The file is saved at each change, and says by itself where to go on."""

    def __init__(self, path: Path, reader: Reader, decks: int) -> None:
        self._path, self.decks = path, decks
        self.codes = _learned(path)
        filed = _learned_anywhere(reader.codes_file)
        self._configured = {code: card for code, card in reader.codes.items() if code not in filed}
        self._skipped: list[tuple[int, str]] = []
        self._steps: list[str | None] = list(self.codes)  # each code, or None for a skip
        self._save(self.codes)  # so that a folder that cannot be written is found before the first card

    @property
    def left(self) -> int:
        return len(self._missing())

    @property
    def wanted(self) -> tuple[int, str] | None:
        """The next deck, from 1, and card."""
        return next((each for each in self._missing() if each not in self._skipped), None)

    def _missing(self) -> list[tuple[int, str]]:
        """A card that was skipped is missing from that deck, though a later deck has given one."""
        have = Counter(self.codes.values())
        missing = []
        for deck in range(1, self.decks + 1):
            for card in POINTS:
                if (deck, card) in self._skipped or not have[card]:
                    missing.append((deck, str(card)))
                else:
                    have[card] -= 1
        return missing

    def take(self, code: str, deck: int, card: str) -> str:
        """Why it was refused, or nothing."""
        if self.codes.get(code) == card and deck > 1:
            return (
                f"That is {named(card)} of an earlier deck. If it is from this one, the decks share their "
                "codes and one deck is enough: stop, and remove reader.unique."
            )
        if code in self.codes or self._configured.get(code, card) != card:
            return f"That code is already {named((self._configured | self.codes)[code])}."
        if not self._save(self.codes | {code: card}):
            return f"A codes file cannot hold {code!a}. Check reader.prefix and reader.suffix."
        self._steps.append(code)
        return ""

    def skip(self) -> None:
        self._skipped += filter(None, [self.wanted])
        self._steps.append(None)

    def back(self) -> str:
        if not self._steps:
            return "This is the first card."
        if (last := self._steps.pop()) is None:
            return f"Back to {named(self._skipped.pop()[1])}."
        card = self.codes[last]
        self._save({code: meaning for code, meaning in self.codes.items() if code != last})
        return f"Forgot {last!a}, which was {named(card)}."

    def _save(self, codes: dict[str, str]) -> bool:
        """Only if it reads back the same. The service's user must be able to read it."""
        path, sheet = self._path.resolve(), io.StringIO()
        rows = ([_FORMULA.sub("'", code), card] for code, card in codes.items())
        csv.writer(sheet).writerows([HEADER, *rows])
        try:
            data = sheet.getvalue().encode()
            if not save(path, data, 0o644, only_if=lambda draft: _learned_anywhere(draft) == codes):
                return False
        except OSError as error:
            raise Problem(
                f"{path} cannot be written: {error.strerror}. Use sudo, or name another FILE."
            ) from None
        self.codes = codes
        return True


def _learned_anywhere(path: Path | None) -> dict[str, str]:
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
