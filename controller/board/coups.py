"""Past coups, read from the journal so that no question about them troubles the daemon."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from controller.game.play.coup import Coup
from controller.journal.history import coups_of
from controller.journal.store import Journal
from controller.reports.lines import line_of
from controller.reports.story import NoSuchCoup, story
from controller.web.signin import SignIns


def coup_routes(path: Path, sign_ins: SignIns) -> list[Route]:
    reading = asyncio.Semaphore(2)  # the other threads stay free for rulings

    def route(url: str, tell: Callable[..., object]) -> Route:
        def read(numbers: dict[str, int]) -> object:
            with Journal.read(path) as journal:
                return tell(journal, **numbers)

        async def endpoint(request: Request) -> Response:
            sign_ins.require(request)
            numbers = {name: _number(name, text) for name, text in request.path_params.items()}
            async with reading:
                return JSONResponse(await asyncio.to_thread(read, numbers))

        return Route(url, endpoint)

    return [route("/api/coups/{shoe}", _shoe), route("/api/coups/{shoe}/{coup}", _story)]


def _number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise HTTPException(404, f"Give the {name}'s number, in up to 9 digits.")
    return int(text)


def _shoe(journal: Journal, shoe: int) -> object:
    if not (coups := coups_of(journal, shoe)):
        raise HTTPException(404, f"There is no shoe {shoe}.")
    return {"coups": [_listed(coup) for coup in coups.values() if coup.closed]}


def _listed(coup: Coup) -> object:
    result = coup.result
    return {
        "shoe": coup.shoe,
        "coup": coup.number,
        **coup.summary()._asdict(),
        "player_total": result.player_total if result else None,
        "banker_total": result.banker_total if result else None,
        "free_hand": coup.free,
        "misdeals": coup.flags,
        "revision": coup.revision,
    }


def _story(journal: Journal, shoe: int, coup: int) -> object:
    try:
        told = story(journal, shoe, coup)
    except NoSuchCoup as missing:
        raise HTTPException(404, str(missing)) from None
    return told | {"records": [record | {"text": line_of(record)} for record in told["records"]]}
