"""The checks of a commissioning, in their order."""

from collections.abc import Iterator
from queue import Queue

from controller.game.inputs import Button
from controller.settings.config import Config
from controller.technician.commission.deck import check_deck
from controller.technician.commission.speed import check_speed
from controller.technician.finding import Finding, fail, warn
from controller.technician.panel import Panel, check_buttons, check_displays, check_lamps, stuck_buttons
from controller.technician.person import Person


def cards_only(config: Config, person: Person, seconds: int) -> Iterator[Finding]:
    yield from check_deck(config.reader, person, seconds, confirm=False)
    yield warn("others", "Not tested: lamps, displays, buttons and speed. Run it again without --only.")


def everything(
    config: Config, panel: Panel, presses: Queue[Button], person: Person, seconds: int
) -> Iterator[Finding]:
    if config.reader.by_hand:
        yield warn("cards", "Not tested: this table has no reader.")
    else:
        yield from check_deck(config.reader, person, seconds, confirm=True)
    if config.gpio.backend == "mock":
        yield warn(
            "panel", 'Not tested: gpio.backend is "mock", so this table drives no lamp, display or button.'
        )
    else:
        yield from check_lamps(config, panel, person)
        yield from check_displays(config, panel, person)
        yield from (fail("buttons", words) for words in stuck_buttons(config, panel))
        yield from check_buttons(config, presses, person, seconds)
    yield from check_speed(config.journal.path, panel.lamps)


def to_the_end(checks: Iterator[Finding]) -> Iterator[Finding]:
    """A run that is given up is a fail, and goes on record like any other."""
    try:
        yield from checks
    except (KeyboardInterrupt, EOFError):
        yield fail("run", "It was stopped before the end. Run it again, and answer each question.")
