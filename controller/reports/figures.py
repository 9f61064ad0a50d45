"""A report's figures, added up from the records as finally ruled. It keeps sums, and no coup."""

from bisect import insort
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from fractions import Fraction
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from controller.game.baccarat import odds
from controller.game.baccarat.deals import deals
from controller.game.cards import Winner
from controller.game.inputs import Action
from controller.game.rules import Rules
from controller.journal.entry import Entry, iso_time
from controller.journal.export import Placed
from controller.journal.period import Calendar
from controller.journal.records import CoupRecord, Record
from controller.reports.happenings import Happening, What
from controller.reports.money import Currency
from controller.reports.shoes import Break, ShoeCount
from controller.reports.wagers import wager_names

LISTED = 100  # of each list: voids, rulings, restarts and so on. The rest are only counted
BREAK_MS = 15 * 60_000  # a longer wait between two coups is not time in play
POINTS = 500  # kept of the running win, at most
OUTCOMES = (*map(str, (Winner.BANKER, Winner.PLAYER, Winner.TIE)), "player_pair", "banker_pair")


class Expectation(NamedTuple):
    coups: Fraction
    deviation: float  # the standard one, were the coups independent


@dataclass
class Takings:
    """On one wager, in minor units."""

    staked: int = 0
    win: int = 0
    commission: int = 0
    expected: Fraction = Fraction(0)


@dataclass
class Tally:
    """Of one dealer, one shoe or one day."""

    records: Counter[str] = field(default_factory=Counter)
    misdeals: Counter[str] = field(default_factory=Counter)
    win: Counter[Currency] = field(default_factory=Counter)
    taken_back: int = 0


@dataclass
class _Spell:
    """What was settled under one set of rules."""

    coups: int = 0
    paying: int = 0  # those that were not free hands
    takings: defaultdict[str, Takings] = field(default_factory=lambda: defaultdict(Takings))


