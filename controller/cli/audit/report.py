"""`shoectl report`: how a shoe or a day went."""

import sys
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.cli.shared.terminal import print_table, print_text
from controller.journal.export import records
from controller.journal.search import span_of
from controller.journal.store import Journal
from controller.journal.verify import Head
from controller.reports.figures import Report
from controller.reports.grids import Grid, headlines, span, tables
from controller.reports.happenings import changes_for, happenings
from controller.reports.page import page
from controller.reports.starts import table_at


class Format(StrEnum):
    TEXT = "text"
    HTML = "html"


def command(
    config: ConfigOption = None,
    journal: JournalOption = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="Text, or one HTML page with charts.")
    ] = Format.TEXT,
    shoe: reading.ShoeOption = None,
    day: reading.DayOption = None,
    start: reading.FromOption = None,
    end: reading.ToOption = None,
) -> None:
    """Results beside their expectation, the table's win, misdeals, rulings, outages and changes of rules."""
    settings = config_from(config)
    report = Report(reading.calendar_of(settings))
    period = reading.period_of(report.calendar, day, start, end)
    with (
        Journal.read(journal or settings.journal.path) as source,
        reading.progress_bar("Reading") as progress,
    ):
        head = source.head()
        for placed in records(source, shoe, period, progress):
            report.add(placed)
        during = happenings(source, span_of(source, shoe), period)
        for happening in chain(changes_for(source, shoe, period), during):
            report.add_happening(happening)
        named = " and ".join(report.tables) or table_at(source, shoe, period) or settings.table.id

    chosen = {"shoe": shoe, "gaming day": day and report.calendar.named_day(day), "from": start, "to": end}
    title = f"Table {named}" + "".join(f", {words} {value}" for words, value in chosen.items() if value)
    footer = 'A report does not check the journal: "shoectl verify" does.'
    if head and isinstance(head.hash, bytes):
        footer += f" Head: {Head(head.seq, head.hash)}"
    if form is Format.HTML:
        sys.stdout.buffer.write(page(report, title, footer).encode())
        sys.stdout.flush()
        return
    print_table(Grid(title, (), "<>", list(headlines(report).items()), span(report)))
    for table in tables(report):
        print_table(table)
    print_text(footer)
