"""`shoectl events`: every card and result, for another program."""

import json
import select
import sys
import time
from contextlib import suppress
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, JournalOption, config_from
from controller.journal.feed.bell import Bell
from controller.journal.feed.cursor import PRESENT, Cursor


def command(
    config: ConfigOption = None,
    journal: JournalOption = None,
    after: Annotated[str | None, typer.Option(metavar="ID", help="Begin after this event.")] = None,
    from_shoe: Annotated[
        str | None,
        typer.Option(metavar="N", help=f"Without --after, begin at this shoe: a number, or {PRESENT}."),
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Then print each event as it comes, until Ctrl-C.")
    ] = False,
) -> None:
    """Print every card, result and ruling in order, one JSON object a line. No secret card is among them."""
    path = journal or config_from(config).journal.path
    cursor = Cursor(path, after, from_shoe)
    if not follow:
        _catch_up(cursor)
        return
    with Bell(path) as bell, suppress(KeyboardInterrupt):
        _catch_up(cursor)
        while _wait(bell):
            _catch_up(cursor)


def _catch_up(cursor: Cursor) -> None:
    while True:
        sys.stdout.write("".join(json.dumps(event) + "\n" for event in cursor.read()))
        sys.stdout.flush()
        if not cursor.behind:
            return


def _wait(bell: Bell) -> bool:
    """False once nobody reads the output, so that a killed consumer leaves no follower behind."""
    watched = select.poll()
    watched.register(sys.stdout, 0)  # only a hang-up or an error
    if bell.descriptor is not None:
        watched.register(bell.descriptor, select.POLLIN)
    deadline = time.monotonic() + bell.patience
    while (left := deadline - time.monotonic()) > 0 and not bell.rang():
        if sys.stdout.fileno() in dict(watched.poll(left * 1000)):
            return False
    return True
