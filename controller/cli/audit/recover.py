"""`shoectl recover`: from a journal that is damaged, emptied or lost to a table that can start."""

import signal
from getpass import getuser
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.shared.options import INSTALLED_CONFIG, ConfigOption, JournalOption, config_from
from controller.cli.shared.reading import progress_bar
from controller.daemon import clock
from controller.daemon.mint import fresh_mint
from controller.journal.daily import Shelf
from controller.journal.recovery import Order, recover
from controller.journal.salvage import Forked
from controller.problem import Problem
from controller.reports.lines import printable
from controller.technician import belongings

LONGEST_NAME = 40
SOURCE = "A backup, or a folder of daily ones. By default the newest in journal.backups."


def command(
    by: Annotated[str, typer.Option(metavar="NAME", help="Who recovers it. The journal records this.")],
    source: Annotated[Path | None, typer.Option("--from", metavar="BACKUP", exists=True, help=SOURCE)] = None,
    next_shoe: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**8, help="The number for the next shoe.")
    ] = None,
    config: ConfigOption = None,
    journal: JournalOption = None,
) -> None:
    """Save every sound entry, keep the old files as evidence, and record what is missing. Stop the table first."""
    if not 0 < len(by := by.strip()) <= LONGEST_NAME or not by.isprintable():
        raise Problem(f"--by needs a name or a staff id, of up to {LONGEST_NAME} characters.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the draft is removed
    config_file = config or (INSTALLED_CONFIG if INSTALLED_CONFIG.parent.is_dir() else None)
    backups = belongings.backups_at(source, config_file) if source else []
    if backups and config_file and not journal:
        for line in belongings.put_back(backups[-1], config_file, installed=config_file == INSTALLED_CONFIG):
            print(line, flush=True)
    settings = config_from(config)
    if not source and not journal:
        backups = Shelf(settings.journal.backups_folder, settings.table.id).newest()
    path, rules, proof = journal or settings.journal.path, settings.game_rules(), f"unix:{getuser()}"
    order = Order(by, settings.table.id, rules, clock.now(), backups, next_shoe, proof, fresh_mint())
    with progress_bar("Recovering") as progress:
        try:
            salvaged = recover(path, order, progress)
        except Forked as fork:
            if source:
                raise Problem(
                    f"{source} and {path} hold two histories. {fork} Nothing was changed. Name another backup, or "
                    "leave --from out. To go by that backup alone, first move the journal's files to another folder."
                ) from None
            print(f"The daily backups hold another history, and were not used. {fork}")
            salvaged = recover(path, order._replace(backups=()), progress)
    if salvaged is None:
        print(f"{path} is sound, so it was not changed. The table can start.")
        return
    print(f"Recovered {path}.", *(f"- {printable(line)}" for line in salvaged.account), sep="\n")
    print(
        f"The table goes on at shoe {salvaged.shoe}. Start it: sudo systemctl start shoectl\n"
        "Have a supervisor rule on any held coup. Then record the dealer, and change the shoe."
    )
