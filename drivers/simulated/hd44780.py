"""An HD44780 LCD and its PCF8574 backpack, from their datasheets. They see only the bytes on the I2C bus.

Instruction timing and user-drawn characters are left out.
"""

import errno
import os
from collections.abc import Sequence
from typing import Self

SELECT_DATA, READ, ENABLE, BACKLIGHT = 0x01, 0x02, 0x04, 0x08  # P0 to P3; P4 to P7 are DB4 to DB7
ROM_A00 = {code: chr(code) for code in range(0x20, 0x7E)} | {0x5C: "¥", 0x7E: "→", 0x7F: "←", 0xFF: "█"}
LINE = 40  # characters of memory behind each of the two lines


class Hd44780:
    """As its power-on reset leaves it: 8-bit, one line, display off."""

    def __init__(self) -> None:
        self.memory = bytearray(b" " * 0x80)
        self.on = self.two_lines = False
        self._eight_bit = True
        self._high: int | None = None
        self._address: int | None = 0  # None: the counter points into the character generator
        self._step = 1
        self.shift = 0  # how far the text has moved to the left

    def strobe(self, data: bool, nibble: int) -> None:
        if self._eight_bit:
            byte = nibble << 4  # DB0 to DB3 are not wired
        elif self._high is None:
            self._high = nibble
            return
        else:
            byte, self._high = self._high << 4 | nibble, None
        if not data:
            self._instruction(byte)
        elif self._address is not None:
            self.memory[self._address] = byte
            self._address = (self._address + self._step) % 0x80
            if self.two_lines:
                self._address = {LINE: 0x40, 0x40 + LINE: 0}.get(self._address, self._address)

    def seen(self, start: int, column: int) -> int:
        return self.memory[start & 0x40 | (start % 0x40 + column + self.shift) % LINE]

    def _instruction(self, byte: int) -> None:
        match byte.bit_length():  # the highest set bit names it
            case 1:  # clear
                self.memory[:] = b" " * 0x80
                self._address, self._step, self.shift = 0, 1, 0
            case 2:  # return home
                self._address = self.shift = 0
            case 3:  # entry mode
                self._step = 1 if byte & 0x02 else -1
            case 4:  # display control
                self.on = bool(byte & 0x04)
            case 5 if byte & 0x08:  # display shift
                self.shift += -1 if byte & 0x04 else 1
            case 6:  # function set
                self._eight_bit, self.two_lines = bool(byte & 0x10), bool(byte & 0x08)
            case 7:
                self._address = None
            case 8:
                self._address = byte & 0x7F


class Backpack:
    """Stands where `smbus2.SMBus` would."""

    def __init__(self, address: int, columns: int, rows: int) -> None:
        self.plugged = True
        self._address = address
        self._columns = columns
        self._starts = (0, 0x40, columns, 0x40 + columns)[:rows]  # rows 3 and 4 continue rows 1 and 2
        self.power_on()

    def power_on(self) -> None:
        self.chip = Hd44780()
        self._port = 0xFF

    def open(self) -> Self:
        return self

    def close(self) -> None:
        """The glass keeps what it shows."""

    def read_byte(self, address: int) -> int:
        self._acknowledge(address)
        return self._port

    def write_byte(self, address: int, value: int) -> None:
        self._acknowledge(address)
        before, self._port = self._port, value
        if before & ENABLE and not value & ENABLE and not before & READ:  # a write is taken as E falls
            self.chip.strobe(bool(before & SELECT_DATA), before >> 4)

    def write_i2c_block_data(self, address: int, first: int, rest: Sequence[int]) -> None:
        for value in (first, *rest):
            self.write_byte(address, value)

    @property
    def lines(self) -> tuple[str, ...]:
        """What a person would read."""
        chip = self.chip
        return tuple(
            "".join(ROM_A00.get(chip.seen(start, column), "?") for column in range(self._columns))
            if chip.on and self._port & BACKLIGHT and (chip.two_lines or start < 0x40)
            else " " * self._columns
            for start in self._starts
        )

    def _acknowledge(self, address: int) -> None:
        if address != self._address or not self.plugged:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
