"""Trying the lamps, displays and buttons, for `selftest` and for `commission`."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, Queue

from controller.daemon.ports import Part
from controller.game.inputs import Heard, Pressed
from controller.game.view.picture import Lamps, Light
from controller.settings.config import Config
from controller.settings.header import PIN_OF
from controller.technician.finding import Finding, fail, ok
from controller.technician.person import agrees, choose, tell
from drivers.panel.digits import SEGMENTS, WIDTH
from drivers.panel.display import Display
from drivers.panel.fitted import Panel

STEP_SECONDS = 1.0
DEAD = 'was not pressed. Check its wires, or set it to "none".'


class Presses(Queue[str]):
    def hear(self, heard: Sequence[Heard]) -> None:
        for happened, _ in heard:
            if isinstance(happened, Pressed):
                self.put(happened.button)


def selftest(config: Config, panel: Panel, presses: Presses, seconds: int) -> Iterator[Finding]:
    """Asks nothing, and takes the buttons in any order. Gives only failures."""
    yield from stuck_buttons(config, panel)
    parts: list[Part] = [panel.lamps, *panel.displays]
    troubles: set[Finding] = set()
    for step in walk(config, panel):
        tell(step)
        time.sleep(STEP_SECONDS)
        troubles |= {fail(part.name, part.trouble) for part in parts if part.trouble}
    yield from sorted(troubles)
    unseen = {str(button): gpio for button, gpio in config.buttons.fitted().items() if seconds}
    if unseen:
        tell(f"Now press each of: {', '.join(unseen)}. The test ends after {seconds} s with no press.")
    with suppress(Empty):
        while unseen:
            pressed = presses.get(timeout=seconds)
            tell(f"Pressed: {pressed}")
            unseen.pop(pressed, None)
    for button, gpio in unseen.items():
        yield fail("buttons", f"{_wired('buttons', button, gpio)} {DEAD}")


def walk(config: Config, panel: Panel) -> Iterator[str]:
    """Shows one thing at a time, and yields what a person should now see."""
    for lamp, gpio in config.lamps.fitted().items():
        panel.lamps.show(Lamps(**{lamp: Light.ON}))
        yield f"On, alone: {_wired('lamps', lamp, gpio)}"
    panel.lamps.show(Lamps())
    for display in panel.displays:
        yield from _patterns(config, display)


def check_lamps(config: Config, panel: Panel) -> list[Finding]:
    """The order is random and the lamp is not named, so the person has to look."""
    fitted, wrong = config.lamps.fitted(), []
    for count, lamp in enumerate(random.sample(list(fitted), len(fitted)), 1):
        panel.lamps.show(Lamps(**{lamp: Light.ON}))
        seen = choose(f"Lamp {count} of {len(fitted)}: which is on?", [*fitted, "none", "several"])
        switched = f"{_wired('lamps', lamp, fitted[lamp])} was switched on"
        if panel.lamps.trouble:
            wrong.append(panel.lamps.trouble)
        elif seen == "none":
            wrong.append(f"{switched}, and nothing came on. Check the lamp and its wires.")
        elif seen == "several":
            wrong.append(f"{switched}, and several were on. Check the wires and lamps.active_low.")
        elif seen != lamp:
            wrong.append(f"{switched}, and {seen} came on. Check for swapped wires.")
    panel.lamps.show(Lamps())
    passed = ok("lamps", f"Each was seen alone: {', '.join(fitted) or 'none is fitted'}.")
    return [fail("lamps", words) for words in sorted(set(wrong))] or [passed]


def check_display(config: Config, display: Display) -> Finding:
    for pattern in _patterns(config, display):
        if not agrees(f"{pattern}. Do you see that?") or display.trouble:
            return fail(display.name, display.trouble or f"Not seen: {pattern}. Check its wires.")
    return ok(display.name, "Each test pattern was seen.")


def stuck_buttons(config: Config, panel: Panel) -> Iterator[Finding]:
    for button, gpio in config.buttons.fitted().items():
        if not panel.factory.pin(gpio).state:
            fix = "Use a normally open switch."
            yield fail("buttons", f"{_wired('buttons', button, gpio)} is closed, though not pressed. {fix}")


def check_buttons(config: Config, presses: Presses, seconds: int) -> list[Finding]:
    """One at a time, so that two swapped buttons are found."""
    fitted, wrong = config.buttons.fitted(), []
    for button, gpio in fitted.items():
        while not presses.empty():
            presses.get()
        tell(f"Within {seconds} s, press and let go: {button}")
        try:
            if (pressed := presses.get(timeout=seconds)) != button:
                wrong.append(f"{_wired('buttons', button, gpio)} came as {pressed}. Check for swapped wires.")
        except Empty:
            wrong.append(f"{_wired('buttons', button, gpio)} {DEAD}")
    passed = ok("buttons", f"Each was pressed in turn: {', '.join(fitted) or 'none is fitted'}.")
    return [fail("buttons", words) for words in wrong] or [passed]


def _wired(section: str, key: str, gpio: int) -> str:
    return f"{section}.{key} (GPIO{gpio}, pin {PIN_OF[gpio]})"


def _patterns(config: Config, display: Display) -> Iterator[str]:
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
