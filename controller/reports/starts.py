"""The history of a table's rules and software. Either can change only at a start, and each start records both."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from controller.game import events as ev
from controller.game.inputs import Started
from controller.game.rules import Rules
from controller.journal.entry import Damaged, Entry
from controller.journal.export import Extract
from controller.journal.search import backwards, find, first_of, having, last_of, span_of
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
        unused = "" if self.dealt else " (no coup dealt under this change)"
        return f"from shoe {self.shoe} coup {self.coup}{unused}"


class Change(NamedTuple):
    """Two starts in a row."""

    journal: Journal
    old: Setup
    new: Setup

    def of_rules(self) -> bool:
        return (self.old.table, self.old.rules) != (self.new.table, self.new.rules)

    def of_software(self) -> bool:
        return self.old.software not in (None, self.new.software)

    def differences(self) -> list[Difference]:
        old, new = (Clause("table.id", setup.table, "Table", setup.table) for setup in (self.old, self.new))
        return ([] if old == new else [Difference(old, new)]) + differences(self.old.rules, self.new.rules)

    def first_coup(self, ends: Callable[["Change"], bool]) -> FirstCoup:
        """The first to open after the new start, unless a later start `ends` what that one began.

        A coup that was open already keeps the rules that it opened under.
        """
        journal, seq = self.journal, self.new.entry.seq
        for later in find(journal, _FIRST_CARDS | STARTS, range(seq + 1, span_of(journal).stop)):
            for event in later.caused():
                if isinstance(event, ev.Opened):
                    return FirstCoup(event.shoe, event.coup, dealt=True)
            if ends(Change(journal, self.new, setup_of(later))):
                break
        for earlier in backwards(journal, _FIRST_CARDS | _OPENINGS, seq + 1):
            for event in reversed(earlier.caused()):
                if isinstance(event, ev.Opened):
                    return FirstCoup(event.shoe, event.coup + 1, dealt=False)
                if isinstance(event, ev.ShoeOpened):
                    return FirstCoup(event.shoe, 1, dealt=False)
        raise Damaged(f"no entry before {seq} opens a shoe")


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
        yield from map(setup_of, find(journal, STARTS, range(first.seq + 1, span.stop)))


def house_wagers(extract: Extract) -> list[str]:
    """The keys of those offered from its first shoe to its last, oldest first."""
    journal, shoes = extract.journal, extract.shoes
    if not shoes:
        return []
    span = range(span_of(journal, shoes[0]).start, span_of(journal, shoes[-1]).stop)
    opening = first_of(journal, _OPENINGS, span)
    entries = [opening, *find(journal, STARTS, span)] if opening else []
    return list({wager.key: None for entry in entries for wager in setup_of(entry).rules.pays.wagers})
