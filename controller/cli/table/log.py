"""`shoectl log`: recent coups, for a person to read."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

import typer

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.journal import export
from controller.journal.period import ALWAYS, Calendar, Period
from controller.journal.records import Record, record_of, stamped
from controller.journal.store import Journal
from controller.problem import Problem
from controller.reports.lines import line_of

RECENT = 20
POLL_SECONDS = 0.25


class Filter(NamedTuple):
    misdeals: bool
    held: bool
    dealer: str | None

    def likes(self, coup: list[Record]) -> bool:
        """Given every record of one coup."""
        types = {record["type"] for record in coup}
        dealers = {str(record.get("dealer", "")).casefold() for record in coup}
        return (
            (not self.misdeals or types != {"coup"})
            and (not self.held or "held" in types)
            and (self.dealer is None or self.dealer.strip().casefold() in dealers)
        )


def command(
    config: ConfigOption = None,
    journal: JournalOption = None,
    last: Annotated[
        int | None,
        typer.Option(
            "--last",
            "-n",
            metavar="N",
            min=0,
            help=f"Only the last N coups. By default {RECENT}, or all of a chosen shoe or time.",
        ),
    ] = None,
    shoe: reading.ShoeOption = None,
    day: reading.DayOption = None,
    start: reading.FromOption = None,
    end: reading.ToOption = None,
    misdeals: Annotated[
        bool, typer.Option("--misdeals", help="Only coups with a misdeal, a void, a ruling or a late stake.")
    ] = False,
    held: Annotated[
        bool, typer.Option("--held", help="Only closed coups that still have no result.")
    ] = False,
    dealer: Annotated[str | None, typer.Option(metavar="NAME", help="Only this dealer's coups.")] = None,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Then print each record as it comes, until Ctrl-C.")
    ] = False,
) -> None:
    """Show recent coups as finally ruled, with their misdeals and rulings, in house time."""
    calendar = reading.calendar_of(config_from(config))
    period = reading.period_of(calendar, day, start, end)
    if follow and end is not None:
        raise Problem("--follow cannot go with --to. Give one or the other.")
    wanted = Filter(misdeals, held, dealer)
    with reading.open_journal(config, journal) as source:
        head = source.head()
        until = head.seq if head else 0
        if shoe is None and period == ALWAYS:
            records = _recent(source, until, wanted, RECENT if last is None else last)
        else:
            chosen = (placed.record for placed in export.records(source, shoe, period))
            records = _last(_sift((r for r in chosen if r["seq"] <= until), wanted), last)
        if not records and not follow:
            print("No coup matches." if until else "The journal is empty.", file=sys.stderr)
        _print(records, calendar)
        if follow:
            with suppress(KeyboardInterrupt):
                fresh = _appended(source, until, period)
                _print((r for r in fresh if shoe in (None, r["shoe"]) and wanted.likes([r])), calendar)


def _recent(journal: Journal, until: int, wanted: Filter, count: int) -> list[Record]:
    """Reads back only as many shoes as it takes."""
    records: list[Record] = []
    for shoe in reversed(journal.shoes()):
        if len(set(map(_coup_of, records))) >= count:
            break
        records[:0] = _sift(export.shoe_records(journal, shoe, until), wanted)
    return _last(records, count)


def _coup_of(record: Record) -> tuple[int, int]:
    return record["shoe"], record["coup"]


def _sift(records: Iterable[Record], wanted: Filter) -> list[Record]:
    """Coup by coup, so that a ruling stands under the coup that it changed."""
    coups = defaultdict(list)
    for record in records:
        coups[_coup_of(record)].append(record)
    return [record for _, coup in sorted(coups.items()) if wanted.likes(coup) for record in coup]


def _last(records: list[Record], count: int | None) -> list[Record]:
    if count is None:
        return records
    kept = set(sorted(set(map(_coup_of, records)), reverse=True)[:count])
    return [record for record in records if _coup_of(record) in kept]


def _appended(journal: Journal, seq: int, period: Period) -> Iterator[Record]:
    while True:
        for entry in journal.entries(seq + 1):
            seq = entry.seq
            if period.start <= entry.time < period.end:
                yield from (stamped(r, "", entry) for r in map(record_of, entry.caused()) if r)
        time.sleep(POLL_SECONDS)


def _print(records: Iterable[Record], calendar: Calendar) -> None:
    warned = False
    for record in records:
        if not record["clock_synced"] and not warned:
            warned = True
            print("A time marked ? is from a clock that was not synchronised.", file=sys.stderr)
        mark = " " if record["clock_synced"] else "?"
        print(f"{calendar.local(record['time']):%Y-%m-%d %H:%M:%S}{mark} {line_of(record)}", flush=True)
