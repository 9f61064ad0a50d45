"""`shoectl duty`: who is dealing, and with which cards."""

from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.daemon.client import ask


def command(
    dealer: Annotated[str | None, typer.Option(metavar="NAME", help='The dealer; "" for nobody.')] = None,
    pack: Annotated[str | None, typer.Option(metavar="ID", help="The card pack, for one shoe.")] = None,
    config: ConfigOption = None,
) -> None:
    """Record the dealer on duty or the card pack, for every coup from the next on. With neither, show them."""
    socket = config_from(config).control.socket
    if dealer is not None or pack is not None:
        ask(socket, {"command": "duty", "dealer": dealer, "pack": pack})
    staff = ask(socket, {"command": "status"})["staff"]
    print(f"Dealer  {staff['dealer'] or 'not recorded'}\nPack    {staff['pack'] or 'not recorded'}")
    if staff["next_pack"]:
        print(f"Next    {staff['next_pack']}, for the next shoe")
