"""`shoectl log`: recent coups, for a person to read."""

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Annotated

import typer

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.journal.period import Calendar
from controller.problem import Problem
from controller.reports import log
from controller.reports.happenings import Happening, What, taken_back_words
from controller.reports.lines import printable, stamp

RECENT = 20
LAST = f"Only the last N coups. By default {RECENT}, or all of a chosen shoe or time."


def command(
    config: ConfigOption = None,
    journal: JournalOption = None,
    last: Annotated[int | None, typer.Option("--last", "-n", metavar="N", min=0, help=LAST)] = None,
    shoe: reading.ShoeOption = None,
    day: reading.DayOption = None,
    start: reading.FromOption = None,
    end: reading.ToOption = None,
    misdeals: Annotated[
        bool,
        typer.Option("--misdeals", help="Only coups with a misdeal, void, ruling, note or refused stake."),
    ] = False,
    held: Annotated[bool, typer.Option("--held", help="Only closed coups that have no result yet.")] = False,
    dealer: Annotated[str | None, typer.Option(metavar="NAME", help="Only this dealer's coups.")] = None,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Then print each record as it comes, until Ctrl-C.")
    ] = False,
) -> None:
    """Show recent coups as finally ruled, with misdeals, rulings, outages and changes of rules."""
    if follow and end is not None:
        raise Problem("--follow cannot go with --to. Give one or the other.")
    if last is None and not (shoe or day or start or end):
        last = RECENT
    settings, wanted = config_from(config), log.Filter(misdeals, held, dealer)
    calendar = reading.calendar_of(settings)
    with reading.extract_of(settings, journal, shoe, day, start, end) as extract:
        told = log.so_far(extract, wanted, last)
        if not told and not follow:
            print("No coup matches." if extract.until > 0 else "The journal is empty.", file=sys.stderr)
        _print(told, calendar)
        if taken := Counter(t.dealer for t in told if isinstance(t, Happening) and t.what is What.TAKEN_BACK):
            print(printable(taken_back_words(taken)), flush=True)
        if follow:
            for fault in extract.left_out:
                print(f"Left out, as it is damaged: {fault}.", file=sys.stderr)
            with suppress(KeyboardInterrupt):
                _print(log.from_now_on(extract, wanted), calendar)


def _print(told: Iterable[log.Told], calendar: Calendar) -> None:
    warned = False
    for when, synced, words in chain.from_iterable(map(log.lines_of, told)):
        if not synced and not warned:
            warned = True
            print("A time marked ? is from a clock that was not synchronised.", file=sys.stderr)
        print(stamp(when, synced, calendar), printable(words), flush=True)
