"""`shoectl learn`: it names each card, the technician scans it, and the codes file is written."""

import csv
import io
import os
import re
import select
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.setup.doctor.deduce import NO_READ
from controller.cli.shared.options import ConfigOption, config_from
from controller.cli.shared.service import refuse_while_running
from controller.game.cards import POINTS, RANKS
from controller.problem import Problem
from controller.saving import save
from controller.settings.codes import SUIT_NAMES, WORDS, read_codes
from controller.settings.reader import Reader
from drivers.readers.lines import Lines
from drivers.readers.ports import LOOK_SECONDS, PORT_ERRORS, Port, open_port, why_not
from drivers.readers.recording.terminal import is_prose
from drivers.readers.text import LABEL

HEADER = ["code", "card"]
PATIENCE_SECONDS = 2.0  # for bytes to end in a line
DOCTOR = "If that happens again, run `sudo shoectl doctor`."
KEYS = "Type b and Enter to step back, or s and Enter to skip a card. Ctrl-C stops; run this again to go on."

_FORMULA = re.compile("^(?=[-=+@'])")  # an apostrophe there keeps a spreadsheet off it
_RANK_NAMES = dict(zip(RANKS, ["ace", *map(str, range(2, 11)), "jack", "queen", "king"], strict=True))


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="By default reader.codes_file.")
    ] = None,
    config: ConfigOption = None,
    decks: Annotated[
        int | None,
        typer.Option(min=1, max=8, help="Decks to scan. By default rules.decks if reader.unique, or else 1."),
    ] = None,
) -> None:
    """Scan each card as it is named, to write the reader's codes file. Exits with 1 until that is whole."""
    settings = config_from(config)
    reader = settings.reader
    if reader.protocol != "text":
        raise Problem(
            f'Only a "text" reader has codes to learn, and reader.protocol is "{reader.protocol}". '
            "`sudo shoectl doctor` prints the [reader] section that yours needs."
        )
    if not (path := file or reader.codes_file):
        raise Problem(
            'There is no file to write. Add codes_file = "cards.csv" under [reader], or name a FILE.'
        )
    refuse_while_running(settings, "the reader")
    lesson = Lesson(path, reader, decks or (settings.rules.decks if reader.unique else 1))
    try:
        if lesson.wanted is not None:
            _teach(lesson, reader)
    except KeyboardInterrupt:
        print()
    if left := lesson.left:
        print(f"{path} has {len(lesson.codes)} codes, and lacks {left}. Run this again to go on.")
        raise typer.Exit(1)
    print(f"{path} is whole, with {len(lesson.codes)} codes.")
    if path.absolute() != reader.codes_file:
        print(f"Under [reader], set codes_file = {str(path.absolute())!r}.")
    if lesson.decks > 1 and not reader.unique:
        print("Under [reader], set unique = true, so that a card seen twice in a shoe is caught.")
    elif not reader.unique:
        print(
            "If each deck has codes of its own, as RFID tags do, set reader.unique = true and run this again."
        )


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


def named(meaning: str) -> str:
    return f"the {_RANK_NAMES[meaning[0]]} of {SUIT_NAMES[meaning[1]]}" if meaning in POINTS else meaning


def _learned_anywhere(path: Path | None) -> dict[str, str]:
    try:
        return read_codes(path) if path else {}
    except (OSError, ValueError):
        return {}


def _learned(path: Path) -> dict[str, str]:
    """Somebody's own sheet is never written over: its other columns would be lost."""
    try:
        codes = read_codes(path)
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise Problem(f"{error}.") from None
    lines = list(filter(str.strip, path.read_text("utf-8-sig", errors="replace").splitlines()))
    if lines and (re.findall(r"\w+", lines[0].lower()) != HEADER or len(lines) > len(codes) + 1):
        raise Problem(f"{path} is not as `learn` writes it, and has been left as it is. Name a new FILE.")
    return codes


def _teach(lesson: Lesson, reader: Reader) -> None:
    try:
        port = open_port(reader)
    except PORT_ERRORS as error:
        raise Problem(why_not(reader.port, error)) from None
    with closing(port):
        print(KEYS)
        happenings = _happenings(port, reader)
        while wanted := lesson.wanted:
            deck, card = wanted
            of_decks = f"Deck {deck} of {lesson.decks}, card" if lesson.decks > 1 else "Card"
            place = f"{of_decks} {list(map(str, POINTS)).index(card) + 1} of 52"
            print(f"{place}: scan {named(card)} ({card}). ", end="", flush=True)
            match next(happenings):
                case "code", code:
                    refusal = lesson.take(code, deck, card)
                    print(f"\aRefused. {refusal}" if refusal else ascii(code)[1:-1])
                case "trouble", words:
                    print(f"\aRefused. {words}")
                case "typed", "b" | "back":
                    print(lesson.back())
                case "typed", "s" | "skip":
                    lesson.skip()
                    print("Skipped.")
                case _:
                    print(KEYS)


def _happenings(port: Port, reader: Reader) -> Iterator[tuple[str, str]]:
    """Each scan, less a tag's repeats, and each line that is typed."""
    lines, keyboard = Lines(reader), _Keyboard()
    seen: dict[str | None, float] = {}
    heard_at = 0.0
    while True:
        try:
            port.wait(LOOK_SECONDS)
            data = port.read()
        except PORT_ERRORS:
            print()
            raise Problem(f"{reader.port} has gone. Plug it in, and run this again to go on.") from None
        now = time.monotonic()
        scans = lines.feed(data)
        if data:
            heard_at = now
        elif now - heard_at >= (reader.idle_seconds or PATIENCE_SECONDS):
            scans = lines.silence()
            if not reader.idle_seconds and any(lines.code(scan) != "" for scan in scans):
                yield "trouble", f"Bytes came, but no line end. {DOCTOR}"
                continue
        for scan in scans:
            code = _unplaced(lines.code(scan))
            repeated = now - seen.get(code, float("-inf")) < reader.double_scan_seconds
            if code != "" and not repeated:
                yield _judged(code)
            seen[code] = time.monotonic()  # after the save, which a slow card may have drawn out
        yield from (("typed", line) for line in keyboard.lines())


def _unplaced(code: str | None) -> str | None:
    """A tag is the same card on any antenna. But B1:22:33:44 is all one tag."""
    return LABEL.sub("", code) if code and not re.fullmatch(r"B\d(:[0-9A-F]{2}){3,}", code) else code


def _judged(code: str | None) -> tuple[str, str]:
    if code is None:
        return "trouble", f"That was noise. {DOCTOR}"
    if NO_READ.fullmatch(code) or code in WORDS:
        return "trouble", f"The reader says {code[:40]!a}."
    if " " in code and is_prose(code) and not re.search(r"[0-9A-F]{3}\W*$", code):
        return (
            "trouble",
            f"{code[:40]!a} is no code. If the reader adds such lines, list them in reader.ignore.",
        )
    return "code", code


class _Keyboard:
    """The technician's, if there is one."""

    def __init__(self) -> None:
        self._rest = b""
        self._open = True

    def lines(self) -> list[str]:
        try:
            if self._open and select.select([sys.stdin], [], [], 0)[0]:
                self._open = bool(data := os.read(sys.stdin.fileno(), 256))
                self._rest = self._rest[-256:] + data
        except (OSError, ValueError):
            self._open = False
        *lines, self._rest = self._rest.split(b"\n")
        return [line.decode(errors="replace").strip().lower() for line in lines]
