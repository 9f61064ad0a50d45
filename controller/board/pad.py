"""The dealer's pad. It has the dealer's buttons, and `deal`, which the table refuses while it follows a reader."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from controller.board.coups import Coups
from controller.board.feed import Feed, Json
from controller.problem import Problem
from controller.web.guards import Body, read_body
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
        self._sign_ins = SignIns(dealers, minutes, url="/api/pad/sign-in", greet=self._greet)
        self._dealing = asyncio.Lock()
        self._taken: tuple[str, DealBody] | None = None  # who sent the last word that the table took
        self._answer: Json = {}
        self._relieving: dict[
            str, str | None
        ] = {}  # signed in and not yet on duty: who was then, if that is known
        self.routes = [
            *self._sign_ins.routes,
            Route("/api/pad/events", self._events),
            Route("/api/pad/payouts", self._payouts),
            Route("/api/pad/deal", self._deal, methods=["POST"]),
            Route("/api/pad/press", self._press, methods=["POST"]),
        ]

    async def _go_on_duty(self, name: str) -> None:
        """Once for each sign-in, so that it never undoes a change of dealer that was made since."""
        status = await self._feed.command("status")
        dealer = status["staff"]["dealer"]
        if name in self._relieving and self._relieving[name] is None:
            self._relieving[name] = dealer
        if not status["view"]["by_hand"]:
            return
        if dealer != name:
            if folded(dealer) not in ("", folded(name)) and dealer != self._relieving.get(name):
                raise HTTPException(409, f"{dealer} is now on duty. Sign out. Whoever deals must sign in.")
            await self._feed.command("duty", dealer=name)
        self._relieving.pop(name, None)

    async def _greet(self, name: str) -> None:
        self._relieving[name] = None
        with suppress(Problem, HTTPException):  # their first card will put them on duty
            await self._go_on_duty(name)

    async def _events(self, request: Request) -> Response:
        self._sign_ins.require(request)
        return self._feed.pad_stream.stream(lambda: self._sign_ins.who(request))

    async def _payouts(self, request: Request) -> Response:
        self._sign_ins.require(request)
        state = self._feed.pad
        if not state.get("payouts"):
            raise HTTPException(404, "The coup on the felt has nothing to pay.")
        told = await self._coups.story(state["shoe"], state["coup"])
        return JSONResponse({key: told[key] for key in PAYING})

    async def _press(self, request: Request) -> Response:
        self._sign_ins.require(request)
        body = await read_body(request, PressBody)
        answer = await self._feed.command("press", button=body.button, seq=body.seq)
        return JSONResponse({"ok": True, "seq": answer["seq"]})

    async def _deal(self, request: Request) -> Response:
        """The table would refuse a resent word for its old `seq`. The pad needs to hear that it was taken."""
        name = self._sign_ins.require(request)
        body = await read_body(request, DealBody)
        async with self._dealing:
            if self._taken != (name, body):
                await self._go_on_duty(name)
                answer = await self._feed.command("deal", words=[body.word], by=name, seq=body.seq)
                self._taken, self._answer = (name, body), {"ok": True, "seq": answer["seq"]}
            return JSONResponse(self._answer)
