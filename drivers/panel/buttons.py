"""The dealer's buttons and the supervisor's key switch."""

import threading
from collections.abc import Callable, Mapping
from math import inf
from queue import Empty, Queue

from gpiozero import InputDevice

from controller.game.inputs import Button

PRESS_SECONDS = 0.010  # a shorter closure is a bounce or a spike; the quickest tap of a finger is 30 ms or so
RELEASE_SECONDS = 0.100  # a shorter opening is a bounce, or a worn contact that is still held
HOLD_SECONDS = 2.0


class Switch:
    """Finds the presses among one switch's edges, from the edges' own times, however late they are read."""

    def __init__(self, button: Button, when_held: Button | None, closed: bool) -> None:
        self._button, self._when_held = button, when_held
        self.closed, self._since = closed, 0.0  # the contact, as its last edge left it
        self._down = closed  # the button, without its bounces. One that is stuck from the start is no press
        self._held_at = inf  # when a press that has not been reported yet becomes a long one

    def edge(self, now: float, closed: bool) -> None:
        if closed != self.closed:
            self.closed, self._since = closed, now

    @property
    def due(self) -> float:
        """When to call `settle`, if no edge comes first."""
        if not self.closed:
            return self._since + RELEASE_SECONDS if self._down else inf
        steady = self._since + PRESS_SECONDS
        return max(steady, self._held_at) if self._down else steady

    def settle(self) -> Button | None:
        """The press to report, if there is one."""
        was_down, self._down = self._down, self.closed
        if not was_down and self._when_held:
            self._held_at = self._since + HOLD_SECONDS
            return None
        if not was_down:
            return self._button
        unreported, self._held_at = self._held_at < inf, inf
        if self.closed:
            return self._when_held
        return self._button if unreported else None


class Buttons:
    """Calls `pressed` from its own thread, which sleeps until a pin changes.

    A button is reported as it goes down, unless it is a key of `when_held`. Such a button is reported as it comes
    up. If it stays down for `HOLD_SECONDS`, its value in `when_held` is reported then, and nothing as it comes up.
    """

    def __init__(
        self,
        inputs: Mapping[Button, InputDevice],
        pressed: Callable[[Button], None],
        when_held: Mapping[Button, Button] = {},
    ) -> None:
        self._inputs = inputs
        self._pressed = pressed
        self._edges: Queue[tuple[Button, float, bool] | None] = Queue()
        # Kept here, since a pin holds its listener weakly. The listener gets the kernel's time of each edge.
        self._listeners = {button: self._listener(button) for button in inputs}
        for button, device in inputs.items():
            device.pin.edges = "both"
            device.pin.when_changed = self._listeners[button]
        self._switches = {
            button: Switch(button, when_held.get(button), device.is_active)
            for button, device in inputs.items()
        }
        self._thread = threading.Thread(target=self._watch, name="buttons", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._edges.put(None)
        self._thread.join(1)  # it may be waiting on a loop that has stopped
        for device in self._inputs.values():
            device.pin.when_changed = None

    def _listener(self, button: Button) -> Callable[[float, int], None]:
        return lambda ticks, level: self._edges.put((button, ticks, not level))

    def _watch(self) -> None:
        now = 0.0  # by the edges' clock
        while True:
            due = min((switch.due for switch in self._switches.values()), default=inf)
            try:
                edge = self._edges.get(timeout=max(due - now, PRESS_SECONDS) if due < inf else None)
            except Empty:
                now = max(due, now + PRESS_SECONDS)
                self._settle(now)
                continue
            if edge is None:
                return
            button, now, closed = edge
            self._settle(now, changing=button)
            self._switches[button].edge(now, closed)

    def _settle(self, now: float, changing: Button | None = None) -> None:
        """Reports all that is due by `now`, the earliest first."""
        while due := [
            switch
            for button, switch in self._switches.items()
            # The pin is asked too, since the edge that ended a spike may still be on its way.
            if switch.due <= now
            and (button is changing or not switch.closed or self._inputs[button].is_active)
        ]:
            if press := min(due, key=lambda switch: switch.due).settle():
                self._pressed(press)
