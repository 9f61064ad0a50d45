"""The checks of a commissioning, in their order."""

from collections.abc import Iterator

from controller.settings.config import Config
from controller.technician.commission.deck import check_deck
from controller.technician.commission.speed import check_speed
from controller.technician.finding import Finding, fail, warn
from controller.technician.panel import Presses, check_buttons, check_display, check_lamps, stuck_buttons
from drivers.panel.fitted import open_panel


def checks(config: Config, seconds: int, *, cards_only: bool) -> Iterator[Finding]:
    """A run that is given up is a fail, and is recorded like any other."""
    try:
        if cards_only:
            yield from check_deck(config.reader, seconds, confirm=False)
            yield warn("others", "Not tested: lamps, displays, buttons and speed. Run it without --only.")
        else:
            yield from _everything(config, seconds)
    except (KeyboardInterrupt, EOFError):
        yield fail("run", "It was stopped before the end. Run it again, and answer each question.")


def _everything(config: Config, seconds: int) -> Iterator[Finding]:
    presses = Presses()
    with open_panel(config, presses.hear) as panel:
        if config.reader.by_hand:
            yield warn("cards", "Not tested: this table has no reader.")
        else:
            yield from check_deck(config.reader, seconds, confirm=True)
        if config.gpio.backend == "mock":
            yield warn("panel", 'Not tested: gpio.backend is "mock", so no lamp, display or button is used.')
        else:
            yield from check_lamps(config, panel)
            yield from (check_display(config, display) for display in panel.displays)
            yield from stuck_buttons(config, panel)
            yield from check_buttons(config, presses, seconds)
        yield from check_speed(config.journal.path, panel.lamps)
