"""`shoectl press`: one of the dealer's buttons."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.daemon.client import ask
from controller.reports.lines import line_of


def command(
    button: Annotated[
        Literal["result", "new-shoe", "cut-card", "silence"],
        typer.Argument(metavar="BUTTON", case_sensitive=False, help="result, new-shoe, cut-card or silence."),
    ],
    config: ConfigOption = None,
) -> None:
    """Press one of the dealer's buttons, whether or not it is fitted."""
    socket = config_from(config).control.socket
    print_records(ask(socket, {"command": "press", "button": button}))
    print_showing(socket)


def print_records(answer: Mapping[str, Any]) -> None:
    for record in answer["records"]:
        print(line_of(record), flush=True)


def print_showing(socket: Path) -> None:
    view = ask(socket, {"command": "status"})["view"]
    print(f"The table is showing coup {view['coup']}: {view['prompt']}", file=sys.stderr)
