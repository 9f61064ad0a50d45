"""The board's routes. The scoreboard, its state and `/healthz` are open; all else needs a sign-in."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Literal

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from controller.board.coups import Coups, coup_routes
from controller.board.event_feed import feed_routes
from controller.board.feed import Feed, Json
from controller.board.pad import Pad
from controller.board.tokens import Tokens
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
    table_clear: bool | None = None
    second: str | None = None
    second_pin: str | None = None


class BetBody(Body):
    box: int
    wager: str
    stake: int


class StakesBody(Body):
    bets: list[BetBody]
    shoe: int | None = None
    coup: int | None = None
    round: str | None = None


class LimitsBody(Body):
    minimum: int
    maximum: int
    side_minimum: int
    side_maximum: int


class PressBody(Body):
    """The call is the dealer's, so it is not among these."""

    button: Literal["clear", "bets-open", "bets-closed"]
    seq: int | None = None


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
        *feed_routes(journal, Tokens("board.feed_tokens", settings.feed_tokens)),
        *_state_routes(feed, sign_ins),
        *_command_routes(feed, sign_ins, Tokens("board.stake_tokens", settings.stake_tokens)),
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
        if not fault and (damage := feed.staff["health"].get("warnings", {}).get("damage")):
            return JSONResponse({"ok": False, "fault": "damage", "damage": damage}, 503)
        return JSONResponse({"ok": not fault, "fault": fault}, 503 if fault else 200)

    return [
        Route("/api/state", state),
        Route("/api/events", events),
        Route("/api/staff/state", staff_state),
        Route("/api/staff/events", staff_events),
        Route("/healthz", healthz),
    ]


def _command_routes(feed: Feed, sign_ins: SignIns, stake_tokens: Tokens) -> list[Route]:
    """Each route has a check of the caller, which gives the fields that the table is told of them."""

    def supervisor(request: Request) -> Json:
        sign_ins.require(request)
        return {}

    def by_name(request: Request) -> Json:
        return {"by": sign_ins.require(request)}

    def by_pin(request: Request) -> Json:
        return by_name(request) | {"proof": "pin"}

    def supervisor_or_game_server(request: Request) -> Json:
        if "authorization" not in request.headers:
            return supervisor(request)
        stake_tokens.require(request)
        return {}

    def relay(url: str, command: str, model: type[Body], check: Callable[[Request], Json]) -> Route:
        async def endpoint(request: Request) -> Response:
            caller = check(request)
            body = (await read_body(request, model)).model_dump(mode="json", exclude_none=True)
            return JSONResponse(await feed.command(command, **body, **caller))

        return Route(url, endpoint, methods=["POST"])

    return [
        relay("/api/rulings", "rule", RulingBody, by_pin),
        relay("/api/stakes", "stake", StakesBody, supervisor_or_game_server),
        relay("/api/limits", "limits", LimitsBody, by_name),
        relay("/api/press", "press", PressBody, supervisor),
        relay("/api/duty", "duty", DutyBody, supervisor),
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
