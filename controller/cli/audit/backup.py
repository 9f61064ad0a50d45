"""`shoectl backup`: a verified copy of the journal."""

import signal
import time
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.audit.verify import findings
from controller.cli.shared.options import ConfigOption, JournalOption, config_path
from controller.cli.shared.reading import progress_bar
from controller.journal.archive import archive
from controller.journal.backup import back_up
from controller.journal.daily import Shelf, back_up_daily
from controller.journal.entry import Damaged, listed
from controller.journal.store import Journal
from controller.problem import Problem
from controller.settings.load import load
from controller.technician.belongings import gather


def command(
    target: Annotated[Path | None, typer.Argument(metavar="FILE", help="A new file for the copy.")] = None,
    config: ConfigOption = None,
    journal: JournalOption = None,
    drop_before: Annotated[
        int | None,
        typer.Option(metavar="SHOE", min=1, max=10**9, help="Then drop the shoes before this one."),
    ] = None,
    daily: Annotated[
        bool, typer.Option("--daily", help="In place of FILE: into journal.backups, as the timer does.")
    ] = False,
) -> None:
    """Copy the journal, the config and the sign-ins into one file, even while the table plays, and verify it."""
    if daily == bool(target) or (daily and (journal or drop_before)):
        raise Problem("Give a FILE for the copy, or else --daily, which takes no other option but --config.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a partial copy is removed
    settings = load(None if journal else config_path(config))
    path = journal or settings.journal.path
    files = dict if journal else partial(gather, config_path(config), settings)
    archived = None
    with progress_bar("Copying and verifying") as progress:
        if target is None:
            shelf = Shelf(settings.journal.backups_folder, settings.table.id, settings.journal.copies)
            target, verified = back_up_daily(path, shelf, time.time_ns() // 1_000_000, files, progress)
        elif drop_before is None:
            with Journal.read(path, cut_short=True) as source:
                verified = back_up(source, target, progress, files())
        else:
            archived = archive(path, target, drop_before, progress, files())
            verified = archived.verified
    print(f"Copied to {target}.")
    if archived:
        print(f"The journal now begins at shoe {drop_before}. Keep the copy: earlier shoes are only there.")
        if archived.evidence:
            print(f"The damaged file is in {archived.evidence}. Move that to another disk, to free its room.")
    if verified.faults:
        advice = "The copy has every entry that is sound, and no other. Run `shoectl verify`."
        raise Damaged(listed(verified.faults), advice=advice)
    print(findings(verified))
