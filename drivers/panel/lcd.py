"""An HD44780 character LCD behind a PCF8574 backpack, on I2C."""

import time
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, repeat
from textwrap import wrap
from typing import Protocol

from smbus2 import SMBus

from controller.game.view.picture import Fault, Phase, View
from controller.settings.panel import Lcd
from drivers.panel.codes import FAULT_CODES, MISDEAL_CODES
from drivers.panel.display import Page

BUS_NUMBER = 1
BLOCK = 33  # the most bytes in one SMBus write
TEXT, ENABLE, BACKLIGHT = 0x01, 0x04, 0x08  # the backpack's port; its upper four bits carry the data
# The chip's instructions
UNSHIFT, LEFT_TO_RIGHT, DISPLAY_ON, GO_TO = 0x02, 0x06, 0x0C, 0x80
FOUR_BITS, EIGHT_BITS, TWO_LINES = 0x20, 0x30, 0x08
SECOND_LINE = 0x40
SLOWEST_SECONDS = 0.005  # for a step of the reset, and for UNSHIFT


class Bus(Protocol):
    def write_i2c_block_data(self, address: int, first: int, rest: Sequence[int], /) -> None: ...

    def read_byte(self, address: int, /) -> int: ...

    def close(self) -> None: ...


def header_bus() -> Bus:
    try:
        return SMBus(BUS_NUMBER)
    except OSError as error:
        raise OSError(f"/dev/i2c-{BUS_NUMBER}: {error.strerror}. Run `sudo shoectl doctor`.") from None


def lcd_pages(settings: Lcd, view: View | None) -> list[Page]:
    """The dealer's next step. Four rows have room for the coup and the totals above it.

    A reader fault takes the prompt, but the key switch still rules, so the coup that waits is named as well.
    """
    if view is None:
        return [("Table is not", "running")]
    prompt = tuple(wrap(view.prompt, settings.columns))
    code, about = MISDEAL_CODES[view.misdeal] if view.misdeal else "", view.misdeal_coup or view.coup
    waiting: Page = ()
    if view.fault is Fault.READER and (code or view.phase is Phase.DEALING):
        waiting = (f"Misdeal {code}" if code else "Unfinished", f"coup {about}")
    if settings.rows == 2:
        return [waiting, prompt] if waiting else [prompt]
    if view.fault:
        code = FAULT_CODES[view.fault]
    elif code and about != view.coup:
        code += f" in {about}"
    player, banker = ("-" if total is None or view.fault else total for total in view.dealers_totals)
    coup = f"Coup {view.coup}"
    heading = coup + code.rjust(settings.columns - len(coup))
    return [(heading, " ".join(waiting) or f"Player {player}    Banker {banker}", *prompt)]


class CharacterLcd:
    """Noise can put the chip half a byte out of step, or change its mode, and a dip in the supply resets it.

    So each write sets the chip up again from any state, and fills every cell. It never clears, so it does not blink.
    The library RPLCD would not do: its set-up clears the display.
    """

    def __init__(self, settings: Lcd, open_bus: Callable[[], Bus]) -> None:
        self._settings = settings
        self._bus = open_bus()
        self._shown: Page | None = None

    def draw(self, page: Page) -> None:
        if page == self._shown:
            return
        columns = self._settings.columns
        starts = (0, SECOND_LINE, columns, SECOND_LINE + columns)  # rows 3 and 4 continue rows 1 and 2
        for mode in (EIGHT_BITS, EIGHT_BITS, EIGHT_BITS, FOUR_BITS):  # the datasheet's reset by instruction
            self._send(_pulse(mode))
            time.sleep(SLOWEST_SECONDS)
        self._send(_halves(bytes([FOUR_BITS | TWO_LINES, DISPLAY_ON, LEFT_TO_RIGHT, UNSHIFT])))
        time.sleep(SLOWEST_SECONDS)
        for start, line in zip(starts[: self._settings.rows], chain(page, repeat("")), strict=False):
            text = line[:columns].ljust(columns).encode("ascii", "replace")
            self._send(_halves(bytes([GO_TO | start])) + _halves(text, TEXT))
        self._shown = page

    def refresh(self) -> None:
        self._shown = None

    def close(self) -> None:
        self._bus.close()

    def _send(self, levels: bytes) -> None:
        """Even at 400 kHz, the bus is slow enough for any instruction but those that `draw` waits for."""
        try:
            for at in range(0, len(levels), BLOCK):
                self._bus.write_i2c_block_data(
                    self._settings.address, levels[at], levels[at + 1 : at + BLOCK]
                )
        except OSError as error:
            raise OSError(
                f"Nothing answers at I2C address {self._settings.address:#04x} ({error.strerror}). "
                "Check the LCD's cable, and lcd.address."
            ) from None


@cache
def _pulse(lines: int) -> bytes:
    """What the backpack's port must show in turn, for the chip to take half a byte."""
    return bytes([lines | BACKLIGHT, lines | BACKLIGHT | ENABLE, lines | BACKLIGHT])


def _halves(data: bytes, kind: int = 0) -> bytes:
    return b"".join([_pulse(byte & 0xF0 | kind) + _pulse(byte << 4 & 0xF0 | kind) for byte in data])
