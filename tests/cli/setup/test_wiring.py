from pathlib import Path
from xml.etree import ElementTree

from controller.cli.setup.wiring import drawing, pin_table
from controller.settings.config import Config
from controller.settings.load import load

PROJECT = Path(__file__).parents[3]


def rows(**sections):
    return [" ".join(line.split()) for line in pin_table(Config.model_validate(sections)).splitlines()]


def test_the_table_follows_the_config():
    table = rows(
        lamps={"tie": 4, "buzzer": "none", "active_low": ["tie"]},
        digits={"enabled": True, "chip_select": 1},
        reader={"port": "/dev/serial0"},
    )
    assert {
        "7 GPIO4 lamps.tie driver, on when low",
        "10 GPIO15 reader reader's TX, at 3.3 V",
        "24 GPIO8 digits nothing: leave it free",
        "26 GPIO7 digits MAX7219 CS, by level shifter",
        "29 GPIO5 buttons.result switch to GND",
    } <= set(table)
    assert not [row for row in table if "buzzer" in row or "LCD" in row or "at boot" in row]


def test_a_lamp_that_would_be_on_at_boot_is_pointed_out():
    assert rows(lamps={"player": 4, "tie": 2, "active_low": ["banker"]})[-3:] == [
        "lamps.player: GPIO4 is pulled high at boot, which is on. Fit 4.7 kΩ from it to GND.",
        "lamps.banker: GPIO27 is pulled low at boot, which is on. Fit 4.7 kΩ from it to 3V3.",
        "lamps.tie: GPIO2 has a fixed pull-up, so it is on at boot. Choose another pin.",
    ]


def test_the_drawing_has_each_label_level_with_its_pin():
    svg = ElementTree.fromstring(drawing(Config.model_validate({"lamps": {"tie": 26}})))
    heights = {text.text: int(text.get("y")) for text in svg.findall("{*}text")}
    assert heights["lamps.tie: driver, on when high"] == heights["GPIO26"] == heights["37"] + 1
    assert {str(pin) for pin in range(1, 41)} <= set(heights)


def test_the_manuals_drawing_is_current():
    """To redraw it: shoectl wiring --config config/angel-eye-8-decks.toml --svg > docs/wiring.svg"""
    config = load(PROJECT / "config/angel-eye-8-decks.toml")
    assert (PROJECT / "docs/wiring.svg").read_text() == drawing(config) + "\n"
