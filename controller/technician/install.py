"""The steps that make a machine, or an image of one, a table."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import controller
from controller.problem import Problem
from controller.saving import save
from controller.technician import access
from controller.technician.service import (
    DAEMON,
    PROGRAM,
    UNITS,
    UNSEEN,
    USER,
    shipped,
    text_of,
    within,
)

LIVE = Path("/")
USUAL_PROGRAM = "/opt/shoectl/bin/shoectl"  # as the shipped units have it
TIMER = "shoectl-backup.timer"

Step = tuple[str, Callable[[], object]]  # in words, and the doing of it


def program_for(root: Path) -> Path:
    """The `shoectl` that the units will run."""
    program = Path(sysconfig.get_path("scripts"), "shoectl")
    fix = "Install the package with the system's Python into /opt/shoectl, and run this from there."
    if root == LIVE:
        for path in (program, Path(sys.executable).resolve(), Path(controller.__file__).parent):
            if any(path.is_relative_to(hidden) for hidden in UNSEEN):
                raise Problem(f"{path} is in a folder that the service's sandbox hides. {fix}")
        if not program.exists():
            raise Problem(f"{program} does not exist. {fix}")
    program = LIVE / program.relative_to(root) if program.is_relative_to(root) else Path(USUAL_PROGRAM)
    if not re.fullmatch(r"[\w/.+-]+", str(program)):
        raise Problem(f"{program} has a character that a unit would misread. {fix}")
    return program


def steps(root: Path, program: Path, config: Path, port: str) -> Iterator[Step]:
    """Only what is not done yet, and then the commands that are safe to repeat."""
    new_timer = not within(root, UNITS / TIMER).exists()
    for name, target in _links(root, program).items():
        path = within(root, name)
        if not os.path.lexists(path) or (path.is_symlink() and target not in (name, path.readlink())):
            yield f"link   {path} -> {target}", partial(_link, path, target)
    for name, text in (_files(root, program, config) | access.changes(root, port)).items():
        path = within(root, name)
        if not text:
            yield f"remove {path}", path.unlink
        elif text_of(path) != text:
            yield f"write  {path}", partial(_write, path, text)
    for words in _commands(root, new_timer):
        yield f"run    {shlex.join(words)}", partial(_run, words)


def _links(root: Path, program: Path) -> dict[Path, Path]:
    """A unit is enabled only when it is new. If somebody has disabled it, as on a pit, it stays so."""
    links = {PROGRAM: program}
    for unit, target in ((DAEMON, "multi-user"), (TIMER, "timers")):
        if not within(root, UNITS / unit).exists():
            links[UNITS / f"{target}.target.wants" / unit] = UNITS / unit
    return links


def _files(root: Path, program: Path, config: Path) -> dict[Path, str]:
    systemd, examples = shipped("systemd"), shipped("config")
    sources = {
        Path("/etc/sysusers.d/shoectl.conf"): systemd / "shoectl.sysusers",
        Path("/etc/udev/rules.d/70-shoectl.rules"): systemd / "70-shoectl.rules",
        Path("/etc/systemd/journald.conf.d/70-shoectl.conf"): systemd / "journald.conf",
        **{UNITS / unit.name: unit for unit in sorted([*systemd.glob("*.service"), systemd / TIMER])},
        **{config.parent / "examples" / each.name: each for each in sorted(examples.glob("*.*"))},
    }
    if not os.path.lexists(within(root, config)):
        sources[config] = examples / "standard.toml"
    texts = {name: source.read_text("utf-8") for name, source in sources.items()}
    return {name: text.replace(USUAL_PROGRAM, str(program)) for name, text in texts.items()}


def _commands(root: Path, new_timer: bool) -> Iterator[list[str]]:
    in_image = [] if root == LIVE else [f"--root={root}"]
    yield ["systemd-sysusers", *in_image, "shoectl.conf"]
    if re.search(rf"(?m)^input:.*[:,]{USER}(,|$)", text_of(within(root, "/etc/group"))):
        yield ["gpasswd", *in_image, "--delete", USER, "input"]  # that group can read every keyboard
    if root == LIVE and Path("/run/systemd/system").is_dir():  # not in a chroot
        yield ["systemctl", "daemon-reload"]
        yield ["udevadm", "control", "--reload"]
        yield ["udevadm", "trigger", "--subsystem-match=tty", "--subsystem-match=input", "--settle"]
        yield ["systemctl", "restart", "systemd-journald"]  # running units keep their streams
        yield ["journalctl", "--flush"]
        if new_timer:
            yield ["systemctl", "start", TIMER]


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    save(path, text.encode(), 0o644)


def _link(path: Path, target: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


def _run(words: list[str]) -> None:
    try:
        failed = subprocess.call(words)
    except FileNotFoundError:
        raise Problem(f"{words[0]} is missing. Install systemd and udev, then run this again.") from None
    if failed:
        raise Problem(f"`{shlex.join(words)}` failed. Mend what it reports, then run this again.")
