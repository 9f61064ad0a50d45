"""The Pi's own pins."""

import os
import tempfile
import warnings
from contextlib import suppress

from gpiozero import Factory, PinUnknownPi, SPISoftwareFallback

from controller.problem import Problem
from drivers.panel.kernel import NO_PI, chip_advice, header_chip


def pi_factory(chip: int | str = "auto") -> Factory:
    """lgpio or nothing: gpiozero's default would try other libraries in turn, with only a warning."""
    # lgpio, as it is imported, makes a pipe in LG_WD and moves the process there. It keeps the pipe
    # open, so the directory can go at once, and the process can go back.
    home = os.open(".", os.O_PATH) if os.access(".", os.X_OK) else os.open("/", os.O_PATH)
    try:
        with tempfile.TemporaryDirectory(prefix="shoectl-lgpio-", dir=_scratch()) as scratch:
            os.environ["LG_WD"] = scratch
            from drivers.panel.lgpio_pins import QuietFactory
    except (ImportError, AttributeError) as error:  # lgpio 0.0.0.2 is an empty module
        raise Problem(
            f"The pins need lgpio 0.2.2 or later ({error}). Install shoectl with its `pi` extra. {NO_PI}"
        ) from None
    finally:
        with suppress(OSError):
            os.fchdir(home)
        os.close(home)
    warnings.simplefilter("error", SPISoftwareFallback)  # SPI that is switched off is to be reported
    number = header_chip(chip)
    try:
        factory = QuietFactory(number)
    except Exception as error:  # lgpio.error derives from nothing narrower
        raise Problem(f"/dev/gpiochip{number} cannot be opened ({error}). {chip_advice()}") from None
    try:
        factory.board_info  # noqa: B018  gpiozero would ask for it at the first pin
    except PinUnknownPi as error:
        factory.close()
        raise Problem(f"gpiozero does not know this board ({error}). {NO_PI}") from None
    return factory


def _scratch() -> str | None:
    """In memory if it can be, so that the table can still show a fault when its disk is full or read-only."""
    places = (os.environ.get("RUNTIME_DIRECTORY", ""), "/dev/shm")
    return next((place for place in places if os.access(place, os.W_OK)), None)
