"""Recognising the headings of a sheet that a person has saved."""

import re
from collections.abc import Mapping, Sequence


def columns(heads: Sequence[str], patterns: Mapping[str, Sequence[str]]) -> dict[str, list[int]]:
    """The columns whose heads match each name's patterns. An earlier pattern wins over a later one."""
    found: dict[str, list[int]] = {}
    for name, choices in patterns.items():
        for pattern in choices:
            if matching := [
                at for at, match in enumerate(map(re.compile(pattern).fullmatch, heads)) if match
            ]:
                found.setdefault(name, matching)
    return found
