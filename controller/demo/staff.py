"""The demo's simulated people: a dealer who errs now and then, and a supervisor who comes if nobody else does."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from controller.daemon.client import Declined, Unreachable, ask
from controller.daemon.inbox import Inbox
from controller.daemon.status import StatusBoard
from controller.demo.stage import Stage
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
SUPERVISOR_SECONDS, PAYING_SECONDS, RULED_SECONDS = 80, 15, 30  # of the table's own time
VISITOR_SECONDS = 60  # for a visitor who asked for the mistake to put it right


class Staff:
    def __init__(self, stage: Stage, config: Config, status: StatusBoard, inbox: Inbox) -> None:
        self.dealt = self.mistakes = 0
        self.felt = ""  # what somebody at the table would see and the reader did not
        self._stage, self._socket, self._status, self._inbox = stage, config.control.socket, status, inbox
        self._asked: list[Mistake] = []
        house = house_of(config)
        self._closing_seconds = 3 + (house.quiet_seconds if house.close == "timer" else 0)
        dealer = partial(Dealer, stage.reader, stage.seed, house=house, labels=stage.reader == "text")
        plain = dealer()
        usual = [Mistake.OVERDRAW, Mistake.UNREADABLE, Mistake.RESULT_MISMATCH]
        usual += [] if plain.wire.referees else [Mistake.UNDERDRAW, Mistake.WRONG_SIDE]
        erring = dealer(rate=RATE, mistakes=[each for each in usual if each in plain.can_make], plan=PLAN)
        self._pty = Pty(Path(config.reader.port))
        self._shoe = SimulatedShoe(erring, self._pty, stage.pace, on_coup=self._after, press=self._press)
        self.on_request: dict[str, Callable[[], None]] = {
            mistake: partial(self._ask, mistake) for mistake in EVERYDAY if mistake in plain.can_make
        }

    def work(self, run_table: Callable[[], None]) -> None:
        """They deal while the table runs. When one of the two stops, so does the other."""
        with closing(self._pty), ThreadPoolExecutor(1) as thread:
            dealing = thread.submit(self._deal)
            dealing.add_done_callback(lambda _: self._inbox.close())
            try:
                run_table()
            finally:
                self._inbox.close()
                self._shoe.stop()
        dealing.result()

    def _deal(self) -> None:
        self._shoe.play(self._stage.coups)
        self._wait(self._paced(PAYING_SECONDS))  # the last result stays up for a moment

    def _press(self, button: str) -> None:
        self._inbox.put_in_turn([(Pressed(Button(button)), b"")])

    def _ask(self, mistake: Mistake) -> None:
        self._asked.append(mistake)
        self._shoe.ask(mistake)

    def _after(self, truth: Truth) -> None:
        """The dealer deals no further while a coup waits for a ruling."""
        self.dealt += 1
        self.mistakes += truth.mistake is not None

        def closed(state: State) -> bool:
            return (state.coup.shoe, state.coup.number) > (truth.shoe, truth.coup)

        self._wait(self._closing_seconds, closed)
        self.felt = f"the unread card is {truth.unread}." if truth.unread else ""
        patience = self._paced(SUPERVISOR_SECONDS)
        if truth.mistake in self._asked:
            self._asked.remove(truth.mistake)
            patience = VISITOR_SECONDS
        self._wait(patience, lambda state: not staff(state).holds)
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
                self._wait(self._closing_seconds, closed)  # a timer closes no coup while a card is unread
                self._wait(self._paced(RULED_SECONDS))
        self.felt = ""
        self._take_bets(self._status.snapshot.state)

    def _take_bets(self, state: State) -> None:
        seconds = state.rules.betting_seconds
        if self._stage.pace and seconds and not (locked(state) or state.shoe_is_over):
            self._wait(self._paced(PAYING_SECONDS))
            self._press(Button.BETS_OPEN)
            self._wait(seconds + 1, lambda state: state.coup.betting is Betting.CLOSED)

    def _paced(self, seconds: float) -> float:
        return seconds / self._stage.pace if self._stage.pace else 0

    def _wait(self, seconds: float, done: Callable[[State], bool] = lambda _: False) -> None:
        deadline = time.monotonic() + seconds
        while not self._inbox.closed and (left := deadline - time.monotonic()) > 0:
            snapshot = self._status.snapshot
            if done(snapshot.state):
                return
            self._status.wait_past(snapshot, min(left, 0.1))
