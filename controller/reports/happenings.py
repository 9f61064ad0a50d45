"""What happened at the table apart from its coups: restarts, changes of rules, outages and dealing by hand."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from controller.game import events as ev
from controller.game import inputs as inp
from controller.journal.entry import Entry
from controller.journal.period import ALWAYS, Period
from controller.journal.search import backwards, find, having, last_of
from controller.journal.store import Journal
from controller.reports.lines import counted
from controller.reports.starts import STARTS, Change, setup_before, setup_of

_LINKS, _SPELLS = having(inp.Connected, inp.Disconnected), having(ev.Handed)
_OTHERS = having(inp.Recovered, inp.Salvaged, inp.Commission, ev.TakenBack, ev.DutySet)


class What(Enum):
    RESTART = auto()
    CHANGE = auto()  # of rules or software
    READER_LOST = auto()
    RECOVERY = auto()
    BY_HAND = auto()
    TAKEN_BACK = auto()
    HANDOVER = auto()
    OTHER = auto()


class Happening(NamedTuple):
    what: What
    entry: Entry
    words: str
    details: tuple[str, ...] = ()
    dealer: str = ""  # who took a card back

    @property
    def lines(self) -> tuple[str, ...]:
        return (self.words, *self.details)


def happenings(journal: Journal, span: range, period: Period = ALWAYS) -> Iterator[Happening]:
    """Among these entries, in order. Each is told against what came before it, however long ago."""
    for entry in find(journal, STARTS | _LINKS | _SPELLS | _OTHERS, span):
        if period.has(entry.time):
            yield from _of_input(journal, entry)
            yield from _of_events(journal, entry)


def changes_before(journal: Journal, span: range, period: Period) -> Iterator[Happening]:
    """Those since the last coup before these entries. Staff usually restart the controller between two shoes."""
    first = journal.first_seq()
    opened = last_of(journal, having(ev.Opened), range(first, span.start))
    for happening in happenings(journal, range(opened.seq + 1 if opened else first, span.start), period):
        if happening.what is What.CHANGE:
            yield happening


def _of_input(journal: Journal, entry: Entry) -> Iterator[Happening]:
    # Newest first. One outage may have several causes.
    outage = takewhile(
        lambda e: type(e.happened()) is inp.Disconnected, backwards(journal, _LINKS, entry.seq)
    )
    match happened := entry.happened():
        case inp.Started() if before := setup_before(journal, entry.seq):
            rebooted = before.version is not None and before.entry.boot != entry.boot
            yield Happening(What.RESTART, entry, f"The {'machine' if rebooted else 'controller'} restarted.")
            yield from changed(Change(journal, before, setup_of(entry)))
        case inp.Disconnected(reason) if not any(outage):
            yield Happening(What.READER_LOST, entry, f"Reader lost. {reason}".rstrip())
        case inp.Connected() if faults := list(outage):
            yield Happening(What.OTHER, entry, f"Reader back after {_lasted(faults[-1], entry)}.")
        case inp.Commission(by, cards_only, failures):
            part, verdict = " of the cards only" if cards_only else "", "FAIL" if failures else "PASS"
            yield Happening(What.OTHER, entry, f"Commissioning{part}, by {by}: {verdict}.", failures)
        case inp.Salvaged():
            yield recovery(entry, happened)
        case inp.Recovered(problem, lasted=0):  # formats 1 and 2 did not store when the fault began
            yield Happening(What.OTHER, entry, f"The journal can be written again. {problem}")
        case inp.Recovered(problem, lasted=lasted, after=after):  # no entry could be made as it began
            began = entry._replace(seq=after, time=entry.time - lasted, uptime=entry.uptime - lasted)
            yield Happening(What.OTHER, began, f"Journal fault. {problem}")
            yield Happening(
                What.OTHER, entry, f"The journal can be written again, after {_lasted(began, entry)}."
            )


def _of_events(journal: Journal, entry: Entry) -> Iterator[Happening]:
    for event in entry.caused():
        # Newest first. Each new shoe says again that it is dealt by hand.
        by_hand = takewhile(_is_by_hand, backwards(journal, _SPELLS, entry.seq))
        match event:
            case ev.Handed(on=True) if not any(by_hand):
                why = ": the table has no reader" if event.no_reader else ""
                yield Happening(What.BY_HAND, entry, f"Cards now come by hand{why}.")
            case ev.Handed(on=False) if spell := list(by_hand):
                words = f"Cards come from the reader again, after {_lasted(spell[-1], entry)} by hand."
                yield Happening(What.OTHER, entry, words)
            case ev.TakenBack(shoe, coup, dealer):
                by = f" by {dealer}" if dealer else ""
                words = f"A typed card was taken back{by}, in shoe {shoe} coup {coup}."
                yield Happening(What.TAKEN_BACK, entry, words, dealer=dealer)
            case ev.DutySet(dealer=dealer, handover=ev.Handover(outgoing, ev.Shift(coups, misdeals), holds)):
                words = f"{dealer or 'No dealer'} is on duty."
                if outgoing:
                    words += (
                        f" {outgoing} dealt {counted(coups, 'coup')}, with {counted(misdeals, 'misdeal')}."
                    )
                held = ", ".join(f"shoe {each.shoe} coup {each.coup}" for each in holds)
                yield Happening(What.HANDOVER, entry, f"{words} Open holds: {held or 'none'}.")


def changed(change: Change) -> Iterator[Happening]:
    """The software first, then the rules."""
    _, old, new = change
    if change.of_software():
        versions = " to ".join(setup.software or "a version that was not recorded" for setup in (old, new))
        words = f"Software changed {change.first_coup(Change.of_software)}: {versions}."
        yield Happening(What.CHANGE, new.entry, words)
    if change.of_rules():
        fingerprints = f"{old.rules.fingerprint} to {new.rules.fingerprint}"
        words = f"Rules changed {change.first_coup(Change.of_rules)}: {fingerprints}."
        yield Happening(What.CHANGE, new.entry, words, tuple(map(str, change.differences())))


def recovery(entry: Entry, salvaged: inp.Salvaged) -> Happening:
    words = f"The journal was recovered by {salvaged.by}. Play goes on at shoe {salvaged.shoe}."
    return Happening(What.RECOVERY, entry, words, salvaged.account)


def taken_back_words(by_dealer: Counter[str]) -> str:
    counts = ", ".join(f"{name or '(no dealer recorded)'} {cards}" for name, cards in by_dealer.most_common())
    return f"Typed cards taken back, by dealer: {counts}." if counts else ""


def _is_by_hand(entry: Entry) -> bool:
    return [event.on for event in entry.caused() if isinstance(event, ev.Handed)][-1:] == [True]


def _lasted(began: Entry, ended: Entry) -> str:
    if began.boot == ended.boot:
        seconds = round((ended.uptime - began.uptime) / 1000)
    elif began.synced and ended.synced and ended.time >= began.time:
        seconds = round((ended.time - began.time) / 1000)
    else:
        return "an unknown time"
    minutes, seconds = divmod(seconds, 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
