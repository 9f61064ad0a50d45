"""`shoectl press`: one of the dealer's buttons."""

from typing import Annotated, Literal

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.cli.table.answers import print_records, print_showing
from controller.daemon.client import ask


def command(
    button: Annotated[
        Literal["result", "new-shoe", "cut-card", "silence"],
        typer.Argument(metavar="BUTTON", case_sensitive=False, help="result, new-shoe, cut-card or silence."),
    ],
    config: ConfigOption = None,
) -> None:
    """Press one of the dealer's buttons, whether or not it is fitted."""
    socket = config_from(config).control.socket
    print_records(ask(socket, {"command": "press", "button": button})["records"])
    print_showing(socket)
