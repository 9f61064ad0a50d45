"""The kernel's own GPIO devices, for what lgpio does too slowly. The numbers are those of linux/gpio.h."""

import fcntl
import os
import struct
from pathlib import Path

from controller.problem import Problem

NO_PI = 'If this is not a Raspberry Pi, set gpio.backend = "mock".'
DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # of a Pi 5, a Pi 4, and the older ones

GET_CHIP_INFO, GET_LINE, GET_VALUES = 0x8044B401, 0xC250B407, 0xC010B40E
CHIP_INFO = struct.Struct("=32x32s4x")  # label
REQUEST = struct.Struct("=I252x32sQ264xII20xi")  # line, user, flags, count of lines, edges kept, descriptor
VALUES = struct.Struct("=QQ")  # levels, mask
EDGE = struct.Struct("=QI36x")  # nanoseconds, direction
ACTIVE_LOW, INPUT, OUTPUT, BOTH_EDGES, PULL_UP, PULL_DOWN = 0x002, 0x004, 0x008, 0x030, 0x100, 0x200
RISING = 1
EDGES_KEPT = 1024  # the most that the kernel allows


def header_chip(wanted: int | str) -> int:
    """The header's number has changed from kernel to kernel, and another chip's pins must never be driven."""
    if isinstance(wanted, int):
        return wanted
    found = []
    for number in _chips():
        try:
            label = label_of(number)
        except OSError as error:
            label = str(error.strerror)
        if label.lower() in (HEADER_LABELS if wanted == "auto" else (wanted,)):
            return number
        found.append(f"gpiochip{number} ({label})")
    label = "a Pi's header" if wanted == "auto" else f'"{wanted}"'
    raise Problem(
        f"No GPIO chip is labelled as {label}. Found: {', '.join(found) or 'none'}. {chip_advice()}"
    )


def chip_advice() -> str:
    chips = _chips().values()
    if not all(os.access(chip, os.R_OK | os.W_OK) for chip in chips):
        return "Use sudo, or join the group gpio."
    return f"Name the header's chip in gpio.chip. {NO_PI}" if chips else NO_PI


def label_of(chip: int) -> str:
    (label,) = CHIP_INFO.unpack(_ask(chip, GET_CHIP_INFO, bytes(CHIP_INFO.size)))
    return os.fsdecode(label.rstrip(b"\0"))


def switch_off(chip: int, gpio: int, *, active_low: bool) -> None:
    """A Pi's kernel leaves the freed pin driven. Any other kernel leaves it pulled, also towards off."""
    os.close(_take(chip, gpio, OUTPUT | (ACTIVE_LOW | PULL_UP if active_low else PULL_DOWN)))


def watch(chip: int, gpio: int) -> int:
    """Takes a pin as an input that is pulled up. The descriptor can be read once the pin has changed."""
    return _take(chip, gpio, INPUT | PULL_UP | BOTH_EDGES)


def edges(line: int) -> list[tuple[float, bool]]:
    """The time of each edge that is waiting, and the level after it."""
    waiting = os.read(line, EDGES_KEPT * EDGE.size)
    return [(nanoseconds / 1e9, direction == RISING) for nanoseconds, direction in EDGE.iter_unpack(waiting)]


def level(line: int) -> bool:
    return bool(VALUES.unpack(fcntl.ioctl(line, GET_VALUES, VALUES.pack(0, 1)))[0])


def _take(chip: int, gpio: int, flags: int) -> int:
    request = REQUEST.pack(gpio, b"shoectl", flags, 1, EDGES_KEPT, 0)
    return int(REQUEST.unpack(_ask(chip, GET_LINE, request))[-1])


def _ask(chip: int, command: int, request: bytes) -> bytes:
    with (DEVICES / f"gpiochip{chip}").open("rb", buffering=0) as device:
        return fcntl.ioctl(device, command, request)


def _chips() -> dict[int, Path]:
    """Less the link that Raspberry Pi OS makes under a chip's former number."""
    named = ((path.name.removeprefix("gpiochip"), path) for path in DEVICES.glob("gpiochip*"))
    return dict(sorted((int(n), path) for n, path in named if n.isdecimal() and not path.is_symlink()))
