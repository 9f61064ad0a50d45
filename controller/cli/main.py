"""The `shoectl` command, and every way in which one can end."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from controller import __version__
from controller.cli import audit, screens, setup, table, trying
from controller.problem import Problem
from controller.software import checksum

if TYPE_CHECKING:
    import typer

COMMANDS = {name: group for group in (trying, table, audit, setup, screens) for name in group.COMMANDS}
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell gives for SIGINT and SIGPIPE


def build(wanted: str | None = None) -> "typer.Typer":
    """With the command `wanted` alone, so that the daemon starts light; with all, if there is none of that name."""
    import typer  # here, so that Ctrl-C during the slow imports is caught too

    from controller.cli.shared.contents import Contents, PlainCommand

    def print_version(asked: bool) -> None:
        if asked:
            print(f"shoectl {__version__}\nSHA-256 {checksum()}")
            raise typer.Exit

    def shoectl(
        version: bool = typer.Option(
            False, "--version", callback=print_version, help="Print the version and the software's checksum."
        ),
    ) -> None:
        """Controller for a punto banco table. Start with `shoectl demo`."""

    app = typer.Typer(
        cls=Contents,
        rich_markup_mode=None,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
    )
    app.callback()(shoectl)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        group = COMMANDS[name]
        command = import_module(f"{group.__name__}.{name}").command
        if isinstance(command, typer.Typer):
            for each in command.registered_commands:
                each.cls = PlainCommand
            app.add_typer(command, name=name, rich_help_panel=group.TITLE)
        else:
            app.command(name, cls=PlainCommand, rich_help_panel=group.TITLE)(command)
    return app


def main() -> None:
    gc.set_threshold(20_000)  # by default it would search the imports for garbage a hundred times
    _open_closed_streams()
    os.umask(os.umask(0o077) | 0o007)  # journals, copies and captures hold burned cards
    try:
        status = _run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        status = PIPE_CLOSED
    except Problem as problem:
        status = _complain(str(problem), problem.status)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        status = _complain(f"{where}{error.strerror or error}. Check the path, its permissions and the disk.")
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # or Python would try again as it exits, and say so
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def _open_closed_streams() -> None:
    """Python gives None for one that the caller has closed, as with `2>&-`."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, errors="backslashreplace"))  # noqa: SIM115


def _run() -> int | str | None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale cannot spell
    status = None
    try:
        build(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="shoectl")
    except SystemExit as ended:
        if isinstance(ended.__context__, BrokenPipeError):  # typer's 1 would mean that something was found
            return PIPE_CLOSED
        status = ended.code
    sys.stdout.flush()
    return status


def _complain(message: str, status: int = Problem.status) -> int:
    with suppress(OSError):
        print(message, file=sys.stderr)
    return status
