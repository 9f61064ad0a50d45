"""A file as somebody saved it: its bytes, or its lines in whichever encoding it has."""

import io
from collections.abc import Iterator
from typing import IO

from controller.problem import Problem
from controller.settings.text import encoding_of

CHUNK = 65_536
LONGEST_SAVED_LINE = 1 << 24  # a hex dump may be all on one line
AS_SAVED = "surrogateescape"  # a byte that is no UTF-8 survives in a str


class Saved:
    """It can be read any number of times, one reading at a time, in constant memory."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name, self._file = name, file
        self.head = next(self.chunks(), b"")
        self._encoding = encoding_of(self.head)

    def chunks(self) -> Iterator[bytes]:
        self._file.seek(0)
        return iter(lambda: self._file.read(CHUNK), b"")

    def lines(self, strict: bool = True) -> Iterator[tuple[int, str]]:
        """Numbered from 1. An overlong line is refused, or if not `strict` ends them."""
        self._file.seek(0)
        errors = AS_SAVED if self._encoding.startswith("utf-8") else "replace"
        file = io.TextIOWrapper(self._file, self._encoding, errors)
        try:
            for number, line in enumerate(iter(lambda: file.readline(CHUNK), ""), 1):
                if not line.endswith("\n"):
                    if not (strict or line.isascii()):  # raw bytes: a look at them need not hold them all
                        yield number, line
                        return
                    line += file.readline(LONGEST_SAVED_LINE + 1 - len(line))
                if len(line) <= LONGEST_SAVED_LINE:
                    yield number, line
                elif strict:
                    raise self.too_long(number, LONGEST_SAVED_LINE)
                else:
                    return
        finally:
            if not self._file.closed:
                file.detach()

    def problem(self, line: int, words: str) -> Problem:
        return Problem(f"{self.name}, line {line}: {words}")

    def too_long(self, line: int, longest: int) -> Problem:
        return self.problem(line, f"a line may have {longest} characters. Break it up.")


def quoted(text: str) -> str:
    """Enough of a file's text to find it by."""
    return repr(text[:40].encode(errors=AS_SAVED).decode(errors="replace"))
