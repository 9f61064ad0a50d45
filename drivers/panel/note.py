"""The daemon's note of the pins and displays that it drives. The config may be changed or broken while it runs."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from controller.saving import save

# The first folder can be written when the disk cannot. The second is still there after a reboot.
FOLDERS = ("RUNTIME_DIRECTORY", "STATE_DIRECTORY")


def leave(note: dict[str, Any]) -> None:
    """Call it once the pins are taken, and before any lamp is lit. Outside systemd it does nothing."""
    data = json.dumps(note).encode()
    for path in _paths():
        with suppress(OSError):
            if path.read_bytes() == data:
                continue
        with suppress(OSError):
            save(path, data, 0o640)


def find() -> Any:
    for path in _paths():
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
    return None


def _paths() -> list[Path]:
    """A unit may name several folders of a kind, and the shipped one comes first."""
    return [Path(os.environ[name].split(":")[0], "panel.json") for name in FOLDERS if name in os.environ]
