"""`shoectl report`: how a shoe or a day went."""

import json
import sys
from contextlib import suppress
from enum import StrEnum
from itertools import chain
from typing import Annotated

import typer

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.cli.shared.terminal import print_table, print_text
from controller.journal.entry import Damaged
from controller.journal.export import choose, leaving_out
from controller.journal.search import span_of
from controller.journal.store import Journal
from controller.journal.verify import Head
from controller.reports.data import figures
from controller.reports.figures import Report
from controller.reports.grids import Grid, headlines, span, tables
from controller.reports.happenings import changes_for, happenings
from controller.reports.page import page
from controller.reports.shoes import counts, records_packs
from controller.reports.starts import table_at


class Format(StrEnum):
    TEXT = "text"
    HTML = "html"
    JSON = "json"


def command(
    config: ConfigOption = None,
    journal: JournalOption = None,
    form: Annotated[
        Format,
        typer.Option("--format", case_sensitive=False, help="Text, one HTML page with charts, or JSON."),
    ] = Format.TEXT,
    shoe: reading.ShoeOption = None,
    day: reading.DayOption = None,
    start: reading.FromOption = None,
    end: reading.ToOption = None,
) -> None:
    """Results, the table's win, the cards of each shoe, misdeals, rulings, breaks and changes of rules."""
    settings = config_from(config)
    report = Report(reading.calendar_of(settings))
    period = reading.period_of(report.calendar, day, start, end)
    head, left_out = None, list[str]()
    with (
        Journal.read(journal or settings.journal.path, cut_short=True) as source,
        reading.progress_bar("Reading") as progress,
    ):
        with suppress(Damaged):
            head = source.head()
        choice = choose(source, shoe, period)
        for placed in choice.records(source, progress, left_out):
            report.add(placed)
        for count, breaks in counts(source, choice):
            report.add_shoe(count, breaks)
        report.records_packs = records_packs(source)
        during = happenings(source, span_of(source, shoe), period)
        for happening in chain(changes_for(source, shoe, period), during):
            report.add_happening(happening)
        named = " and ".join(report.tables) or table_at(source, shoe, period) or settings.table.id

    chosen = {"shoe": shoe, "gaming day": day and report.calendar.named_day(day), "from": start, "to": end}
    title = f"Table {named}" + "".join(f", {words} {value}" for words, value in chosen.items() if value)
    footer = 'A report does not check the journal: "shoectl verify" does.'
    if left_out:
        footer = f"The journal is damaged, and this report leaves out: {'; '.join(left_out)}. {footer}"
    if head and isinstance(head.hash, bytes):
        footer += f" Head: {Head(head.seq, head.hash)}"
    with leaving_out() as damage:
        damage += left_out
        if form is Format.JSON:
            print(json.dumps(figures(report) | {"left_out": left_out}, indent=2))
            return
        if form is Format.HTML:
            sys.stdout.buffer.write(page(report, title, footer).encode())
            sys.stdout.flush()
            return
        print_table(Grid(title, (), "<>", list(headlines(report).items()), span(report)))
        for table in tables(report):
            print_table(table)
        print_text(footer)
