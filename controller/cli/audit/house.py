"""`shoectl house`: the rules in force, and every change of rules or software."""

import json
from contextlib import nullcontext
from pathlib import Path

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, JsonOption, config_from, config_path
from controller.cli.shared.terminal import print_table, print_text
from controller.journal.store import Journal
from controller.reports.in_force import InForce


def command(config: ConfigOption = None, journal: JournalOption = None, as_json: JsonOption = False) -> None:
    """The rules in force in words, with each wager's edge; then every change of rules or software."""
    settings = config_from(config)
    path, compare = journal or settings.journal.path, not journal and config_path(config) is not None
    with Journal.read(path) if journal or not _absent(path) else nullcontext() as source:
        house = InForce(settings.table.id, settings.game_rules(), source, compare)
        if as_json:
            print(json.dumps(house.for_programs()))
            return
        print_text(f"Table {house.table}, rules {house.rules.fingerprint}", "bold")
        print_text(house.source())
        print()
        for grid in house.grids():
            print_table(grid)
        if house.starts:
            print_text("Changes", "bold")
            for line in house.history(reading.calendar_of(settings)):
                print_text(line)


def _absent(path: Path) -> bool:
    """A journal that this user may not see is not taken for none."""
    try:
        return not path.exists()
    except PermissionError:
        return False