class Report:
    def __init__(self, calendar: Calendar) -> None:
        self.calendar = calendar
        self.tables: dict[str, None] = {}
        self.shoes: set[int] = set()
        self.first = self.last = ""  # times
        self.unsynced = 0
        self.records: Counter[str] = Counter()
        self.listed: defaultdict[str, list[Placed]] = defaultdict(list)
        self.outcomes: Counter[str] = Counter()
        self.corrected = self.free_hands = self.by_hand = 0
        self.happened: Counter[What] = Counter()
        self.changes: list[Happening] = []
        self.interruptions: list[Happening] = []
        self.shifts: defaultdict[str, Tally] = defaultdict(Tally)
        self.all = Tally()
        self.days: defaultdict[date, Tally] = defaultdict(Tally)
        self.by_shoe: defaultdict[int, Tally] = defaultdict(Tally)
        self.counts: dict[int, ShoeCount] = {}
        self.breaks: list[Break] = []
        self.records_packs = False
        # Stakes, by what they were on.
        self.handed_back: defaultdict[Currency, Counter[str]] = defaultdict(Counter)
        self.running_win = [0]  # after every `stride` settled coups
        self.stride = 1
        self._win = 0
        self._quarter_hours: Counter[int] = Counter()  # every zone's hours are made of these
        self._returns: Counter[tuple[str, str]] = Counter()
        self._spells: defaultdict[Rules, _Spell] = defaultdict(_Spell)
        self._rules: Rules | None = None
        self._spell = _Spell()
        self._last_close: Entry | None = None
        self._timed_coups = self._timed_ms = 0

    def add(self, placed: Placed) -> None:
        record, entry, rules = placed.record, placed.entry, placed.rules
        kind = "note" if record["type"] == "ruling" and record["action"] == Action.NOTE else record["type"]
        self.tables[record["table"]] = None
        self.shoes.add(record["shoe"])
        self._cover(record["time"])
        self.unsynced += not record["clock_synced"]
        self.records[kind] += 1
        tallies = self._tallies(record)
        for tally in tallies:
            tally.records[record["type"]] += 1
            if record["type"] == "misdeal":
                tally.misdeals[record["kind"]] += 1
        if record["type"] == "coup":
            self._add_coup(record, entry, rules, tallies)
        elif kind != "misdeal":
            insort(self.listed[kind], placed, key=lambda each: each.entry.seq)
            del self.listed[kind][LISTED:]
        if record["type"] == "void":
            for payout in record["payouts"]:
                self.handed_back[Currency.of(rules)]["void coups"] += payout["stake"]
        if record["type"] == "coup" or record["type"] == "void" or record["type"] == "held":
            self._time(entry, settled=kind == "coup")

    def _tallies(self, record: Record) -> list[Tally]:
        day = self.calendar.day_of(self.calendar.local(record["time"]))
        tallies = [self.all, self.days[day], self.by_shoe[record["shoe"]]]
        if record["type"] != "ruling" and record["type"] != "late_stake":
            tallies.append(self.shifts[record["dealer"]])
        return tallies

    def add_shoe(self, count: ShoeCount, breaks: list[Break]) -> None:
        self.counts[count.shoe] = count
        self.breaks += breaks

    def add_happening(self, happening: Happening) -> None:
        self._cover(iso_time(happening.entry.time))
        self.happened[happening.what] += 1
        listed = self.changes if happening.what is What.CHANGE else self.interruptions
        if happening.what is What.TAKEN_BACK:
            self.shifts[happening.dealer].taken_back += 1
        elif happening.what is not What.HANDOVER and len(listed) < LISTED:
            listed.append(happening)

    def _cover(self, time: str) -> None:
        self.first, self.last = min(self.first or time, time), max(self.last, time)

    def _add_coup(self, coup: CoupRecord, entry: Entry, rules: Rules, tallies: list[Tally]) -> None:
        self.outcomes[coup["winner"]] += 1
        self.outcomes["player_pair"] += coup["player_pair"]
        self.outcomes["banker_pair"] += coup["banker_pair"]
        self.corrected += coup["revision"] > 1
        self.free_hands += coup["free_hand"]
        self.by_hand += coup.get("source") == "hand"
        self._quarter_hours[entry.time // 900_000] += 1
        self._returns.update(coup["settlement"].items())
        if rules is not self._rules:  # a shoe's coups share one, and it is slow to hash
            self._rules, self._spell = rules, self._spells[rules]
        spell = self._spell
        spell.coups += 1
        spell.paying += not coup["free_hand"]
        for payout in coup["payouts"]:
            if coup["free_hand"] or payout["wager"] not in coup["settlement"]:
                on = "free hands" if coup["free_hand"] else "wagers no longer offered"
                self.handed_back[Currency.of(rules)][on] += payout["stake"]
                continue
            takings = spell.takings[payout["wager"]]
            takings.staked += payout["stake"]
            takings.win -= payout["net"]
            takings.commission += payout["commission"]
            for tally in tallies:
                tally.win[Currency.of(rules)] -= payout["net"]
            self._win -= payout["net"]
        if self.records["coup"] % self.stride == 0:
            self.running_win.append(self._win)
            if len(self.running_win) > POINTS:
                self.running_win, self.stride = self.running_win[::2], self.stride * 2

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

    @property
    def misdeals(self) -> Counter[str]:
        return self.all.misdeals

    @property
    def wagers(self) -> dict[str, str]:
        """The latest name of each wager that was on offer, by its key."""
        return wager_names(*(rules.pays for rules in self._spells))

    def coups_by_rules(self) -> dict[Rules, int]:
        return {rules: spell.coups for rules, spell in self._spells.items()}

    def coups_by_time(self) -> list[tuple[datetime, int]]:
        """Settled coups in each quarter of an hour that had any, in order and on the house's clock."""
        zone = self.calendar.zone
        return [(datetime.fromtimestamp(at * 900, zone), n) for at, n in sorted(self._quarter_hours.items())]

    def expected(self, outcome: str) -> Expectation:
        """Each coup is weighed under its own tableau and decks."""
        chances = [(spell.coups, _chance(rules, outcome)) for rules, spell in self._spells.items()]
        count = sum((coups * chance for coups, chance in chances), Fraction(0))
        return Expectation(count, sqrt(sum(coups * chance * (1 - chance) for coups, chance in chances)))

    def takings(self) -> dict[Currency, dict[str, Takings]]:
        """Amounts in different currencies are never added."""
        totals: defaultdict[Currency, defaultdict[str, Takings]] = defaultdict(lambda: defaultdict(Takings))
        for rules, spell in self._spells.items():
            for wager, taken in spell.takings.items():
                total = totals[Currency.of(rules)][wager]
                total.staked += taken.staked
                total.win += taken.win
                total.commission += taken.commission
                total.expected += taken.staked * _edges(rules)[wager]
        order = list(self.wagers)
        return {
            money: {key: totals[money][key] for key in order if key in totals[money]}
            for money in (*totals, *self.handed_back)
        }

    def win_per_unit(self) -> dict[str, tuple[Fraction, Fraction]]:
        """What the table won, and could expect to win, from one unit on each wager in every coup."""
        won: defaultdict[str, Fraction] = defaultdict(Fraction)
        expected: defaultdict[str, Fraction] = defaultdict(Fraction)
        for (wager, net), coups in self._returns.items():
            won[wager] -= Fraction(net) * coups
        for rules, spell in self._spells.items():
            for wager, edge in _edges(rules).items():
                expected[wager] += edge * spell.paying
        return {wager: (won[wager], expected[wager]) for wager in self.wagers if wager in won}


_edges = lru_cache(maxsize=32)(odds.edges)


def _chance(rules: Rules, outcome: str) -> Fraction:
    if outcome.endswith("_pair"):
        return odds.pair_chance(rules.decks)
    return Fraction(odds.ways_to_win(rules)[Winner(outcome)], deals(rules.decks))
