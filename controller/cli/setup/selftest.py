"""`shoectl selftest`: lights everything in turn for a person to watch, then echoes the buttons."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.cli.shared.panel import Panel, open_panel
from controller.game.inputs import Button, Heard, Pressed
from controller.game.view.picture import Lamps
from controller.settings.config import Config
from controller.technician.panel import dead_button, light_alone, patterns, stuck_buttons, where
from controller.technician.service import refuse_while_running

STEP_SECONDS = 1.0


def command(
    config: ConfigOption = None,
    seconds: Annotated[
        int, typer.Option(min=0, max=3600, help="How long to wait for the buttons; 0 leaves them out.")
    ] = 60,
) -> None:
    """Light each lamp and display, then name each button that you press. It keeps no record: see `commission`."""
    settings = config_from(config)
    refuse_while_running(settings, "the pins")
    if settings.gpio.backend == "mock":
        print('gpio.backend is "mock", so nothing real will light.', file=sys.stderr)
    unseen = settings.buttons.fitted()

    def echo(heard: Sequence[Heard]) -> None:
        for event, _ in heard:
            if isinstance(event, Pressed):
                print(f"Pressed: {event.button}", flush=True)
                unseen.pop(event.button, None)

    with open_panel(settings, echo) as panel:
        failures = stuck_buttons(settings, panel)
        for step in walk(settings, panel):
            print(step, flush=True)
            time.sleep(STEP_SECONDS)
            if (trouble := panel.lamps.trouble) and trouble not in failures:
                failures.append(trouble)
        failures += [f"{display.name}: {display.trouble}" for display in panel.displays if display.trouble]
        if seconds:
            failures += _await_buttons(unseen, seconds)
    for failure in failures:
        print(f"FAIL {failure}")
    if failures:
        raise typer.Exit(1)
    print("Done. Only you can tell whether each lamp and segment lit as named.")


def walk(config: Config, panel: Panel) -> Iterator[str]:
    """Shows one thing at a time, and yields what a person should now see."""
    for name, gpio in config.lamps.fitted().items():
        light_alone(panel, name)
        yield f"On, alone: {name} ({where(gpio)})"
    panel.lamps.show(Lamps())
    for display in panel.displays:
        yield from patterns(config, display)


def _await_buttons(unseen: dict[Button, int], seconds: int) -> list[str]:
    if unseen:
        print(f"Within {seconds} s, press each of: {', '.join(list(unseen))}", flush=True)
    deadline = time.monotonic() + seconds
    while unseen and time.monotonic() < deadline:
        time.sleep(0.05)
    return [dead_button(button, gpio) for button, gpio in unseen.copy().items()]
