"""What `shoectl house` tells: the rules in force, and every earlier change of rules or software."""

from collections.abc import Iterator
from itertools import pairwise

from controller.game.baccarat.odds import edges
from controller.game.baccarat.wagers import Wager
from controller.game.rules import Rules
from controller.journal.entry import iso_time
from controller.journal.period import Calendar
from controller.journal.store import Journal
from controller.reports.grids import Grid
from controller.reports.happenings import changed
from controller.reports.house import Difference, clauses, differences, sheet
from controller.reports.lines import stamp
from controller.reports.starts import Change, Setup, setups
from controller.reports.wagers import banker_words, line_words, odds_words, wager_names

IN_DOUBT = "Whatever the remedy, a coup is held if its cards or their places are in doubt."
EDGE = "A wager pays the first of its lines that holds. The edge is what the house keeps of each unit staked."


class InForce:
    """Those of the table's last start. If it has never run, the config's."""

    def __init__(self, table: str, configured: Rules, journal: Journal | None, compare: bool) -> None:
        self.starts = list(setups(journal)) if journal else []
        self.table, self.rules = self.starts[-1][1:3] if self.starts else (table, configured)
        self.waiting = differences(self.rules, configured) if compare else []
        restarts = [Change(journal, *pair) for pair in pairwise(self.starts)] if journal else []
        self.changes = [change for change in restarts if change.of_rules() or change.of_software()]

    def source(self) -> str:
        if self.starts:
            return f"As the journal has them from the table's last start. {_software(self.starts[-1])}"
        return "As the config gives them. No journal shows that the table has run."

    def grids(self) -> Iterator[Grid]:
        if self.waiting:
            title = "NOT YET IN FORCE: the config differs, and applies from the next start"
            rows = [(new.subject, old.words, new.words, new.key) for old, new in self.waiting]
            yield Grid(title, ("", "In force", "In the config", "Key"), "<<<<", rows)
        for title, section in sheet(self.rules).items():
            told = [(each.subject, each.words) for each in section if not each.key.startswith("wagers.")]
            yield Grid(title, (), "<<", told, IN_DOUBT if title == "Misdeals" else "")
        yield Grid("Wagers", ("Wager", "When", "Pays", "Edge"), "<<<>", list(_wagers(self.rules)), EDGE)

    def history(self, calendar: Calendar) -> Iterator[str]:
        def when(setup: Setup) -> str:
            return stamp(iso_time(setup.entry.time), bool(setup.entry.synced), calendar)

        first = self.starts[0]
        begins = f"The journal begins at shoe {first.entry.opens}, under rules {first.rules.fingerprint}."
        yield f"{when(first)} {begins} {_software(first)}"
        for change in self.changes:
            for happening in changed(change):
                yield f"{when(change.new)} {happening.words}"
                yield from (f"{' ' * len(when(first))}   {detail}" for detail in happening.details)
        if not self.changes:
            yield "Neither rules nor software have changed since."

    def for_programs(self) -> dict[str, object]:
        names = wager_names(self.rules.pays)
        return {
            "table": self.table,
            "fingerprint": self.rules.fingerprint,
            "version": (self.starts[-1].version or None) if self.starts else None,
            "source": "journal" if self.starts else "config",
            "standard_tableau": self.rules.tableau.standard,
            "rules": {key: clause.value for key, clause in clauses(self.rules).items()},
            "wagers": {
                key: {"name": names[key], "edge": str(edge), "edge_percent": float(edge * 100)}
                for key, edge in edges(self.rules).items()
            },
            "not_yet_in_force": list(map(_difference, self.waiting)),
            "changes": list(map(_change, self.changes)),
        }


def _wagers(rules: Rules) -> Iterator[tuple[str, ...]]:
    names = wager_names(rules.pays)
    edge = {key: f"{float(share):.4%}" for key, share in edges(rules).items()}
    for key, pays in ((Wager.PLAYER, "1 to 1"), (Wager.BANKER, banker_words(rules.pays))):
        yield key.title(), f"{key.title()} wins", pays, edge[key]
        yield "", "A tie", "push", ""
    for wager in rules.pays.side_wagers:
        first, *others = [(line_words(line), odds_words(line.odds)) for line in wager.lines]
        yield names[wager.key], *first, edge[wager.key]
        yield from (("", *line, "") for line in others)


def _software(setup: Setup) -> str:
    return f"Software: {setup.software or 'version not recorded'}."


def _change(change: Change) -> dict[str, object]:
    old, new = (
        {"fingerprint": s.rules.fingerprint, "version": s.version or None, "checksum": s.checksum or None}
        for s in (change.old, change.new)
    )
    return {
        "time": iso_time(change.new.entry.time),
        "clock_synced": bool(change.new.entry.synced),
        "seq": change.new.entry.seq,
        **change.first_coup(Change.of_rules if change.of_rules() else Change.of_software)._asdict(),
        "from": old,
        "to": new,
        "differences": list(map(_difference, change.differences())),
    }


def _difference(difference: Difference) -> dict[str, object]:
    old, new = difference
    return {"key": new.key, "from": old.value, "to": new.value, "words": str(difference)}
