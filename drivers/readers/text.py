"""Lines of text, from a barcode or RFID reader or a person: `AS`, `P:10h`, `?`, `END`. See docs/protocols.md."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from controller.game.cards import Side, parse_card
from controller.game.inputs import Burn, CardRead, Heard, Reading
from controller.settings.codes import SIGNALS
from controller.settings.reader import Reader
from drivers.readers.line import DOCTOR, line_fault
from drivers.readers.lines import KEPT_NOISE, LONGEST_LINE, NOISE, Lines

STRANGE_LINES = 3  # so many unknown lines in a row mean that the reader is set up wrongly

PLACES = {
    f"{letter}{number or ''}": (side, number)
    for letter, side in (("P", Side.PLAYER), ("B", Side.BANKER))
    for number in range(4)
}
LABEL = re.compile(rf"\A(?:BURN|{'|'.join(PLACES)}) *: *", re.IGNORECASE)  # may stand before any card or code
UNREADABLE = CardRead(None, garbled=True)
_OTHER_ENDS = {0x03: "ETX", 0x09: "a tab"}

_GARBLED_THREE = re.compile(r"\s*#[SHDC]\s*", re.IGNORECASE)  # one bit turns a 3 into the comment sign
_SEPARATORS = re.compile(r"""[\s,;"'“”‘’\ufeff\u200b]+""")  # quotes come from spreadsheets
# The word BURN, whole or with one letter wrong.
_BURN_LABEL = re.compile(r"(.?URN|B.?RN|BU.?N|BUR.?|BURN(ED|T|S))\W*\Z", re.IGNORECASE)


