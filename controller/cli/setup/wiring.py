"""`shoectl wiring`: what goes on each pin of the header."""

from html import escape
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.settings.config import Config
from controller.settings.header import HIGH_AT_BOOT, PIN_OF, PINS
from controller.settings.panel import Claim, claims

COLOURS = {
    "lamps": "#b45309",
    "buttons": "#15803d",
    "digits": "#7e22ce",
    "lcd": "#0369a1",
    "reader": "#0f766e",
    "5V": "#dc2626",
    "3V3": "#f59e0b",
    "GND": "#111827",
}
GREY = "#6b7280"
WIDTH, TOP, PITCH = 900, 80, 28


def command(
    config: ConfigOption = None,
    svg: Annotated[bool, typer.Option("--svg", help="Print a drawing of the header instead.")] = False,
) -> None:
    """Print what to wire to each pin of the 40-pin header."""
    settings = config_from(config)
    print(drawing(settings) if svg else pin_table(settings))


def _by_pin(config: Config) -> dict[int, Claim]:
    taken = claims(config.lamps, config.buttons, config.digits, config.lcd, config.reader.port)
    return dict(sorted((PIN_OF[claim.gpio], claim) for claim in taken))


def pin_table(config: Config) -> str:
    lines = [f"{'Pin':>3}  {'Name':<7} {'For':<21} Wire it to"]
    for pin, claim in _by_pin(config).items():
        lines.append(
            f"{pin:>3}  {f'GPIO{claim.gpio}':<7} {claim.key:<21} {claim.wire or 'nothing: leave it free'}"
        )
    lines.append("")
    for rail in ("GND", "3V3", "5V"):
        lines.append(f"{rail}: pins {', '.join(str(pin) for pin, name in PINS.items() if name == rail)}")
    for name, gpio in config.lamps.fitted().items():
        if (high := gpio in HIGH_AT_BOOT) != (name in config.lamps.active_low):
            lines.append(
                f"lamps.{name}: GPIO{gpio} is pulled {'high' if high else 'low'} at boot, which is on. "
                f"Fit 4.7 kΩ from it to {'GND' if high else '3V3'}."
                if gpio not in (2, 3)
                else f"lamps.{name}: GPIO{gpio} has a fixed pull-up, so it is on at boot. Choose another pin."
            )
    return "\n".join(lines)


def drawing(config: Config) -> str:
    height, middle = TOP + 20 * PITCH + 10, WIDTH // 2
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        _text(middle, 26, f"Wiring of table {config.table.id}", 'text-anchor="middle" font-size="18"'),
        _text(
            middle,
            48,
            "Seen from above, with the SD card end at the top. No GPIO takes more than 3.3 V.",
            f'text-anchor="middle" fill="{GREY}"',
        ),
        f'<rect x="{middle - 31}" y="{TOP - 17}" width="62" height="{20 * PITCH + 6}" fill="#e5e7eb"/>',
    ]
    taken = _by_pin(config)
    for pin, name in PINS.items():
        side, anchor = (-1, "end") if pin % 2 else (1, "start")
        x, y = middle + side * 15, TOP + (pin - 1) // 2 * PITCH
        claim = taken.get(pin)
        colour = COLOURS.get(claim.key.partition(".")[0] if claim else str(name), GREY)
        label = f"GPIO{name}" if isinstance(name, int) else name
        fill, ink = ("white", GREY) if isinstance(name, int) and not claim else (colour, "white")
        parts += [
            f'<rect x="{x - 11}" y="{y - 11}" width="22" height="22" rx="{1 if pin == 1 else 11}" '
            f'fill="{fill}" stroke="{colour}"/>',
            _text(x, y + 4, str(pin), f'text-anchor="middle" font-size="11" fill="{ink}"'),
            _text(x + side * 24, y + 5, label, f'text-anchor="{anchor}"'),
        ]
        if claim:
            words = f"{claim.key}: {claim.wire or 'leave free'}"
            parts.append(_text(x + side * 90, y + 5, words, f'text-anchor="{anchor}" fill="{colour}"'))
    return "\n".join([*parts, "</svg>"])


def _text(x: int, y: int, words: str, style: str) -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'
