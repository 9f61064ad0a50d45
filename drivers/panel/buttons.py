"""The dealer's buttons and the supervisor's key switch."""

import threading
from collections.abc import Callable, Mapping
from queue import Empty, Queue

from gpiozero import InputDevice

from controller.game.inputs import Button

PRESS_SECONDS = 0.010  # a shorter closure is a bounce or a spike; the quickest tap of a finger is 30 ms or so
RELEASE_SECONDS = 0.100  # a shorter opening is a bounce, or a worn contact that is still held


class Debouncer:
    """Finds the presses among one switch's edges, from the edges' own times, however late they are read."""

    def __init__(self, closed: bool, now: float) -> None:
        self._closed = closed
        self._since = now
        self._armed = not closed  # a switch that is stuck from the start is no press

    @property
    def pending(self) -> bool:
        """It is closed, and will be a press if it stays so."""
        return self._closed and self._armed

    def at(self, now: float, closed: bool | None = None) -> bool:
        """Takes an edge, or only the passing of time. True once for each press."""
        lasted = now - self._since
        pressed = self.pending and lasted >= PRESS_SECONDS
        if pressed:
            self._armed = False
        elif not self._closed and lasted >= RELEASE_SECONDS:
            self._armed = True
        if closed is not None and closed != self._closed:
            self._closed, self._since = closed, now
        return pressed


class Buttons:
    """Calls `pressed` from its own thread, which sleeps until a pin changes."""

    def __init__(self, switches: Mapping[Button, InputDevice], pressed: Callable[[Button], None]) -> None:
        self._switches = switches
        self._pressed = pressed
        self._edges: Queue[tuple[Button, float, bool] | None] = Queue()
        # Kept here, since a pin holds its listener weakly. The listener gets the kernel's time of each edge.
        self._listeners = {button: self._listener(button) for button in switches}
        for button, switch in switches.items():
            switch.pin.edges = "both"
            switch.pin.when_changed = self._listeners[button]
        self._debouncers = {button: Debouncer(switch.is_active, 0) for button, switch in switches.items()}
        self._thread = threading.Thread(target=self._watch, name="buttons", daemon=True)
        self._thread.start()

    def close(self) -> None:
        for switch in self._switches.values():
            switch.pin.when_changed = None
        self._edges.put(None)
        self._thread.join(1)  # it may be waiting on a loop that has stopped

    def _listener(self, button: Button) -> Callable[[float, int], None]:
        return lambda ticks, level: self._edges.put((button, ticks, not level))

    def _watch(self) -> None:
        latest = 0.0
        while True:
            pending = any(debouncer.pending for debouncer in self._debouncers.values())
            try:
                edge = self._edges.get(timeout=PRESS_SECONDS if pending else None)
            except Empty:
                latest += PRESS_SECONDS * 1.01
                edge = None
            else:
                if edge is None:
                    return
                latest = edge[1]
            for button, debouncer in self._debouncers.items():
                if edge and edge[0] is button:
                    pressed = debouncer.at(latest, edge[2])
                else:  # the pin is asked too, since the edge that ended a spike may still be on its way
                    pressed = debouncer.pending and self._switches[button].is_active and debouncer.at(latest)
                if pressed:
                    self._pressed(button)
