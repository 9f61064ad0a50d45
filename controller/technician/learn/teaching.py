"""Names each card, and takes the code that the reader then sends, or the key that the technician types."""

import re
import select
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from math import inf

from controller.game.cards import POINTS
from controller.settings.codes import WORDS
from controller.technician.doctor.deduce import NO_READ
from controller.technician.learn.lesson import Lesson
from controller.technician.person import named
from controller.technician.tap import Tap
from drivers.readers.lines import Lines
from drivers.readers.recording.terminal import is_prose
from drivers.readers.text import LABEL

PATIENCE_SECONDS = 2.0  # for bytes to end in a line
DOCTOR = "If that happens again, run `sudo shoectl doctor`."
KEYS = "Type b and Enter to step back, or s and Enter to skip a card. Ctrl-C stops; run this again to go on."
WAITING, NOISE = "", "\0"  # in place of a code


def teach(lesson: Lesson, tap: Tap) -> None:
    print(KEYS)
    scans = _scans(tap)
    while wanted := lesson.wanted:
        deck, card = wanted
        of_decks = f"Deck {deck} of {lesson.decks}, card" if lesson.decks > 1 else "Card"
        number = list(map(str, POINTS)).index(card) + 1
        print(f"{of_decks} {number} of 52: scan {named(card)} ({card}). ", end="", flush=True)
        print(_answer(lesson, scans, deck, card))


def _answer(lesson: Lesson, scans: Iterator[str], deck: int, card: str) -> str:
    """To the next scan or typed line."""
    while (code := next(scans)) == WAITING:
        match _typed():
            case "b" | "back":
                return lesson.back()
            case "s" | "skip":
                return lesson.skip(card)
            case str():
                return KEYS
    refusal = _why_no_code(code) or lesson.take(code, deck, card)
    return f"\aRefused. {refusal}" if refusal else ascii(code)[1:-1]


def _scans(tap: Tap) -> Iterator[str]:
    """Each code, without a tag's repeats. `WAITING` comes after each short look at the port."""
    reader, lines = tap.reader, Lines(tap.reader)
    seen: dict[str, float] = {}
    heard_at = 0.0
    while True:
        data, _ = tap.look()
        ended, now = lines.feed(data), time.monotonic()
        if data:
            heard_at = now
        elif now - heard_at >= (reader.idle_seconds or PATIENCE_SECONDS):
            ended = lines.silence()
            if not reader.idle_seconds and any(lines.code(line) != "" for line in ended):
                yield NOISE
                continue
        for line in ended:
            code = _without_place(lines.code(line))
            if code and now - seen.get(code, -inf) >= reader.double_scan_seconds:
                yield code
            seen[code] = time.monotonic()  # after the lesson's save, which may be slow on an SD card
        yield WAITING


def _without_place(code: str | None) -> str:
    """A tag is the same card on any antenna. But B1:22:33:44 is all one tag."""
    if code is None:
        return NOISE
    return code if re.fullmatch(r"B\d(:[0-9A-F]{2}){3,}", code) else LABEL.sub("", code)


def _why_no_code(code: str) -> str:
    if code == NOISE:
        return f"That was noise, or had no line end. {DOCTOR}"
    if NO_READ.fullmatch(code) or code in WORDS:
        return f"The reader says {code[:40]!a}."
    if " " in code and is_prose(code) and not re.search(r"[0-9A-F]{3}\W*$", code):
        return f"{code[:40]!a} is no code. If the reader adds such lines, list them in reader.ignore."
    return ""


def _typed() -> str | None:
    """A line, if one is waiting. It is read with no buffer, since `select` cannot see into one."""
    with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keyboard:
        if select.select([keyboard], [], [], 0)[0] and (line := keyboard.readline(256)):
            return line.decode(errors="replace").strip().lower()
    return None
