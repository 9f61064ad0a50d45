"""The parts of the manual that are made from the source. `python -m tests.manual` rewrites them."""

import json
from datetime import time
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args, get_origin

from controller.game.misdeals.catalogue import CATALOGUE
from controller.settings.config import Config
from controller.settings.section import Section
from tests.floor.schemas import floor_schemas

DOCS = Path(__file__).parents[1] / "docs"
INTRO = """\
# Config reference

A table's settings are in one TOML file. Write only the keys that you want to change:

```toml
[table]
id = "B07"

[rules]
decks = 8
```

`config/` has more examples. After a change, run `shoectl check`, and restart the table.

- A command uses the file that `--config` names. If you give none, it tries `SHOECTL_CONFIG`, and then
  `/etc/shoectl/table.toml`. If there is no file, it uses the defaults, and the current folder.
- A relative path starts at the folder of the config file.
- shoectl refuses a key that it does not know, and a file that has no settings.
- Save the file as UTF-8 or UTF-16. Keys and fixed words may be in upper or lower case.

`python -m tests.manual` makes this page.
"""


def toml(value):
    return json.dumps(str(value)[:5] if isinstance(value, time) else value, default=str, ensure_ascii=False)


def default_of(field):
    """With the other choices, unless its description names them. A whole table of values would not fit."""
    if field.is_required() or field.default is None or (isinstance(field.default, dict) and field.default):
        return ""
    choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    others = [f"`{toml(choice)}`" for choice in choices if choice != field.default]
    unnamed = any(choice not in field.description for choice in others)
    return f"`{toml(field.default)}`" + (f" (or {', '.join(others)})" if unnamed else "")


def sections(model, name=""):
    """Each section's name, its note, and a key, default and meaning for each of its keys."""
    rows, nested = [], []
    for key, field in model.model_fields.items():
        hints = (field.annotation, *get_args(field.annotation))
        if inner := next((k for k in hints if isinstance(k, type) and issubclass(k, Section)), None):
            keyed = ".KEY" * (get_origin(field.annotation) is dict)
            nested += sections(inner, f"{name}.{key}".lstrip(".") + keyed)
            if get_origin(field.annotation) is not tuple:
                continue
        assert field.description, f"{name}.{key} has no description"
        rows.append((f"`{key}`", default_of(field), field.description))
    return [(name, model.__doc__, rows)] * bool(rows) + nested


def table(rows):
    """Neighbours with one meaning share a row."""
    lines = ["| Key | Default | Meaning |", "|---|---|---|"]
    for meaning, alike in groupby(rows, key=lambda row: row[2]):
        keys, defaults, _ = zip(*alike, strict=True)
        lines.append(f"| {', '.join(keys)} | {', '.join(filter(None, defaults))} | {meaning} |")
    return "\n".join(lines)


def config_reference():
    parts, first_in = [INTRO.rstrip()], {}
    for name, note, rows in sections(Config):
        own = [row for row in rows if first_in.setdefault(row, name) == name]
        parts += [f"## `[{name}]`", note, table(own)]
        for other, shared in groupby((row for row in rows if row not in own), key=first_in.get):
            parts.append(f"As in `[{other}]`: {', '.join(key for key, _, _ in shared)}.")
    return "\n\n".join(filter(None, parts)) + "\n"


def with_table(page, heads, rows):
    """The page, with these rows in the table that has these heads."""
    head, *rows = (f"| {' | '.join(cells)} |\n" for cells in (heads, *rows))
    before, found, rest = (DOCS / page).read_text().partition(head)
    assert found, f"{page} has no table {head}"
    return before + head + "|---" * len(heads) + "|\n" + "".join(rows) + rest[rest.index("\n\n") + 1 :]


def pages():
    card = [(each.code, each.happened, each.dealer, each.supervisor) for each in CATALOGUE.values()]
    return {
        **floor_schemas(),
        "config.md": config_reference(),
        "misdeal-card.md": with_table(
            "misdeal-card.md", ("Code", "What happened", "Dealer", "Supervisor"), card
        ),
    }


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text)
