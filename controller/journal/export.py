"""The journal's records as finally ruled, a shoe at a time."""

from collections.abc import Container, Iterator
from contextlib import suppress
from typing import NamedTuple

from controller.game import events as ev
from controller.game.coup import Status
from controller.game.inputs import Action
from controller.game.rules import Rules
from controller.journal.entry import Damaged, Entry, listed, making_sense
from controller.journal.history import coups_of
from controller.journal.period import ALWAYS, Period
from controller.journal.records import OUTCOME_TYPES, Record, RulingRecord, record_of, stamped
from controller.journal.search import first_of, having, last_of, span_of
from controller.journal.store import LAST, Journal, Progress, Stretch
from controller.journal.survey import MISSING, Fault
from controller.journal.tail import lost_tail
from controller.journal.walk import stretch_entries
from controller.problem import Problem

_VOIDING = (Action.VOID, Action.ACCEPT, Action.NEW_SHOE)


class Placed(NamedTuple):
    """A record, the entry at which it stands, and the rules of its coup."""

    record: Record
    entry: Entry
    rules: Rules
    ruling: RulingRecord | None = None  # for a void: the one that made it or confirmed it


class Extract:
    """One shoe, a period, or the whole journal. What is played or ruled while it is read is not part of it.

    Reading goes on past damage, and notes it in `left_out`. Call `check` at the end.
    """

    def __init__(self, journal: Journal, shoe: int | None = None, period: Period = ALWAYS) -> None:
        self.journal, self.shoe, self.period = journal, shoe, period
        self.until = span_of(journal).stop - 1
        self.left_out: list[str] = []
        self.shoes = [each for each in _shoes(journal, shoe) if period == ALWAYS or self._touches(each)]

    def check(self) -> None:
        if self.left_out:
            advice = "Those entries were left out. All the others were read. Run `shoectl verify`."
            raise Damaged(listed(self.left_out), advice=advice)

    def each_shoe(self, progress: Progress | None) -> Iterator[int]:
        for done, shoe in enumerate(self.shoes):
            if progress:
                progress(done, len(self.shoes))
            yield shoe

    def records(self, progress: Progress | None = None) -> Iterator[Placed]:
        for shoe in self.each_shoe(progress):
            yield from self.records_among(shoe, self.entries(shoe))

    def entries(self, shoe: int) -> list[Entry | Fault]:
        """Those of the shoe, then any later ruling on it."""
        stretch, found = self.journal.stretch(shoe), []
        try:
            for entry in stretch_entries(self.journal, stretch):
                if (entry.first if isinstance(entry, Fault) else entry.seq) > self.until:
                    break
                if isinstance(entry, Fault) and entry.fate != MISSING:
                    self._leave_out(stretch, str(entry))
                found.append(entry)
            if stretch.last == LAST and (lost := lost_tail(self.journal)):
                self.left_out.append(lost)
        except Damaged as damage:
            self._leave_out(stretch, damage.what)
        return found

    def records_among(self, shoe: int, entries: list[Entry | Fault]) -> list[Placed]:
        """Each coup comes once, as finally ruled, at the place and the time of its close."""
        stretch = self.journal.stretch(shoe)
        collector = _Collector([shoe] if self.shoe else stretch.shoes, *_setting(self.journal, stretch.first))
        for entry in entries:
            if isinstance(entry, Fault):
                collector.closes.clear()  # a coup that is reopened next may have closed in the gap
                continue
            try:
                with making_sense(entry):
                    for event in entry.caused():
                        collector.take(entry, event)
            except Damaged as damage:
                self._leave_out(stretch, damage.what)
        own_rules = {}
        if collector.reconfigured:  # only the game knows which rules each coup opened under
            with suppress(Damaged):
                own_rules = {number: coup.rules for number, coup in coups_of(self.journal, shoe).items()}
        return [placed for placed in collector.finished(own_rules) if self.period.has(placed.entry.time)]

    def _leave_out(self, stretch: Stretch, fault: str) -> None:
        shoe = stretch.shoes.start
        self.left_out.append(f"in shoe {shoe}, {fault}" if shoe else f"at its start, {fault}")

    def _touches(self, shoe: int) -> bool:
        """Every entry's time is looked at, since a wrong clock may have put any of them in the period."""
        shoes, first, last = self.journal.stretch(shoe)
        among = "((seq BETWEEN ? AND ?) OR (rules_on >= ? AND rules_on < ?))"
        sql = f"SELECT 1 FROM entries WHERE {among} AND time >= ? AND time < ? LIMIT 1"
        try:
            return bool(self.journal.query(sql, first, last, shoes.start, shoes.stop, *self.period))
        except Damaged:
            return True


