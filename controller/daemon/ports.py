"""What the table loop needs from the hardware."""

from collections.abc import Callable, Sequence
from typing import Protocol

from controller.game.inputs import Heard
from controller.game.view.picture import Lamps, View

Put = Callable[[Sequence[Heard]], None]
"""Hands inputs to the loop, from any thread. It blocks while the loop's queue is full."""


class LampPort(Protocol):
    def show(self, lamps: Lamps) -> None:
        """Called by the loop, straight after the commit."""


class Part(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def trouble(self) -> str | None:
        """Why it is not working, where the bus can tell."""


class DisplayPort(Part, Protocol):
    def show(self, view: View) -> None:
        """Called by the loop: never waits for the bus, and never raises."""
