import pytest
from gpiozero.pins.pi import PiBoardInfo

from controller.problem import Problem
from controller.settings.header import PINS
from controller.settings.load import load


@pytest.fixture
def loaded(tmp_path):
    def load_text(text):
        (tmp_path / "table.toml").write_text(text)
        return load(tmp_path / "table.toml")

    return load_text


@pytest.mark.parametrize("revision", [0xA02082, 0xC03111, 0xC04170, 0x902120])  # Pi 3, 4, 5 and Zero 2 W
def test_the_header_is_the_one_that_gpiozero_knows(revision):
    theirs = PiBoardInfo.from_revision(revision).headers["J8"].pins
    ours = {pin: f"GPIO{name}" if isinstance(name, int) else name for pin, name in PINS.items()}
    assert ours == {pin: info.name for pin, info in theirs.items()}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (
            "lamps.tie = 14\nreader.port = '/dev/serial0'",
            "lamps.tie uses GPIO14, which the serial port /dev/serial0",
        ),
        (
            "buttons.void = 15\nreader.port = '/dev/ttyAMA0'",
            "buttons.void uses GPIO15, which the serial port",
        ),
        ("lamps.tie = 7\ndigits.enabled = true", "lamps.tie uses GPIO7, which the SPI bus"),
        ("buttons.result = 3\nlcd.enabled = true", "buttons.result uses GPIO3, which the I2C bus"),
        ("lamps.buzzer = 0", "lamps.buzzer uses GPIO0, which the HAT ID"),
        ("lamps.player = 5", "lamps.player uses GPIO5, which buttons.result uses by default"),
        ("lamps.player = 4\nlamps.tie = 4", "lamps.tie uses GPIO4, which lamps.player uses too"),
        ("lamps.tie = 40", "lamps.tie uses GPIO40, which the header lacks"),
        ("lamps.tie = true", "lamps.tie is True, which is not a GPIO"),
        ("lamps.tie = -1", "lamps.tie is -1, which is not a GPIO"),
        ("lamps.active_low = ['tye']", "lamps.active_low names 'tye', which is not a lamp"),
        ("lcd.address = 27", "lcd.address is 27, which no PCF8574 answers to"),
    ],
)
def test_a_wrong_pin_is_refused_by_its_key(loaded, text, complaint):
    with pytest.raises(Problem) as refusal:
        loaded(text)
    assert f"table.toml: {complaint}" in str(refusal.value)


def test_a_bus_that_is_not_in_use_leaves_its_pins_free(loaded):
    lamps = loaded(
        "[lamps]\nplayer = 14\nbanker = 'GPIO8'\ntie = '2'\nmisdeal = 'None'\nbuzzer = false"
    ).lamps
    assert lamps.fitted() == {"player": 14, "banker": 8, "tie": 2, "card_to_player": 23, "card_to_banker": 24}


def test_the_default_pins_leave_every_bus_free(loaded):
    config = loaded("digits.enabled = true\nlcd.enabled = true\nreader.port = '/dev/serial0'")
    assert (len(config.lamps.fitted()), len(config.buttons.fitted())) == (7, 6)
