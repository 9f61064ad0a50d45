"""The lamps and the buzzer."""

import logging
import threading
from collections.abc import Mapping

from gpiozero import OutputDevice

from controller.game.view.picture import Lamps, Light

BLINK_SECONDS = 0.25  # lit, then dark, for this long each
WINNERS = {"player", "banker", "tie"}

log = logging.getLogger(__name__)


class LampBank:
    """One thread blinks them all, so that `show` never starts a thread or waits for one to end.

    While a pin fails, the misdeal lamp blinks as for any fault, and the pin is tried again at each blink.
    """

    name = "lamps"

    def __init__(self, outputs: Mapping[str, OutputDevice]) -> None:
        self.trouble: str | None = None
        self._outputs = outputs
        self._failing: dict[str, str] = {}  # why, by lamp
        self._lamps = Lamps()
        self._lit: set[str] = set()
        self._bright = True  # the half of the blink that it is now
        self._stuck = self._closed = False
        self._changed = threading.Condition()
        self._blinker = threading.Thread(target=self._blink, name="lamps", daemon=True)
        self._blinker.start()

    def show(self, lamps: Lamps) -> None:
        with self._changed:
            if lamps == self._lamps or self._closed:
                return
            was_blinking = self._blinking
            self._lamps = lamps
            self._bright |= not was_blinking
            self._drive()
            if self._blinking and not was_blinking:
                self._changed.notify()

    def show_stuck(self, stuck: bool) -> None:
        """While the table is stuck, the lamps show only a fault."""
        with self._changed:
            self._stuck = stuck
            self._drive()
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._drive()
            self._changed.notify()
        self._blinker.join()

    @property
    def _blinking(self) -> bool:
        return Light.BLINK in self._wanted

    @property
    def _wanted(self) -> Lamps:
        if self._closed:
            return Lamps()
        if self._stuck:
            return Lamps(misdeal=Light.BLINK)
        return self._lamps._replace(misdeal=Light.BLINK) if self._failing else self._lamps

    def _drive(self) -> None:
        lit = {
            name
            for name, light in zip(Lamps._fields, self._wanted, strict=True)
            if name in self._outputs and (light is Light.ON or (light is Light.BLINK and self._bright))
        }
        for name in self._lit.union(self._failing) - lit:  # off before on: two winners are never lit together
            self._write(name, lit=False)
        if (self._lit - lit) & WINNERS:  # nor beside one that would not go off
            lit -= WINNERS
        for name in lit:
            if name not in self._lit or name in self._failing:
                self._write(name, lit=True)

    def _write(self, name: str, *, lit: bool) -> None:
        output = self._outputs[name]
        try:
            (output.on if lit else output.off)()
        except Exception as error:  # lgpio.error derives from nothing narrower
            news = name not in self._failing
            self._failing[name] = (
                f"lamps.{name} ({output.pin}) cannot be switched ({error}). "
                "Do not trust the lamps. Run `sudo shoectl doctor`."
            )
            if news:
                log.error("%s", self._failing[name])
        else:
            (self._lit.add if lit else self._lit.discard)(name)
            if self._failing.pop(name, None):
                log.info("lamps.%s works again.", name)
        self.trouble = next(iter(self._failing.values()), None)

    def _blink(self) -> None:
        with self._changed:
            while not self._closed:
                if not self._changed.wait(BLINK_SECONDS if self._blinking else None):
                    self._bright = not self._bright
                    self._drive()
                    if not self._blinking:  # the last pin has just mended: end the fault's blink
                        self._drive()
