"""Trying the lamps, displays and buttons, for `selftest` and for `commission`."""

import random
from collections.abc import Iterator, Sequence
from queue import Empty, Queue
from typing import Protocol

from gpiozero import Factory

from controller.game.inputs import Button
from controller.game.view.picture import Lamps, Light
from controller.settings.config import Config
from controller.settings.header import PIN_OF
from controller.technician.finding import Finding, fail, ok
from controller.technician.person import Person, agrees
from drivers.panel.digits import SEGMENTS, WIDTH
from drivers.panel.display import Display
from drivers.panel.lamps import LampBank


class Panel(Protocol):
    @property
    def lamps(self) -> LampBank: ...

    @property
    def displays(self) -> Sequence[Display]: ...

    @property
    def factory(self) -> Factory: ...


def where(gpio: int) -> str:
    return f"GPIO{gpio}, pin {PIN_OF[gpio]}"


def light_alone(panel: Panel, lamp: str) -> None:
    panel.lamps.show(Lamps(**{lamp: Light.ON}))


def patterns(config: Config, display: Display) -> Iterator[str]:
    """Shows one pattern at a time, and yields what a person should now see."""
    if display.name == "digits":
        for segment, glyph in SEGMENTS.items():
            display.show((glyph * WIDTH,))
            yield f"Digits: the {segment} of all eight"
        display.show(("12345678",))
        yield "Digits: 12345678"
    else:
        columns, rows = config.lcd.columns, config.lcd.rows
        display.show(("#" * columns,) * rows)
        yield "LCD: # in every cell. If it is blank or all blocks, turn the contrast screw on its back"
        display.show(tuple(f"Row {row + 1} ".ljust(columns - 1, "-") + ">" for row in range(rows)))
        yield f"LCD: rows 1 to {rows} in order, each ending in > at the edge"


def stuck_buttons(config: Config, panel: Panel) -> list[str]:
    return [
        f"buttons.{button} ({where(gpio)}) is closed, though not pressed. Use a normally open switch."
        for button, gpio in config.buttons.fitted().items()
        if not panel.factory.pin(gpio).state
    ]


def dead_button(button: Button, gpio: int) -> str:
    return f'buttons.{button} ({where(gpio)}) was not pressed. Check its wires, or set it to "none".'


def check_lamps(config: Config, panel: Panel, person: Person) -> Iterator[Finding]:
    """The order is random and the lamp is not named, so the person has to look."""
    fitted, wrong = config.lamps.fitted(), []
    for count, lamp in enumerate(random.sample(list(fitted), len(fitted)), 1):
        light_alone(panel, lamp)
        seen = person.choose(f"Lamp {count} of {len(fitted)}: which is on?", [*fitted, "none", "several"])
        switched = f"lamps.{lamp} ({where(fitted[lamp])}) was switched on"
        if panel.lamps.trouble:
            wrong.append(panel.lamps.trouble)
        elif seen == "none":
            wrong.append(f"{switched}, and nothing came on. Check the lamp and its wires.")
        elif seen == "several":
            wrong.append(f"{switched}, and several were on. Check the wires and lamps.active_low.")
        elif seen != lamp:
            wrong.append(f"{switched}, and {seen} came on. Check for swapped wires.")
    panel.lamps.show(Lamps())
    yield from (fail("lamps", words) for words in sorted(set(wrong)))
    if fitted and not wrong:
        yield ok("lamps", f"Each was seen alone: {', '.join(fitted)}.")


def check_displays(config: Config, panel: Panel, person: Person) -> Iterator[Finding]:
    for display in panel.displays:
        for pattern in patterns(config, display):
            if not agrees(person, f"{pattern}. Do you see that?") or display.trouble:
                yield fail(display.name, display.trouble or f"Not seen: {pattern}. Check its wires.")
                break
        else:
            yield ok(display.name, "Each test pattern was seen.")


def check_buttons(config: Config, presses: Queue[Button], person: Person, seconds: int) -> Iterator[Finding]:
    """One at a time, so that two swapped buttons are found."""
    fitted, wrong = config.buttons.fitted(), []
    for button, gpio in fitted.items():
        while not presses.empty():
            presses.get()
        person.tell(f"Within {seconds} s, press and let go: {button}")
        try:
            pressed = presses.get(timeout=seconds)
        except Empty:
            wrong.append(dead_button(button, gpio))
        else:
            if pressed != button:
                wrong.append(f"buttons.{button} ({where(gpio)}) came as {pressed}. Check for swapped wires.")
    yield from (fail("buttons", words) for words in wrong)
    if fitted and not wrong:
        yield ok("buttons", f"Each was pressed in turn: {', '.join(fitted)}.")
