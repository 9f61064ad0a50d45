"""An HD44780 character LCD behind a PCF8574 backpack, on I2C."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from textwrap import wrap
from typing import Protocol

from RPLCD.i2c import PCF8574_E, CharLCD
from smbus2 import SMBus

from controller.game.view.picture import Fault, Phase, View
from controller.settings.panel import Lcd
from drivers.panel.codes import FAULT_CODES, MISDEAL_CODES
from drivers.panel.display import Page

BUS_NUMBER = 1
RESET_EVERY = 12  # refreshes


class Bus(Protocol):
    def write_byte(self, address: int, value: int, /) -> None: ...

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
    player, banker = (
        "-" if total is None or view.fault else total for total in (view.player_total, view.banker_total)
    )
    coup = f"Coup {view.coup}"
    heading = coup + code.rjust(settings.columns - len(coup))
    return [(heading, " ".join(waiting) or f"Player {player}    Banker {banker}", *prompt)]


class _OnOurBus(CharLCD):  # type: ignore[misc]
    """RPLCD would open the bus itself and never close it, which leaks a descriptor at every retry."""

    def __init__(self, bus: Bus, settings: Lcd) -> None:
        self.bus = bus
        super().__init__(
            "PCF8574", settings.address, cols=settings.columns, rows=settings.rows, charmap="A00",
            auto_linebreaks=False,
        )  # fmt: skip

    def _init_connection(self) -> None:
        # The datasheet's reset by instruction. It ends in 8-bit mode from any state, even half a byte.
        for pause in (0.05, 0.005, 0.001):
            time.sleep(pause)
            self._pulse_data(0x30)


class CharacterLcd:
    def __init__(self, settings: Lcd, open_bus: Callable[[], Bus]) -> None:
        self._settings = settings
        self._bus = open_bus()
        self._lcd: CharLCD | None = None  # None: the next draw sets the chip up
        self._rows: list[str] = []
        self._refreshes = 0

    def draw(self, page: Page) -> None:
        columns, blank = self._settings.columns, [""] * self._settings.rows
        rows = [line[:columns].ljust(columns) for line in (*page, *blank)[: len(blank)]]
        if rows == self._rows:
            return
        self._check_power()  # first, since a write would hide the sign
        with self._explained():
            # Noise can put the chip half a byte out of step, which only a reset cures. A reset blinks,
            # so it waits until the text changes anyway.
            if self._lcd is None or self._refreshes >= RESET_EVERY:
                self._lcd, self._rows, self._refreshes = _OnOurBus(self._bus, self._settings), blank, 0
            for number, (row, old) in enumerate(zip(rows, self._rows, strict=True)):
                if row != old:
                    self._lcd.cursor_pos = (number, 0)
                    self._lcd.write_string(row)
        self._rows = rows

    def refresh(self) -> None:
        self._refreshes += 1
        self._check_power()

    def close(self) -> None:
        self._bus.close()

    def _check_power(self) -> None:
        """Every write leaves the E line low, and a backpack that has lost power comes back with it high."""
        with self._explained():
            if self._bus.read_byte(self._settings.address) & PCF8574_E:
                self._lcd, self._rows = None, []

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OSError(
                f"Nothing answers at I2C address {self._settings.address:#04x} ({error.strerror}). "
                "Check the LCD's cable, and lcd.address."
            ) from None
