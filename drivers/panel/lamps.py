"""The lamps and the buzzer."""

import threading
from collections.abc import Mapping

from gpiozero import OutputDevice

from controller.game.view.picture import Lamps, Light

BLINK_SECONDS = 0.25  # lit, then dark, for this long each


class LampBank:
    """One thread blinks them all, so that `show` never starts a thread or waits for one to end."""

    def __init__(self, outputs: Mapping[str, OutputDevice]) -> None:
        self._outputs = outputs
        self._lamps = Lamps()
        self._lit: set[str] = set()
        self._bright = True  # the half of the blink that it is now
        self._closed = False
        self._changed = threading.Condition()
        self._blinker = threading.Thread(target=self._blink, name="lamps", daemon=True)
        self._blinker.start()

    def show(self, lamps: Lamps) -> None:
        with self._changed:
            if lamps == self._lamps or self._closed:
                return
            starts_blinking = Light.BLINK in lamps and Light.BLINK not in self._lamps
            self._lamps = lamps
            self._bright |= starts_blinking
            self._drive()
            if starts_blinking:
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self.show(Lamps())
            self._closed = True
            self._changed.notify()
        self._blinker.join()

    def _drive(self) -> None:
        lit = {
            name
            for name, light in zip(Lamps._fields, self._lamps, strict=True)
            if name in self._outputs and (light is Light.ON or (light is Light.BLINK and self._bright))
        }
        for name in self._lit - lit:  # off before on: two winners are never lit together
            self._outputs[name].off()
        for name in lit - self._lit:
            self._outputs[name].on()
        self._lit = lit

    def _blink(self) -> None:
        with self._changed:
            while not self._closed:
                if not self._changed.wait(BLINK_SECONDS if Light.BLINK in self._lamps else None):
                    self._bright = not self._bright
                    self._drive()
