"""What befell the table apart from its coups: restarts, changes of rules, outages and dealing by hand."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from controller.game import events as ev
from controller.game import inputs as inp
from controller.journal.entry import Entry
from controller.journal.period import ALWAYS, Period
from controller.journal.search import backwards, forwards, having, span_of
from controller.journal.store import Journal
from controller.reports.lines import counted
from controller.reports.starts import STARTS, Change, FirstCoup, first_coup, lead_in, setup_before, setup_of

_LINKS, _SPELLS = having(inp.Connected, inp.Disconnected), having(ev.Handed)
_ANY = (
    STARTS | _LINKS | _SPELLS | having(inp.Recovered, inp.Salvaged, inp.Commission, ev.TakenBack, ev.DutySet)
)


class What(Enum):
    RESTART = auto()
    CHANGE = auto()  # of rules or software
    READER_LOST = auto()
    READER_BACK = auto()
    JOURNAL_LOST = auto()
    JOURNAL_BACK = auto()
    RECOVERY = auto()
    BY_HAND = auto()
    BY_READER = auto()
    TAKEN_BACK = auto()
    COMMISSIONED = auto()
    HANDOVER = auto()


class Happening(NamedTuple):
    what: What
    entry: Entry
    words: str
    dealer: str = ""  # who took a card back
    details: tuple[str, ...] = ()
    coup: FirstCoup | None = None  # from which a change applies

    @property
    def lines(self) -> tuple[str, ...]:
        return (self.words, *self.details)


def happenings(journal: Journal, span: range, period: Period = ALWAYS) -> Iterator[Happening]:
    """Among these entries, in order. Each is told against what came before it, however long ago."""
    for entry in forwards(journal, _ANY, span, period):
        match happened := entry.happened():
            case inp.Started():
                yield from _start(journal, entry)
            case inp.Connected() | inp.Disconnected():
                yield from _link(entry, happened, takewhile(_is_fault, backwards(journal, _LINKS, entry.seq)))
            case inp.Commission(by, cards_only, failures):
                part = " of the cards only" if cards_only else ""
                words = f"Commissioning{part}, by {by}: {'FAIL' if failures else 'PASS'}."
                yield Happening(What.COMMISSIONED, entry, words, details=failures)
            case inp.Salvaged():
                yield recovery(entry, happened)
            case inp.Recovered():
                yield from _journal_fault(entry, happened)
        for event in entry.caused():
            if isinstance(event, ev.Handed):
                yield from _spell(
                    entry, event, takewhile(_is_by_hand, backwards(journal, _SPELLS, entry.seq))
                )
            elif isinstance(event, ev.TakenBack):
                by = f" by {event.dealer}" if event.dealer else ""
                words = f"A typed card was taken back{by}, in shoe {event.shoe} coup {event.coup}."
                yield Happening(What.TAKEN_BACK, entry, words, event.dealer)
            elif isinstance(event, ev.DutySet) and event.handover:
                yield Happening(What.HANDOVER, entry, _handover(event.dealer, event.handover))


def _handover(dealer: str, handover: ev.Handover) -> str:
    words = f"{dealer or 'No dealer'} is on duty."
    if handover.outgoing:
        coups, misdeals = handover.shift.coups, handover.shift.misdeals
        words += f" {handover.outgoing} dealt {counted(coups, 'coup')}, with {counted(misdeals, 'misdeal')}."
    holds = ", ".join(f"shoe {held.shoe} coup {held.coup}" for held in handover.holds)
    return f"{words} Open holds: {holds or 'none'}."


def changes_for(journal: Journal, shoe: int | None, period: Period) -> Iterator[Happening]:
    """Those made for this shoe before it was opened, as is usual: the controller is restarted between two shoes."""
    for happening in happenings(journal, lead_in(journal, span_of(journal, shoe)), period):
        if happening.what is What.CHANGE:
            yield happening


def _start(journal: Journal, entry: Entry) -> Iterator[Happening]:
    if (before := setup_before(journal, entry.seq)) is None:
        return
    change = Change(before, setup_of(entry))
    rebooted = before.version is not None and before.entry.boot != entry.boot
    yield Happening(What.RESTART, entry, f"The {'machine' if rebooted else 'controller'} restarted.")
    yield from changed(journal, change)


def changed(journal: Journal, change: Change) -> Iterator[Happening]:
    """The software first, then the rules."""
    old, new = change
    if change.of_software:
        coup = first_coup(journal, new, ends=lambda later: later.of_software)
        versions = " to ".join(setup.software or "a version that was not recorded" for setup in change)
        yield Happening(What.CHANGE, new.entry, f"Software changed {coup}: {versions}.", coup=coup)
    if change.of_rules:
        coup = first_coup(journal, new, ends=lambda later: later.of_rules)
        words = f"Rules changed {coup}: {old.rules.fingerprint} to {new.rules.fingerprint}."
        details = tuple(map(str, change.differences()))
        yield Happening(What.CHANGE, new.entry, words, details=details, coup=coup)


def recovery(entry: Entry, salvaged: inp.Salvaged) -> Happening:
    words = f"The journal was recovered by {salvaged.by}. Play goes on at shoe {salvaged.shoe}."
    return Happening(What.RECOVERY, entry, words, details=salvaged.account)


def _journal_fault(entry: Entry, fault: inp.Recovered) -> Iterator[Happening]:
    """No entry can be made as it begins. Releases up to 0.2.0 did not record when that was."""
    if not fault.lasted:
        yield Happening(What.JOURNAL_BACK, entry, f"The journal can be written again. {fault.problem}")
        return
    began = entry._replace(
        seq=fault.after, time=entry.time - fault.lasted, uptime=entry.uptime - fault.lasted
    )
    yield Happening(What.JOURNAL_LOST, began, f"Journal fault. {fault.problem}")
    yield Happening(
        What.JOURNAL_BACK, entry, f"The journal can be written again, after {_lasted(began, entry)}."
    )


def _is_fault(entry: Entry) -> bool:
    return isinstance(entry.happened(), inp.Disconnected)


def _is_by_hand(entry: Entry) -> bool:
    return [event.on for event in entry.caused() if isinstance(event, ev.Handed)][-1:] == [True]


def _link(entry: Entry, happened: inp.Input, faults: Iterator[Entry]) -> Iterator[Happening]:
    """`faults` are the unbroken run of them before this entry, newest first. One outage may have several causes."""
    if isinstance(happened, inp.Disconnected):
        if not any(faults):
            yield Happening(What.READER_LOST, entry, f"Reader lost. {happened.reason}".rstrip())
    elif outage := list(faults):
        yield Happening(What.READER_BACK, entry, f"Reader back after {_lasted(outage[-1], entry)}.")


def _spell(entry: Entry, handed: ev.Handed, so_far: Iterator[Entry]) -> Iterator[Happening]:
    """Each new shoe says again that it is dealt by hand, which begins no new spell."""
    if handed.on:
        if not any(so_far):
            why = ": the table has no reader" if handed.no_reader else ""
            yield Happening(What.BY_HAND, entry, f"Cards now come by hand{why}.")
    elif spell := list(so_far):
        words = f"Cards come from the reader again, after {_lasted(spell[-1], entry)} by hand."
        yield Happening(What.BY_READER, entry, words)


def _lasted(began: Entry, ended: Entry) -> str:
    if began.boot == ended.boot:
        seconds = round((ended.uptime - began.uptime) / 1000)
    elif began.synced and ended.synced and ended.time >= began.time:
        seconds = round((ended.time - began.time) / 1000)
    else:
        return "an unknown time"
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return (
        f"{hours} h {minutes} min" if hours else f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
    )
