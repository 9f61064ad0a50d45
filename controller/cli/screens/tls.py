"""`shoectl tls`"""

import sys
from datetime import date, timedelta
from enum import StrEnum
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_path
from controller.problem import Problem
from controller.web.certificate import DAYS
from controller.web.enabling_tls import enable_tls


class Server(StrEnum):
    BOARD = "board"
    PIT = "pit"


def command(
    server: Annotated[Server, typer.Argument(case_sensitive=False, help="Which server gets TLS.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(help="More names or addresses that browsers will use. It adds this machine's own."),
    ] = None,
    config: ConfigOption = None,
    renew: Annotated[bool, typer.Option("--renew", help="Replace the certificate that it has.")] = False,
) -> None:
    """Open the board or the pit to the network with TLS: make a certificate, and put it in the config."""
    if not (path := config_path(config)):
        raise Problem("There is no config to put the certificate in. Name one with --config.")
    done = enable_tls(path, server.value, names or [], renew)
    keys = f"{path} now has these keys" if done.written else f"Put these keys in {path} yourself"
    print(
        f"{keys}, in its [{server}] section:\n\n{done.lines}\n"
        f"1. Run `sudo systemctl restart shoectl-{server}`.\n"
        f"2. Install {done.authority} on each tablet, as a trusted authority. It is also served at /ca.crt.\n"
        f"3. Open one of these: {' '.join(done.urls)}\n\n"
        f"The certificate ends on {date.today() + timedelta(DAYS)}. Run this again with --renew before then.",
        file=sys.stderr,
    )
    if not done.written:
        raise typer.Exit(1)
