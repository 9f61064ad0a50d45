"""Reads a config file as people save it, and says what is wrong with a bad one."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from controller.problem import Problem
from controller.settings.config import Config
from controller.settings.section import Section
from controller.settings.text import read_text

DEEPEST = 16  # tables and lists inside each other; the deepest setting needs 6
MOST_PROBLEMS = 20

# tomllib takes minutes over a key of many parts, so that is refused before it starts.
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{64}}")


def load(path: Path | None) -> Config:
    """With no path, every default."""
    folder = Path.cwd() if path is None else path.absolute().parent
    try:
        data = {} if path is None else _tidied(_parse(_read(path)))
        return Config.model_validate(data, context={"folder": folder})
    except ValidationError as invalid:
        problems = dict.fromkeys(_explain(error)[:500] for error in invalid.errors()[:MOST_PROBLEMS])
        raise Problem("\n".join(f"{path}: {problem}" for problem in problems)) from None
    except ValueError as error:
        raise Problem(f"{path}: {error}") from None


def _read(path: Path) -> str:
    try:
        return re.sub(r"\r+\n?", "\n", read_text(path)).replace("\xa0", " ")
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}. Give --config the path of a TOML file.") from None


def _parse(text: str) -> dict[str, Any]:
    if long_key := _LONG_KEY.search(text):
        number = text.count("\n", 0, long_key.start()) + 1
        raise ValueError(f"line {number} has a key with too many dots. Is it the right file?")
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1] if at else ""
        fix = "Write each setting as `key = value`, once, with text in straight quotes."
        if re.search("[“”‘’„«»]", line):
            fix = 'Replace the curly quotes with straight ones (").'
        elif "\\" in line:
            fix = "Put a value that has backslashes in single quotes."
        quoted = f" The line is {line.strip()[:80]!r}." if line else ""
        raise ValueError(f"not valid TOML: {str(error)[:200]}.{quoted} {fix}") from None
    if not data:  # a file that has lost its text must not put the default rules in force
        raise ValueError('the file has no settings. Restore it, or begin a new one with table.id = "T1"')
    return data


def _tidied(value: Any, key: str = "", depth: int = 0) -> Any:
    """With its keys in lower case. It refuses a value that pydantic would misread, or could not quote."""
    if depth > DEEPEST:
        raise ValueError(f"{key[:60]!r} has tables or lists more than {DEEPEST} deep. Is it the right file?")
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError(f"{key[:60]!r} has a number that is too large for any setting. Correct it.")
    if isinstance(value, bool) and keys().get(key) in (int, float):
        raise ValueError(f"{key} is {str(value).lower()}. Give a number.")
    if isinstance(value, list):
        return [_tidied(each, key, depth + 1) for each in value]
    if not isinstance(value, dict):
        return value
    table: dict[str, Any] = {}
    for written, inner in value.items():
        name = written if key == "reader.codes" else written.lower()
        dotted = f"{key}.{name}".removeprefix(".")
        if name in table:
            raise ValueError(f"{dotted} is given twice, in different letter case. Remove one.")
        table[name] = _tidied(inner, dotted, depth + 1)
    return table


@cache
def keys(model: type[Section] = Config, within: str = "") -> dict[str, object]:
    """Every section and key, dotted, and its type. `NAME` stands for a name that the house chooses."""
    found: dict[str, object] = {}
    for name, field in model.model_fields.items():
        found[within + name] = kind = field.annotation
        for held in (kind, *get_args(kind)):
            if isinstance(held, type) and issubclass(held, Section):
                found |= keys(held, within + name + (".NAME." if get_origin(kind) is dict else "."))
    return found


def _explain(error: ErrorDetails) -> str:
    place = error["loc"]
    key = ".".join(str(part) for part in place if isinstance(part, str))[:120]
    line = ""
    if place[2:3] == ("pays",) and place[3:] and isinstance(place[3], int):
        line = f" (line {place[3] + 1} of pays)"
    if error["type"] == "extra_forbidden":
        return f"{key!r}{line} is not a known key. {_nearest(key)}"
    if error["type"] == "value_error":
        return f"{key}{line} {error['msg'].removeprefix('Value error, ').rstrip('.')}.".lstrip()
    if error["type"] == "missing":
        return f"{key}{line} is missing. Add it."
    if error["type"] == "model_type":
        return f"{key} is a section. Write [{key}] on a line of its own, with its keys below."
    fix = re.sub(r"^(Input|String|Tuple|List) should", "It should", error["msg"])
    return f"{key} cannot be {repr(error['input'])[:60]}. {fix.replace('valid tuple', 'list')}."


def _nearest(key: str) -> str:
    from difflib import get_close_matches

    known = list(keys())
    if wager := re.match(r"wagers\.([^.]+)\.", key):
        known = [each.replace("NAME", wager[1]) for each in known]
    section, _, name = key.rpartition(".")
    siblings = {k.rpartition(".")[2]: k for k in known if k.rpartition(".")[0] == section}
    near = [siblings[each] for each in get_close_matches(name, siblings, n=1)]
    elsewhere = [k for k in known if k.rpartition(".")[2] == name]
    if near or elsewhere:
        return f"Did you mean {' or '.join(near + elsewhere[:3])}?"
    return f"Remove it, or use one of: {', '.join(siblings)}."
