"""Cuts a scanner's bytes into lines, and deals with its parity, prefix, suffix and lines to ignore."""

import fnmatch
import re

from controller.settings.reader import Reader
from drivers.readers.line import without_parity

LONGEST_LINE = 8192
KEPT_NOISE = 64  # bytes of a bad line that are journalled

NOISE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffd]")
_STRAY = rb"\A\0*+[^\x20-\x7e]{0,2}\0*+"  # noise that a reader makes as it begins to send


class Lines:
    """A line that comes out longer than `LONGEST_LINE` is only the start of one."""

    def __init__(self, reader: Reader) -> None:
        self._prefix, self._framing = reader.prefix, reader.framing
        self._ignored = [re.compile(fnmatch.translate(each.strip()), re.IGNORECASE) for each in reader.ignore]
        suffix = reader.suffix.strip("\r\n").encode()
        self._line_end = re.compile(b"|".join(filter(None, (re.escape(suffix), rb"[\r\n]"))))
        self._stray = re.compile(_STRAY + b"(?=%b)" % re.escape(reader.prefix.encode()))
        self.rest = b""  # of a line that has not ended
        self._overlong = False

    def feed(self, data: bytes) -> list[bytes]:
        *lines, self.rest = self._line_end.split(self.rest + without_parity(data, self._framing))
        if self._overlong and lines:
            self._overlong, lines = False, lines[1:]
        if len(self.rest) > LONGEST_LINE + KEPT_NOISE:  # the margin may be the start of a suffix
            lines += [] if self._overlong else [self.rest]
            self._overlong, self.rest = True, self.rest[-KEPT_NOISE:]
        return list(filter(None, lines))

    def silence(self) -> list[bytes]:
        """Ends the line that has begun."""
        lines = [self.rest] if self.rest.strip(b"\0") and not self._overlong else []
        self.rest, self._overlong = b"", False
        return lines

    def text(self, line: bytes) -> str:
        return (self._stray.sub(b"", line) if self._prefix else line).decode(errors="replace")

    def runs_on(self, text: str) -> bool:
        """Whether a comment hides a second message. One damaged bit turns the suffix ETX into `#`."""
        message, _, comment = text.removeprefix(self._prefix).partition("#")
        return bool(self._prefix and message.strip()) and self._prefix in comment

    def ignores(self, text: str) -> bool:
        forms = (text.strip(), text.removeprefix(self._prefix).strip())
        return any(pattern.match(form) for pattern in self._ignored for form in forms)

    def bare(self, text: str) -> str:
        """Without its prefix. Empty for a line to ignore."""
        if self.ignores(text):
            return ""
        return (text.replace(self._prefix, " ") if self._prefix else text).strip(" \t\r\n")

    def code(self, line: bytes) -> str | None:
        """As `reader.codes` would hold it. Empty for a line to ignore, and None for noise."""
        code = self.bare(self.text(line))
        return None if len(line) > LONGEST_LINE or NOISE.search(code) else code.strip().upper()
