"""A stand-in for the kernel's GPIO devices, by the offsets of linux/gpio.h. As on a Pi, a freed pin stays driven."""

import errno
import fcntl
import os
import struct
import sys
from contextlib import contextmanager
from unittest.mock import MagicMock, patch

from drivers.panel import kernel

CHIP_INFO, GET_LINE, GET_VALUES = 0x8044B401, 0xC250B407, 0xC010B40E
ACTIVE_LOW, OUTPUT, BOTH_EDGES, PULL_UP = 1 << 1, 1 << 3, 1 << 4 | 1 << 5, 1 << 8
USERS_OF_LGPIO = ("gpiozero.pins.lgpio", "drivers.panel.lgpio_pins")


class Chips:
    """gpiozero's lgpio factory runs on it. lgpio itself is a stand-in too, with its documented calls."""

    def __init__(self, labels):
        self._labels = labels
        self.high, self.busy, self._watched = {}, set(), {}
        self.lgpio = MagicMock(
            gpiochip_open=self._open, gpio_get_mode=lambda _, gpio: 2 * (gpio in self.high)
        )
        self.lgpio.gpio_claim_output = self.lgpio.gpio_write = self._write

    def change(self, gpio, high, seconds):
        self.high[gpio] = high
        (pipe,) = (pipe for each, pipe in self._watched.values() if each == gpio)
        os.write(pipe, struct.pack("=QI", round(seconds * 1e9), 1 if high else 2).ljust(48, b"\0"))

    def ioctl(self, device, command, request):
        answer = bytearray(request)
        assert len(answer) == command >> 16 & 0x3FFF
        if command == GET_VALUES:
            answer[0] = self.high[self._watched[device][0]]
        elif command == CHIP_INFO:
            label = self._labels[int(str(device.name).rpartition("gpiochip")[2])]
            if label is None:
                raise OSError(errno.ENODEV, os.strerror(errno.ENODEV))
            struct.pack_into("32s", answer, 32, label.encode())
        else:
            assert command == GET_LINE
            (gpio,), (flags,) = struct.unpack_from("I", answer), struct.unpack_from("Q", answer, 288)
            struct.pack_into("i", answer, 588, self._take(gpio, flags))
        return bytes(answer)

    def close(self):
        for _, pipe in self._watched.values():
            os.close(pipe)

    def _take(self, gpio, flags):
        if gpio in self.busy:
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))
        self.high[gpio] = bool(flags & (ACTIVE_LOW if flags & OUTPUT else PULL_UP))
        if flags & BOTH_EDGES != BOTH_EDGES:
            return os.open(os.devnull, os.O_RDONLY)
        line, pipe = os.pipe()
        self._watched[line] = gpio, pipe
        return line

    def _open(self, number):
        if not self._labels.get(number):
            raise RuntimeError("can not open gpiochip")
        return number

    def _write(self, _handle, gpio, level, _flags=0):
        self.high[gpio] = bool(level)


@contextmanager
def gpio_chips(folder, labels):
    """A label of None is a chip that does not answer."""
    chips = Chips(labels)
    for number in labels:
        (folder / f"gpiochip{number}").touch()
    sys.modules["lgpio"] = chips.lgpio
    try:
        with (
            patch.object(kernel, "DEVICES", folder),
            patch.object(fcntl, "ioctl", chips.ioctl),
            patch.dict(os.environ),  # for LG_WD
            patch("gpiozero.pins.local.get_pi_revision", lambda: 0xA02082),  # a Pi 3B
        ):
            yield chips
    finally:
        chips.close()
        for name in ("lgpio", *USERS_OF_LGPIO):
            sys.modules.pop(name, None)
