"""`shoectl-down`, which systemd runs once the daemon has ended. Without it, lamps and displays would stay lit.

Imports take seconds on a Pi 3. So it is a program of its own, and imports little before the lamps are dark.
"""

import sys

from controller.problem import Problem
from drivers.panel import kernel, note


def main() -> None:
    driven = note.find()
    if driven is None:  # no daemon has taken the pins yet
        return
    sections = driven["sections"]
    try:
        if driven["lamps"]:
            _darken(kernel.header_chip(sections["gpio"]["chip"]), driven["lamps"])
        if sections["digits"]["enabled"] or sections["lcd"]["enabled"]:
            from drivers.panel.fitted import show_not_running

            show_not_running(sections)
    except Problem as problem:
        sys.exit(str(problem))


def _darken(chip: int, lamps: list[tuple[int, bool]]) -> None:
    """A failure also leaves the displays alone: another program, such as `selftest`, may be using them."""
    failures = []
    for gpio, active_low in lamps:
        try:
            kernel.switch_off(chip, gpio, active_low=active_low)
        except OSError as error:
            failures.append(f"GPIO{gpio} ({error.strerror})")
    if failures:
        raise Problem(f"Cannot switch off {', '.join(failures)}. Run `sudo shoectl doctor`.")