class Text:
    baud = 9600
    numbered = False

    def __init__(self, reader: Reader) -> None:
        self._reader, self._codes, self._lines = reader, reader.codes, Lines(reader)
        numbers = Counter(map(_number, self._codes))
        self._by_number = {_number(code): code for code in self._codes if numbers[_number(code)] == 1}
        self._by_number.pop("", None)
        self._split_short = lru_cache(maxsize=2048)(self._split)
        self._after_burn = False  # the last thing heard was a burn's label, with no card
        self._strange: list[bytes] = []  # the latest lines, while none has had a meaning

    def resume(self, last_frame: bytes) -> None:
        for torn in self._lines.silence():
            self._after_burn |= bool(_BURN_LABEL.search(self._lines.text(torn[-KEPT_NOISE:])))
        self._strange = []

    def feed(self, data: bytes) -> list[Heard]:
        return [heard for line in self._lines.feed(data) for heard in self._line(line)]

    def silence(self, late: bool = False) -> list[Heard]:
        heard: list[Heard] = []
        for line in self._lines.silence():
            code = self._lines.code(line) or ""
            halves = ((code[:at], code[at:]) for at in range(1, min(len(code), KEPT_NOISE)))
            joined = late and any(first in self._codes and second in self._codes for first, second in halves)
            heard += [(UNREADABLE, line[:KEPT_NOISE])] if joined else self._line(line)
        return heard

    def doubt(self) -> str:
        reader = self._reader
        if len(self._strange) == STRANGE_LINES:
            unknown = f"Its codes are not known: see reader.codes_file and reader.ignore. {DOCTOR}"
            return line_fault(b"".join(self._strange), reader.framing) or unknown
        rest = self._lines.rest[:KEPT_NOISE].strip(b"\0 ")
        if not rest.strip() or (len(rest) == 1 and not rest.isalnum()) or self._lines.code(rest) == "":
            return ""
        if ending := _OTHER_ENDS.get(rest[-1]):
            return f'It sends no line end, but {ending}. Set reader.suffix = "\\u{rest[-1]:04}".'
        fix = f"It also never pauses. {DOCTOR}" if reader.idle_seconds else "Set reader.idle_seconds = 0.1."
        return line_fault(rest, reader.framing) or f"It sends no line end. {fix}"

    def _line(self, line: bytes) -> list[Heard]:
        """A line with noise in it is one unreadable card, whatever else it seems to hold."""
        text = self._lines.text(line)
        noisy = NOISE.search(text) and NOISE.search(self._bare(text))
        if len(line) > LONGEST_LINE or noisy or ("#" in text and self._lines.runs_on(text)):
            if len(line) <= LONGEST_LINE:  # or its end may not have come yet
                self._after_burn |= bool(_BURN_LABEL.search(text[-KEPT_NOISE:]))
            self._strange = [*self._strange, line[:KEPT_NOISE]][-STRANGE_LINES:]
            return [(UNREADABLE, line[:KEPT_NOISE])]
        heard: list[Heard] = []
        unknown, words = False, self.words(text)
        for word, reading in words:
            if reading or not unknown:  # a run of unknown words is one card
                heard.append((reading or UNREADABLE, word.encode()[:KEPT_NOISE]))
            unknown = reading is None
        if any(reading for _, reading in words):
            self._strange = []
        elif words:
            self._strange = [*self._strange, line[:KEPT_NOISE]][-STRANGE_LINES:]
        return heard

    def _bare(self, line: str) -> str:
        line = self._lines.bare(line)
        if line.strip().upper() in self._codes or _GARBLED_THREE.fullmatch(line):
            return line.strip()
        return line.partition("#")[0]

    def words(self, line: str) -> list[tuple[str, Reading | None]]:
        """Each message of a line, and its meaning if it has one.

        In `BURN AS`, the card is burned although the colon is missing. After a damaged BURN, any card later in
        the line, or first in the next, may be the burned one. It gets no meaning, so nobody sees or plays it.
        """
        words: list[tuple[str, Reading | None]] = []
        secret = False
        for word, reading in self._split_short(line) if len(line) <= KEPT_NOISE else self._split(line):
            if isinstance(reading, CardRead) and (secret or self._after_burn):
                label = words[-1][0] if words and self._after_burn else ""
                reading = self._meaning(f"BURN:{word}") if label.upper().rstrip(":") == "BURN" else None
                if reading:
                    word = f"{words.pop()[0]} {word}"
            if reading is None and _BURN_LABEL.search(word):
                secret = self._after_burn = True
            elif reading or any(map(str.isalnum, word)):
                self._after_burn = False
            words.append((word, reading))
        return words

    def _split(self, line: str) -> list[tuple[str, Reading | None]]:
        line = self._bare(line).strip()
        if line.upper() not in self._codes:
            line = re.sub(r"\s*:\s*", ":", unicodedata.normalize("NFKC", line))
        if whole := self._meaning(line):  # a code may hold spaces
            return [(line, whole)]
        return [(word, self._meaning(word)) for word in _SEPARATORS.split(line) if word]

    def _meaning(self, word: str) -> Reading | None:
        label, colon, rest = word.upper().partition(":")
        if self._reader.prefix and not label and parse_card(rest):  # the prefix "Card", in "Card:AS"
            word = rest
        if self._code(word) or not (colon and (label == "BURN" or label in PLACES)):
            label, rest = "", word.upper()
        code = self._code(rest)
        face = self._codes[code] if code else rest
        if face in SIGNALS:
            return None if label else SIGNALS[face]
        card = parse_card(face)
        if card is None and face != "?":
            return None
        tag = code if self._reader.unique and card else ""
        side, number = PLACES.get(label, (None, 0))
        return Burn(card, tag=tag) if label == "BURN" else CardRead(card, side, number, tag)

    def _code(self, word: str) -> str:
        """As the settings spell it, or empty."""
        word = word.upper()
        if word in self._codes:
            return word
        return self._by_number.get(_number(word), "") if self._by_number else ""


def _number(code: str) -> str:
    """A long number's digits alone. A sheet may group them in another way, or drop leading zeros."""
    digits = re.sub(r"[ :-]|\b0X", "", code).lstrip("0")
    return digits if re.fullmatch("[0-9A-F]{6,}", digits) else ""
