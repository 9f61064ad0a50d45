"""The simulated shoe: it plays a dealer's coups down a cable, in time."""

import time
from collections.abc import Callable
from itertools import count
from threading import Event

from drivers.simulated.cable import LOOK_EVERY, Cable, Tape
from drivers.simulated.deal import Message, Truth
from drivers.simulated.dealer import Dealer

ANSWERS_WITHIN = 0.05  # seconds


class SimulatedShoe:
    """`pace` is 1 for real time, 10 for ten times as fast, and 0 for flat out.

    Play starts when somebody listens. After that a paced shoe deals on, as a real one does, and what
    nobody takes is lost; flat out, it waits for the listener and loses nothing that it can help.

    It answers its listener's commands, and gives no card while it is locked.

    `on_coup` gets the truth once a coup has been sent. `press` gets the name of a button that the dealer presses.
    """

    def __init__(
        self,
        dealer: Dealer,
        cable: Cable,
        pace: float = 1.0,
        *,
        on_coup: Callable[[Truth], object] = lambda truth: None,
        press: Callable[[str], object] = lambda button: None,
    ) -> None:
        self._dealer, self._cable, self._pace = dealer, cable, pace
        self._on_coup, self._press = on_coup, press
        self._stop = Event()
        self._unsent = b""  # the rest of a message that a full line cut short
        self._due = 0.0  # when the next message may go

    def play(self, coups: int | None = None) -> None:
        """Deal that many more coups, or until stopped, and wait for them to be read. The cable stays open."""
        while not self._cable.listening():
            if self._stop.wait(LOOK_EVERY):
                return
        for _ in count() if coups is None else range(coups):
            # Wait before dealing, so that a mistake asked for meanwhile is in time.
            if not self._wait(between_coups=True):
                return
            deal = self._dealer.deal()
            for message in deal.messages:
                if not (self._wait() and self._play(message)):
                    return
            self._on_coup(deal.truth)
        self._cable.drain(self._stop)

    def ask(self, mistake: str) -> None:
        """Have the dealer make this mistake on the next coup that allows it. Any thread may ask."""
        self._dealer.ask(mistake)

    def stop(self) -> None:
        """End `play`, from any thread, for good."""
        self._stop.set()

    def _play(self, message: Message) -> bool:
        # A press must not overtake the cards before it, and a silence begins only once they have been read.
        if message.button or (message.least and not message.data):
            self._cable.drain(self._stop)
        if message.button:
            self._press(message.button)
        least = 0 if isinstance(self._cable, Tape) else message.least
        self._due = time.monotonic() + max(least, message.pause / self._pace if self._pace else 0)
        return self._send(message.data)

    def _wait(self, between_coups: bool = False) -> bool:
        """False if it was stopped. News waits for the end of a coup, whose frames are already numbered."""
        wire = self._dealer.wire
        while True:
            self._send(wire.hear(self._cable.read()))
            for message in wire.news() if between_coups else ():
                self._send(message.data)
            left = self._due - time.monotonic()
            if left <= 0 and not wire.locked:
                return not self._stop.is_set()
            if self._stop.wait(ANSWERS_WITHIN if wire.locked else min(left, ANSWERS_WITHIN)):
                return False

    def _send(self, data: bytes) -> bool:
        """False if it was stopped first."""
        if not data:
            return True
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
