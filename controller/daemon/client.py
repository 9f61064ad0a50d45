"""The other end of the control socket."""

import json
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from controller.daemon.address import short_address
from controller.problem import Problem

PATIENCE_SECONDS = 10

DealersButton = Literal[
    "player",
    "banker",
    "tie",
    "result",
    "clear",
    "bets-open",
    "bets-closed",
    "new-shoe",
    "cut-card",
    "silence",
]


class Unreachable(Problem):
    """No daemon answers."""


class Declined(Problem):
    """The daemon answered, and said why not."""


def connect(path: Path) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(PATIENCE_SECONDS)
    try:
        with short_address(path) as address:
            connection.connect(address)
    except OSError as error:
        connection.close()
        if isinstance(error, PermissionError):
            raise Unreachable(f"{path}: permission denied. Use sudo, or join the daemon's group.") from None
        raise Unreachable(f"No table is running on {path}. Start it with `shoectl run`.") from None
    return connection


def ask(path: Path, request: Mapping[str, object]) -> dict[str, Any]:
    """Sends one command and returns its answer."""
    with connect(path) as connection, connection.makefile("rb") as lines:
        try:
            connection.sendall(json.dumps(request).encode() + b"\n")
            answer: dict[str, Any] = json.loads(lines.readline())
        except (OSError, ValueError):
            raise Unreachable(
                f"The table on {path} did not answer. See `shoectl log` before you repeat the command."
            ) from None
    if not answer["ok"]:
        raise Declined(answer["error"])
    return answer
