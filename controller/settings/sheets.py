"""What every sheet that a person saves has in common: an encoding to be told, and heads to be recognised."""

import codecs
import re
from collections.abc import Mapping, Sequence


def encoding_of(head: bytes) -> str:
    """From a file's first bytes. UTF-16 need not have its mark."""
    if head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    for encoding, low, high in (("utf-16-le", head[::2], head[1::2]), ("utf-16-be", head[1::2], head[::2])):
        if high.count(0) > 0.8 * len(high) and low.count(0) < 0.1 * len(low):
            return encoding
    return "utf-8-sig"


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
