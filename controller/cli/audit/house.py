"""`shoectl house`: the rules in force, and every change of rules or software."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, JsonOption, config_from, config_path
from controller.cli.shared.terminal import print_table, print_text
from controller.game.baccarat.odds import edges
from controller.game.baccarat.wagers import Wager
from controller.game.rules import Rules
from controller.journal.entry import iso_time
from controller.journal.period import Calendar
from controller.journal.store import Journal
from controller.reports.grids import Grid
from controller.reports.happenings import Happening, changed
from controller.reports.house import Difference, clauses, differences, sheet
from controller.reports.lines import stamp
from controller.reports.starts import Change, Setup, setups
from controller.reports.wagers import banker_words, line_words, odds_words, wager_names

IN_DOUBT = "Whatever the remedy, a coup is held if its cards or their places are in doubt."


class House(NamedTuple):
    table: str
    rules: Rules
    starts: list[Setup]  # none if the table has never run
    changes: list[tuple[Change, list[Happening]]]
    waiting: list[Difference]  # in the config, for the next start


def command(config: ConfigOption = None, journal: JournalOption = None, as_json: JsonOption = False) -> None:
    """The rules in force in words, with each wager's edge; then every change of rules or software."""
    settings = config_from(config)
    house = House(settings.table.id, settings.game_rules(), [], [], [])
    if journal or not _absent(settings.journal.path):
        with Journal.read(journal or settings.journal.path) as source:
            house = _as_run(source, house, compare=not journal and config_path(config) is not None)
    if as_json:
        print(json.dumps(_for_programs(house)))
    else:
        _print(house, reading.calendar_of(settings))


def _absent(path: Path) -> bool:
    """A journal that this user may not see is not taken for none."""
    try:
        return not path.exists()
    except PermissionError:
        return False


def _as_run(journal: Journal, configured: House, compare: bool) -> House:
    if not (starts := list(setups(journal))):
        return configured
    changes = map(Change._make, pairwise(starts))
    now = starts[-1]
    return House(
        now.table,
        now.rules,
        starts,
        [(change, told) for change in changes if (told := list(changed(journal, change)))],
        differences(now.rules, configured.rules) if compare else [],
    )


def _print(house: House, calendar: Calendar) -> None:
    print_text(f"Table {house.table}, rules {house.rules.fingerprint}", "bold")
    if house.starts:
        print_text(f"As the journal has them from the table's last start. {_software(house.starts[-1])}")
    else:
        print_text("As the config gives them. No journal shows that the table has run.")
    print()
    if house.waiting:
        title = "NOT YET IN FORCE: the config differs, and applies from the next start"
        rows = [(new.subject, old.words, new.words, new.key) for old, new in house.waiting]
        print_table(Grid(title, ("", "In force", "In the config", "Key"), "<<<<", rows))
    for title, section in sheet(house.rules).items():
        rows_of = [(each.subject, each.words) for each in section if not each.key.startswith("wagers.")]
        print_table(Grid(title, (), "<<", rows_of, IN_DOUBT if title == "Misdeals" else ""))
    note = "A wager pays the first of its lines that holds. The edge is what the house keeps of each unit staked."
    print_table(Grid("Wagers", ("Wager", "When", "Pays", "Edge"), "<<<>", list(_wagers(house.rules)), note))
    if house.starts:
        print_text("Changes", "bold")
        for line in _history(house, calendar):
            print_text(line)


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


def _history(house: House, calendar: Calendar) -> Iterator[str]:
    def when(setup: Setup) -> str:
        return stamp(iso_time(setup.entry.time), bool(setup.entry.synced), calendar)

    first = house.starts[0]
    begins = f"The journal begins at shoe {first.entry.opens}, under rules {first.rules.fingerprint}."
    yield f"{when(first)} {begins} {_software(first)}"
    for change, told in house.changes:
        for happening in told:
            yield f"{when(change.new)} {happening.words}"
            yield from (f"{' ' * len(when(first))}   {detail}" for detail in happening.details)
    if not house.changes:
        yield "Neither rules nor software have changed since."


def _software(setup: Setup) -> str:
    return f"Software: {setup.software or 'version not recorded'}."


def _for_programs(house: House) -> dict[str, object]:
    names = wager_names(house.rules.pays)
    return {
        "table": house.table,
        "fingerprint": house.rules.fingerprint,
        "version": (house.starts[-1].version or None) if house.starts else None,
        "source": "journal" if house.starts else "config",
        "standard_tableau": house.rules.tableau.standard,
        "rules": {key: clause.value for key, clause in clauses(house.rules).items()},
        "wagers": {
            key: {"name": names[key], "edge": str(edge), "edge_percent": float(edge * 100)}
            for key, edge in edges(house.rules).items()
        },
        "not_yet_in_force": list(map(_difference, house.waiting)),
        "changes": [
            {
                "time": iso_time(change.new.entry.time),
                "clock_synced": bool(change.new.entry.synced),
                "seq": change.new.entry.seq,
                **(coup._asdict() if (coup := told[-1].coup) else {}),
                "from": _setup(change.old),
                "to": _setup(change.new),
                "differences": list(map(_difference, change.differences())),
            }
            for change, told in house.changes
        ],
    }


def _setup(setup: Setup) -> dict[str, object]:
    return {
        "fingerprint": setup.rules.fingerprint,
        "version": setup.version or None,
        "checksum": setup.checksum or None,
    }


def _difference(difference: Difference) -> dict[str, object]:
    old, new = difference
    return {"key": new.key, "from": old.value, "to": new.value, "words": str(difference)}
