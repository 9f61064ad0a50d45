"""The list of commands in `shoectl --help`."""

from itertools import groupby
from typing import Any

from typer.core import TyperGroup


class Contents(TyperGroup):
    """Typer's plain help would drop the groups and cut each line short. Its rich help marks every flag `<bool>`."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands: list[Any] = list(self.commands.values())
        for title, group in groupby(commands, lambda command: command.rich_help_panel):
            rows = [(command.name, command.get_short_help_str(limit=200)) for command in group]
            with formatter.section(title):
                formatter.write_dl(rows)
