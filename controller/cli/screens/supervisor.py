"""`shoectl supervisor`"""

import sys
from getpass import getpass
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.problem import Problem
from controller.web.supervisors import LONGEST_PIN, Supervisors

command = typer.Typer(help="Say who may sign in to the console.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The name or staff id that goes on their rulings.")]
FileOption = Annotated[
    Path | None,
    typer.Option("--file", metavar="FILE", help="A file of supervisors, in place of the config's."),
]


def _supervisors(config: Path | None, file: Path | None) -> Supervisors:
    return Supervisors(file or config_from(config).board.supervisors)


def _read_pin() -> str:
    if not sys.stdin:
        raise Problem("There is no input to read the PIN from. Type it at a terminal, or pipe it in.")
    try:
        if not sys.stdin.isatty():
            return sys.stdin.buffer.readline(8 * LONGEST_PIN).decode("utf-8-sig")
        pin = getpass("PIN or password: ")
        if getpass("Again: ") != pin:
            raise Problem("The two differ, so nothing was changed. Try again.")
    except UnicodeDecodeError:
        raise Problem("The PIN is not UTF-8 text. Type it at the prompt, or save it as UTF-8.") from None
    return pin


@command.command()
def add(name: Name, config: ConfigOption = None, file: FileOption = None) -> None:
    """Add a supervisor, or change one's PIN. Asks for the PIN, or reads it from a pipe."""
    supervisors = _supervisors(config, file)
    known = supervisors.find(name)
    supervisors.add(name, _read_pin())
    print(f"{known.name} has a new PIN." if known else f"Added to {supervisors.path}.", file=sys.stderr)


@command.command()
def remove(name: Name, config: ConfigOption = None, file: FileOption = None) -> None:
    """Remove a supervisor, and end their sign-ins."""
    supervisors = _supervisors(config, file)
    supervisors.remove(name)
    print(f"Removed from {supervisors.path}.", file=sys.stderr)


@command.command("list")
def list_names(config: ConfigOption = None, file: FileOption = None) -> None:
    """Print each supervisor's name."""
    everyone = _supervisors(config, file).everyone()
    for supervisor in everyone:
        print(supervisor.name)
    if not everyone:
        print("Nobody can sign in yet. Run `shoectl supervisor add NAME`.", file=sys.stderr)
