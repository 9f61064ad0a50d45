"""`shoectl backup`: a verified copy of the journal."""

import signal
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.audit.verify import findings
from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.cli.shared.reading import progress_bar
from controller.journal.backup import archive, back_up
from controller.journal.store import Journal


def command(
    target: Annotated[Path, typer.Argument(metavar="FILE", help="The copy. It must not exist yet.")],
    config: ConfigOption = None,
    journal: JournalOption = None,
    drop_before: Annotated[
        int | None,
        typer.Option(
            metavar="SHOE",
            min=1,
            max=10**9,
            help="Archive: then drop the shoes before this one from the journal. Stop the table first.",
        ),
    ] = None,
) -> None:
    """Copy the journal, even while the table plays, and verify the copy."""
    path = journal or config_from(config).journal.path
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a partial copy is removed
    with progress_bar("Copying and verifying") as progress:
        if drop_before is None:
            with Journal.read(path) as source:
                verified, dropped = back_up(source, target, progress), None
        else:
            verified, dropped = archive(path, target, drop_before, progress)
    print(f"Copied to {target}.")
    if dropped:
        print(
            f"The journal now begins at shoe {drop_before}. Keep the copy: entries to {dropped.seq} are only there."
        )
    print(findings(verified))
