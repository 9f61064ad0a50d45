"""Writes a config, or changes keys in one and keeps its comments and its order."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from controller.problem import Problem
from controller.saving import owners_for, save
from controller.settings.load import load
from controller.settings.text import read_text


def as_toml(sections: Mapping[str, Mapping[str, object]]) -> str:
    return "".join(f"[{name}]\n{as_lines(values)}" for name, values in sections.items())


def as_lines(values: Mapping[str, object]) -> str:
    return "".join(f"{_pair(key, value)}\n" for key, value in values.items())


def _pair(key: str, value: object) -> str:
    return f"{key if re.fullmatch('[a-z_]+', key) else _value(key)} = {_value(value)}"


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(_pair(*item) for item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def set_keys(path: Path, section: str, values: Mapping[str, object]) -> bool:
    """False, with the file as it was, if the result would not load, as when the section is written on one line."""
    text = read_text(path).replace("\r\n", "\n").rstrip("\n") + "\n"
    header = re.search(rf"(?im)^[ \t]*\[{section}\].*\n", text)
    above, below = (text[: header.end()], text[header.end() :]) if header else (f"{text}\n[{section}]\n", "")
    own, *others = re.split(r"(?m)^(?=[ \t]*\[)", below, maxsplit=1)
    own = re.sub(rf"(?im)^[ \t]*({'|'.join(values)})[ \t]*=[ \t]*(\[[^\]]*\])?.*\n", "", own)
    edited = "".join([above, as_lines(values), own, *others]).encode(errors="backslashreplace")

    def loads(draft: Path) -> bool:
        try:
            return set(values).issubset(getattr(load(draft), section).model_fields_set)
        except Problem:
            return False

    real = path.resolve()
    return save(real, edited, real.stat().st_mode & 0o777, owners=owners_for(real), only_if=loads)
