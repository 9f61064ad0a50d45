"""Eight 7-segment digits behind a MAX7219, on SPI."""

import re

from gpiozero import Factory, SPIDevice, SPISoftwareFallback

from controller.game.misdeals.catalogue import Kind
from controller.game.view.picture import Fault, Phase, View
from controller.settings.panel import Digits
from drivers.panel.codes import FAULT_CODES, MISDEAL_CODES
from drivers.panel.display import Page

WIDTH = 8
DECODE_MODE, INTENSITY, SCAN_LIMIT, SHUTDOWN, DISPLAY_TEST = 0x09, 0x0A, 0x0B, 0x0C, 0x0F
POINT = 0x80
# Segments A to G are bits 6 to 0. The last six glyphs are single segments, for the self-test.
# fmt: off
GLYPHS = {
    "0": 0x7E, "1": 0x30, "2": 0x6D, "3": 0x79, "4": 0x33, "5": 0x5B, "6": 0x5F, "7": 0x70, "8": 0x7F,
    "9": 0x7B, " ": 0x00, "-": 0x01, "b": 0x1F, "E": 0x4F, "F": 0x47, "P": 0x67,
    "^": 0x40, "'": 0x20, ",": 0x10, "_": 0x08, ";": 0x04, "`": 0x02,
}
# fmt: on
SEGMENTS = {
    "top": "^",
    "upper right": "'",
    "lower right": ",",
    "bottom": "_",
    "lower left": ";",
    "upper left": "`",
    "middle": "-",
    "point": " .",
}


def digit_pages(view: View | None) -> list[Page]:
    """`P7 b5 14` is Player 7, Banker 5, coup 14. A misdeal's code and coup take turns with that.

    They do so with a reader fault's code too, since the key switch still rules on that coup. It also rules
    on one that the fault has cut short, so the fault's code names that.
    """
    if view is None:
        return [("-" * WIDTH,)]
    if view.fault is Fault.JOURNAL:
        return [(FAULT_CODES[view.fault],)]
    player, banker = ("-" if total is None else total for total in view.dealers_totals)
    point = "." if view.coup % 1000 > 99 else ""
    page = (f"P{player} b{banker}{point}{view.coup % 1000:3}",)
    if not view.following:
        page = (MISDEAL_CODES[Kind.LOST_FRAMES],)
    if view.fault:
        cut_short = view.phase is Phase.DEALING and not view.misdeal
        page = (FAULT_CODES[view.fault] + (f"{view.coup % 1000:5}" if cut_short else ""),)
    if view.misdeal:
        return [(f"{MISDEAL_CODES[view.misdeal]}{(view.misdeal_coup or view.coup) % 1000:5}",), page]
    return [page]


class SevenSegments(SPIDevice):  # type: ignore[misc]
    """The chip cannot be read back, so a module that is missing or garbled goes unnoticed here."""

    def __init__(self, settings: Digits, factory: Factory) -> None:
        try:
            super().__init__(port=0, device=settings.chip_select, pin_factory=factory)
        except SPISoftwareFallback:
            raise OSError(
                f"/dev/spidev0.{settings.chip_select} cannot be opened. Run `sudo shoectl doctor`."
            ) from None
        self._setup = {
            DISPLAY_TEST: 0,
            DECODE_MODE: 0,
            SCAN_LIMIT: WIDTH - 1,
            INTENSITY: settings.brightness,
            SHUTDOWN: 1,  # 1 is normal operation
        }
        self._written: dict[int, int] = {}

    def draw(self, page: Page) -> None:
        cells = [GLYPHS[glyph] | (POINT if point else 0) for glyph, point in re.findall(r"(.)(\.?)", page[0])]
        cells += [0] * (WIDTH - len(cells))
        digits = {WIDTH - place: cell for place, cell in enumerate(cells)}  # register 1 is the rightmost
        for register, value in (digits | self._setup).items():
            if self._written.get(register) != value:
                self._spi.transfer([register, value])  # one word a transfer: the chip latches as CS rises
                self._written[register] = value

    def refresh(self) -> None:
        self._written.clear()
