"""`shoectl-down`, which systemd runs once the daemon has ended. A Pi's pins and displays keep what they showed.

It is no subcommand of `shoectl`, and imports little before the lamps are dark, since imports take seconds on a Pi 3.
"""

import sys

from controller.cli.shared import panel_note
from controller.problem import Problem
from drivers.panel import kernel


def main() -> None:
    note = panel_note.find()
    if note is None:  # no daemon has taken the pins yet
        return
    sections = note["sections"]
    try:
        if note["lamps"]:
            _darken(kernel.header_chip(sections["gpio"]["chip"]), note["lamps"])
        if sections["digits"]["enabled"] or sections["lcd"]["enabled"]:
            from controller.cli.shared.panel import show_not_running

            show_not_running(sections)
    except Problem as problem:
        sys.exit(str(problem))


def _darken(chip: int, lamps: list[tuple[int, bool]]) -> None:
    """If another program has the pins, such as `selftest`, the displays are its own too."""
    failures = []
    for gpio, active_low in lamps:
        try:
            kernel.switch_off(chip, gpio, active_low=active_low)
        except OSError as error:
            failures.append(f"GPIO{gpio} ({error.strerror})")
    if failures:
        raise Problem(f"Cannot switch off {', '.join(failures)}. Run `sudo shoectl doctor`.")
