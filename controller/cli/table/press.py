"""`shoectl press`: one of the dealer's buttons."""

from typing import Annotated, get_args

import typer

from controller.cli.shared.options import ConfigOption, SeqOption, config_from
from controller.cli.table.answers import print_records, print_showing
from controller.daemon.client import DealersButton, ask


def command(
    button: Annotated[
        DealersButton,
        typer.Argument(metavar="BUTTON", case_sensitive=False, help=f"{', '.join(get_args(DealersButton))}."),
    ],
    seq: SeqOption = None,
    config: ConfigOption = None,
) -> None:
    """Press one of the dealer's buttons, whether or not it is fitted. `clear` is Table clear."""
    socket = config_from(config).control.socket
    print_records(ask(socket, {"command": "press", "button": button, "seq": seq})["records"])
    print_showing(socket)
