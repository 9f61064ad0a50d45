"""The one place where the bytes of a settings file become text."""

from pathlib import Path

from controller.problem import Problem

KB = 1024


def read_text(path: Path, largest: int = 256 * KB) -> str:
    """Reads UTF-8, with or without a BOM. An OSError is left to the caller, who knows what the file is for."""
    with path.open("rb") as file:
        data = file.read(largest + 1)
    if len(data) > largest:
        raise Problem(f"{path}: this file may have {largest // KB:,} KB at most. Is it the right file?")
    try:
        return data.decode("utf-8-sig").rstrip("\x1a")  # the DOS mark for the end of a file
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Problem(
            f"{path}: line {line} is not UTF-8. Save the file as UTF-8: in Notepad, choose Save As, and set "
            "Encoding to UTF-8. On Linux, `iconv -f UTF-16 -t UTF-8 FILE` prints a UTF-16 file as UTF-8."
        ) from None
