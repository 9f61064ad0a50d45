"""`shoectl report`: how a shoe or a day went."""

import json
import sys
from enum import StrEnum
from typing import Annotated

import typer

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.cli.shared.terminal import print_table, print_text
from controller.reports.data import figures
from controller.reports.figures import Report
from controller.reports.grids import Grid, footer, headlines, span, tables
from controller.reports.page import page


class Format(StrEnum):
    TEXT = "text"
    HTML = "html"
    JSON = "json"


def command(
    config: ConfigOption = None,
    journal: JournalOption = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="Text, HTML with charts, or JSON.")
    ] = Format.TEXT,
    shoe: reading.ShoeOption = None,
    day: reading.DayOption = None,
    start: reading.FromOption = None,
    end: reading.ToOption = None,
) -> None:
    """Results, the table's win, the cards of each shoe, misdeals, rulings, breaks and changes of rules."""
    settings = config_from(config)
    calendar = reading.calendar_of(settings)
    with reading.extract_of(settings, journal, shoe, day, start, end) as extract:
        with reading.progress_bar("Reading") as progress:
            report = Report(extract, calendar, progress)
        chosen = {"shoe": shoe, "gaming day": day and calendar.named_day(day), "from": start, "to": end}
        title = f"Table {' and '.join(report.tables) or settings.table.id}"
        title += "".join(f", {words} {value}" for words, value in chosen.items() if value)
        if form is Format.JSON:
            print(json.dumps(figures(report), indent=2))
        elif form is Format.HTML:
            sys.stdout.buffer.write(page(report, title).encode())
        else:
            print_table(Grid(title, (), "<>", list(headlines(report).items()), span(report)))
            for table in tables(report):
                print_table(table)
            print_text(footer(report))
