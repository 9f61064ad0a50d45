"""The `shoectl` command. Only the module of the chosen command is imported, so the daemon starts light."""

import io
import os
import sys
from importlib import import_module

import typer

from controller import __version__
from controller.cli import audit, screens, setup, table, trying
from controller.problem import Problem

COMMANDS = {name: group for group in (trying, table, audit, setup, screens) for name in group.COMMANDS}


def _version(asked: bool) -> None:
    if asked:
        print(f"shoectl {__version__}")
        raise typer.Exit


def _shoectl(
    version: bool = typer.Option(False, "--version", callback=_version, help="Print the version and exit."),
) -> None:
    """Controller for a punto banco table. Start with `shoectl demo`."""


def build(wanted: str | None = None) -> typer.Typer:
    """The application with the command `wanted`, or with every command if there is none of that name."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_shoectl)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        group = COMMANDS[name]
        command = import_module(f"{group.__name__}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=group.TITLE)
        else:
            app.command(name, rich_help_panel=group.TITLE)(command)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale cannot spell
    try:
        build(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="shoectl")
    except Problem as problem:
        print(problem, file=sys.stderr)
        sys.exit(problem.status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(
            f"{where}{error.strerror or error}. Check the path, its permissions and the disk.",
            file=sys.stderr,
        )
        sys.exit(Problem.status)
