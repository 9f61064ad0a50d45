"""gpiozero's lgpio pins, with outputs that stay off as they are taken and let go, and inputs that never poll.

lgpio's own thread would look for edges 2,000 times a second. Import this through `pi_factory`.
"""

import os
import select
import threading

import lgpio
from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin

from drivers.panel import kernel


class QuietPin(LGPIOPin):  # type: ignore[misc]
    _off_level: bool | None = None  # of an output
    _line: int | None = None  # the kernel's descriptor, while the pin is watched

    def output_with_state(self, state: bool) -> None:
        """gpiozero drives a new output low first, which would pulse every active-low lamp at once."""
        pull = lgpio.SET_PULL_UP if state else lgpio.SET_PULL_DOWN  # for a kernel that lets a freed pin go
        lgpio.gpio_claim_output(self.factory._handle, self._number, int(state), pull)
        self._off_level = state

    def close(self) -> None:
        """gpiozero leaves a closed pin floating. Here an output is left off."""
        self.when_changed = None
        if self._off_level is None or self.factory._handle is None:
            super().close()
        else:
            self.state = self._off_level

    def _get_state(self) -> bool:
        return bool(super()._get_state()) if self._line is None else kernel.level(self._line)

    def _enable_event_detect(self) -> None:
        lgpio.gpio_free(self.factory._handle, self._number)
        self._line = kernel.watch(self.factory.chip, self._number)
        self.factory.edges.add(self._line, self)

    def _disable_event_detect(self) -> None:
        line, self._line = self._line, None
        self.factory.edges.remove(line)

    def changed(self, seconds: float, level: bool) -> None:
        if listener := self.when_changed:
            listener(seconds, level)


class Edges:
    """One thread sleeps on all the watched pins, and passes their edges on in the order of the kernel's times."""

    def __init__(self) -> None:
        self._pins: dict[int, QuietPin] = {}
        self._lock = threading.Lock()  # a descriptor must not be closed while it is read
        self._poll = select.epoll()
        threading.Thread(target=self._run, name="edges", daemon=True).start()

    def add(self, line: int, pin: QuietPin) -> None:
        with self._lock:
            self._pins[line] = pin
            self._poll.register(line, select.EPOLLIN)

    def remove(self, line: int) -> None:
        with self._lock:
            del self._pins[line]
            self._poll.unregister(line)
            os.close(line)

    def _run(self) -> None:
        while True:
            self._poll.poll()
            with self._lock:
                waiting = [(*edge, line) for line, _ in self._poll.poll(0) for edge in kernel.edges(line)]
                for seconds, level, line in sorted(waiting, key=lambda edge: edge[0]):
                    self._pins[line].changed(seconds, level)


class QuietFactory(LGPIOFactory):  # type: ignore[misc]
    def __init__(self, chip: int) -> None:
        super().__init__(chip)
        self.pin_class = QuietPin
        self.label = kernel.label_of(chip)
        self.edges = Edges()
