"""`shoectl replay`: judge a recording, and store nothing."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated

import typer

from controller.cli.shared.options import ConfigOption, JsonOption, config_from
from controller.game.baccarat.tableau import Tableau
from controller.game.rules import Close, Rules
from controller.game.values import replace
from controller.journal.records import Record
from controller.problem import Problem
from controller.reports.lines import counted, line_of, printable, tally
from controller.technician.replay.referee import Referee, begin
from controller.technician.replay.sheet import fits, judged
from drivers.readers.recording import Format, Recording
from drivers.readers.recording.reasons import other_file
from drivers.readers.recording.saved import CHUNK, Saved
from drivers.readers.recording.sheet import NAME_THE_HANDS, Sheet, why_no_sheet
from drivers.readers.recording.shoes import shoes_of

LARGEST = 1 << 30


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Raw bytes, a terminal's log, a sheet or text; - is stdin.")
    ],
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
            help="What ends a coup: the file's END or result (call, reader, button), or its last owed card "
            "(rules, timer). By default the first, if the file has any.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Judge a recording of a reader, a sheet of coups, or typed cards. Exits with 1 if it holds a misdeal."""
    settings = config_from(config)
    rules = settings.game_rules()
    counts: Counter[str] = Counter()
    notes: list[str] = []
    with _seekable(file) as data:
        saved = Saved("stdin" if file == "-" else file, data)
        if form is None and (what := other_file(saved.head)):
            raise Problem(f"{saved.name} is {what}")
        if sheet := Sheet.of(saved) if form is Format.SHEET or not (form or protocol) else None:
            records = _of_sheet(sheet, saved.name, rules, notes)
        elif form is Format.SHEET:
            raise why_no_sheet(saved) or Problem(f"{saved.name} is not a sheet. {NAME_THE_HANDS}")
        else:
            try:
                recording = Recording(saved, settings.reader, protocol and protocol.lower(), form)
                has_close = recording.survey()
            except Problem as problem:
                raise why_no_sheet(saved) or problem from None
            records = _of_recording(recording, has_close, rules, close, notes)
        if rules.tableau != Tableau():
            print("These rules do not use the standard tableau.", file=sys.stderr)
        for record in records:
            counts[record["type"]] += 1
            table = f"Table {printable(record['table'])}: " if "table" in record else ""
            print(json.dumps(record) if as_json else table + line_of(record))
    sys.stdout.flush()
    print(tally(counts), *notes, sep="\n", file=sys.stderr)
    raise typer.Exit(1 if counts["misdeal"] else 0)


def _of_recording(
    recording: Recording, has_close: bool, rules: Rules, close: Close | None, notes: list[str]
) -> Iterator[Record]:
    by_rules = close in (Close.RULES, Close.TIMER) if close else not has_close
    if by_rules and not recording.numbered:
        notes.append("Cut into coups by the rules alone, with no END: a mistake cannot always be seen.")
    rules = replace(rules, close=Close.RULES if by_rules else Close.READER)
    referee = Referee(begin(rules, recording.numbered))
    for reading in recording.readings():
        yield from referee.hear(reading)
    notes += recording.notes
    if (coup := referee.state.coup).begun:
        cards = counted(len(coup.draws), "card")
        notes.append(f"The recording ends in shoe {coup.shoe} coup {coup.number}, unclosed after {cards}.")


def _of_sheet(sheet: Sheet, name: str, rules: Rules, notes: list[str]) -> Iterator[Record]:
    if not (shoes := shoes_of(sheet.rows())):
        raise Problem(
            f"{name} has a sheet's header, but no row with a coup's cards. Check that it is the right file."
        )
    yield from judged(shoes, rules)
    notes += (f"Left out {counted(rows, 'row')} {why}." for why, rows in sheet.left_out.items())
    if not sheet.has_winners:
        notes.append("No column is named winner or result, so none was checked.")
    if too_long := sum(not fits(shoe, rules) for shoe in shoes):
        notes.append(
            f"In {counted(too_long, 'shoe')} with more cards than {counted(rules.decks, 'deck')}, copies of a card "
            "were not counted. Add a shoe column, or give the table's --config."
        )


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
