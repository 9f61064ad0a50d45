"""gpiozero's lgpio pins, with outputs that stay off as they are taken and let go. See `pi_factory`."""

import lgpio
from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin


class QuietPin(LGPIOPin):  # type: ignore[misc]
    _off_level: bool | None = None

    def output_with_state(self, state: bool) -> None:
        """gpiozero drives a new output low first, which would pulse every active-low lamp at once."""
        lgpio.gpio_claim_output(self.factory._handle, self._number, int(state))
        self._off_level = state

    def close(self) -> None:
        """gpiozero leaves a closed pin floating. Here an output is left pulled towards off."""
        if self._off_level is None or self.factory._handle is None:
            super().close()
        else:
            pull = lgpio.SET_PULL_UP if self._off_level else lgpio.SET_PULL_DOWN
            lgpio.gpio_claim_input(self.factory._handle, self._number, pull)


class QuietFactory(LGPIOFactory):  # type: ignore[misc]
    def __init__(self, chip: int) -> None:
        super().__init__(chip)
        self.pin_class = QuietPin
        self.label = label_of(chip)


def label_of(chip: int) -> str:
    handle = lgpio.gpiochip_open(chip)
    try:
        _status, _lines, _name, label = lgpio.gpio_get_chip_info(handle)
    finally:
        lgpio.gpiochip_close(handle)
    return str(label)
