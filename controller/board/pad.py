"""The dealer's pad. All it can do is `deal`, which the table refuses while it follows a reader."""

import asyncio
from contextlib import suppress
from typing import Annotated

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
from controller.web.supervisors import Dealers

PAYING = ("coup", "status", "revision", "payouts", "decimals", "currency", "wager_names")


class DealBody(Body):
    word: Annotated[str, Field(max_length=16)]
    seq: int


class Pad:
    def __init__(self, feed: Feed, coups: Coups, dealers: Dealers, minutes: int) -> None:
        self._feed, self._coups = feed, coups
        self._sign_ins = SignIns(dealers, minutes, url="/api/pad/sign-in", greet=self._greet)
        self._dealing = asyncio.Lock()
        self._taken: tuple[str, DealBody] | None = None  # who sent the last word that the table took
        self._answer: Json = {}
        self.routes = [
            *self._sign_ins.routes,
            Route("/api/pad/events", self._events),
            Route("/api/pad/payouts", self._payouts),
            Route("/api/pad/deal", self._deal, methods=["POST"]),
        ]

    async def _go_on_duty(self, name: str) -> None:
        state = self._feed.staff
        if state["live"] and state["by_hand"] and state["staff"]["dealer"] != name:
            await self._feed.command("duty", dealer=name)

    async def _greet(self, name: str) -> None:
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
