"""Reading a config file as people save it, and saying plainly what is wrong with one."""

import re
import tomllib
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
    data = {} if path is None else _parse(path, _read(path))
    folder = Path.cwd() if path is None else path.absolute().parent
    try:
        return Config.model_validate(_lower_keys(Config, data, path), context={"folder": folder})
    except ValidationError as invalid:
        problems = dict.fromkeys(
            f"{path}: {_explain(error)[:500]}" for error in invalid.errors()[:MOST_PROBLEMS]
        )
        raise Problem("\n".join(problems)) from None


def _read(path: Path) -> str:
    try:
        return re.sub(r"\r+\n?", "\n", read_text(path)).replace("\xa0", " ")
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}. Give --config the path of a TOML file.") from None


def _parse(path: Path, text: str) -> dict[str, Any]:
    if long_key := _LONG_KEY.search(text):
        number = text.count("\n", 0, long_key.start()) + 1
        raise Problem(f"{path}: line {number} has a key with too many dots. Is it the right file?")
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
        raise Problem(f"{path}: not valid TOML: {str(error)[:200]}.{quoted} {fix}") from None
    if not data:  # a file that has lost its text must not put the default rules in force
        raise Problem(
            f'{path}: the file has no settings. Restore it, or begin a new one with the line table.id = "T1"'
        )
    for key, value in data.items():
        _refuse_outsize(value, f"{path}: {key[:60]!r}")
    return data


def _refuse_outsize(value: object, place: str, depth: int = 1) -> None:
    """Python cannot print such a value, so no later message could quote it."""
    if depth > DEEPEST:
        raise Problem(f"{place} has tables or lists more than {DEEPEST} deep. Is it the right file?")
    if isinstance(value, int) and value.bit_length() > 64:
        raise Problem(f"{place} has a number that is too large for any setting. Correct it.")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _refuse_outsize(inner, place, depth + 1)


def _section_in(kind: Any) -> type[Section] | None:
    """The section that a key holds: itself, or many of them by name or in a list."""
    held = (each for each in (kind, *get_args(kind)) if isinstance(each, type) and issubclass(each, Section))
    return next(held, None)


def _lower_keys(kind: Any, data: Any, path: Path | None, within: str = "") -> Any:
    """The keys of sections, and the names of those that go by name. Other tables are their owner's to read."""
    model = _section_in(kind)
    if model and isinstance(data, list) and get_origin(kind) is tuple:
        return [_lower_keys(model, each, path, within) for each in data]
    if not model or not isinstance(data, dict):
        return data
    lowered: dict[str, Any] = {}
    for key, value in data.items():
        name = key.lower()
        if name in lowered:
            raise Problem(f"{path}: {within}{name} is given twice, in different letter case. Remove one.")
        field = model.model_fields.get(name)
        inner = model if get_origin(kind) is dict else field and field.annotation
        if isinstance(value, bool) and inner in (int, float):
            raise Problem(f"{path}: {within}{name} is {str(value).lower()}. Give a number.")
        lowered[name] = _lower_keys(inner, value, path, f"{within}{name}.")
    return lowered


def keys(model: type[Section] = Config, within: str = "") -> list[str]:
    """Every section and key, dotted. `NAME` stands for a name that the house chooses."""
    found = [within + name for name in model.model_fields]
    for name, field in model.model_fields.items():
        if section := _section_in(field.annotation):
            found += keys(section, f"{within}{name}.{'NAME.' * (get_origin(field.annotation) is dict)}")
    return found


def _explain(error: ErrorDetails) -> str:
    place = error["loc"]
    key = ".".join(str(part) for part in place if isinstance(part, str))[:120]
    line = (
        f" (line {place[3] + 1} of pays)"
        if place[2:3] == ("pays",) and place[3:] and isinstance(place[3], int)
        else ""
    )
    if error["type"] == "extra_forbidden":
        return f"{key!r}{line} is not a known key. {_nearest(key)}"
    if error["type"] == "value_error":
        return f"{key}{line} {error['msg'].removeprefix('Value error, ').rstrip('.')}.".lstrip()
    if error["type"] == "missing":
        return f"{key}{line} is missing. Add it."
    if error["type"] == "model_type":
        return f"{key} is a section. Write [{key}] on a line of its own, with its keys below."
    fix = re.sub(r"^(Input|String|Tuple|List) should", "It should", error["msg"]).replace(
        "valid tuple", "list"
    )
    return f"{key} cannot be {repr(error['input'])[:60]}. {fix}."


def _nearest(key: str) -> str:
    from difflib import get_close_matches

    known = keys()
    if wager := re.match(r"wagers\.([^.]+)\.", key):
        known = [each.replace("NAME", wager[1]) for each in known]
    section, _, name = key.rpartition(".")
    siblings = {k.rpartition(".")[2]: k for k in known if k.rpartition(".")[0] == section}
    near = [siblings[each] for each in get_close_matches(name, siblings, n=1)]
    elsewhere = [k for k in known if k.rpartition(".")[2] == name]
    if near or elsewhere:
        return f"Did you mean {' or '.join(near + elsewhere[:3])}?"
    return f"Remove it, or use one of: {', '.join(siblings)}."
