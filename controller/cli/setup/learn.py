"""`shoectl learn`: it names each card, the technician scans it, and the codes file is written."""

import select
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.game.cards import POINTS
from controller.problem import Problem
from controller.settings.reader import Reader
from controller.technician.learn.lesson import Lesson
from controller.technician.learn.scans import NoCode, scans
from controller.technician.person import named
from controller.technician.service import refuse_while_running
from drivers.readers.ports import PORT_ERRORS, open_port, why_not

KEYS = "Type b and Enter to step back, or s and Enter to skip a card. Ctrl-C stops; run this again to go on."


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


def _teach(lesson: Lesson, reader: Reader) -> None:
    try:
        port = open_port(reader)
    except PORT_ERRORS as error:
        raise Problem(why_not(reader.port, error)) from None
    with closing(port):
        print(KEYS)
        heard = scans(port, reader)
        while wanted := lesson.wanted:
            deck, card = wanted
            of_decks = f"Deck {deck} of {lesson.decks}, card" if lesson.decks > 1 else "Card"
            place = f"{of_decks} {list(map(str, POINTS)).index(card) + 1} of 52"
            print(f"{place}: scan {named(card)} ({card}). ", end="", flush=True)
            print(_answer(lesson, heard, deck, card))


def _answer(lesson: Lesson, heard: Iterator[str | NoCode | None], deck: int, card: str) -> str:
    """To the next scan or typed line."""
    while (scan := next(heard)) is None:
        match _typed():
            case None:
                continue
            case "b" | "back":
                return lesson.back()
            case "s" | "skip":
                lesson.skip()
                return "Skipped."
            case _:
                return KEYS
    refusal = scan.why if isinstance(scan, NoCode) else lesson.take(scan, deck, card)
    return f"\aRefused. {refusal}" if refusal else ascii(scan)[1:-1]


def _typed() -> str | None:
    """A line, if one is waiting. It is read with no buffer, since `select` cannot see into one."""
    with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keyboard:
        if select.select([keyboard], [], [], 0)[0] and (line := keyboard.readline(256)):
            return line.decode(errors="replace").strip().lower()
    return None
