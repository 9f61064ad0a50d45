"""A report's figures in words and tables. The terminal and the page show the same ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import NamedTuple

from controller.game.baccarat.wagers import name_of
from controller.journal.entry import iso_time
from controller.journal.export import Placed
from controller.reports.figures import LISTED, OUTCOMES, Report
from controller.reports.happenings import What, taken_back_words
from controller.reports.lines import counted, misdeal_name, summary_words
from controller.reports.money import Currency, money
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
    if len(report.coups_by_rules) == 1:
        (rules,) = report.coups_by_rules
        covers += f" Settled under rules {rules.fingerprint}."
        if not rules.tableau.standard:
            covers += " The tableau is NOT the standard one."
    if report.unsynced:
        covers += f" The clock was not synchronised for {report.unsynced:,} of the records."
    return covers


def footer(report: Report) -> str:
    words = 'A report does not check the journal: "shoectl verify" does.'
    if report.left_out:
        words = f"The journal is damaged, and this report leaves out: {'; '.join(report.left_out)}. {words}"
    return f"{words} Head: {report.head}" if report.head else words


def headlines(report: Report) -> dict[str, str]:
    rate, counts = report.coups_per_hour, report.all.records
    return {
        "Coups settled": f"{counts['coup']:,}",
        "Coups an hour": "-" if rate is None else f"{rate:,.1f}",
        "Misdeals": f"{counts['misdeal']:,}",
        "Void": f"{counts['void']:,}",
        "Still held": f"{counts['held']:,}",
        "Rulings": f"{counts['ruling']:,}",
        "Table's win": _amounts(dict.fromkeys(report.handed_back, 0) | report.all.win) or "no stakes",
    }


def tables(report: Report) -> Iterator[Grid]:
    """Those that have any rows."""
    wagers = wager_names(*(rules.pays for rules in report.coups_by_rules))
    totals = {"Restarts": What.RESTART, "Reader outages": What.READER_LOST, "Spells by hand": What.BY_HAND}
    interruptions = " ".join(f"{name}: {report.happened[what]:,}." for name, what in totals.items())
    every = [
        _happenings(report, "change", "Changes of rules and software"),
        _rules(report),
        _results(report),
        *(_takings(report, currency, wagers) for currency in {**report.takings, **report.handed_back}),
        _days_or_shoes(report),
        _cards(report),
        _breaks(report),
        _misdeals(report),
        _dealers(report),
        _records(report, "held", "Still held", "Why"),
        _records(report, "void", "Voids", "Dealer", "Why"),
        _records(report, "ruling", "Rulings", "By", "Ruling", "Reason"),
        _records(report, "note", "Notes", "By", "Note"),
        _records(report, "late_stake", "Refused stakes", "Stakes", "Why"),
        _happenings(report, "interruption", "Restarts, outages and dealing by hand", interruptions),
        _per_unit(report, wagers),
    ]
    return (table for table in every if table.rows)


def _results(report: Report) -> Grid:
    coups, rows = report.all.records["coup"], []
    for outcome in OUTCOMES if coups else ():
        seen, (due, low, high) = report.outcomes[outcome], report.expected(outcome)
        shares = f"{seen / coups:.2%}", f"{float(due) / coups:.2%}"
        rows.append((name_of(outcome), f"{seen:,}", f"{float(due):,.1f}", f"{low:,} to {high:,}", *shares))
    note = "A fair game falls within the usual range about 19 times in 20."
    if report.corrected:
        note += f" Settled again by a ruling: {report.corrected:,}."
    if report.free_hands:
        note += f" Free hands, counted here but paying nothing: {report.free_hands:,}."
    if report.by_hand:
        note += f" With cards typed by hand: {report.by_hand:,}."
    return Grid("Results", ("", "Coups", "Expected", "Usual range", "Share", "Chance"), "<>>>>>", rows, note)


def _takings(report: Report, currency: Currency, wagers: Mapping[str, str]) -> Grid:
    takings = report.takings.get(currency, {})
    amounts = [(name, astuple(takings[key])) for key, name in wagers.items() if key in takings]
    totals = tuple(sum(row[column] for _, row in amounts) for column in range(4))
    rows = [(name, *(money(n, currency) for n in row)) for name, row in [*amounts, ("All", totals)]]
    note = "The win includes commission. Held coups are left out."
    if back := report.handed_back.get(currency):
        parts = " and ".join(f"{money(staked, currency)} on {on}" for on, staked in back.items())
        note += (
            f" So are stakes that were handed back: {parts}. The export's staked column counts those too, "
            f"and adds up to {money(totals[0] + back.total(), currency)}."
        )
    return Grid("The table's win", ("Wager", "Staked", "Win", "Expected", "Commission"), "<>>>>", rows, note)


def _days_or_shoes(report: Report) -> Grid:
    unit, tallies = ("day", report.days.items()) if len(report.days) > 1 else ("shoe", report.shoes.items())
    kinds = ("coup", "void", "held", "misdeal", "ruling")
    rows = [
        (str(name), *(f"{tally.records[kind]:,}" for kind in kinds), _amounts(tally.win) or "-")
        for name, tally in sorted(tallies)
    ]
    heads = (unit.title(), "Settled", "Void", "Held", "Misdeals", "Rulings", "Table's win")
    return Grid(f"By {unit}", heads, "<>>>>>>", rows if len(rows) > 1 else [])


def _cards(report: Report) -> Grid:
    """Of many days, only the shoes that need a look."""
    rows = []
    for count in report.counts:
        remarks = count.doubts + [
            f"{card} was seen {times} times." for card, times in count.too_often.items()
        ]
        if report.records_packs and not count.pack:
            remarks.append("No pack was recorded.")
        if remarks or len(report.days) < 2:
            figures = (count.dealt, count.burned, count.surplus, count.left, count.cut_card or "-")
            verdict = ("" if count.ended else "In play. ") + (
                "Complete." if count.complete else "NOT complete."
            )
            rows.append((str(count.shoe), count.pack, *map(str, figures), " ".join([verdict, *remarks])))
    note = "Dealt, burned, surplus and left add up to the decks. The cut card showed after so many cards."
    if len(rows) < len(report.counts):
        note += f" Complete, and not listed: {counted(len(report.counts) - len(rows), 'shoe')}."
    if len(report.counts) == 1 and (burned := report.counts[0].burned_cards):
        note += f" Burned cards, in their order out of the shoe: {' '.join(burned)}."
    heads = ("Shoe", "Pack", "Dealt", "Burned", "Surplus", "Left", "Cut card", "Count")
    return Grid(
        "The cards of each shoe", heads, "<<>>>>><", rows[:LISTED], _cut(note, len(rows), "JSON report")
    )


def _breaks(report: Report) -> Grid:
    rows = [(_when(report, b.time), str(b.shoe), str(b.coup), b.why) for b in report.breaks[:LISTED]]
    title, heads = "Breaks in which a coup could have been missed", ("Time", "Shoe", "At coup", "Cause")
    note = "Check the video. `shoectl rule insert` adds a coup that the table never heard."
    return Grid(title, heads, "<>><", rows, _cut(note, len(report.breaks), "JSON report"))


def _per_unit(report: Report, wagers: Mapping[str, str]) -> Grid:
    won, expected = report.win_per_unit()
    rows = [
        (name, f"{float(won[key]):+,.2f}", f"{float(expected[key]):+,.2f}")
        for key, name in wagers.items()
        if key in won
    ]
    note = "This assumes a stake of one unit on every coup."
    return Grid("The table's win for each unit", ("Wager", "Win", "Expected"), "<>>", rows, note)


def _misdeals(report: Report) -> Grid:
    rows = [(misdeal_name(kind), f"{count:,}") for kind, count in report.all.misdeals.most_common()]
    return Grid("Misdeals by kind", ("Kind", "Misdeals"), "<>", rows)


def _dealers(report: Report) -> Grid:
    rows = []
    for dealer, tally in sorted(report.dealers.items()):
        settled, void, misdeals = (f"{tally.records[kind]:,}" for kind in ("coup", "void", "misdeal"))
        kinds = "; ".join(f"{misdeal_name(kind)}: {count:,}" for kind, count in tally.misdeals.most_common())
        rows.append((dealer or "(not recorded)", settled, void, _amounts(tally.win) or "-", misdeals, kinds))
    heads = ("Dealer", "Settled", "Void", "Table's win", "Misdeals", "Kinds")
    return Grid("By dealer", heads, "<>>>><", rows, taken_back_words(report.taken_back))


def _rules(report: Report) -> Grid:
    """One set alone is named in the heading."""
    rows = [
        (rules.fingerprint, "Standard" if rules.tableau.standard else "NOT standard", f"{coups:,}")
        for rules, coups in report.coups_by_rules.items()
    ]
    return Grid("Rules played", ("Fingerprint", "Tableau", "Settled"), "<<>", rows if len(rows) > 1 else [])


def _happenings(report: Report, kind: str, title: str, note: str = "") -> Grid:
    rows = [
        ("" if number else _when(report, iso_time(each.entry.time)), line)
        for each in report.lists[kind]
        for number, line in enumerate(each.lines)
    ]
    return Grid(title, ("Time", "What happened"), "<<", rows, _cut(note, report.lengths[kind], "log"))


def _records(report: Report, kind: str, title: str, *heads: str) -> Grid:
    rows = [
        (_when(report, p.record["time"]), str(p.record["shoe"]), str(p.record["coup"]), *_particulars(p))
        for p in report.lists[kind]
    ]
    note = _cut("", report.lengths[kind], "export")
    return Grid(title, ("Time", "Shoe", "Coup", *heads), "<>>" + "<" * len(heads), rows, note)


def _cut(note: str, length: int, whole: str) -> str:
    if length <= LISTED:
        return note
    return f"{note} The first {LISTED} of {length:,}. The {whole} has them all.".lstrip()


def _particulars(placed: Placed) -> tuple[str, ...]:
    record, _, rules, ruling = placed
    match record["type"]:
        case "held":
            return ("; ".join(map(misdeal_name, record["kinds"])),)
        case "void":
            signed = "a supervisor"
            if ruling:
                signed = ruling["by"] if ruling["key_switch"] else f"{ruling['by']}: {ruling['reason']}"
            if record["reason"] == "ruling":
                return record["dealer"], f"Voided by {signed}"
            return record["dealer"], misdeal_name(record["reason"]) + (
                f". Ruled on by {signed}" if ruling else ""
            )
        case "ruling" if record["action"] == "note":
            return record["by"], record["reason"]
        case "ruling":
            action = record["action"].replace("-", " ").capitalize()
            before, after = summary_words(record["before"]), summary_words(record["after"])
            if record["action"] == "insert":
                action = f"Added: {after}"
            elif before != after:
                cards = "".join(after.partition(" ")[1:])  # if they are the same, they are told once
                action += f": {before.removesuffix(cards)} to {after}"
            return record["by"], action, record["reason"]
        case "late_stake":
            names, currency = wager_names(rules.pays), Currency.of(rules)
            stakes = (
                f"Box {bet['box']}: {money(bet['stake'], currency)} on {names.get(bet['wager'], bet['wager'])}"
                for bet in record["bets"]
            )
            return "; ".join(stakes), record["reason"]
    return ()


def _amounts(amounts: Mapping[Currency, int]) -> str:
    return " and ".join(money(amount, currency) for currency, amount in amounts.items())


def _when(report: Report, time: str) -> str:
    """In the hour that the clocks repeat, it says which of the two."""
    local = report.calendar.local(time)
    repeated = local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset()
    return local.strftime("%Y-%m-%d %H:%M %Z" if repeated else "%Y-%m-%d %H:%M")
