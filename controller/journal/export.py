"""The journal's records as finally ruled, a shoe at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import NamedTuple

from controller.game import events as ev
from controller.game.coup import Status
from controller.game.inputs import Action
from controller.game.rules import Rules
from controller.journal.entry import Damaged, Entry, listed
from controller.journal.history import coups_of
from controller.journal.period import ALWAYS, Period
from controller.journal.records import Record, RulingRecord, record_of, stamped
from controller.journal.search import first_of, having, last_of, span_of
from controller.journal.store import LAST, Journal, Progress, Stretch
from controller.journal.survey import MISSING, Fault
from controller.journal.tail import lost_tail
from controller.journal.walk import stretch_entries
from controller.problem import Problem

_OUTCOMES = (ev.Settled, ev.Voided, ev.Held)
_VOIDING = (Action.VOID, Action.ACCEPT, Action.NEW_SHOE)
_TOLD = {*_OUTCOMES, ev.Misdeal, ev.Ruled, ev.StakeRefused, ev.Configured, ev.Reopened}


class Placed(NamedTuple):
    """A record, the entry at which it stands, and the rules of its coup."""

    record: Record
    entry: Entry
    rules: Rules
    ruling: RulingRecord | None = None  # for a void: the one that made it or confirmed it


@contextmanager
def leaving_out(left_out: list[str] | None = None) -> Iterator[list[str]]:
    """Collects the damage that a reading goes past, and raises it at the end. Given a list, it only adds to that."""
    found: list[str] = [] if left_out is None else left_out
    yield found
    if found and left_out is None:
        advice = "All that is sound was read, and those entries were left out. Run `shoectl verify`."
        raise Damaged(listed(found), advice=advice)


def shoe_records(
    journal: Journal, shoe: int, until: int = LAST, left_out: list[str] | None = None
) -> Iterator[Record]:
    """What happened in a shoe, then any later ruling on it, going by the entries up to `until`.

    Each coup comes once, as finally ruled, at the place and time at which it was closed.
    """
    return (placed.record for placed in Choice([shoe], ALWAYS, until).records(journal, None, left_out))


class Choice(NamedTuple):
    """A part of the journal as it once stood, whatever is played or ruled while that part is read."""

    shoes: Sequence[int]  # each stands for its whole stretch
    period: Period
    until: int
    only: int | None = None

    def records(
        self, journal: Journal, progress: Progress | None = None, left_out: list[str] | None = None
    ) -> Iterator[Placed]:
        start, end = self.period
        with leaving_out(left_out) as damage:
            for done, shoe in enumerate(self.shoes):
                if progress:
                    progress(done, len(self.shoes))
                stretch = journal.stretch(shoe)
                for each in _stretch(journal, stretch, self.until, damage):
                    theirs = each.record["shoe"] != self.only and each.record["shoe"] in stretch.shoes
                    if start <= each.entry.time < end and not (self.only and theirs):
                        yield each


def stretches(journal: Journal) -> list[int]:
    """The first shoe of each. That is 0 for entries before the first opening that is left."""
    openings = journal.openings()
    whole = next(iter(openings.values()), None) == journal.first_seq()
    return list(openings) if whole or not span_of(journal) else [0, *openings]


def choose(journal: Journal, shoe: int | None = None, period: Period = ALWAYS) -> Choice:
    """One shoe, or all that have an entry in the period."""
    until, shoes = span_of(journal).stop - 1, stretches(journal)
    if shoe is not None:
        held = journal.shoes()
        if shoe not in held and not (0 in shoes and shoe < held.start):
            which = f"shoes {held[0]} to {held[-1]}" if held else "no shoe yet"
            raise Problem(f"There is no shoe {shoe} in {journal.path}. It holds {which}.")
        shoes = [shoe]
    touched = shoes if period == ALWAYS else [each for each in shoes if _touches(journal, each, period)]
    return Choice(touched, period, until, shoe)


def records(
    journal: Journal,
    shoe: int | None = None,
    period: Period = ALWAYS,
    progress: Progress | None = None,
    left_out: list[str] | None = None,
) -> Iterator[Placed]:
    return choose(journal, shoe, period).records(journal, progress, left_out)


def _touches(journal: Journal, shoe: int, period: Period) -> bool:
    """Every entry's time is looked at, since a clock that was set wrong may have put any of them in the period."""
    shoes, first, last = journal.stretch(shoe)
    within = "time >= ? AND time < ? LIMIT 1"
    try:
        return bool(
            journal.select(f"WHERE seq BETWEEN ? AND ? AND {within}", first, last, *period)
            or journal.select(
                f"WHERE rules_on >= ? AND rules_on < ? AND {within}", shoes.start, shoes.stop, *period
            )
        )
    except Damaged:
        return True


