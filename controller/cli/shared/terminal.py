"""Tables and prompts on the terminal. Whatever a person typed stays text: it is never markup or an escape."""

import sys
from getpass import getpass

from rich import box, table
from rich.console import Console
from rich.text import Text

from controller.problem import Problem
from controller.reports.grids import Grid
from controller.reports.lines import printable

PIPED_WIDTH = 200


def print_table(shown: Grid) -> None:
    drawn = table.Table(box=box.SIMPLE_HEAD, show_header=bool(shown.heads), show_edge=False, pad_edge=False)
    for at, side in enumerate(shown.align):
        head = _text(shown.heads[at]) if shown.heads else ""
        drawn.add_column(head, justify="right" if side == ">" else "left", overflow="fold")
    for row in shown.rows:
        drawn.add_row(*map(_text, row))
    print_text(shown.title, "bold")
    _console().print(drawn)
    if shown.note:
        print_text(shown.note, "dim")
    print()


def print_text(words: str, style: str = "") -> None:
    _console().print(_text(words), style=style, soft_wrap=True)


def _console() -> Console:
    console = Console()
    return console if console.is_terminal else Console(width=PIPED_WIDTH)


def _text(words: str) -> Text:
    return Text(printable(words))


def read_pin(prompt: str) -> str:
    """At the prompt, or from a pipe."""
    try:
        if sys.stdin.isatty():
            return getpass(prompt)
        return sys.stdin.buffer.readline(1024).decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise Problem("The PIN is not UTF-8 text. Type it at the prompt, or save it as UTF-8.") from None
