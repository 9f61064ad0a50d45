"""A report's figures, added up from the records as finally ruled. It reads each shoe once, and keeps only sums."""

from array import array
from bisect import insort
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from math import ceil, floor, sqrt
from typing import Any

from controller.game.baccarat import odds
from controller.game.baccarat.deals import deals
from controller.game.cards import Winner
from controller.game.rules import Rules
from controller.journal.chain import stored_hash
from controller.journal.entry import Damaged, Entry, iso_time
from controller.journal.export import Extract, Placed
from controller.journal.period import Calendar
from controller.journal.records import OUTCOME_TYPES, CoupRecord
from controller.journal.search import span_of
from controller.journal.store import Progress
from controller.journal.verify import Head
from controller.journal.walk import passages_among
from controller.reports.happenings import Happening, What, changes_before, happenings
from controller.reports.money import Currency
from controller.reports.shoes import Break, ShoeCount, breaks_in, count_of, records_packs
from controller.reports.starts import setup_before

LISTED = 100  # of each list: voids, rulings, restarts and so on. The rest are only counted
BREAK_MS = 15 * 60_000  # a longer wait between two coups is not time in play
QUARTER_HOUR = 900  # seconds. Every time zone's hours are made of these
OUTCOMES = ("banker", "player", "tie", "player_pair", "banker_pair")

_edges = lru_cache(maxsize=32)(odds.edges)


@dataclass
class Takings:
    """On one wager, in minor units."""

    staked: int = 0
    win: int = 0
    expected: Fraction = Fraction(0)
    commission: int = 0


@dataclass
class Tally:
    """Of one dealer, one shoe, one day, or the whole report. Amounts in different currencies are never added."""

    records: Counter[str] = field(default_factory=Counter)
    misdeals: Counter[str] = field(default_factory=Counter)
    win: Counter[Currency] = field(default_factory=Counter)


