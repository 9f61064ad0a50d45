"""What is wired to the header: lamps, buttons and displays."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from controller.game.inputs import Button
from controller.game.view.picture import Lamps
from controller.settings import header
from controller.settings.section import AnyCase, Section, read_by


def _gpio(value: object) -> int | None:
    text = str(value).strip().lower()
    if text in ("none", "false"):
        return None
    number = re.fullmatch(r"(?:gpio|bcm)? ?([0-9]{1,4})", text)
    if not number:
        raise ValueError(f'is {value!r}, which is not a GPIO. Give a BCM number from 2 to 27, or "none"')
    if (gpio := int(number[1])) not in header.PIN_OF:
        raise ValueError(f"uses GPIO{gpio}, which the header lacks. Give its BCM number, from 2 to 27")
    return gpio


GpioOrNone = Annotated[int | None, read_by(_gpio)]


def _lamp_names(value: object) -> tuple[str, ...]:
    if (text := str(value).strip().lower()) in ("true", "false"):
        return Lamps._fields if text == "true" else ()
    names = [str(name).strip().lower() for name in (value if isinstance(value, list | tuple) else [value])]
    if wrong := [name for name in names if name not in Lamps._fields]:
        fix = f"Give true, false, or a list from {', '.join(Lamps._fields)}"
        raise ValueError(f"names {wrong[0]!r}, which is not a lamp. {fix}")
    return tuple(names)


def _lcd_size(value: object) -> object:
    return re.sub(r"\s*[x×*]\s*", "x", value.strip().lower()) if isinstance(value, str) else value


def _backpack(value: object) -> int:
    with suppress(ValueError):
        if (address := int(str(value), 0)) in (*range(0x20, 0x28), *range(0x38, 0x40)):
            return address
    fix = "Give 0x20 to 0x27 or 0x38 to 0x3F, with the 0x. Most are 0x27 or 0x3F"
    raise ValueError(f"is {value!r}, which no PCF8574 answers to. {fix}")


def _chip(value: object) -> int | str:
    text = str(value).strip().lower()
    if number := re.fullmatch(r"(?:(?:/dev/)?gpiochip)?([0-9]{1,3})", text):
        return int(number[1])
    if not isinstance(value, str) or not re.fullmatch(r"[!-~][ -~]{0,30}", text):
        raise ValueError(f'is {value!r}. Give "auto", or a number or label that `gpiodetect` lists')
    return text


_BETTING = "These start and end the [betting phase](house.md#the-betting-phase)."


class Gpio(Section):
    backend: Annotated[Literal["auto", "mock"], AnyCase] = Field(
        "auto", description='`"auto"` uses the pins of a Pi. Set `"mock"` on any other computer.'
    )
    chip: Annotated[int | str, read_by(_chip)] = Field(
        "auto", description='The GPIO chip: a label such as `"pinctrl-rp1"`, or a number. Numbers can change.'
    )


class LampPins(Section):
    """Give each lamp's GPIO (BCM) number, or `"none"` if you have no such lamp."""

    # The defaults are all pulled low at boot.
    player: GpioOrNone = Field(17, description="These show who won.")
    banker: GpioOrNone = Field(27, description="These show who won.")
    tie: GpioOrNone = Field(22, description="These show who won.")
    card_to_player: GpioOrNone = Field(23, description="These show where the next card goes.")
    card_to_banker: GpioOrNone = Field(24, description="These show where the next card goes.")
    misdeal: GpioOrNone = Field(25, description="The misdeal lamp. It blinks for a fault.")
    buzzer: GpioOrNone = Field(18, description="Use an active buzzer, which makes its own tone.")
    active_low: Annotated[tuple[str, ...], read_by(_lamp_names)] = Field(
        (), description='Lamps that light when their pin is low: `true` for all, or a list such as `["tie"]`.'
    )

    def fitted(self) -> dict[str, int]:
        return {name: gpio for name in Lamps._fields if (gpio := getattr(self, name)) is not None}


CALL_KEYS = (Button.PLAYER, Button.BANKER, Button.TIE)
_CALL_KEY = "The dealer's call. A default pin is used only if the call closes coups and the pin is free."