def _told(
    journal: Journal, stretch: Stretch, until: int, left_out: list[str]
) -> Iterator[tuple[Entry, ev.Event] | None]:
    """The events that make records. None stands where entries are lacking."""
    where = f"in shoe {stretch.shoes.start}" if stretch.shoes.start else "at its start"
    try:
        for entry in stretch_entries(journal, stretch):
            if (entry.first if isinstance(entry, Fault) else entry.seq) > until:
                break
            if isinstance(entry, Fault):
                if entry.fate != MISSING:
                    left_out.append(f"{where}, {entry}")
                yield None
                continue
            try:
                events = entry.caused()
            except Damaged as damage:
                left_out.append(f"{where}, {damage.what}")
                continue
            for event in events:
                if type(event) in _TOLD:
                    yield entry, event
    except Damaged:
        left_out.append(f"{where}, later rulings cannot be looked up")
    if stretch.last == LAST:
        try:
            left_out.extend(filter(None, [lost_tail(journal)]))
        except Damaged as damage:
            left_out.append(f"at its end, {damage.what}")


def _setting(journal: Journal, seq: int) -> tuple[str, Rules]:
    """The table's id and rules, from the nearest opening that is sound."""
    span, openings = span_of(journal), having(ev.ShoeOpened)
    entry = last_of(journal, openings, range(span.start, seq + 1)) or first_of(journal, openings, span)
    opened = [event for event in (entry.caused() if entry else ()) if isinstance(event, ev.ShoeOpened)]
    return (opened[0].table, opened[0].rules) if opened else ("", Rules())


def _stretch(journal: Journal, stretch: Stretch, until: int, left_out: list[str]) -> list[Placed]:
    placed: list[Placed | None] = []
    closes: dict[tuple[int, int], tuple[int, str, Entry]] = {}  # each closed coup's place, table and entry
    (table, rules), reconfigured, before_gap = _setting(journal, stretch.first), False, 0
    for step in _told(journal, stretch, until, left_out):
        if step is None:
            before_gap = len(closes)
            continue
        entry, event = step
        try:
            if isinstance(event, ev.Configured):
                table, reconfigured = event.table, True
            elif isinstance(event, ev.Reopened):
                if len(closes) > before_gap:
                    _, (at, _, _) = closes.popitem()
                    placed[at] = None
            elif (record := record_of(event)) is None:
                continue
            elif record["shoe"] in stretch.shoes and isinstance(event, _OUTCOMES):
                if (coup := (event.shoe, event.coup)) not in closes:
                    closes[coup] = (len(placed), table, entry)
                    placed.append(None)
                at, table_then, close = closes[coup]
                placed[at] = Placed(stamped(record, table_then, close), close, rules)
            elif record["shoe"] in stretch.shoes or isinstance(event, ev.StakeRefused):
                placed.append(Placed(stamped(record, table, entry), entry, rules))
        except (TypeError, LookupError, AttributeError, OverflowError):
            left_out.append(f"entry {entry.seq} cannot be read")
    told = list(filter(None, placed))
    if reconfigured:
        with suppress(Damaged):
            own = {number: coup.rules for number, coup in coups_of(journal, stretch.shoes.start).items()}
            told = [each._replace(rules=own.get(each.record["coup"], rules)) for each in told]
    return list(_completed(told))


def _completed(told: list[Placed]) -> Iterator[Placed]:
    """With what only the shoe's rules and rulings can tell."""
    rulings: defaultdict[int, list[RulingRecord]] = defaultdict(list)
    for record, *_ in told:
        if record["type"] == "ruling":
            rulings[record["coup"]].append(record)
    for rules, run in groupby(told, lambda placed: placed.rules):
        fingerprint = rules.fingerprint  # too slow to ask for at every coup
        for placed in run:
            record, own = placed.record, rulings[placed.record["coup"]]
            if record["type"] == "coup" and not record.get("rules"):  # stored in format 1
                record["rules"] = fingerprint
                record["source"] = "key-in" if any(r["action"] == Action.KEY_IN for r in own) else "reader"
            elif record["type"] == "void":
                voiding = [r for r in own if r["after"]["status"] == Status.VOID and r["action"] in _VOIDING]
                placed = placed._replace(ruling=voiding[-1] if voiding else None)
            yield placed
