"""Finding the header's chip, and hearing its edges."""

from contextlib import closing

import pytest
from gpiozero import InputDevice

from controller.game.inputs import Button
from controller.problem import Problem
from controller.settings.panel import Gpio
from drivers.panel.buttons import Buttons
from drivers.panel.pins import pi_factory
from tests.rigs.gpio_chips import gpio_chips
from tests.rigs.processes import until

PI_5 = {0: "gpio-brcmstb@107d508500", 4: "gpio-brcmstb@107d517c20", 15: "pinctrl-rp1"}


@pytest.fixture
def opened(tmp_path):
    def open_on(labels, chip="auto"):
        with gpio_chips(tmp_path, labels), closing(pi_factory(Gpio(chip=chip).chip)) as factory:
            return factory.chip, factory.label

    return open_on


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


def test_a_button_waits_on_the_kernels_edges_and_never_starts_lgpios_polling(tmp_path):
    presses = []
    with (
        gpio_chips(tmp_path, PI_5) as chips,
        closing(pi_factory()) as factory,
        closing(InputDevice(5, pull_up=True, pin_factory=factory)) as switch,
        closing(Buttons({Button.RESULT: switch}, presses.append)),
    ):
        chips.lgpio.gpio_claim_alert.assert_not_called()
        for high, seconds in [(False, 100), (True, 100.05), (False, 101), (True, 101.05)]:
            chips.change(5, high, seconds)
        until(lambda: presses == [Button.RESULT] * 2)
