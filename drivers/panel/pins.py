"""The Pi's own pins."""

import os
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gpiozero import Factory, SPISoftwareFallback

from controller.problem import Problem

NO_PI = 'If this is not a Raspberry Pi, set gpio.backend = "mock".'
DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # of a Pi 5, a Pi 4, and the older ones


def pi_factory(chip: int | str = "auto") -> Factory:
    """lgpio or nothing: gpiozero's default would try other libraries in turn, with only a warning."""
    # lgpio, as it is imported, makes a pipe in LG_WD and moves the process there. It keeps the pipe
    # open, so the directory can go at once, and the process can go back.
    home = os.open(".", os.O_PATH) if os.access(".", os.X_OK) else os.open("/", os.O_PATH)
    try:
        with tempfile.TemporaryDirectory(prefix="shoectl-lgpio-", dir=_scratch()) as scratch:
            os.environ["LG_WD"] = scratch
            from drivers.panel.lgpio_pins import QuietFactory, label_of
    except (ImportError, AttributeError) as error:  # lgpio 0.0.0.2 is an empty module
        raise Problem(
            f"The pins need lgpio 0.2.2 or later ({error}). Install shoectl with its `pi` extra. {NO_PI}"
        ) from None
    finally:
        with suppress(OSError):
            os.fchdir(home)
        os.close(home)
    warnings.simplefilter("error", SPISoftwareFallback)  # SPI that is switched off is to be reported
    number = chip if isinstance(chip, int) else _labelled(chip, label_of)
    try:
        return QuietFactory(number)
    except Exception as error:  # lgpio.error derives from nothing narrower
        raise Problem(f"{DEVICES}/gpiochip{number} cannot be opened ({error}). {_fix()}") from None


def _chips() -> dict[int, Path]:
    """Less the link that Raspberry Pi OS makes under a chip's former number."""
    named = ((path.name.removeprefix("gpiochip"), path) for path in DEVICES.glob("gpiochip*"))
    return dict(sorted((int(n), path) for n, path in named if n.isdecimal() and not path.is_symlink()))


def _labelled(wanted: str, label_of: Callable[[int], str]) -> int:
    """The header's number has changed from kernel to kernel, and another chip's pins must never be driven."""
    found = []
    for number in _chips():
        try:
            label = label_of(number)
        except Exception as error:  # lgpio.error derives from nothing narrower
            label = str(error)
        if label.lower() in (HEADER_LABELS if wanted == "auto" else (wanted,)):
            return number
        found.append(f"gpiochip{number} ({label})")
    label = "a Pi's header" if wanted == "auto" else f'"{wanted}"'
    raise Problem(f"No GPIO chip is labelled as {label}. Found: {', '.join(found) or 'none'}. {_fix()}")


def _fix() -> str:
    chips = _chips().values()
    if not all(os.access(chip, os.R_OK | os.W_OK) for chip in chips):
        return "Use sudo, or join the group gpio."
    return f"Name the header's chip in gpio.chip. {NO_PI}" if chips else NO_PI


def _scratch() -> str | None:
    """In memory if it can be, so that the table can still show a fault when its disk is full or read-only."""
    places = (os.environ.get("RUNTIME_DIRECTORY", ""), "/dev/shm")
    return next((place for place in places if os.access(place, os.W_OK)), None)
