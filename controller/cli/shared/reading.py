"""What the commands that read a journal share: choosing a part of it, and showing progress."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from controller.journal.period import Calendar, Period
from controller.journal.store import Progress
from controller.problem import Problem
from controller.settings.config import Config

ShoeOption = Annotated[int | None, typer.Option(metavar="N", min=1, max=10**9, help="Only this shoe.")]
DayOption = Annotated[
    str | None, typer.Option(metavar="DATE", help="Only this gaming day: 2025-03-14, today or yesterday.")
]
FromOption = Annotated[
    str | None, typer.Option("--from", metavar="TIME", help="A gaming day, or house time: 2025-03-14T21:30.")
]
ToOption = Annotated[
    str | None, typer.Option("--to", metavar="TIME", help="To the end of this gaming day, or to this time.")
]


def calendar_of(config: Config) -> Calendar:
    return Calendar.of(config.table.time_zone, config.table.day_start)


def period_of(calendar: Calendar, day: str | None, start: str | None, end: str | None) -> Period:
    if day is None:
        return calendar.between(start, end)
    if start is not None or end is not None:
        raise Problem("--day cannot go with --from or --to. Give one or the other.")
    return calendar.day(day)


@contextmanager
def progress_bar(doing: str, wanted: bool = True) -> Iterator[Progress | None]:
    """On a terminal only."""
    if not (wanted and sys.stderr.isatty()):
        yield None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
