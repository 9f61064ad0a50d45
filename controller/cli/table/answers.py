"""What the commands that change a running table print of its answers."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from controller.daemon.client import ask
from controller.journal.records import Record
from controller.reports.lines import line_of


def print_records(records: Iterable[Record]) -> None:
    for record in records:
        print(line_of(record), flush=True)


def hold_words(hold: Mapping[str, Any]) -> str:
    return f"shoe {hold['shoe']} coup {hold['coup']} ({', '.join(hold['kinds'])})"


def print_showing(socket: Path, *, with_holds: bool = False) -> None:
    status = ask(socket, {"command": "status"})
    for hold in status["staff"]["holds"] if with_holds else ():
        print(f"Waiting: {hold_words(hold)}.", file=sys.stderr)
    view = status["view"]
    print(f"The table is showing coup {view['coup']}: {view['prompt']}", file=sys.stderr)
