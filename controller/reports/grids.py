"""A report's figures in words and tables. The terminal and the page show the same ones."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import ceil, floor
from typing import NamedTuple

from controller.game.baccarat.wagers import name_of
from controller.journal.entry import iso_time
from controller.journal.export import Placed
from controller.journal.records import RulingRecord
from controller.reports.figures import LISTED, OUTCOMES, Report, Takings
from controller.reports.happenings import Happening, What
from controller.reports.lines import counted, misdeal_name
from controller.reports.money import Currency, money
from controller.reports.shoes import ShoeCount
from controller.reports.spreadsheet import summary_words
from controller.reports.wagers import wager_names


class Grid(NamedTuple):
    title: str
    heads: Sequence[str]
    align: str  # `<` or `>` for each column
    rows: Sequence[Sequence[str]]
    note: str = ""


def span(report: Report) -> str:
    """What the records cover."""
    if not report.shoes:
        return "No coup was recorded." if report.happened else "Nothing was recorded."
    low, high = min(report.shoes), max(report.shoes)
    shoes = f"Shoe {low}" if low == high else f"Shoes {low} to {high}"
    covers = f"{shoes}, from {_when(report, report.first)} to {_when(report, report.last)} ({report.calendar.zone})."
    if len(played := report.coups_by_rules()) == 1:
        (rules,) = played
        covers += f" Settled under rules {rules.fingerprint}."
        if not rules.tableau.standard:
            covers += " The tableau is NOT the standard one."
    if report.unsynced:
        covers += f" The clock was not synchronised for {report.unsynced:,} of the records."
    return covers


def dates(report: Report) -> str:
    """The gaming days that the records cover."""
    times = filter(None, (report.first, report.last))
    return " to ".join(
        dict.fromkeys(str(report.calendar.day_of(report.calendar.local(time))) for time in times)
    )


def headlines(report: Report) -> dict[str, str]:
    rate, counts = report.coups_per_hour, report.records
    wins = Counter({cur: sum(t.win for t in wagers.values()) for cur, wagers in report.takings().items()})
    return {
        "Coups settled": f"{counts['coup']:,}",
        "Coups an hour": "-" if rate is None else f"{rate:,.1f}",
        "Misdeals": f"{counts['misdeal']:,}",
        "Void": f"{counts['void']:,}",
        "Still held": f"{counts['held']:,}",
        "Rulings": f"{counts['ruling'] + counts['note']:,}",
        "Table's win": _amounts(wins) or "no stakes",
    }


def usual_range(report: Report, outcome: str) -> tuple[int, int]:
    """Two standard deviations each side."""
    count, deviation = report.expected(outcome)
    return max(0, floor(count - 2 * deviation)), min(report.records["coup"], ceil(count + 2 * deviation))


def tables(report: Report) -> Iterator[Grid]:
    """Those that have any rows."""
    every = [
        _happenings(report, "Changes of rules and software", report.changes, report.happened[What.CHANGE]),
        _rules(report),
        _results(report),
        *(_takings(report, currency, wagers) for currency, wagers in report.takings().items()),
        _days_or_shoes(report),
        _cards(report),
        _burned(report),
        _breaks(report),
        _misdeals(report),
        _dealers(report),
        _taken_back(report),
        _listing(report, "held", "Still held", "Why"),
        _listing(report, "void", "Voids", "Dealer", "Why"),
        _listing(report, "ruling", "Rulings", "By", "Ruling", "Reason"),
        _listing(report, "note", "Notes", "By", "Note"),
        _listing(report, "late_stake", "Late stakes, refused", "Stakes"),
        _interruptions(report),
        _per_unit(report),
    ]
    return (table for table in every if table.rows)


def _results(report: Report) -> Grid:
    coups, rows = report.records["coup"], []
    for outcome in OUTCOMES if coups else ():
        seen, due = report.outcomes[outcome], float(report.expected(outcome).coups)
        usual = "{:,} to {:,}".format(*usual_range(report, outcome))
        rows.append(
            (name_of(outcome), f"{seen:,}", f"{due:,.1f}", usual, f"{seen / coups:.2%}", f"{due / coups:.2%}")
        )
    note = "A fair game falls within the usual range about 19 times in 20."
    if report.corrected:
        note += f" Settled again by a ruling: {report.corrected:,}."
    if report.free_hands:
        note += f" Free hands, counted here but paying nothing: {report.free_hands:,}."
    if report.by_hand:
        note += f" With cards typed by hand: {report.by_hand:,}."
    return Grid("Results", ("", "Coups", "Expected", "Usual range", "Share", "Chance"), "<>>>>>", rows, note)


def _takings(report: Report, currency: Currency, wagers: Mapping[str, Takings]) -> Grid:
    amounts = [(t.staked, t.win, t.expected, t.commission) for t in wagers.values()]
    totals = [sum(row[column] for row in amounts) for column in range(4)]
    names = [*map(report.wagers.__getitem__, wagers), "All"]
    rows = [
        (name, *(money(n, currency) for n in row))
        for name, row in zip(names, [*amounts, totals], strict=True)
    ]
    note = "The win includes commission. Held coups are left out."
    if back := report.handed_back.get(currency):
        parts = " and ".join(f"{money(staked, currency)} on {on}" for on, staked in back.items())
        note += (
            f" So are stakes that were handed back: {parts}. The export's staked column counts those too, "
            f"and adds up to {money(totals[0] + back.total(), currency)}."
        )
    return Grid("The table's win", ("Wager", "Staked", "Win", "Expected", "Commission"), "<>>>>", rows, note)


def _days_or_shoes(report: Report) -> Grid:
    unit, tallies = ("day", report.days.items()) if len(report.days) > 1 else ("shoe", report.by_shoe.items())
    rows = [
        (
            str(name),
            *(f"{tally.records[kind]:,}" for kind in ("coup", "void", "held", "misdeal", "ruling")),
            _amounts(tally.win) or "-",
        )
        for name, tally in sorted(tallies)
    ]
    heads = (unit.title(), "Settled", "Void", "Held", "Misdeals", "Rulings", "Table's win")
    return Grid(f"By {unit}", heads, "<>>>>>>", rows if len(rows) > 1 else [])


def _cards(report: Report) -> Grid:
    """Of many days, only the shoes that need a look."""
    rows = []
    for count in report.counts.values():
        remarks = _remarks(count, report.records_packs)
        if remarks or len(report.days) < 2:
            numbers = (count.dealt, count.burned, count.surplus, count.left, count.cut_card)
            figures = ("-" if number is None else str(number) for number in numbers)
            words = " ".join(["Complete." if count.complete else "NOT complete.", *remarks])
            rows.append(
                (str(count.shoe), count.pack, *figures, words if count.ended else f"In play. {words}")
            )
    note = "Dealt, burned, surplus and left add up to the decks. The cut card showed after so many cards."
    if len(rows) < len(report.counts):
        note += f" Complete, and not listed: {counted(len(report.counts) - len(rows), 'shoe')}."
    if len(rows) > LISTED:
        note += f" The first {LISTED} of {len(rows):,}. The JSON report has them all."
    heads = ("Shoe", "Pack", "Dealt", "Burned", "Surplus", "Left", "Cut card", "Count")
    return Grid("The cards of each shoe", heads, "<<>>>>><", rows[:LISTED], note)


def _remarks(count: ShoeCount, records_packs: bool) -> list[str]:
    remarks = count.doubts + [f"{card} was seen {times} times." for card, times in count.too_often.items()]
    return remarks + ["No pack was recorded."] * (records_packs and not count.pack)


def _burned(report: Report) -> Grid:
    """Only in the report of one shoe."""
    rows = [(" ".join(count.burned_cards),) for count in report.counts.values() if count.burned_cards]
    return Grid(
        "Burned cards", ("In their order out of the shoe",), "<", rows if len(report.counts) == 1 else []
    )


def _breaks(report: Report) -> Grid:
    rows = [
        (_when(report, each.time), str(each.shoe), str(each.coup), each.cause.replace("_", " ").capitalize())
        for each in report.breaks[:LISTED]
    ]
    note = "Check the video. `shoectl rule insert` adds a coup that the table never heard."
    if len(report.breaks) > LISTED:
        note += f" The first {LISTED} of {len(report.breaks):,}. The JSON report has them all."
    title = "Breaks in which a coup could have been missed"
    return Grid(title, ("Time", "Shoe", "At coup", "Cause"), "<>><", rows, note)


def _per_unit(report: Report) -> Grid:
    rows = [
        (report.wagers[wager], f"{float(won):+,.2f}", f"{float(expected):+,.2f}")
        for wager, (won, expected) in report.win_per_unit().items()
    ]
    note = "This assumes a stake of one unit on every coup."
    return Grid("The table's win for each unit", ("Wager", "Win", "Expected"), "<>>", rows, note)


def _misdeals(report: Report) -> Grid:
    rows = [(misdeal_name(kind), f"{count:,}") for kind, count in report.misdeals.most_common()]
    return Grid("Misdeals by kind", ("Kind", "Misdeals"), "<>", rows)


def _dealers(report: Report) -> Grid:
    rows = [
        (
            dealer or "(not recorded)",
            f"{shift.records['coup']:,}",
            f"{shift.records['void']:,}",
            _amounts(shift.win) or "-",
            f"{shift.misdeals.total():,}",
            "; ".join(f"{misdeal_name(kind)}: {count:,}" for kind, count in shift.misdeals.most_common()),
        )
        for dealer, shift in sorted(report.shifts.items())
    ]
    return Grid(
        "By dealer", ("Dealer", "Settled", "Void", "Table's win", "Misdeals", "Kinds"), "<>>>><", rows
    )


def _taken_back(report: Report) -> Grid:
    shifts = sorted(report.shifts.items())
    rows = [
        (dealer or "(not recorded)", f"{shift.taken_back:,}") for dealer, shift in shifts if shift.taken_back
    ]
    return Grid("Typed cards taken back", ("Dealer", "Cards"), "<>", rows)


def _rules(report: Report) -> Grid:
    """One set alone is named in the heading."""
    rows = [
        (rules.fingerprint, "Standard" if rules.tableau.standard else "NOT standard", f"{coups:,}")
        for rules, coups in report.coups_by_rules().items()
    ]
    return Grid(
        "Rules played", ("Fingerprint", "Tableau", "Coups settled"), "<<>", rows if len(rows) > 1 else []
    )


def _interruptions(report: Report) -> Grid:
    happened = report.happened
    count = happened.total() - happened[What.CHANGE] - happened[What.TAKEN_BACK] - happened[What.HANDOVER]
    listed = _happenings(report, "Restarts, outages and dealing by hand", report.interruptions, count)
    counts = {"Restarts": What.RESTART, "Reader outages": What.READER_LOST, "Spells by hand": What.BY_HAND}
    totals = " ".join(f"{name}: {happened[what]:,}." for name, what in counts.items())
    return listed._replace(note=f"{totals} {listed.note}".rstrip())


def _happenings(report: Report, title: str, listed: Sequence[Happening], count: int) -> Grid:
    rows = [
        ("" if number else _when(report, iso_time(each.entry.time)), line)
        for each in listed
        for number, line in enumerate(each.lines)
    ]
    note = f"The first {LISTED} of {count:,}. The log has them all." if count > LISTED else ""
    return Grid(title, ("Time", "What happened"), "<<", rows, note)


def _listing(report: Report, kind: str, title: str, *heads: str) -> Grid:
    rows = [
        (_when(report, p.record["time"]), str(p.record["shoe"]), str(p.record["coup"]), *_particulars(p))
        for p in report.listed[kind]
    ]
    count = report.records[kind]
    note = f"The first {LISTED} of {count:,}. The export has them all." if count > LISTED else ""
    return Grid(title, ("Time", "Shoe", "Coup", *heads), "<>>" + "<" * len(heads), rows, note)


def _particulars(placed: Placed) -> tuple[str, ...]:
    record = placed.record
    match record["type"]:
        case "held":
            return ("; ".join(map(misdeal_name, record["kinds"])),)
        case "void":
            return record["dealer"], _why_void(record["reason"], placed.ruling)
        case "ruling":
            if record["action"] == "note":
                return record["by"], record["reason"]
            if record["action"] == "insert":
                return record["by"], f"Added: {summary_words(record['after'])}", record["reason"]
            before, after = summary_words(record["before"]), summary_words(record["after"])
            if after.endswith(cards := before.partition(" ")[2]):  # the same cards are told once
                before = before.removesuffix(cards).strip()
            change = "" if record["before"] == record["after"] else f": {before} to {after}"
            return (
                record["by"],
                f"{record['action'].replace('-', ' ').capitalize()}{change}",
                record["reason"],
            )
        case "late_stake":
            names, currency = wager_names(placed.rules.pays), Currency.of(placed.rules)
            stakes = (
                f"Box {bet['box']}: {money(bet['stake'], currency)} on {names.get(bet['wager'], name_of(bet['wager']))}"
                for bet in record["bets"]
            )
            return ("; ".join(stakes),)
    return ()


def _why_void(reason: str, ruling: RulingRecord | None) -> str:
    signed = f"{ruling['by']}{'' if ruling['key_switch'] else ': ' + ruling['reason']}" if ruling else ""
    if reason == "ruling":
        return f"Voided by {signed or 'a supervisor'}"
    return misdeal_name(reason) + (f". Ruled on by {signed}" if signed else "")


def _amounts(amounts: Mapping[Currency, int]) -> str:
    return " and ".join(money(amount, currency) for currency, amount in amounts.items())


def _when(report: Report, time: str) -> str:
    """In the hour that the clocks repeat, it says which of the two."""
    local = report.calendar.local(time)
    repeated = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
    return local.strftime("%Y-%m-%d %H:%M %Z" if repeated else "%Y-%m-%d %H:%M")
