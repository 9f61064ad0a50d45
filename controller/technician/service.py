"""The table as a systemd service: where it lives, and what its sandbox allows."""

from collections.abc import Iterator
from pathlib import Path

import controller
from controller.daemon.client import Unreachable, connect
from controller.problem import Problem
from controller.settings.config import Config

USER = "shoectl"
DAEMON = "shoectl.service"
PROGRAM = Path("/usr/local/bin/shoectl")  # a link that `install` makes
UNITS = Path("/etc/systemd/system")
STATE, RUNTIME = Path("/var/lib/shoectl"), Path("/run/shoectl")
UNSEEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")  # ProtectHome= and PrivateTmp=


def within(root: Path, path: Path | str) -> Path:
    return root / Path(path).relative_to("/")


def text_of(path: Path) -> str:
    """Empty if it cannot be read."""
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def shipped(folder: str) -> Path:
    """`config` or `systemd`: inside the package from a wheel, and beside it in a checkout."""
    package = Path(controller.__file__).parent
    return package / "shipped" / folder if (package / "shipped").is_dir() else package.parent / folder


def outside_sandbox(config: Config) -> Iterator[str]:
    wrong = '{} is {}, where the service cannot keep it. Set it to "{}".'
    if not config.journal.path.is_relative_to(STATE):
        yield wrong.format("journal.path", config.journal.path, STATE / "journal.db")
    if config.control.socket.parent not in (STATE, RUNTIME):
        yield wrong.format("control.socket", config.control.socket, RUNTIME / "table.sock")
    if (codes := config.reader.codes_file) and any(map(codes.is_relative_to, UNSEEN)):
        yield f"reader.codes_file is {codes}, which the service cannot see. Move it to /etc/shoectl."


def refuse_while_running(config: Config, holds: str) -> None:
    try:
        connect(config.control.socket).close()
    except Unreachable:
        return
    raise Problem(f"The table is running, and holds {holds}. Stop it first: `sudo systemctl stop shoectl`.")
