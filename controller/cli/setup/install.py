"""`shoectl install`: makes this machine a table."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

import controller
from controller.cli.shared.options import INSTALLED_CONFIG
from controller.problem import Problem
from controller.saving import save
from controller.settings.load import load
from controller.technician import access
from controller.technician.service import (
    DAEMON,
    PROGRAM,
    UNITS,
    UNSEEN,
    USER,
    outside_sandbox,
    shipped,
    within,
)

USUAL_PROGRAM = "/opt/shoectl/bin/shoectl"  # as the shipped units have it
TIMER = "shoectl-backup.timer"
SYSTEM_LOG = Path("/etc/systemd/journald.conf.d/70-shoectl.conf")


class Step(NamedTuple):
    words: str
    take: Callable[[], object]


def command(
    root: Annotated[
        Path,
        typer.Option(
            metavar="DIR", exists=True, file_okay=False, help="Install into an image that is mounted here."
        ),
    ] = Path("/"),
    port: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="The USB adapter or scanner on which `doctor` heard the reader."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be done, and do nothing.")
    ] = False,
) -> None:
    """Add the user, the units, the daily backup, the udev rules, a system log and a first config. Safe to run again."""
    root = root.resolve()
    live = root == Path("/")
    program = Path(sysconfig.get_path("scripts"), "shoectl")
    if live:
        _refuse_what_a_unit_cannot_run(program)
        if os.geteuid() != 0 and not dry_run:
            raise Problem("Installing needs root. Run it with sudo, or look first with --dry-run.")
    elif program.is_relative_to(root):
        program = "/" / program.relative_to(root)
    else:
        program = Path(USUAL_PROGRAM)
        print(f"The units will run {program}, so install the package there in the image.", file=sys.stderr)

    config_file = within(root, INSTALLED_CONFIG)
    first = not os.path.lexists(config_file)
    config = load(shipped("config") / "standard.toml" if first else config_file)
    tie = access.tie_for(root, port or config.reader.port)
    if port and not (tie and within(root, port).exists()):
        raise Problem(
            f"--port {port} is no USB adapter or scanner that is plugged in. `sudo shoectl doctor` lists them. "
            "For any other kind of port, set reader.port, and leave --port out."
        )
    for step in _steps(root, program, port or config.reader.port, first):
        print(step.words, flush=True)
        if not dry_run:
            step.take()
    if tie:
        print(f"{tie.name} is the device with {tie.match}.", file=sys.stderr)
    elif config.reader.is_keyboard and not access.is_tied(root, access.SCANNER):
        print(
            "The table cannot read its scanner yet. Plug in the scanner and no other USB keyboard, "
            "and run this again.",
            file=sys.stderr,
        )
    for warning in outside_sandbox(config):
        print(warning, file=sys.stderr)
    if dry_run:
        print("That was a dry run: nothing was changed.", file=sys.stderr)
    elif first:
        print(
            f"Installed. Edit {config_file}, run `sudo shoectl doctor`, then `sudo systemctl start shoectl`.",
            file=sys.stderr,
        )
    else:
        print(
            f"Installed; {config_file} was kept. Between coups: `sudo systemctl restart shoectl`.",
            file=sys.stderr,
        )


def _refuse_what_a_unit_cannot_run(program: Path) -> None:
    fix = "Install the package with the system's Python into /opt/shoectl, and run this from there."
    for path in (program, Path(sys.executable).resolve(), Path(controller.__file__).parent):
        if any(path.is_relative_to(hidden) for hidden in UNSEEN):
            raise Problem(f"{path} is in a folder that the service's sandbox hides. {fix}")
    if not program.exists():
        raise Problem(f"{program} does not exist. {fix}")


def _steps(root: Path, program: Path, port: str, first: bool) -> Iterator[Step]:
    if not re.fullmatch(r"[\w/.+-]+", str(program)):
        raise Problem(f"{program} has a character that a unit would misread. Install into /opt/shoectl.")
    systemd, examples = shipped("systemd"), shipped("config")
    files = {
        Path("/etc/sysusers.d/shoectl.conf"): (systemd / "shoectl.sysusers").read_bytes(),
        Path("/etc/udev/rules.d/70-shoectl.rules"): (systemd / "70-shoectl.rules").read_bytes(),
        SYSTEM_LOG: (systemd / "journald.conf").read_bytes(),
    }
    for unit in sorted([*systemd.glob("*.service"), systemd / TIMER]):
        files[UNITS / unit.name] = unit.read_bytes().replace(USUAL_PROGRAM.encode(), bytes(program))
    for example in sorted(filter(Path.is_file, examples.iterdir())):
        files[INSTALLED_CONFIG.parent / "examples" / example.name] = example.read_bytes()
    if first:
        files[INSTALLED_CONFIG] = (examples / "standard.toml").read_bytes()
    for name, text in access.changes(root, port).items():
        if text is None:
            yield Step(f"remove {within(root, name)}", within(root, name).unlink)
        else:
            files[name] = text.encode()

    links = {PROGRAM: program}
    if not within(root, UNITS / DAEMON).exists():  # once it has been disabled, as for a pit, it stays so
        links[UNITS / "multi-user.target.wants" / DAEMON] = UNITS / DAEMON
    if new_timer := not within(root, UNITS / TIMER).exists():
        links[UNITS / "timers.target.wants" / TIMER] = UNITS / TIMER
    for name, target in links.items():
        path = within(root, name)
        if not os.path.lexists(path) or (path.is_symlink() and name != target != path.readlink()):
            yield Step(f"link   {path} -> {target}", partial(_link, path, target))

    for name, content in files.items():
        path = within(root, name)
        if not path.is_file() or path.read_bytes() != content:
            yield Step(f"write  {path}", partial(_write, path, content))

    in_image = [] if root == Path("/") else [f"--root={root}"]
    commands = [["systemd-sysusers", *in_image, "shoectl.conf"]]
    groups = within(root, "/etc/group")
    if groups.exists() and re.search(rf"(?m)^input:.*[:,]{USER}(,|$)", groups.read_text(errors="replace")):
        commands.append(["gpasswd", *in_image, "--delete", USER, "input"])  # it could read every keyboard
    if root == Path("/") and Path("/run/systemd/system").is_dir():  # not in a chroot
        commands += [
            ["systemctl", "daemon-reload"],
            ["udevadm", "control", "--reload"],
            ["udevadm", "trigger", "--subsystem-match=tty", "--subsystem-match=input", "--settle"],
            ["systemctl", "restart", "systemd-journald"],  # running units keep their streams
            ["journalctl", "--flush"],
        ]
        commands += [["systemctl", "start", TIMER]] if new_timer else []
    for words in commands:
        yield Step(f"run    {shlex.join(words)}", partial(_run, words))


def _make_folder(folder: Path) -> None:
    """Open to the service's user, whatever the installer's umask."""
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir()
        folder.chmod(0o755)


def _write(path: Path, content: bytes) -> None:
    _make_folder(path.parent)
    save(path, content, 0o644)


def _link(path: Path, target: Path) -> None:
    _make_folder(path.parent)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


def _run(words: list[str]) -> None:
    try:
        subprocess.run(words, check=True)
    except FileNotFoundError:
        raise Problem(f"{words[0]} is missing. Install systemd and udev, then run this again.") from None
    except subprocess.CalledProcessError:
        raise Problem(
            f"`{shlex.join(words)}` failed. Put right what it reports, then run this again."
        ) from None
