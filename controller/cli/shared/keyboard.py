"""Dealing from a terminal: each word goes to the table as soon as a space or Enter ends it."""

import codecs
import os
import re
import select
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from rich.console import Group, RenderableType
from rich.live import Live
from rich.text import Text

from controller.cli.shared.felt import Status
from controller.daemon.client import Declined, Unreachable, ask
from controller.problem import Problem

WORDS = "9S or 10h, ? if unread, END to close, UNDO, BURN:?, CUT, SHOE. Space sends."
REDRAW_SECONDS = 0.15
LONGEST_LINE = 4096
CTRL_D, CTRL_U, ESCAPE, ERASE = "\x04", "\x15", "\x1b", "\x7f\b"
_KEY_SEQUENCE = re.compile(r"\x1b[\[O][0-9;]*[A-Za-z~]")  # an arrow's would pass for a rank or a suit


def words_in(text: str) -> list[str]:
    return re.findall(r"""[^\s,;"'\ufeff]+""", re.sub(r"\s*:\s*", ":", text.partition("#")[0]))


def lines_of(stream: BinaryIO) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that has any, as it comes."""
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), b""), 1):
        if len(line) > LONGEST_LINE or b"\0" in line:
            raise Problem(f"Line {number} is not a line of cards. Give UTF-8 text, with a coup on each line.")
        if words := words_in(line.decode(errors="replace")):
            yield number, words


def send(socket: Path, words: list[str], by: str = "", seq: int | None = None) -> dict[str, Any]:
    try:
        return ask(socket, {"command": "deal", "words": words, "by": by, "seq": seq})
    except Declined as refusal:  # the word is quoted, so its index in the request adds nothing
        raise Declined(re.sub(r"^words\.\d+: (?=['\"])", "", str(refusal))) from None


def on_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


class Keyboard:
    """A word that the table refuses stays on the line. Otherwise the next card would take its place."""

    def __init__(self, socket: Path, by: str = "") -> None:
        self._socket, self._by = socket, by
        self._line = self._refusal = ""
        self._seq: int | None = None  # the table's, when it last answered
        self._unanswered_at: int | None = None  # the line may have been dealt, and must not be dealt twice

    def deal(
        self,
        draw: Callable[[Status], RenderableType],
        hint: Callable[[Status], str] = lambda _: WORDS,
        over: Callable[[], bool] = lambda: False,
    ) -> None:
        """Until Ctrl-D, or `over()`."""
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        with _key_by_key() as terminal, Live(auto_refresh=False) as screen:
            while not over():
                try:
                    status = ask(self._socket, {"command": "status"})
                    self._seq = status["health"]["seq"]
                    picture = [draw(status), Text(hint(status), "dim")]
                except Unreachable as gone:
                    if over():
                        return
                    picture = [Text(str(gone), "yellow")]
                if self._refusal:
                    picture[1:] = [Text(f"{self._refusal} Backspace corrects; Esc clears.", "yellow")]
                screen.update(Group(*picture, Text(f"> {self._line}█")), refresh=True)
                if select.select([terminal], [], [], REDRAW_SECONDS)[0]:
                    typed = os.read(terminal, LONGEST_LINE)
                    for key in _KEY_SEQUENCE.sub("", decode(typed)) if typed else CTRL_D:
                        if key == CTRL_D:
                            return
                        self._press(key)

    def _press(self, key: str) -> None:
        if key in ERASE:
            self._line = self._line[:-1]
        elif key in (CTRL_U, ESCAPE):
            self._line = ""
        elif key.isspace() or key in ",;":
            self._send()
        elif key.isprintable() and len(self._line) < LONGEST_LINE:
            self._line += key
        if not self._line.strip():
            self._refusal, self._unanswered_at = "", None

    def _send(self) -> None:
        if not (words := words_in(self._line)) or words[-1].endswith(":"):
            return
        try:
            self._seq = send(self._socket, words, self._by, self._unanswered_at)["seq"]
            self._line = ""
        except (Declined, Unreachable) as refusal:
            self._line, self._refusal = f"{self._line.rstrip()} ", str(refusal)
            if isinstance(refusal, Unreachable) and self._unanswered_at is None:
                self._unanswered_at = self._seq


@contextmanager
def _key_by_key() -> Iterator[int]:
    terminal = sys.stdin.fileno()
    before = termios.tcgetattr(terminal)
    tty.setcbreak(terminal, termios.TCSANOW)
    try:
        yield terminal
    finally:
        with suppress(termios.error):  # the terminal has gone
            termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
