"""What `--help` shows: the list of commands, and each command's arguments and options."""

from itertools import groupby
from typing import Any

from typer.core import TyperCommand, TyperGroup

METAVARS = {"int": "N", "float": "NUMBER"}  # for an option that gives none of its own


class Contents(TyperGroup):
    """Typer's plain help would drop the groups and cut each line short. Its rich help marks every flag `<bool>`."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands: list[Any] = list(self.commands.values())
        for title, group in groupby(commands, lambda command: command.rich_help_panel):
            rows = [(command.name, command.get_short_help_str(limit=200)) for command in group]
            with formatter.section(title):
                formatter.write_dl(rows)


class PlainCommand(TyperCommand):
    """Typer would name Python's types, such as `<int range>`, and put braces around an argument."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_in_usage(each) for each in self.params if each.param_type_name == "argument")]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for kind in ("argument", "option"):
            params = [each for each in self.get_params(ctx) if each.param_type_name == kind]
            rows = [(_untyped(row[0], kind), row[1]) for each in params if (row := each.get_help_record(ctx))]
            if rows:
                with formatter.section(f"{kind.title()}s"):
                    formatter.write_dl(rows)


def _in_usage(argument: Any) -> str:
    name: str = argument.metavar or argument.name.upper()
    if name.startswith("[") or name.endswith("..."):
        return name
    return (name if argument.required else f"[{name}]") + ("" if argument.nargs == 1 else "...")


def _untyped(term: str, kind: str) -> str:
    """Choices stay, as in `--format jsonl|csv`."""
    name, _, of_type = term.removesuffix(">").partition(" <")
    if kind == "argument":
        return f"{name.upper()} {of_type}" if "|" in of_type else name.upper()
    return f"{name} {METAVARS.get(of_type.removesuffix(' range'), of_type)}".rstrip()
