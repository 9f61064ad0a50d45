"""The parts of the manual that are made from the source. `python -m tests.manual` rewrites them."""

import json
from datetime import time
from pathlib import Path
from typing import Literal, get_args, get_origin

from controller.game.misdeals.catalogue import CATALOGUE
from controller.settings.config import Config
from controller.settings.section import Section
from drivers.panel.codes import FAULT_CODES

DOCS = Path(__file__).parents[1] / "docs"
INTRO = """\
# Config reference

A table is one TOML file. Every key has a default, so a file holds only what differs; `config/` has commented
examples. `shoectl check --config FILE` checks a file and touches no hardware.

- A command finds the file by `--config`, then `SHOECTL_CONFIG`, then `/etc/shoectl/table.toml`. With none of
  them it uses the defaults, in the current folder.
- Relative paths start at the config file.
- An unknown key is an error that suggests the nearest one.
- A BOM, UTF-16, any line ending, and the letter case of keys and of fixed words make no difference.
- The daemon reads the file when it starts. A coup that is open then keeps the rules that it opened under.

This page is made from the models by `python -m tests.manual`.
"""


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(str(value)[:5] if isinstance(value, time) else value, default=str, ensure_ascii=False)


def sections(model, name=""):
    rows, nested = [], []
    for key, field in model.model_fields.items():
        hints = (field.annotation, *get_args(field.annotation))
        if inner := next((k for k in hints if isinstance(k, type) and issubclass(k, Section)), None):
            keyed = ".KEY" * (get_origin(field.annotation) is dict)
            nested += sections(inner, f"{name}.{key}".lstrip(".") + keyed)
            if get_origin(field.annotation) is not tuple:
                continue
        assert field.description, f"{name}.{key} has no description"
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        one_of = f" One of {', '.join(f'`{toml(choice)}`' for choice in choices)}." if choices else ""
        default = "" if field.default is None or field.is_required() else f"`{toml(field.default)}`"
        rows.append(f"| `{key}` | {default} | {field.description}{one_of} |")
    table = [f"\n## `[{name}]`\n", "| Key | Default | Meaning |", "|---|---|---|", *rows]
    return table * bool(rows) + nested


def with_table(page, heads, rows):
    """The page, with these rows in the table that has these heads."""
    head, *rows = (f"| {' | '.join(cells)} |\n" for cells in (heads, *rows))
    before, found, rest = (DOCS / page).read_text().partition(head)
    assert found, f"{page} has no table {head}"
    return before + head + "|---" * len(heads) + "|\n" + "".join(rows) + rest[rest.index("\n\n") + 1 :]


def pages():
    card = [(each.code, each.happened, each.dealer, each.supervisor) for each in CATALOGUE.values()]
    codes = [(each.code, f"`{kind}`", each.name) for kind, each in CATALOGUE.items()]
    codes += [(code, f"`{fault}`", f"The {fault} has a fault") for fault, code in FAULT_CODES.items()]
    return {
        "config.md": INTRO + "\n".join(sections(Config)) + "\n",
        "misdeal-card.md": with_table(
            "misdeal-card.md", ("Code", "What happened", "Dealer", "Supervisor"), card
        ),
        "install.md": with_table("install.md", ("Code", "In records", "Means"), codes),
    }


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text)
