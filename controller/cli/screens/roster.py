"""The commands that keep a file of who may sign in."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.cli.shared.terminal import read_pin
from controller.problem import Problem
from controller.web.exposure import refuse_plain_board
from controller.web.supervisors import Roster

Name = Annotated[str, typer.Argument(help="The name or staff id that goes in the journal.")]
FileOption = Annotated[
    Path | None,
    typer.Option("--file", metavar="FILE", help="A file of supervisors, in place of the config's."),
]


def roster_commands(purpose: str, roster_at: Callable[[Path], Roster]) -> typer.Typer:
    """`roster_at` finds the roster from the path of the supervisors' file."""
    commands = typer.Typer(help=purpose, no_args_is_help=True)

    def chosen(config: Path | None, file: Path | None) -> Roster:
        return roster_at(file or config_from(config).board.supervisors)

    @commands.command()
    def add(name: Name, config: ConfigOption = None, file: FileOption = None) -> None:
        """Add someone, or change their PIN. Asks for the PIN, or reads it from a pipe."""
        roster = chosen(config, file)
        known = roster.find(name)
        roster.add(name, _read_pin())
        print(f"{known.name} has a new PIN." if known else f"Added to {roster.path}.", file=sys.stderr)
        if not file:
            try:
                refuse_plain_board(config_from(config).board)
            except Problem as problem:
                print(f"The board cannot start again until you correct this: {problem}", file=sys.stderr)

    @commands.command()
    def remove(name: Name, config: ConfigOption = None, file: FileOption = None) -> None:
        """Remove someone, and end their sign-ins."""
        roster = chosen(config, file)
        roster.remove(name)
        print(f"Removed from {roster.path}.", file=sys.stderr)

    @commands.command("list")
    def list_names(config: ConfigOption = None, file: FileOption = None) -> None:
        """Print each name."""
        roster = chosen(config, file)
        everyone = roster.everyone()
        for person in everyone:
            print(person.name)
        if not everyone:
            print(f"Nobody can sign in yet. Run `shoectl {roster.role} add NAME`.", file=sys.stderr)

    return commands


def _read_pin() -> str:
    pin = read_pin("PIN or password: ")
    if sys.stdin.isatty() and read_pin("Again: ") != pin:
        raise Problem("The two PINs differ, so nothing was changed. Try again.")
    return pin
