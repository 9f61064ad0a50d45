"""Past coups, read from the journal so that no question about them troubles the daemon."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from msgspec.structs import asdict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from controller.game.play.coup import Coup
from controller.journal.history import coups_of
from controller.journal.store import Journal
from controller.reports.lines import line_of
from controller.reports.story import story
from controller.reports.story.recall import NoSuchCoup, Story
from controller.web.signin import SignIns


class Coups:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._reading = asyncio.Semaphore(2)  # the other threads stay free for rulings

    async def shoe(self, shoe: int) -> Story:
        return await self._read(lambda journal: _shoe(journal, shoe))

    async def story(self, shoe: int, coup: int) -> Story:
        return await self._read(lambda journal: _story(journal, shoe, coup))

    async def _read(self, tell: Callable[[Journal], Story]) -> Story:
        def read() -> Story:
            with Journal.read(self._path) as journal:
                return tell(journal)

        async with self._reading:
            return await asyncio.to_thread(read)


def coup_routes(coups: Coups, sign_ins: SignIns) -> list[Route]:
    def route(url: str, tell: Callable[..., Awaitable[Story]]) -> Route:
        async def endpoint(request: Request) -> Response:
            sign_ins.require(request)
            numbers = {name: _number(name, text) for name, text in request.path_params.items()}
            return JSONResponse(await tell(**numbers))

        return Route(url, endpoint)

    return [route("/api/coups/{shoe}", coups.shoe), route("/api/coups/{shoe}/{coup}", coups.story)]


def _number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise HTTPException(404, f"Give the {name}'s number, in up to 9 digits.")
    return int(text)


def _shoe(journal: Journal, shoe: int) -> Story:
    if not (coups := coups_of(journal, shoe)):
        raise HTTPException(404, f"There is no shoe {shoe}.")
    return {"coups": [_listed(coup) for coup in coups.values() if coup.closed]}


def _listed(coup: Coup) -> object:
    result = coup.result
    return {
        "shoe": coup.shoe,
        "coup": coup.number,
        **asdict(coup.summary()),
        "player_total": result.player_total if result else None,
        "banker_total": result.banker_total if result else None,
        "free_hand": coup.free,
        "misdeals": coup.flags,
        "revision": coup.revision,
        "after": coup.after,
    }


def _story(journal: Journal, shoe: int, coup: int) -> Story:
    try:
        told = story(journal, shoe, coup)
    except NoSuchCoup as missing:
        raise HTTPException(404, str(missing)) from None
    return told | {
        "records": [record | {"text": line_of(record)} for record in told["records"]],
        "earlier": _earlier_decisions(told),
        "tableau": asdict(coups_of(journal, shoe)[coup].rules.tableau),
    }


def _earlier_decisions(told: Story) -> list[Story]:
    """The latest first, each with what must change hands if it is the one that was paid."""
    decisions = [record for record in told["records"] if "payouts" in record][:-1]
    return [record | {"payouts": _against(record["payouts"], told)} for record in reversed(decisions)]


def _against(paid: list[Story], told: Story) -> list[Story]:
    nets = {(payout["box"], payout["wager"]): payout["net"] for payout in paid}
    return [
        payout
        | {
            "paid": (before := nets.get((payout["box"], payout["wager"]), 0)),
            "hand_over": payout["net"] - before,
        }
        for payout in told["payouts"]
    ]
