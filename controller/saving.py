"""Replacing a small file, whole or not at all, since the power may go."""

import grp
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def save(
    path: Path,
    data: bytes,
    mode: int,
    *,
    owners: tuple[int, int] = (-1, -1),
    only_if: Callable[[Path], bool] = lambda draft: True,
) -> bool:
    """False if the draft failed `only_if`. The user and group of `owners` are given the file if they can be."""
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            os.fchmod(file.fileno(), mode)
            with suppress(PermissionError):
                os.fchown(file.fileno(), *owners)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if sound := only_if(draft):
            draft.replace(path)
        return sound
    finally:
        draft.unlink(missing_ok=True)


def owners_for(path: Path) -> tuple[int, int]:
    """A file keeps its owners. Root writes a new one, and the units read it as members of the table's group."""
    if path.exists():
        return path.stat().st_uid, path.stat().st_gid
    try:
        return -1, grp.getgrnam("shoectl").gr_gid
    except KeyError:
        return -1, -1
