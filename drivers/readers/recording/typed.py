"""The lines of a `text` reader or of a person. Unlike a live reader's, a word with no meaning is an error."""

import re
from collections.abc import Iterable, Iterator

from controller.game.inputs import CardRead, End, Heard, Reading
from controller.settings.reader import Reader
from drivers.readers.lines import LONGEST_LINE
from drivers.readers.recording.terminal import Piece, is_prose, unescaped
from drivers.readers.text import Text

LONGEST_SPLIT_MESSAGE = 256


class Unread(Exception):
    """A line has a word with no meaning, or if `word` is None is too long."""

    def __init__(self, piece: Piece, word: str | None, may_be_header: bool = False) -> None:
        self.piece, self.word, self.may_be_header = piece, word, may_be_header


class Typed:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._text = reader, Text(reader)
        self._suffix = reader.suffix.strip("\r\n")

    def lines(self, pieces: Iterable[Piece]) -> Iterator[tuple[Piece, list[Heard] | None]]:
        """None for a title before the first message, or a footer after the last. Prose between may be a card."""
        begun, title, footer, prefix = False, None, None, self._reader.prefix
        for piece, heard in self._made_whole(pieces):
            if heard is None and (not is_prose(piece.text) or (prefix and prefix in piece.text)):
                raise self._unread(footer or piece)
            if heard and footer:
                raise self._unread(footer)
            if heard and title and not begun and _may_be_a_row(heard):
                raise Unread(title, self._unread(title).word, may_be_header=True)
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
                raise Unread(piece, None)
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

    def _unread(self, piece: Piece) -> Unread:
        return Unread(piece, next(word for word, reading in self._words(piece.text) if reading is None))


def _may_be_a_row(heard: list[Heard]) -> bool:
    """A sheet has its cards hand by hand. Taken in that order they would give other winners."""
    unplaced = sum(isinstance(reading, CardRead) and reading.side is None for reading, _ in heard)
    return unplaced > 1 and not any(isinstance(reading, End) for reading, _ in heard)
