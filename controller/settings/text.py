"""The one place where the bytes of a file that a person has saved become text."""

import json
from pathlib import Path

from controller.problem import Problem

KB = 1024
SAVE_AS_UTF8 = "Save the file as UTF-8: in Notepad, choose Save As, and set Encoding to UTF-8."


def encoding_of(head: bytes) -> str:
    """UTF-8 or UTF-16, with or without a BOM, from a file's first bytes."""
    return json.detect_encoding(head)


def read_text(path: Path, largest: int = 256 * KB, errors: str = "strict") -> str:
    """An OSError is left to the caller, who knows what the file is for."""
    with path.open("rb") as file:
        data = file.read(largest + 1)
    if len(data) > largest:
        raise Problem(f"{path}: this file may have {largest // KB:,} KB at most. Is it the right file?")
    try:
        return data.decode(encoding_of(data), errors).rstrip("\x1a")  # the DOS mark for the end of a file
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Problem(f"{path}: line {line} is not UTF-8. {SAVE_AS_UTF8}") from None
