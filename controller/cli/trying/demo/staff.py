"""The demo's simulated people: a dealer who errs now and then, and a supervisor who comes if nobody else does."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from controller.daemon.client import Declined, Unreachable, ask
from controller.daemon.inbox import Inbox
from controller.daemon.status import StatusBoard
from controller.game.coup import Betting
from controller.game.inputs import Action, Button, Pressed
from controller.game.play.stakes import locked
from controller.game.play.state import State
from controller.game.view.show import staff
from controller.settings.config import Config
from drivers.simulated.cable import Pty
from drivers.simulated.deal import Mistake, Truth
from drivers.simulated.dealer import EVERYDAY, Dealer
from drivers.simulated.likeness import house_of
from drivers.simulated.shoe import SimulatedShoe

PLAN = {2: Mistake.OVERDRAW, 4: Mistake.UNREADABLE}
SUPERVISOR = "simulated supervisor"
RATE = 0.06
SUPERVISOR_SECONDS = 80  # of the table's own time
PAYING_SECONDS = 15
VISITOR_SECONDS = 60  # for a visitor who asked for the mistake to put it right


class Staff:
    def __init__(
        self,
        config: Config,
        status: StatusBoard,
        inbox: Inbox,
        pty: Pty,
        *,
        reader: str,
        seed: int,
        pace: float,
    ) -> None:
        self.dealt = self.mistakes = 0
        self._socket, self._status, self._inbox, self._pace = config.control.socket, status, inbox, pace
        self.felt = ""  # what somebody at the table would see and the reader did not
        self._asked: list[Mistake] = []
        house = house_of(config)
        self._closing = 3 + house.quiet_seconds * (house.close == "timer")  # seconds, at most
        dealer = partial(Dealer, reader, seed, house=house, labels=reader == "text")
        plain = dealer()
        usual = [Mistake.OVERDRAW, Mistake.UNREADABLE, Mistake.RESULT_MISMATCH]
        usual += [] if plain.wire.referees else [Mistake.UNDERDRAW, Mistake.WRONG_SIDE]
        self._dealer = dealer(
            rate=RATE, mistakes=[each for each in usual if each in plain.can_make], plan=PLAN
        )
        self._shoe = SimulatedShoe(self._dealer, pty, pace, on_coup=self._after, press=self._press)

    def _press(self, button: str) -> None:
        self._inbox.put_in_turn([(Pressed(Button(button)), b"")])

    def mistakes_on_request(self) -> dict[str, Callable[[], None]]:
        return {kind: partial(self._ask, kind) for kind in EVERYDAY if kind in self._dealer.can_make}

    def _ask(self, mistake: Mistake) -> None:
        self._asked.append(mistake)
        self._shoe.ask(mistake)

    def play(self, coups: int | None) -> None:
        try:
            self._shoe.play(coups)
            self._wait(lambda _: False, 2 if self._pace else 0)  # leave the last result up for a moment
        finally:
            self._inbox.close()

    def stop(self) -> None:
        self._inbox.close()
        self._shoe.stop()

    def _after(self, truth: Truth) -> None:
        """The dealer deals no further while a coup waits for a ruling."""
        self.dealt += 1
        self.mistakes += truth.mistake is not None

        def closed(state: State) -> bool:
            return (state.coup.shoe, state.coup.number) > (truth.shoe, truth.coup)

        self._wait(closed, self._closing)
        self.felt = f"the unread card is {truth.unread}." if truth.unread else ""
        patience = SUPERVISOR_SECONDS / self._pace if self._pace else 0
        if truth.mistake in self._asked:
            self._asked.remove(truth.mistake)
            patience = VISITOR_SECONDS
        self._wait(lambda state: not staff(state).holds, patience)
        for hold in () if self._inbox.closed else staff(self._status.snapshot.state).holds:
            ruling: dict[str, object] = {"action": Action.VOID, "reason": "the cards cannot be established"}
            if truth.unread and Action.ENTER in hold.actions:
                ruling = {"action": Action.ENTER, "card": truth.unread, "reason": "read from the felt"}
            elif Action.ACCEPT in hold.actions:
                ruling = {"action": Action.ACCEPT, "reason": "checked against the felt"}
            elif truth.winner and (hold.shoe, hold.coup) == (truth.shoe, truth.coup):
                hands = {"player": truth.player, "banker": truth.banker}
                ruling = {"action": Action.KEY_IN, **hands, "reason": "read from the felt"}
            named = {"command": "rule", "shoe": hold.shoe, "coup": hold.coup, "by": SUPERVISOR}
            ruling["table_clear"] = not self._status.snapshot.state.following
            with suppress(Declined, Unreachable):  # a visitor was quicker, or the demo is ending
                ask(self._socket, named | ruling)
                self._wait(closed, self._closing)  # a timer closes no coup while a card is unread
                self._wait(lambda _: False, 3 if self._pace else 0)
        self.felt = ""
        self._take_bets()

    def _take_bets(self) -> None:
        state = self._status.snapshot.state
        seconds = state.rules.betting_seconds
        if self._pace and seconds and not (locked(state) or state.shoe_is_over):
            self._wait(lambda _: False, PAYING_SECONDS / self._pace)
            self._press(Button.BETS_OPEN)
            self._wait(lambda state: state.coup.betting is Betting.CLOSED, seconds + 1)

    def _wait(self, done: Callable[[State], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not self._inbox.closed and (left := deadline - time.monotonic()) > 0:
            snapshot = self._status.snapshot
            if done(snapshot.state):
                return
            self._status.wait_past(snapshot, min(left, 0.1))
