"""The history of a table's rules and software. Either can change only at a start, and each start records both."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from controller.game import events as ev
from controller.game.inputs import Started
from controller.game.rules import Rules
from controller.journal.entry import Damaged, Entry
from controller.journal.period import Period
from controller.journal.search import first_of, forwards, having, last_before, last_of, span_of
from controller.journal.store import Journal
from controller.reports.house import Clause, Difference, differences

STARTS = having(Started)
_OPENINGS, _FIRST_CARDS = having(ev.ShoeOpened), having(ev.Opened)


class Setup(NamedTuple):
    """What a table ran, from an entry on."""

    entry: Entry
    table: str
    rules: Rules
    version: str | None  # empty from a release that recorded none; None if that start has been archived
    checksum: str = ""

    @property
    def software(self) -> str | None:
        return f"{self.version} (SHA-256 {self.checksum})" if self.checksum else self.version


class FirstCoup(NamedTuple):
    shoe: int
    coup: int
    dealt: bool  # before the next change; if not, it is the one that was next

    def __str__(self) -> str:
        return f"from shoe {self.shoe} coup {self.coup}" + (
            "" if self.dealt else " (no coup dealt under this change)"
        )


class Change(NamedTuple):
    """Two starts in a row."""

    old: Setup
    new: Setup

    @property
    def of_rules(self) -> bool:
        return (self.old.table, self.old.rules) != (self.new.table, self.new.rules)

    @property
    def of_software(self) -> bool:
        return self.old.software not in (None, self.new.software)

    def differences(self) -> list[Difference]:
        old, new = (Clause("table.id", setup.table, "Table", setup.table) for setup in self)
        return ([] if old == new else [Difference(old, new)]) + differences(self.old.rules, self.new.rules)


def setup_of(entry: Entry) -> Setup:
    """From a start, or else from a shoe's opening."""
    if isinstance(started := entry.happened(), Started):
        return Setup(entry, started.table, started.rules, started.version, started.checksum)
    for event in entry.caused():
        if isinstance(event, ev.ShoeOpened):
            return Setup(entry, event.table, event.rules, None)
    raise Damaged(f"entry {entry.seq} is filed as opening a shoe, and opens none")


def setup_before(journal: Journal, seq: int) -> Setup | None:
    earlier = range(span_of(journal).start, seq)
    entry = last_of(journal, STARTS, earlier) or first_of(journal, _OPENINGS, earlier)
    return setup_of(entry) if entry else None


def setups(journal: Journal) -> Iterator[Setup]:
    """The oldest that the journal holds, then that of each later start."""
    span = span_of(journal)
    if first := first_of(journal, _OPENINGS, span):
        yield setup_of(first)
        yield from map(setup_of, forwards(journal, STARTS, range(first.seq + 1, span.stop)))


def table_at(journal: Journal, shoe: int | None, period: Period) -> str | None:
    """Its id at the end of a shoe or a period, though nothing was played then."""
    span = span_of(journal, shoe)
    setup = setup_before(journal, (last_before(journal, period.end, span) or span.start) + 1)
    return setup.table if setup else None


def house_wagers(journal: Journal, shoes: Sequence[int]) -> list[str]:
    """The keys of those offered from the first of these shoes to the last, oldest first."""
    if not shoes:
        return []
    span = range(span_of(journal, shoes[0]).start, span_of(journal, shoes[-1]).stop)
    opening = first_of(journal, _OPENINGS, span)
    entries = [opening, *forwards(journal, STARTS, span)] if opening else []
    return list({wager.key: None for entry in entries for wager in setup_of(entry).rules.pays.wagers})


def lead_in(journal: Journal, span: range) -> range:
    """The entries since the last coup opened before these. A change made there applies first in `span`."""
    earlier = range(span_of(journal).start, span.start)
    opened = last_of(journal, _FIRST_CARDS, earlier)
    return range(opened.seq + 1, span.start) if opened else earlier


def first_coup(journal: Journal, start: Setup, ends: Callable[[Change], bool]) -> FirstCoup:
    """The first to open after this start, unless a later one `ends` what it began.

    One that was open already keeps the rules that it opened under.
    """
    span, later = span_of(journal), start.entry
    while found := first_of(journal, _FIRST_CARDS | STARTS, range(later.seq + 1, span.stop)):
        later = found
        for event in later.caused():
            if isinstance(event, ev.Opened):
                return FirstCoup(event.shoe, event.coup, dealt=True)
        if ends(Change(start, setup_of(later))):
            break
    seq = start.entry.seq
    earlier = last_of(journal, _FIRST_CARDS | _OPENINGS, range(span.start, seq + 1))
    for event in reversed(earlier.caused() if earlier else ()):
        if isinstance(event, ev.Opened | ev.ShoeOpened):
            return FirstCoup(event.shoe, event.coup + 1 if isinstance(event, ev.Opened) else 1, dealt=False)
    raise Damaged(f"no entry before {seq} opens a shoe")
