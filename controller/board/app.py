"""The board's routes. The scoreboard, its state and `/healthz` are open; all else needs a sign-in."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from controller.board.coups import Coups, coup_routes
from controller.board.event_feed import feed_routes
from controller.board.feed import Feed
from controller.board.pad import Pad
from controller.game.inputs import Action
from controller.settings.board import Board
from controller.web.guards import Body, authority_routes, file_route, guarded, read_body, static_routes
from controller.web.signin import SignIns
from controller.web.supervisors import Dealers, Supervisors

STATIC = Path(__file__).parent / "static"

Mistakes = Mapping[str, Callable[[], object]]


# Only the shapes are checked here. What makes sense at the table is for the daemon to say.


class RulingBody(Body):
    action: Action
    shoe: int
    coup: int
    reason: str
    card: str | None = None
    place: str | None = None
    player: list[str] | None = None
    banker: list[str] | None = None
    revision: int | None = None
    seq: int | None = None
    again: bool | None = None


class BetBody(Body):
    box: int
    wager: str
    stake: int


class StakesBody(Body):
    bets: list[BetBody]
    shoe: int | None = None
    coup: int | None = None


class DutyBody(Body):
    dealer: str | None = None
    pack: str | None = None


class MistakeBody(Body):
    mistake: str


def board_app(
    settings: Board,
    socket: Path,
    journal: Path,
    mistakes: Mistakes | None = None,
    felt: Callable[[], str] = str,
    *,
    time_zone: str = "UTC",
) -> ASGIApp:
    """`mistakes` and `felt` are for the demo, and may not block.

    The console has a button that calls each of `mistakes`. A visitor has no table to look at, so `felt()` says
    what really lies on it while a coup is held.
    """
    feed = Feed(socket, settings.languages, time_zone)
    sign_ins = SignIns(Supervisors(settings.supervisors), settings.sign_in_minutes)
    coups = Coups(journal)

    @asynccontextmanager
    async def following(app: Starlette) -> AsyncIterator[None]:
        task = asyncio.create_task(feed.follow())
        yield
        task.cancel()

    routes = [
        file_route("/", STATIC / "scoreboard.html"),
        file_route("/console", STATIC / "console.html"),
        file_route("/pad", STATIC / "pad.html"),
        *static_routes(STATIC),
        *authority_routes(settings),
        *sign_ins.routes,
        *feed_routes(journal, settings.feed_tokens),
        *_state_routes(feed, sign_ins),
        *_command_routes(feed, sign_ins),
        *coup_routes(coups, sign_ins),
        *Pad(feed, coups, Dealers.beside(settings.supervisors), settings.sign_in_minutes).routes,
        *(_mistake_routes(mistakes, felt, sign_ins) if mistakes else []),
    ]
    return guarded(routes, settings.hosts, following)


def _state_routes(feed: Feed, sign_ins: SignIns) -> list[Route]:
    async def state(request: Request) -> Response:
        return JSONResponse(feed.public, 200 if feed.public["live"] else 503)

    async def events(request: Request) -> Response:
        return feed.public_stream.stream()

    async def staff_state(request: Request) -> Response:
        sign_ins.require(request)
        return JSONResponse(feed.staff, 200 if feed.staff["live"] else 503)

    async def staff_events(request: Request) -> Response:
        sign_ins.require(request)
        return feed.staff_stream.stream(lambda: sign_ins.who(request))

    async def healthz(request: Request) -> Response:
        fault = feed.public["fault"] if feed.public["live"] else "daemon"
        return JSONResponse({"ok": not fault, "fault": fault}, 503 if fault else 200)

    return [
        Route("/api/state", state),
        Route("/api/events", events),
        Route("/api/staff/state", staff_state),
        Route("/api/staff/events", staff_events),
        Route("/healthz", healthz),
    ]


def _command_routes(feed: Feed, sign_ins: SignIns) -> list[Route]:
    def relay(url: str, command: str, model: type[Body]) -> Route:
        async def endpoint(request: Request) -> Response:
            name = sign_ins.require(request)
            body = (await read_body(request, model)).model_dump(mode="json", exclude_none=True)
            signature = {"by": name} if model is RulingBody else {}
            return JSONResponse(await feed.command(command, **body, **signature))

        return Route(url, endpoint, methods=["POST"])

    return [
        relay("/api/rulings", "rule", RulingBody),
        relay("/api/stakes", "stake", StakesBody),
        relay("/api/duty", "duty", DutyBody),
    ]


def _mistake_routes(mistakes: Mistakes, felt: Callable[[], str], sign_ins: SignIns) -> list[Route]:
    async def endpoint(request: Request) -> Response:
        sign_ins.require(request)
        if request.method != "POST":
            return JSONResponse({"mistakes": list(mistakes), "felt": felt()})
        name = (await read_body(request, MistakeBody)).mistake
        if name not in mistakes:
            raise HTTPException(400, f"mistake: choose one of {', '.join(mistakes)}.")
        mistakes[name]()
        return JSONResponse({"ok": True})

    return [Route("/api/mistakes", endpoint, methods=["GET", "POST"])]
