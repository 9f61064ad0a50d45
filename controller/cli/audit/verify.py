"""`shoectl verify`: is the journal as it was written?"""

from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.cli.shared.reading import progress_bar
from controller.journal.verify import Head, Verified, verify_file


def command(
    config: ConfigOption = None,
    journal: JournalOption = None,
    head: Annotated[
        str | None,
        typer.Option(
            metavar="N:HASH",
            help="A head that was printed earlier and kept elsewhere. The journal must hold it.",
        ),
    ] = None,
) -> None:
    """Check the hash chain, work out every result and payout again, and print the head. Exits with 1 on a fault."""
    kept = None if head is None else Head.parse(head)
    with progress_bar("Verifying") as progress:
        verified = verify_file(journal or config_from(config).journal.path, kept, progress)
    print(findings(verified, kept))


def findings(verified: Verified, kept: Head | None = None) -> str:
    start, head, shoes, results = verified
    lines = [f"Intact. Entries: {head.seq - start.seq:,}; shoes: {shoes:,}; results checked: {results:,}."]
    if start.seq:
        lines.append(
            f"Entries 1 to {start.seq} are not here. Their archive must pass `verify --head {start}`."
        )
    if kept:
        lines.append(f"It holds the kept head, entry {kept.seq}.")
    return "\n".join([*lines, f"Head: {head}"])
