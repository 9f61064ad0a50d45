"""A file as somebody saved it: its bytes, or its lines in whichever encoding it has."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from controller.problem import Problem
from controller.settings.text import encoding_of

CHUNK = 65_536
LONGEST_SAVED_LINE = 1 << 24  # a hex dump may be all on one line
AS_SAVED = "surrogateescape"  # a byte that is no UTF-8 survives in a str


class Saved:
    """It can be read any number of times, one reading at a time, in constant memory.

    Its kind is told from its start: `head` has those bytes, and `top` has those lines.
    """

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name, self._file = name, file
        self.head = next(self.chunks(), b"")
        with self._as_text() as text:
            start = text.read(CHUNK)
            if start[-100:].isascii():  # or else it may be raw bytes, which have no end of a line
                start += text.readline(LONGEST_SAVED_LINE)
        self.top = start.split("\n")

    def chunks(self) -> Iterator[bytes]:
        self._file.seek(0)
        return iter(lambda: self._file.read(CHUNK), b"")

    def lines(self) -> Iterator[str]:
        with self._as_text() as text:
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_SAVED_LINE + 1), ""), 1):
                if len(line) > LONGEST_SAVED_LINE:
                    raise self.too_long(number, LONGEST_SAVED_LINE)
                yield line

    @contextmanager
    def _as_text(self) -> Iterator[IO[str]]:
        encoding = encoding_of(self.head)
        self._file.seek(0)
        text = io.TextIOWrapper(self._file, encoding, AS_SAVED if "utf-8" in encoding else "replace")
        try:
            yield text
        finally:
            if not self._file.closed:
                text.detach()

    def problem(self, line: int, words: str) -> Problem:
        return Problem(f"{self.name}, line {line}: {words}")

    def too_long(self, line: int, longest: int) -> Problem:
        return self.problem(line, f"a line may have {longest} characters. Break it up.")


def quoted(text: str) -> str:
    """Enough of a file's text to find it by."""
    return repr(text[:40].encode(errors=AS_SAVED).decode(errors="replace"))
