"""The simulated shoe: it plays a dealer's coups down a cable, in time."""

from collections.abc import Callable
from itertools import count
from threading import Event

from drivers.simulated.cable import LOOK_EVERY, Cable, Port, Pty, Tape
from drivers.simulated.dealer import Dealer, Truth

__all__ = ["Port", "Pty", "SimulatedShoe", "Tape"]


class SimulatedShoe:
    """`pace` is 1 for real time, 10 for ten times as fast, and 0 for flat out.

    Play starts when somebody listens. After that a paced shoe deals on, as a real one does, and what
    nobody takes is lost; flat out, it waits for the listener and loses nothing that it can help.

    `on_coup` gets the truth once a coup has been sent. `on_cut` stands for the cut-card button.
    """

    def __init__(
        self,
        dealer: Dealer,
        cable: Cable,
        pace: float = 1.0,
        *,
        on_coup: Callable[[Truth], object] = lambda truth: None,
        on_cut: Callable[[], object] = lambda: None,
    ) -> None:
        self._dealer, self._cable, self._pace = dealer, cable, pace
        self._on_coup, self._on_cut = on_coup, on_cut
        self._stop = Event()
        self._unsent = b""  # the rest of a message that a full line cut short
        self._pause = 0.0  # still to pass before the next message

    def play(self, coups: int | None = None) -> None:
        """Deal that many more coups, or until stopped, and wait for them to be read. The cable stays open."""
        while not self._cable.listening():
            if self._stop.wait(LOOK_EVERY):
                return
        for _ in count() if coups is None else range(coups):
            if not self._wait():  # before dealing, so that a mistake asked for meanwhile is in time
                return
            deal = self._dealer.deal()
            for message in deal.messages:
                if not self._wait():
                    return
                if message.cut_button:
                    self._cable.drain(self._stop)  # a press must not overtake the cards before it
                    self._on_cut()
                elif not self._send(message.data):
                    return
                self._pause = message.pause
            self._on_coup(deal.truth)
        self._cable.drain(self._stop)

    def ask(self, mistake: str) -> None:
        """Have the dealer make this mistake on the next coup that allows it. Any thread may ask."""
        self._dealer.ask(mistake)

    def stop(self) -> None:
        """End `play`, from any thread, for good."""
        self._stop.set()

    def _wait(self) -> bool:
        pause, self._pause = self._pause, 0.0
        return not (self._stop.wait(pause / self._pace) if self._pace else self._stop.is_set())

    def _send(self, data: bytes) -> bool:
        """False if it was stopped first."""
        if not self._pace:
            while data := self._offer(data):
                if self._stop.wait(LOOK_EVERY):
                    return False
        elif self._cable.listening():
            # Whole messages are lost, never parts: half of one line and half of another can spell a card.
            self._unsent = self._offer(self._unsent) or self._offer(data)
        else:
            self._unsent = b""
        return True

    def _offer(self, data: bytes) -> bytes:
        """What the cable would not take."""
        return data[self._cable.write(data) :] if data and self._cable.listening() else data
