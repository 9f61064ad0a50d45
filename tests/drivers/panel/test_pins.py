"""Finding the header's chip. gpiozero's lgpio factory is real; lgpio is a stand-in with its documented calls."""

import sys
from contextlib import closing
from unittest.mock import MagicMock

import pytest

from controller.problem import Problem
from controller.settings.panel import Gpio
from drivers.panel import pins

PI_5 = {0: "gpio-brcmstb@107d508500", 4: "gpio-brcmstb@107d517c20", 15: "pinctrl-rp1"}
USERS_OF_LGPIO = ("gpiozero.pins.lgpio", "drivers.panel.lgpio_pins")


@pytest.fixture
def opened(tmp_path, monkeypatch):
    def open_on(labels, chip="auto"):
        def gpiochip_open(number):
            if not labels.get(number):
                raise RuntimeError("can not open gpiochip")
            return number

        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()
        lgpio = MagicMock(gpiochip_open=gpiochip_open)
        lgpio.gpio_get_chip_info = lambda number: [0, 54, f"gpiochip{number}", labels[number]]
        monkeypatch.setitem(sys.modules, "lgpio", lgpio)
        with closing(pins.pi_factory(Gpio(chip=chip).chip)) as factory:
            return factory.chip, factory.label

    monkeypatch.setattr(pins, "DEVICES", tmp_path)
    monkeypatch.setenv("LG_WD", "")
    yield open_on
    for name in USERS_OF_LGPIO:
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("labels", "number"),
    [
        (PI_5, 15),
        ({0: None, 4: "pinctrl-rp1"}, 4),
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "ftdi-cbus", 1: "pinctrl-bcm2835"}, 1),
    ],
)
def test_the_header_is_found_by_its_label(opened, labels, number):
    assert opened(labels) == (number, labels[number])


@pytest.mark.parametrize("chip", [4, "4", "gpiochip4", "/dev/gpiochip4", " GPIO-brcmstb@107d517c20 "])
def test_the_setting_overrides_it(opened, chip):
    assert opened(PI_5, chip) == (4, PI_5[4])


@pytest.mark.parametrize(
    ("chip", "words"),
    [("auto", r"Pi's header\. Found: gpiochip0 \(ftdi-cbus\)"), ("rp1", '"rp1"'), (7, "gpiochip7 cannot")],
)
def test_no_other_chip_is_driven_in_its_place(opened, chip, words):
    with pytest.raises(Problem, match=rf"{words}.* gpio\.chip"):
        opened({0: "ftdi-cbus"}, chip)


@pytest.mark.parametrize("chip", [-1, True, 1.5, "", [0]])
def test_a_setting_that_names_no_chip_is_refused(chip):
    with pytest.raises(ValueError, match="gpiodetect"):
        Gpio(chip=chip)