class ButtonPins(Section):
    """Give each button's GPIO (BCM) number, or `"none"` if you have no such button."""

    player: GpioOrNone = Field(12, description=_CALL_KEY)
    banker: GpioOrNone = Field(16, description=_CALL_KEY)
    tie: GpioOrNone = Field(26, description=_CALL_KEY)
    clear: GpioOrNone = Field(None, description="Table clear. Or hold a call key or Result for 2 s.")
    bets_open: GpioOrNone = Field(None, description=_BETTING)
    bets_closed: GpioOrNone = Field(None, description=_BETTING)
    result: GpioOrNone = Field(5, description="The dealer presses these.")
    new_shoe: GpioOrNone = Field(6, description="The dealer presses these.")
    cut_card: GpioOrNone = Field(13, description="The dealer presses these.")
    silence: GpioOrNone = Field(19, description="Stops the buzzer.")
    accept: GpioOrNone = Field(20, description="The supervisor's key switch.")
    void: GpioOrNone = Field(21, description="The supervisor's key switch.")

    def fitted(self) -> dict[Button, int]:
        return {button: gpio for button in Button if (gpio := getattr(self, button)) is not None}

    def when_held(self) -> dict[Button, Button]:
        return dict.fromkeys((*CALL_KEYS, Button.RESULT), Button.CLEAR) if self.clear is None else {}


class Digits(Section):
    enabled: bool = Field(False, description="Set `true` for an eight-digit MAX7219 module on SPI0.")
    chip_select: int = Field(0, ge=0, le=1, description="0 if its CS is on CE0 (GPIO8), 1 if on CE1 (GPIO7).")
    brightness: int = Field(8, ge=0, le=15, description="From 0, dimmest, to 15.")


class Lcd(Section):
    enabled: bool = Field(False, description="Set `true` for an HD44780 LCD with a PCF8574 on I2C1.")
    size: Annotated[Literal["16x2", "20x4"], BeforeValidator(_lcd_size)] = Field(
        "16x2", description="Columns by rows."
    )
    address: Annotated[int, read_by(_backpack)] = Field(0x27, description="Usually `0x27` (39) or `0x3F`.")

    @property
    def columns(self) -> int:
        return int(self.size.partition("x")[0])

    @property
    def rows(self) -> int:
        return int(self.size.partition("x")[2])


class Claim(NamedTuple):
    """A GPIO that something uses."""

    gpio: int
    key: str  # the config key or section that takes it
    owner: str  # the same, for a sentence
    wire: str  # what to connect to it; empty if it must be left free


def claims(lamps: LampPins, buttons: ButtonPins, digits: Digits, lcd: Lcd, port: str) -> Iterator[Claim]:
    """Those that cannot be moved come first."""
    for gpio in header.ID_GPIOS:
        yield Claim(gpio, "ID", "the HAT ID EEPROM", "")
    if port in header.UART_PORTS:
        yield Claim(header.UART_TRANSMIT, "reader", f"the serial port {port}", "")
        yield Claim(header.UART_RECEIVE, "reader", f"the serial port {port}", "reader's TX, at 3.3 V")
    if digits.enabled:
        select = header.SPI_SELECTS[digits.chip_select]
        lines = {header.SPI_DATA: "DIN", header.SPI_CLOCK: "CLK", select: "CS"}
        for gpio in (header.SPI_DATA, header.SPI_CLOCK, header.SPI_RETURN, *header.SPI_SELECTS):
            wire = f"MAX7219 {lines[gpio]}, by level shifter" if gpio in lines else ""
            yield Claim(gpio, "digits", "the SPI bus of [digits]", wire)
    if lcd.enabled:
        for gpio, line in header.I2C_GPIOS.items():
            yield Claim(gpio, "lcd", "the I2C bus of [lcd]", f"LCD {line}, by level shifter")
    for name, gpio in lamps.fitted().items():
        level = "low" if name in lamps.active_low else "high"
        yield Claim(gpio, f"lamps.{name}", f"lamps.{name}", f"driver, on when {level}")
    for button, gpio in buttons.fitted().items():
        yield Claim(gpio, f"buttons.{button}", f"buttons.{button}", "switch to GND")


def check_pins(lamps: LampPins, buttons: ButtonPins, digits: Digits, lcd: Lcd, port: str) -> None:
    """Raises ValueError, with a message that starts with the key, if two things want one GPIO."""
    wanted = list(claims(lamps, buttons, digits, lcd, port))
    chosen = {f"lamps.{name}" for name in lamps.model_fields_set}
    chosen |= {f"buttons.{name}" for name in buttons.model_fields_set}
    taken: dict[int, Claim] = {}
    for claim in sorted(wanted, key=lambda claim: claim.key in chosen):  # blame a key that is in the file
        first = taken.setdefault(claim.gpio, claim)
        if first is claim:
            continue
        free = ", ".join(map(str, sorted(set(range(4, 28)) - {each.gpio for each in wanted})))
        uses = "needs" if "." not in first.key else "uses too" if first.key in chosen else "uses by default"
        raise ValueError(
            f"{claim.key} uses GPIO{claim.gpio}, which {first.owner} {uses}. "
            f'Choose another pin (free: {free}), or "none"'
        )
