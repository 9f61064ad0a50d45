"""The dealer's pad. It has the dealer's buttons, and `deal`, which the table refuses while it follows a reader."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field
from starlette.exceptions import HTTPException

from controller.board.coups import Coups
from controller.board.feed import Feed, Json
from controller.problem import Problem
from controller.web.guards import Body
from controller.web.signin import SignIns
from controller.web.supervisors import Dealers, folded

PAYING = ("coup", "status", "revision", "payouts", "earlier", "decimals", "currency", "wager_names")


class DealBody(Body):
    word: Annotated[str, Field(max_length=16)]
    seq: int


class PressBody(Body):
    button: Literal["player", "banker", "tie", "clear", "bets-open", "bets-closed"]
    seq: int


class Pad:
    def __init__(self, feed: Feed, coups: Coups, dealers: Dealers, minutes: int) -> None:
        self._feed, self._coups = feed, coups
        self._dealing = asyncio.Lock()
        self._taken: tuple[str, DealBody] | None = None  # the last word that the table took, and who sent it
        self._answer: Json = {}
        # Each dealer who has signed in but is not yet on duty, and who was on duty then, once that is known.
        self._relieving: dict[str, str | None] = {}
        sign_ins = SignIns(dealers, minutes, url="/api/pad/sign-in", greet=self._greet)
        self.routes = [
            *sign_ins.routes,
            sign_ins.stream("/api/pad/events", feed.pad_stream),
            sign_ins.get("/api/pad/payouts", self._payouts),
            sign_ins.post("/api/pad/deal", DealBody, self._deal),
            sign_ins.post("/api/pad/press", PressBody, self._press),
        ]

    async def _go_on_duty(self, name: str) -> None:
        """Once for each sign-in, so that it never undoes a change of dealer that was made since."""
        status = await self._feed.ask({"command": "status"})
        dealer = status["staff"]["dealer"]
        if name in self._relieving and self._relieving[name] is None:
            self._relieving[name] = dealer
        if not status["view"]["by_hand"]:
            return
        if dealer != name:
            if folded(dealer) not in ("", folded(name)) and dealer != self._relieving.get(name):
                raise HTTPException(409, f"{dealer} is now on duty. Sign out. Whoever deals must sign in.")
            await self._feed.ask({"command": "duty", "dealer": name})
        self._relieving.pop(name, None)

    async def _greet(self, name: str) -> None:
        self._relieving[name] = None
        with suppress(Problem, HTTPException):  # their first card will put them on duty
            await self._go_on_duty(name)

    async def _payouts(self) -> Json:
        state = self._feed.pad
        if not state.get("payouts"):
            raise HTTPException(404, "The coup on the felt has nothing to pay.")
        told = await self._coups.story(str(state["shoe"]), str(state["coup"]))
        return {key: told[key] for key in PAYING}

    async def _press(self, name: str, body: PressBody) -> Json:
        answer = await self._feed.ask({"command": "press", "button": body.button, "seq": body.seq})
        return {"ok": True, "seq": answer["seq"]}

    async def _deal(self, name: str, body: DealBody) -> Json:
        """A word that is sent again gets its first answer again. The table would refuse it for its old `seq`."""
        async with self._dealing:
            if self._taken != (name, body):
                await self._go_on_duty(name)
                request = {"command": "deal", "words": [body.word], "by": name, "seq": body.seq}
                answer = await self._feed.ask(request)
                self._taken, self._answer = (name, body), {"ok": True, "seq": answer["seq"]}
            return self._answer
