"""The journal's records as finally ruled, a shoe at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from controller.game import events as ev
from controller.game.coup import Status
from controller.game.inputs import Action
from controller.game.rules import Rules
from controller.journal.entry import Damaged, Entry
from controller.journal.history import coups_of
from controller.journal.period import ALWAYS, Period
from controller.journal.records import Record, RulingRecord, record_of, stamped
from controller.journal.store import LAST, Journal, Progress
from controller.journal.walk import shoe_entries
from controller.problem import Problem

_OUTCOMES = (ev.Settled, ev.Voided, ev.Held)
_VOIDING = (Action.VOID, Action.ACCEPT, Action.NEW_SHOE)
_TOLD = (*_OUTCOMES, ev.Misdeal, ev.Ruled, ev.StakeRefused, ev.ShoeOpened, ev.Configured, ev.Reopened)
_tells = re.compile(rf'\["({"|".join(kind.__name__ for kind in _TOLD)})"').search  # most entries are one card


class Placed(NamedTuple):
    """A record, the entry at which it stands, and the rules of its coup."""

    record: Record
    entry: Entry
    rules: Rules
    ruling: RulingRecord | None = None  # for a void: the one that made it or confirmed it


def shoe_records(journal: Journal, shoe: int, until: int = LAST) -> Iterator[Record]:
    """What happened in a shoe, then any later ruling on it, going by the entries up to `until`.

    Each coup comes once, as finally ruled, at the place and time at which it was closed.
    """
    return (placed.record for placed in _shoe(journal, shoe, until))


class Choice(NamedTuple):
    """A part of the journal as it once stood, whatever is played or ruled while that part is read."""

    shoes: Sequence[int]
    period: Period
    until: int

    def records(self, journal: Journal, progress: Progress | None = None) -> Iterator[Placed]:
        start, end = self.period
        for done, shoe in enumerate(self.shoes):
            if progress:
                progress(done, len(self.shoes))
            yield from (each for each in _shoe(journal, shoe, self.until) if start <= each.entry.time < end)


def choose(journal: Journal, shoe: int | None = None, period: Period = ALWAYS) -> Choice:
    """One shoe, or all that have an entry in the period."""
    head = journal.head()
    shoes = journal.shoes()
    if shoe is not None:
        if shoe not in shoes:
            held = f"shoes {shoes[0]} to {shoes[-1]}" if shoes else "no shoe yet"
            raise Problem(f"There is no shoe {shoe} in {journal.path}. It holds {held}.")
        shoes = range(shoe, shoe + 1)
    touched = shoes if period == ALWAYS else [each for each in shoes if _touches(journal, each, period)]
    return Choice(touched, period, head.seq if head else 0)


def records(
    journal: Journal, shoe: int | None = None, period: Period = ALWAYS, progress: Progress | None = None
) -> Iterator[Placed]:
    return choose(journal, shoe, period).records(journal, progress)


def _touches(journal: Journal, shoe: int, period: Period) -> bool:
    """Every entry's time is looked at, since a clock that was set wrong may have put any of them in the period."""
    opening, following = journal.opening(shoe), journal.opening(shoe + 1)
    span = (opening.seq if opening else 0, following.seq if following else LAST)
    within = "time >= ? AND time < ? LIMIT 1"
    return bool(
        journal.select(f"WHERE seq BETWEEN ? AND ? AND {within}", *span, *period)
        or journal.select(f"WHERE rules_on = ? AND {within}", shoe, *period)
    )


def _shoe(journal: Journal, shoe: int, until: int) -> list[Placed]:
    placed: list[Placed | None] = []
    closes: dict[int, tuple[int, str, Entry]] = {}  # each closed coup's place, table and entry, in order
    table, rules, reconfigured = "", Rules(), False
    for entry in shoe_entries(journal, shoe):
        if entry.seq > until:
            break
        if not _tells(entry.events):
            continue
        try:
            for event in filter(lambda event: type(event) in _TOLD, entry.caused()):
                if isinstance(event, ev.ShoeOpened) and event.shoe == shoe:
                    table, rules = event.table, event.rules
                elif isinstance(event, ev.Configured):
                    table, reconfigured = event.table, True
                elif isinstance(event, ev.Reopened):
                    _, (at, _, _) = closes.popitem()
                    placed[at] = None
                elif (record := record_of(event)) is None:
                    continue
                elif record["shoe"] == shoe and isinstance(event, _OUTCOMES):
                    if event.coup not in closes:
                        closes[event.coup] = (len(placed), table, entry)
                        placed.append(None)
                    at, table_then, close = closes[event.coup]
                    placed[at] = Placed(stamped(record, table_then, close), close, rules)
                elif record["shoe"] == shoe or isinstance(event, ev.StakeRefused):
                    placed.append(Placed(stamped(record, table, entry), entry, rules))
        except (TypeError, LookupError, AttributeError, OverflowError):
            raise Damaged(f"entry {entry.seq} cannot be read") from None
    told = list(filter(None, placed))
    if reconfigured:
        own = {number: coup.rules for number, coup in coups_of(journal, shoe).items()}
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