class Report:
    def __init__(self, extract: Extract, calendar: Calendar, progress: Progress | None = None) -> None:
        self.calendar, self.left_out = calendar, extract.left_out
        hashed = stored_hash(extract.journal, extract.until)
        self.head = hashed and Head(extract.until, hashed)
        self.tables: dict[str, None] = {}
        self.first = self.last = ""  # times
        self.all = Tally()
        self.days: defaultdict[date, Tally] = defaultdict(Tally)
        self.shoes: defaultdict[int, Tally] = defaultdict(Tally)
        self.dealers: defaultdict[str, Tally] = defaultdict(Tally)
        self.outcomes: Counter[str] = Counter()
        self.unsynced = self.corrected = self.free_hands = self.by_hand = 0
        self.coups_by_rules: Counter[Rules] = Counter()
        self.coups_by_quarter_hour: Counter[int] = Counter()
        self.takings: defaultdict[Currency, dict[str, Takings]] = defaultdict(dict)
        self.handed_back: defaultdict[Currency, Counter[str]] = defaultdict(Counter)  # by what they were on
        self.running_win = array("d", [0])  # after each settled coup
        self.lists: defaultdict[str, list[Any]] = defaultdict(list)  # each has records, or else happenings
        self.lengths: Counter[str] = Counter()  # of the lists, had they not been cut
        self.happened: Counter[What] = Counter()
        self.taken_back: Counter[str] = Counter()
        self.recoveries: list[tuple[str, ...]] = []
        self.counts: list[ShoeCount] = []
        self.breaks: list[Break] = []
        self.records_packs = records_packs(extract.journal)
        self._returns: defaultdict[Rules, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._last_close: Entry | None = None
        self._timed_coups = self._timed_ms = 0
        for shoe in extract.each_shoe(progress):
            self._add_shoe(extract, shoe)
        part = extract.journal, span_of(extract.journal, extract.shoe), extract.period
        for happening in chain(changes_before(*part), happenings(*part)):
            self._add_happening(happening)
        if not self.tables and (setup := setup_before(extract.journal, extract.until + 1)):
            self.tables[setup.table] = None

    def _add_shoe(self, extract: Extract, shoe: int) -> None:
        faults, entries = len(extract.left_out), extract.entries(shoe)
        for placed in extract.records_among(shoe, entries):
            self._add_record(placed)
        if len(extract.left_out) == faults:  # the cards of a damaged shoe cannot be counted
            with suppress(Damaged):
                story = list(passages_among(shoe, entries))
                breaks = list(breaks_in(story, extract.period))
                if breaks or (story and story[-1].after.cards_out):
                    self.counts.append(count_of(extract.journal, story))
                    self.breaks += breaks

    def _add_record(self, placed: Placed) -> None:
        record, entry, rules, _ = placed
        self.tables[record["table"]] = None
        self._cover(record["time"])
        self.unsynced += not record["clock_synced"]
        day = self.calendar.day_of(self.calendar.local(record["time"]))
        tallies = [self.all, self.days[day], self.shoes[record["shoe"]]]
        if record["type"] != "ruling" and record["type"] != "late_stake":
            tallies.append(self.dealers[record["dealer"]])
        for tally in tallies:
            tally.records[record["type"]] += 1
            if record["type"] == "misdeal":
                tally.misdeals[record["kind"]] += 1
        if record["type"] in OUTCOME_TYPES:
            self._time(entry, settled=record["type"] == "coup")
        if record["type"] == "coup":
            self._add_coup(record, entry, rules)
            self._add_payouts(record, rules, tallies)
        elif record["type"] != "misdeal":
            self._list("note" if record.get("action") == "note" else record["type"], placed)
        if record["type"] == "void":
            for payout in record["payouts"]:
                self.handed_back[Currency.of(rules)]["void coups"] += payout["stake"]

    def _add_coup(self, coup: CoupRecord, entry: Entry, rules: Rules) -> None:
        self.outcomes[coup["winner"]] += 1
        self.outcomes["player_pair"] += coup["player_pair"]
        self.outcomes["banker_pair"] += coup["banker_pair"]
        self.corrected += coup["revision"] > 1
        self.free_hands += coup["free_hand"]
        self.by_hand += coup["source"] == "hand"
        self.coups_by_quarter_hour[entry.time // 1000 // QUARTER_HOUR] += 1
        self.coups_by_rules[rules] += 1
        if not coup["free_hand"]:
            self._returns[rules].update(coup["settlement"].items())

    def _add_payouts(self, coup: CoupRecord, rules: Rules, tallies: list[Tally]) -> None:
        currency, edges = Currency.of(rules), _edges(rules)
        self.running_win.append(self.running_win[-1])
        for payout in coup["payouts"]:
            wager, stake = payout["wager"], payout["stake"]
            if coup["free_hand"] or wager not in coup["settlement"]:
                on = "free hands" if coup["free_hand"] else "wagers no longer offered"
                self.handed_back[currency][on] += stake
                continue
            takings = self.takings[currency].setdefault(wager, Takings())
            takings.staked += stake
            takings.win -= payout["net"]
            takings.expected += stake * edges.get(wager, 0)
            takings.commission += payout["commission"]
            self.running_win[-1] -= payout["net"]
            for tally in tallies:
                tally.win[currency] -= payout["net"]

    def _add_happening(self, happening: Happening) -> None:
        self._cover(iso_time(happening.entry.time))
        self.happened[happening.what] += 1
        if happening.what is What.RECOVERY:
            self.recoveries.append(happening.lines)
        if happening.what is What.TAKEN_BACK:
            self.taken_back[happening.dealer] += 1
        elif happening.what is not What.HANDOVER:
            self._list("change" if happening.what is What.CHANGE else "interruption", happening)

    def _list(self, kind: str, item: Placed | Happening) -> None:
        self.lengths[kind] += 1
        insort(self.lists[kind], item, key=lambda each: each.entry.seq)
        del self.lists[kind][LISTED:]

    def _cover(self, time: str) -> None:
        self.first, self.last = min(self.first or time, time), max(self.last, time)

    def _time(self, close: Entry, settled: bool) -> None:
        """By the time since boot, which a clock being set does not move."""
        last, self._last_close = self._last_close, close
        if last and last.boot == close.boot and 0 <= close.uptime - last.uptime <= BREAK_MS:
            self._timed_ms += close.uptime - last.uptime
            self._timed_coups += settled

    @property
    def coups_per_hour(self) -> float | None:
        """Settled coups, for each hour in play."""
        return self._timed_coups * 3_600_000 / self._timed_ms if self._timed_ms else None

    def expected(self, outcome: str) -> tuple[Fraction, int, int]:
        """In how many coups it is due, and the usual range: two standard deviations each side."""
        chances = [(coups, _chance(rules, outcome)) for rules, coups in self.coups_by_rules.items()]
        due = sum((coups * chance for coups, chance in chances), Fraction(0))
        spread = 2 * sqrt(sum(coups * chance * (1 - chance) for coups, chance in chances))
        return due, max(0, floor(due - spread)), min(self.all.records["coup"], ceil(due + spread))

    def win_per_unit(self) -> tuple[dict[str, Fraction], dict[str, Fraction]]:
        """What the table won, and could expect to win, from one unit on each wager in every coup."""
        won, expected = defaultdict[str, Fraction](Fraction), defaultdict[str, Fraction](Fraction)
        for rules, returns in self._returns.items():
            for (wager, net), coups in returns.items():
                won[wager] -= Fraction(net) * coups
                expected[wager] += _edges(rules).get(wager, 0) * coups
        return won, expected


def _chance(rules: Rules, outcome: str) -> Fraction:
    if outcome.endswith("_pair"):
        return odds.pair_chance(rules.decks)
    return Fraction(odds.ways_to_win(rules)[Winner(outcome)], deals(rules.decks))
