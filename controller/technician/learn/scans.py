"""The codes that a reader sends, before they have a meaning."""

import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from controller.problem import Problem
from controller.settings.codes import WORDS
from controller.settings.reader import Reader
from controller.technician.doctor.deduce import NO_READ
from drivers.readers.lines import Lines
from drivers.readers.ports import LOOK_SECONDS, PORT_ERRORS, Port
from drivers.readers.recording.terminal import is_prose
from drivers.readers.text import LABEL

PATIENCE_SECONDS = 2.0  # for bytes to end in a line
DOCTOR = "If that happens again, run `sudo shoectl doctor`."


class NoCode(NamedTuple):
    why: str


def scans(port: Port, reader: Reader) -> Iterator[str | NoCode | None]:
    """Each code, less a tag's repeats. None comes after each short look, so that the caller can do other things."""
    lines = Lines(reader)
    seen: dict[str | None, float] = {}
    heard_at = 0.0
    while True:
        try:
            port.wait(LOOK_SECONDS)
            data, now = port.read(), time.monotonic()
        except PORT_ERRORS:
            raise Problem(f"{reader.port} has gone. Plug it in, and run this again to go on.") from None
        ended = lines.feed(data)
        if data:
            heard_at = now
        elif now - heard_at >= (reader.idle_seconds or PATIENCE_SECONDS):
            ended = lines.silence()
            if not reader.idle_seconds and any(lines.code(line) != "" for line in ended):
                yield NoCode(f"Bytes came, but no line end. {DOCTOR}")
                continue
        for line in ended:
            code = _without_place(lines.code(line))
            repeated = now - seen.get(code, float("-inf")) < reader.double_scan_seconds
            if code != "" and not repeated:
                yield _judged(code)
            seen[code] = time.monotonic()  # after the caller's save, which may be slow on an SD card
        yield None


def _without_place(code: str | None) -> str | None:
    """A tag is the same card on any antenna. But B1:22:33:44 is all one tag."""
    return LABEL.sub("", code) if code and not re.fullmatch(r"B\d(:[0-9A-F]{2}){3,}", code) else code


def _judged(code: str | None) -> str | NoCode:
    if code is None:
        return NoCode(f"That was noise. {DOCTOR}")
    if NO_READ.fullmatch(code) or code in WORDS:
        return NoCode(f"The reader says {code[:40]!a}.")
    if " " in code and is_prose(code) and not re.search(r"[0-9A-F]{3}\W*$", code):
        return NoCode(f"{code[:40]!a} is no code. If the reader adds such lines, list them in reader.ignore.")
    return code
