"""The lines of a `text` reader or of a person. Unlike a live reader's, a word with no meaning is an error."""

import re
from collections.abc import Iterable, Iterator

from controller.game.cards import parse_card
from controller.game.inputs import CardRead, End, Heard, Reading
from controller.problem import Problem
from controller.settings.reader import Reader
from drivers.readers.lines import LONGEST_LINE
from drivers.readers.recording.saved import Saved, quoted
from drivers.readers.recording.terminal import Piece, is_prose, unescaped
from drivers.readers.text import Text

LONGEST_SPLIT_MESSAGE = 256
NO_HEADER = (
    "If this is a sheet, its header must name both hands, as player and banker or as P1 to B3. "
    "If it is cards in the order dealt, start a title with #."
)


class Typed:
    def __init__(self, saved: Saved, reader: Reader) -> None:
        self._saved, self._reader, self._text = saved, reader, Text(reader)
        self._suffix = reader.suffix.strip("\r\n")

    def lines(self, pieces: Iterable[Piece]) -> Iterator[tuple[Piece, list[Heard] | None]]:
        """Gives None for a title or a footer. Words between two messages are an error: they may be a card."""
        begun, title, footer, prefix = False, None, None, self._reader.prefix
        for piece, heard in self._made_whole(pieces):
            if heard is None and (not is_prose(piece.text) or (prefix and prefix in piece.text)):
                raise self._unread(footer or piece)
            if heard and footer:
                raise self._unread(footer)
            if heard and title and not begun and _may_be_a_row(heard):
                raise self._unread(title, NO_HEADER)
            if heard is None:
                title, footer = piece, footer or (piece if begun else None)
            begun |= bool(heard)
            yield piece, heard

    def knows(self, text: str) -> bool:
        return len(text) <= LONGEST_LINE and all(reading for _, reading in self._words(text))

    def _made_whole(self, pieces: Iterable[Piece]) -> Iterator[tuple[Piece, list[Heard] | None]]:
        """A program that stamps each read from the port may cut a message in two."""
        first, joined = None, ""
        for piece in pieces:
            if first and (not piece.headed or piece.after_break or len(joined) > LONGEST_SPLIT_MESSAGE):
                yield first, None
                first = None
            joined = joined + piece.text if first else piece.text
            heard = self._meaning(piece, joined)
            if heard is None and (first or not is_prose(joined)):
                first = first or piece
            else:
                yield first or piece, heard
                first = None
        if first:
            yield first, None

    def _meaning(self, piece: Piece, text: str) -> list[Heard] | None:
        if piece.line == 1 and re.fullmatch("sep=.?", text):  # a spreadsheet's note to itself
            return []
        if len(text) > LONGEST_LINE:
            text = unescaped(text).decode(errors="replace")
            if max(map(len, self._parts(text))) > LONGEST_LINE:
                raise self._saved.too_long(piece.line, LONGEST_LINE)
        words = self._words(text)
        heard: list[Heard] = [(reading, word.encode(errors="replace")) for word, reading in words if reading]
        return heard if len(heard) == len(words) else None

    def _words(self, text: str, escaped: bool = True) -> list[tuple[str, Reading | None]]:
        """As it stands, or else with its escapes undone."""
        words = [word for part in self._parts(text) for word in self._text.words(part)]
        if all(reading for _, reading in words):
            return words
        self._text = Text(self._reader)  # it remembers half a burn, and this line may be read again
        plain = unescaped(text).decode(errors="replace")
        return self._words(plain, escaped=False) if escaped and plain != text else words

    def _parts(self, text: str) -> list[str]:
        text = text.replace(self._suffix, "\n") if self._suffix else text
        return text.replace("\0", "").replace("\r", "\n").split("\n")

    def _unread(self, piece: Piece, fix: str = "") -> Problem:
        word = next(word for word, reading in self._words(piece.text) if reading is None)
        fix = fix or _fix_for(word, piece.text[:LONGEST_LINE])
        return self._saved.problem(piece.line, f"{quoted(word)} is not a card or a known word. {fix}")


def _fix_for(word: str, line: str) -> str:
    if re.fullmatch(r"(?:(?:10|\w)\w){2,}|.*END", word) and parse_card(word.replace("10", "T")[:2]):
        return "Its cards run together, as from a reader with no line end. Put a space between them."
    if re.search(r"(?i)\b(player|banker|[pb][123])\b(?!:)", line):
        return NO_HEADER
    if re.search(r"[\x02\x03]|\d{3}|UID|^[0-9A-Fa-f:-]{2,}$", word) or "UID" in line:
        return "If it is a reader's own code, give --config, with that reader's codes, prefix and suffix."
    return (
        "Write a card as AS or 10h, an unread one as ?, and a comment after #. "
        "A line that the reader itself adds belongs in reader.ignore."
    )


def _may_be_a_row(heard: list[Heard]) -> bool:
    """A sheet has its cards hand by hand. Taken in that order they would give other winners."""
    unplaced = sum(isinstance(reading, CardRead) and reading.side is None for reading, _ in heard)
    return unplaced > 1 and not any(isinstance(reading, End) for reading, _ in heard)
