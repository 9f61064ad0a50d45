"""Joins the config's lamps, buttons and displays to real or mock pins."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple, Protocol

from gpiozero import Factory, InputDevice, OutputDevice

from controller.game.inputs import Heard, Pressed
from controller.problem import Problem
from controller.settings.config import Config
from controller.settings.header import SPI_SELECTS
from drivers.panel import note
from drivers.panel.buttons import Buttons
from drivers.panel.display import Display
from drivers.panel.lamps import LampBank
from drivers.panel.pins import pi_factory
from drivers.simulated.pins import mock_factory


class Chip(Protocol):
    @property
    def lines(self) -> tuple[str, ...]:
        """What a person would read on it."""


class Panel(NamedTuple):
    lamps: LampBank
    displays: Sequence[Display]
    factory: Factory
    chips: Mapping[str, Chip]  # with the mock backend: "digits" and "lcd", where enabled

    def show_stuck(self, stuck: bool) -> None:
        self.lamps.show_stuck(stuck)
        for display in self.displays:
            display.show_stuck(stuck)


@contextmanager
def open_panel(config: Config, put: Callable[[Sequence[Heard]], None]) -> Iterator[Panel]:
    """On the way out the lamps go dark, and the displays say that the table has stopped."""
    with ExitStack() as stack:
        factory = _factory(config)
        stack.callback(_let_go, factory)

        def claim(key: str, device: type, gpio: int, **options: bool) -> OutputDevice | InputDevice:
            try:
                claimed = device(gpio, pin_factory=factory, **options)
            except Exception as error:  # lgpio.error derives from nothing narrower
                raise Problem(
                    f"{key}: GPIO{gpio} cannot be taken ({error}). Stop the program that holds it "
                    "(`sudo systemctl stop shoectl`), or choose another pin."
                ) from None
            stack.callback(_let_go, claimed)
            return claimed

        outputs = {
            name: claim(f"lamps.{name}", OutputDevice, gpio, active_high=name not in config.lamps.active_low)
            for name, gpio in config.lamps.fitted().items()
        }
        switches = {
            button: claim(f"buttons.{button}", InputDevice, gpio, pull_up=True)
            for button, gpio in config.buttons.fitted().items()
        }
        note.leave(_note(config))
        chips: dict[str, Chip] = {}
        displays = [stack.enter_context(closing(each)) for each in _displays(config, factory, chips)]
        lamps = stack.enter_context(closing(LampBank(outputs)))
        buttons = Buttons(switches, lambda button: put([(Pressed(button), b"")]), config.buttons.when_held())
        stack.enter_context(closing(buttons))
        yield Panel(lamps, displays, factory, chips)


def show_not_running(sections: dict[str, Any]) -> None:
    """On the displays that these sections of a config name."""
    config = Config.model_validate(sections)
    with closing(_factory(config)) as factory:
        for display in list(_displays(config, factory, {})):
            display.close()


def _note(config: Config) -> dict[str, Any]:
    """Each real lamp's pin and whether it is active-low, and the sections that `show_not_running` needs."""
    lamps = {} if config.gpio.backend == "mock" else config.lamps.fitted()
    return {
        "lamps": [(gpio, name in config.lamps.active_low) for name, gpio in lamps.items()],
        "sections": config.model_dump(include={"gpio", "digits", "lcd"}),
    }


def _factory(config: Config) -> Factory:
    return mock_factory() if config.gpio.backend == "mock" else pi_factory(config.gpio.chip)


def _let_go(pins: Factory | OutputDevice | InputDevice) -> None:
    with suppress(Exception):  # a pin that has failed must not spoil the stop; the kernel frees it
        pins.close()


def _displays(config: Config, factory: Factory, chips: dict[str, Chip]) -> Iterator[Display]:
    """Starts each display that is enabled, and adds its simulated chip, if any, to `chips`."""
    mock = config.gpio.backend == "mock"
    if config.digits.enabled:
        from drivers.panel.digits import SevenSegments, digit_pages

        if mock:
            from drivers.simulated.max7219 import Max7219

            chips["digits"] = Max7219(factory, SPI_SELECTS[config.digits.chip_select])
        yield Display("digits", partial(SevenSegments, config.digits, factory), digit_pages)
    if config.lcd.enabled:
        from drivers.panel.lcd import Bus, CharacterLcd, header_bus, lcd_pages

        open_bus: Callable[[], Bus] = header_bus
        if mock:
            from drivers.simulated.hd44780 import Backpack

            chips["lcd"] = backpack = Backpack(config.lcd.address, config.lcd.columns, config.lcd.rows)
            open_bus = backpack.open
        yield Display("lcd", partial(CharacterLcd, config.lcd, open_bus), partial(lcd_pages, config.lcd))
