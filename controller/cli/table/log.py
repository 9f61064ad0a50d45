"""`shoectl log`: recent coups, for a person to read."""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import merge
from itertools import chain
from typing import Annotated, NamedTuple

import typer

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.journal import export
from controller.journal.entry import Damaged, iso_time
from controller.journal.period import ALWAYS, Calendar, Period
from controller.journal.records import Record, record_of, stamped
from controller.journal.search import shoes_with_holds, span_of
from controller.journal.store import Journal
from controller.problem import Problem
from controller.reports.happenings import Happening, What, changes_for, happenings
from controller.reports.lines import line_of, printable, stamp

RECENT = 20
POLL_SECONDS = 0.25

Records = list[Record]  # all of one coup


class Filter(NamedTuple):
    misdeals: bool
    held: bool
    dealer: str | None

    def likes(self, coup: Records) -> bool:
        types = {record["type"] for record in coup}
        dealers = {str(record.get("dealer", "")).casefold() for record in coup}
        return (
            (not self.misdeals or types != {"coup"})
            and (not self.held or "held" in types)
            and (self.dealer is None or self.dealer.strip().casefold() in dealers)
        )

    def keeps(self, happening: Happening) -> bool:
        if self.misdeals or self.held:
            return False
        return self.dealer is None or (
            happening.what is What.TAKEN_BACK
            and happening.dealer.casefold() == self.dealer.strip().casefold()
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
        bool,
        typer.Option(
            "--misdeals", help="Only coups with a misdeal, a void, a ruling, a note or a late stake."
        ),
    ] = False,
    held: Annotated[
        bool, typer.Option("--held", help="Only closed coups that still have no result.")
    ] = False,
    dealer: Annotated[str | None, typer.Option(metavar="NAME", help="Only this dealer's coups.")] = None,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Then print each record as it comes, until Ctrl-C.")
    ] = False,
) -> None:
    """Show recent coups as finally ruled, with misdeals, rulings, outages and changes of rules."""
    settings = config_from(config)
    calendar = reading.calendar_of(settings)
    period = reading.period_of(calendar, day, start, end)
    if follow and end is not None:
        raise Problem("--follow cannot go with --to. Give one or the other.")
    wanted = Filter(misdeals, held, dealer)
    with (
        Journal.read(journal or settings.journal.path, cut_short=True) as source,
        export.leaving_out() as left_out,
    ):
        until = span_of(source).stop - 1
        if shoe is None and period == ALWAYS:
            last = RECENT if last is None else last
            coups = _recent(source, until, wanted, last, left_out)
        else:
            chosen = (placed.record for placed in export.records(source, shoe, period, None, left_out))
            coups = _sift((r for r in chosen if r["seq"] <= until), wanted)
        span, before = span_of(source, shoe), changes_for(source, shoe, period)
        if last is not None and len(coups) > last:
            span = range(_place(coups[-last - 1]) + 1 if last else span.stop, span.stop)
            coups, before = coups[len(coups) - last :], iter(())
        during = happenings(source, range(span.start, min(span.stop, until + 1)), period)
        others = [] if misdeals or held else sorted(filter(wanted.keeps, chain(before, during)), key=_place)
        streams: list[Iterable[Records | Happening]] = [coups, others]
        told = list(merge(*streams, key=_place))
        if not told and not follow:
            print("No coup matches." if until > 0 else "The journal is empty.", file=sys.stderr)
        _print(told, calendar)
        taken = Counter(t.dealer for t in told if isinstance(t, Happening) and t.what is What.TAKEN_BACK)
        if taken:
            counts = ", ".join(
                f"{name or '(no dealer recorded)'} {count}" for name, count in taken.most_common()
            )
            print(printable(f"Typed cards taken back, by dealer: {counts}."), flush=True)
        if follow:
            for fault in left_out:
                print(f"Left out, as it is damaged: {fault}.", file=sys.stderr)
            with suppress(KeyboardInterrupt):
                _print(_appended(source, until, shoe, period, wanted), calendar)


def _recent(journal: Journal, until: int, wanted: Filter, count: int, left_out: list[str]) -> list[Records]:
    """Reads back only as many shoes as it takes to have more than `count`."""
    coups: list[Records] = []
    for shoe in _shoes_to_read(journal, wanted):
        if len(coups) > count:
            break
        coups[:0] = _sift(export.shoe_records(journal, shoe, until, left_out), wanted)
    return coups


def _shoes_to_read(journal: Journal, wanted: Filter) -> list[int]:
    """Newest first."""
    if wanted.held:
        with suppress(Damaged):
            return sorted({journal.stretch(shoe).shoes.start for shoe in shoes_with_holds(journal)})[::-1]
    return export.stretches(journal)[::-1]


def _sift(records: Iterable[Record], wanted: Filter) -> list[Records]:
    """Records by coup, so that a ruling stands under the coup that it changed."""
    coups = defaultdict(list)
    for record in records:
        coups[record["shoe"], record["coup"]].append(record)
    return sorted(filter(wanted.likes, coups.values()), key=lambda coup: (coup[0]["shoe"], _place(coup)))


def _place(told: Records | Happening) -> int:
    """A coup stands where it was closed."""
    if isinstance(told, Happening):
        return told.entry.seq
    return next((record for record in told if record["type"] in ("coup", "void", "held")), told[0])["seq"]


def _appended(
    journal: Journal, seq: int, shoe: int | None, period: Period, wanted: Filter
) -> Iterator[Records | Happening]:
    while True:
        for entry in journal.entries(seq + 1):
            seq = entry.seq
            if period.start <= entry.time < period.end:
                records = [stamped(r, "", entry) for r in map(record_of, entry.caused()) if r]
                yield from ([r] for r in records if shoe in (None, r["shoe"]) and wanted.likes([r]))
                if seq in span_of(journal, shoe):
                    yield from filter(wanted.keeps, happenings(journal, range(seq, seq + 1)))
        time.sleep(POLL_SECONDS)


def _print(told: Iterable[Records | Happening], calendar: Calendar) -> None:
    warned = False
    for when, synced, words in chain.from_iterable(map(_lines, told)):
        if not synced and not warned:
            warned = True
            print("A time marked ? is from a clock that was not synchronised.", file=sys.stderr)
        print(stamp(when, synced, calendar), printable(words), flush=True)


def _lines(told: Records | Happening) -> list[tuple[str, bool, str]]:
    if isinstance(told, Happening):
        return [(iso_time(told.entry.time), bool(told.entry.synced), line) for line in told.lines]
    return [(record["time"], record["clock_synced"], line_of(record)) for record in told]
