"""`shoectl selftest`: lights everything in turn for a person to watch, then echoes the buttons."""

import sys
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.technician.panel import Presses, selftest
from controller.technician.service import refuse_while_running
from drivers.panel.fitted import open_panel


def command(
    config: ConfigOption = None,
    seconds: Annotated[int, typer.Option(min=0, max=3600, help="Wait for a button; 0 tests none.")] = 60,
) -> None:
    """Light each lamp and display, then name each button that you press. It keeps no record: see `commission`."""
    settings, presses = config_from(config), Presses()
    refuse_while_running(settings, "the pins")
    if settings.gpio.backend == "mock":
        print('gpio.backend is "mock", so nothing real will light.', file=sys.stderr)
    with open_panel(settings, presses.hear) as panel:
        failures = list(selftest(settings, panel, presses, seconds))
    print("\n".join(map(str, failures)) or "Done. Only you can tell whether each lamp and segment lit.")
    raise typer.Exit(1 if failures else 0)
