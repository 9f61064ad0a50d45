"""`shoectl learn`: it names each card, the technician scans it, and the codes file is written."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.problem import Problem
from controller.technician.learn.lesson import Lesson
from controller.technician.learn.teaching import teach
from controller.technician.service import refuse_while_running
from controller.technician.tap import Tap


def command(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Or reader.codes_file.")] = None,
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
        raise Problem('Only a "text" reader has codes to learn. `sudo shoectl doctor` says what yours is.')
    if not (path := file or reader.codes_file):
        raise Problem('There is no file to write. Name one, or add codes_file = "cards.csv" under [reader].')
    refuse_while_running(settings, "the reader")
    lesson = Lesson(path, reader, decks or (settings.rules.decks if reader.unique else 1))
    try:
        if lesson.wanted:
            with closing(Tap(reader)) as tap:
                teach(lesson, tap)
    except KeyboardInterrupt:
        print()
    if lesson.left:
        print(f"{path} has {len(lesson.codes)} codes, and lacks {lesson.left}. Run this again to go on.")
        raise typer.Exit(1)
    print(f"{path} is whole, with {len(lesson.codes)} codes.")
    if path.absolute() != reader.codes_file:
        print(f"Under [reader], set codes_file = {str(path.absolute())!r}.")
    if not reader.unique:
        print("If each deck has its own codes, as with RFID, set reader.unique = true and run this again.")
