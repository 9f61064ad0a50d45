"""The daemon's note of the pins and displays that it drives. The config may be changed or broken while it runs."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict, cast

from controller.saving import save

# The first folder can be written when the disk cannot. The second outlives a reboot.
FOLDERS = ("RUNTIME_DIRECTORY", "STATE_DIRECTORY")


class Note(TypedDict):
    lamps: list[tuple[int, bool]]  # each real pin, and whether it is active-low
    sections: dict[str, Any]  # of the config: gpio, digits and lcd


def leave(note: Note) -> None:
    """Call it once the pins are taken, and before any lamp is lit. Outside systemd it does nothing."""
    text = json.dumps(note)
    for path in _paths():
        if _read(path) != json.loads(text):
            with suppress(OSError):
                save(path, text.encode(), 0o640)


def find() -> Note | None:
    return next(filter(None, map(_read, _paths())), None)


def _paths() -> list[Path]:
    """A unit may name several folders of a kind, and the shipped one comes first."""
    return [Path(os.environ[name].split(":")[0], "panel.json") for name in FOLDERS if name in os.environ]


def _read(path: Path) -> Note | None:
    with suppress(OSError, ValueError):
        return cast(Note, json.loads(path.read_bytes()))
    return None
