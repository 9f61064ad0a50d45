"""`shoectl export`: the journal's records, for another program or a spreadsheet."""

import io
import json
import sys
from enum import StrEnum
from typing import Annotated

import typer

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.problem import Problem
from controller.reports.spreadsheet import write_csv
from controller.reports.starts import house_wagers


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


def command(
    config: ConfigOption = None,
    journal: JournalOption = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="JSON lines, or CSV for a spreadsheet.")
    ] = Format.JSONL,
    shoe: reading.ShoeOption = None,
    day: reading.DayOption = None,
    start: reading.FromOption = None,
    end: reading.ToOption = None,
    decimal_comma: Annotated[
        bool, typer.Option("--decimal-comma", help="CSV with 0,95 and semicolons, as in most of Europe.")
    ] = False,
) -> None:
    """Print each coup once, as finally ruled, with every misdeal, ruling and refused stake."""
    if decimal_comma and form is not Format.CSV:
        raise Problem("--decimal-comma is for CSV. Add --format csv.")
    settings = config_from(config)
    with (
        reading.extract_of(settings, journal, shoe, day, start, end) as extract,
        reading.progress_bar("Exporting", wanted=not sys.stdout.isatty()) as progress,
    ):
        records = (placed.record for placed in extract.records(progress))
        if form is Format.CSV:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", newline="")
            write_csv(
                records, sys.stdout, reading.calendar_of(settings), decimal_comma, house_wagers(extract)
            )
        else:
            sys.stdout.writelines(json.dumps(record) + "\n" for record in records)
