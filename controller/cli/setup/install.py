"""`shoectl install`: makes this machine a table."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.shared.options import INSTALLED_CONFIG
from controller.problem import Problem
from controller.settings.load import load
from controller.technician import access, install
from controller.technician.service import outside_sandbox, shipped, within


def say(words: str) -> None:
    print(words, file=sys.stderr)


def command(
    root: Annotated[
        Path, typer.Option(metavar="DIR", exists=True, file_okay=False, help="Install into this image.")
    ] = install.LIVE,
    port: Annotated[str | None, typer.Option(metavar="PATH", help="The reader's USB device.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be done.")] = False,
) -> None:
    """Add the user, the units, the daily backup, the udev rules, a system log and a first config. Safe to run again."""
    root = root.resolve()
    program, config_file = install.program_for(root), within(root, INSTALLED_CONFIG)
    if root != install.LIVE:
        say(f"The units will run {program}. The image must have the package there.")
    elif os.geteuid() != 0 and not dry_run:
        raise Problem("Installing needs root. Run it with sudo, or look first with --dry-run.")
    first = not os.path.lexists(config_file)
    config = load(shipped("config") / "standard.toml" if first else config_file)
    tie = access.tie_for(root, port or config.reader.port)
    if port and not (tie and within(root, port).exists()):
        raise Problem(
            f"--port {port} is no USB adapter or scanner that is plugged in. `sudo shoectl doctor` lists them. "
            "For any other kind of port, set reader.port, and leave --port out."
        )
    os.umask(0o022)  # the service's user must be able to enter the new folders
    for words, take in install.steps(root, program, INSTALLED_CONFIG, port or config.reader.port):
        print(words, flush=True)
        if not dry_run:
            take()
    if tie:
        say(f"{tie.name} is the device with {tie.match}.")
    elif config.reader.is_keyboard and not access.is_tied(root, access.SCANNER):
        say("The table cannot read its scanner yet. Plug it in, unplug other keyboards, and run this again.")
    for warning in outside_sandbox(config):
        say(warning)
    if dry_run:
        say("That was a dry run: nothing was changed.")
    elif first:
        say(f"Installed. Edit {config_file}, run `sudo shoectl doctor`, then `sudo systemctl start shoectl`.")
    else:
        say(f"Installed, and {config_file} was kept. Between coups, run `sudo systemctl restart shoectl`.")
