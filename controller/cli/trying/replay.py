"""`shoectl replay`: judge a recording, and store nothing."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated

import typer

from controller.cli.shared.options import ConfigOption, JsonOption, config_from
from controller.game import inputs as inp
from controller.game.baccarat.tableau import Tableau
from controller.game.coup import Status
from controller.game.play.state import State
from controller.game.rules import Close, Rules
from controller.game.step import step
from controller.journal.records import record_of
from controller.problem import Problem
from controller.reports.lines import counted, line_of, tally
from drivers.readers.recording import CHUNK, Format, Recording

LARGEST = 1 << 30


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Raw bytes, a hex dump or text; - is stdin.")],
    config: ConfigOption = None,
    protocol: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default told from the content.")
    ] = None,
    form: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default told from the content."),
    ] = None,
    close: Annotated[
        Close | None,
        typer.Option(
            case_sensitive=False,
            help="What ends a coup: the file's END or result (reader, button), or its last owed card "
            "(rules, timer). By default the first, if the file has any.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Judge a recording of a reader, or cards typed in a file. Exits with 1 if it holds a misdeal."""
    settings = config_from(config)
    name = "stdin" if file == "-" else file
    with _seekable(file) as data:
        recording = Recording(name, data, settings.reader, protocol and protocol.lower(), form)
        has_close = recording.survey()
        by_rules = close in (Close.RULES, Close.TIMER) if close else not has_close
        rules = replace(settings.game_rules(), close=Close.RULES if by_rules else Close.READER)
        if rules.tableau != Tableau():
            print("These rules do not use the standard tableau.", file=sys.stderr)
        if by_rules and not recording.numbered:
            print(
                "Cut into coups by the rules alone, with no END: a mistake cannot always be seen.",
                file=sys.stderr,
            )
        counts = _judge(recording, rules, as_json)
    raise typer.Exit(1 if counts["misdeal"] else 0)


def _judge(recording: Recording, rules: Rules, as_json: bool) -> Counter[str]:
    state, _ = step(State(), inp.Started("replay", rules))
    state, _ = step(state, inp.Connected(recording.numbered))
    counts: Counter[str] = Counter()
    for reading in recording.readings():
        state, events = step(state, reading)
        for event in events:
            if record := record_of(event):
                counts[record["type"]] += 1
                print(json.dumps(record) if as_json else line_of(record))
    sys.stdout.flush()
    print(tally(counts), file=sys.stderr)
    if (coup := state.coup).status is Status.OPEN:
        cards = f"{counted(len(coup.draws), 'card')}"
        print(
            f"The recording ends in shoe {coup.shoe} coup {coup.number}, unclosed after {cards}.",
            file=sys.stderr,
        )
    return counts


@contextmanager
def _seekable(file: str) -> Iterator[IO[bytes]]:
    too_large = Problem(f"{file}: a recording may have {LARGEST >> 20} MB at most. Split it.")
    if file != "-" and Path(file).is_char_device():
        raise Problem(f"{file} is a device. Record it with `shoectl capture`, and replay that file.")
    with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
        if file != "-" and source.seekable():
            if os.fstat(source.fileno()).st_size > LARGEST:
                raise too_large
            yield source
            return
        with TemporaryFile() as copy:
            while chunk := source.read(CHUNK):
                if copy.write(chunk) and copy.tell() > LARGEST:
                    raise too_large
            yield copy
