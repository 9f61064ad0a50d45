"""`shoectl recover`: from a journal that is damaged, emptied or lost to a table that can start."""

import signal
import subprocess
from getpass import getuser
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.audit import belongings
from controller.cli.shared.options import INSTALLED_CONFIG, ConfigOption, JournalOption, config_from
from controller.cli.shared.reading import progress_bar
from controller.daemon import clock
from controller.daemon.mint import fresh_mint
from controller.game.inputs import Salvaged
from controller.journal.backup import files_in
from controller.journal.daily import Shelf, tables_in
from controller.journal.recovery import Order, recover
from controller.journal.salvage import Forked
from controller.problem import Problem
from controller.reports.lines import printable
from controller.technician import service

LONGEST_NAME = 40


def command(
    by: Annotated[str, typer.Option(metavar="NAME", help="Who recovers it. The journal records this.")],
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="BACKUP",
            exists=True,
            help="A backup, or a folder of daily ones. By default the newest in journal.backups.",
        ),
    ] = None,
    next_shoe: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=10**8, help="The shoe to go on with. By default, one never used."
        ),
    ] = None,
    config: ConfigOption = None,
    journal: JournalOption = None,
) -> None:
    """Save every sound entry, keep the old files as evidence, and record what is missing. Stop the table first."""
    if not 0 < len(by := by.strip()) <= LONGEST_NAME or not by.isprintable():
        raise Problem(f"--by needs a name or a staff id, of up to {LONGEST_NAME} characters.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the draft is removed
    config_file = config or (INSTALLED_CONFIG if INSTALLED_CONFIG.parent.is_dir() else None)
    backups = _named(source, config_file) if source else []
    if backups and config_file and not journal:
        _put_back_files(backups[-1], config_file)
    settings = config_from(config)
    if not source and not journal:
        backups = Shelf(settings.journal.backups_folder, settings.table.id).newest()
    path = journal or settings.journal.path
    order = Order(
        by,
        settings.table.id,
        settings.game_rules(),
        clock.now(),
        backups,
        next_shoe,
        f"unix:{getuser()}",
        fresh_mint(),
    )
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
    _tell(path, salvaged)


def _named(source: Path, config_file: Path | None) -> list[Path]:
    if not source.is_dir():
        return [source]
    tables = tables_in(source)
    if len(tables) > 1 and config_file and config_file.exists():
        tables = tables & {config_from(config_file).table.id} or tables
    if len(tables) != 1:
        found = f"backups of {', '.join(sorted(tables))}" if tables else "no daily backup"
        raise Problem(f"{source} has {found}. Give --from one file.")
    return Shelf(source, tables.pop()).newest()


def _put_back_files(backup: Path, config_file: Path) -> None:
    try:
        files = files_in(backup)
    except Problem:
        print(f"The config and the sign-ins in {backup} cannot be read, and were not put back.")
        return
    before = _text_of(config_file)
    for line in belongings.put_back_config(files, config_file):
        print(line)
    for line in belongings.put_back_others(files, config_from(config_file)) if files else ():
        print(line)
    if config_file == INSTALLED_CONFIG and service.PROGRAM.exists() and _text_of(config_file) != before:
        print("Installing again, so that the service may open this table's reader.", flush=True)
        subprocess.run([service.PROGRAM, "install"], stdout=subprocess.DEVNULL, check=False)


def _text_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _tell(path: Path, salvaged: Salvaged | None) -> None:
    if salvaged is None:
        print(f"{path} is sound, so it was not changed. The table can start.")
        return
    print(f"Recovered {path}.", *(f"- {printable(line)}" for line in salvaged.account), sep="\n")
    print(
        f"The table goes on at shoe {salvaged.shoe}. Start it: sudo systemctl start shoectl\n"
        "Have a supervisor rule on any held coup. Then record the dealer, and change the shoe."
    )
