"""`shoectl verify`: is the journal as it was written?"""

from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.cli.shared.reading import progress_bar
from controller.game.inputs import Salvaged
from controller.journal.entry import iso_time
from controller.journal.verify import Head, Verified, verify_file
from controller.reports.happenings import recovery
from controller.reports.lines import printable


def command(
    config: ConfigOption = None,
    journal: JournalOption = None,
    head: Annotated[
        str | None,
        typer.Option(metavar="N:HASH", help="Also check a head that you kept from an earlier run."),
    ] = None,
) -> None:
    """Check the hash chain, work out every result and payout again, and print the head. Exits with 1 on a fault."""
    kept = None if head is None else Head.parse(head)
    with progress_bar("Verifying") as progress:
        verified = verify_file(journal or config_from(config).journal.path, kept, progress)
    print(findings(verified, kept))


def findings(verified: Verified, kept: Head | None = None) -> str:
    start, head = verified.start, verified.head
    verdict = "Sound, but not whole." if verified.missing else "Sound." if verified.recoveries else "Intact."
    counts = (
        f"Entries: {verified.entries:,}; shoes: {verified.shoes:,}; results checked: {verified.results:,}"
    )
    lines = [f"{verdict} {counts}."]
    for entry in verified.recoveries:
        if isinstance(salvaged := entry.happened(), Salvaged):
            lines.append(f"{iso_time(entry.time)} {recovery(entry, salvaged).words}")
            lines += (f"- {line}" for line in salvaged.account)
    if start.seq:
        lines.append(
            f"Entries 1 to {start.seq} are not here. Their archive must pass `verify --head {start}`."
        )
    if kept:
        lines.append(f"It holds the kept head, entry {kept.seq}.")
    return "\n".join(map(printable, [*lines, f"Head: {head}"]))
