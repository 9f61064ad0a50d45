"""What the commands that read a journal share: choosing a part of it, and showing progress."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from controller.journal.export import Extract
from controller.journal.period import Calendar
from controller.journal.store import Journal, Progress
from controller.problem import Problem
from controller.settings.config import Config

ShoeOption = Annotated[int | None, typer.Option(metavar="N", min=1, max=10**9, help="Only this shoe.")]
DayOption = Annotated[
    str | None, typer.Option(metavar="DATE", help="Only this gaming day: 2025-03-14, today or yesterday.")
]
FromOption = Annotated[
    str | None, typer.Option("--from", metavar="TIME", help="From this gaming day or time: 2025-03-14T21:30.")
]
ToOption = Annotated[
    str | None, typer.Option("--to", metavar="TIME", help="Up to this time, or to this gaming day's end.")
]


def calendar_of(config: Config) -> Calendar:
    return Calendar.of(config.table.time_zone, config.table.day_start)


@contextmanager
def extract_of(
    config: Config, path: Path | None, shoe: int | None, day: str | None, start: str | None, end: str | None
) -> Iterator[Extract]:
    """Any damage that the reading went past is raised at the end, after all the rest is printed."""
    if day is not None and (start, end) != (None, None):
        raise Problem("--day cannot go with --from or --to. Give one or the other.")
    calendar = calendar_of(config)
    period = calendar.between(start, end) if day is None else calendar.day(day)
    with Journal.read(path or config.journal.path, cut_short=True) as journal:
        yield (extract := Extract(journal, shoe, period))
    sys.stdout.flush()
    extract.check()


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