class _Collector:
    """Makes the records of some shoes from their events."""

    def __init__(self, shoes: Container[int], table: str, rules: Rules) -> None:
        self.closes: list[tuple[int, int]] = []
        self.reconfigured = False
        self._shoes, self._table, self._rules = shoes, table, rules
        self._placed: dict[object, Placed] = {}  # in order. The key of an outcome is its shoe and coup
        self._keyed_in: set[int] = set()
        self._voided_by: dict[int, RulingRecord] = {}

    def take(self, entry: Entry, event: ev.Event) -> None:
        if type(event) is ev.Configured:
            self._table, self.reconfigured = event.table, True
        elif type(event) is ev.Reopened and self.closes:
            del self._placed[self.closes.pop()]
        elif (record := record_of(event)) and (
            record["shoe"] in self._shoes or type(event) is ev.StakeRefused
        ):
            self._place(record, entry)

    def _place(self, record: Record, entry: Entry) -> None:
        key, table = object(), self._table
        if record["type"] in OUTCOME_TYPES:
            key = coup = record["shoe"], record["coup"]
            if earlier := self._placed.get(coup):
                table, entry = earlier.record["table"], earlier.entry
            else:
                self.closes.append(coup)
        elif record["type"] == "ruling":
            if record["action"] == Action.KEY_IN:
                self._keyed_in.add(record["coup"])
            elif record["action"] in _VOIDING and record["after"]["status"] == Status.VOID:
                self._voided_by[record["coup"]] = record
        self._placed[key] = Placed(stamped(record, table, entry), entry, self._rules)

    def finished(self, own_rules: dict[int, Rules]) -> Iterator[Placed]:
        for record, entry, rules, _ in self._placed.values():
            rules = own_rules.get(record["coup"], rules)
            if record["type"] == "coup" and not record["rules"]:  # format 1 stored neither of these
                record["rules"] = rules.fingerprint
                record["source"] = "key-in" if record["coup"] in self._keyed_in else "reader"
            yield Placed(record, entry, rules, self._voided_by.get(record["coup"]))


def shoe_records(journal: Journal, shoe: int) -> list[Record]:
    """Raises `Damaged` if any is left out."""
    extract = Extract(journal, shoe)
    found = [placed.record for placed in extract.records()]
    extract.check()
    return found


def _shoes(journal: Journal, only: int | None) -> list[int]:
    """A shoe whose opening is lost is read with the one before it. Shoe 0 stands for all before the first opening."""
    openings, held = journal.openings(), journal.shoes()
    headless = bool(span_of(journal)) and journal.first_seq() not in openings.values()
    if only is None:
        return [0, *openings] if headless else list(openings)
    if only in held or (headless and only < held.start):
        return [only]
    which = f"shoes {held[0]} to {held[-1]}" if held else "no shoe yet"
    raise Problem(f"There is no shoe {only} in {journal.path}. It holds {which}.")


def _setting(journal: Journal, seq: int) -> tuple[str, Rules]:
    """The table's id and rules, from the nearest opening that is sound."""
    span, openings = span_of(journal), having(ev.ShoeOpened)
    entry = last_of(journal, openings, range(span.start, seq + 1)) or first_of(journal, openings, span)
    opened = [event for event in (entry.caused() if entry else ()) if isinstance(event, ev.ShoeOpened)]
    return (opened[0].table, opened[0].rules) if opened else ("", Rules())
