"""The board's routes. The scoreboard, its state and `/healthz` are open. All else needs a sign-in or a token."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

from pydantic import RootModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from controller.board.coups import Coups
from controller.board.event_feed import feed_route
from controller.board.feed import Feed, Json
from controller.board.pad import Pad
from controller.board.tokens import Tokens
from controller.settings.board import Board
from controller.web.guards import Body, file_routes, guarded, read_body
from controller.web.signin import SignIns
from controller.web.supervisors import Dealers, Supervisors

PAGES = {"/": "scoreboard.html", "/console": "console.html", "/pad": "pad.html"}

Mistakes = Mapping[str, Callable[[], object]]


class Fields(RootModel[Json]):
    """The fields of a command of the control socket. The daemon checks them, and refuses any that it does not know."""

    def command(self, command: str, **known: str) -> Json:
        if own := self.root.keys() & {"command", "by", "proof"}:
            raise HTTPException(400, f"{min(own)}: the board sets this field. Leave it out.")
        given = {name: value for name, value in self.root.items() if value is not None}
        return given | known | {"command": command}


class Press(Body):
    """Only the dealer may call the winner, so those buttons are not here."""

    button: Literal["clear", "bets-open", "bets-closed"]
    seq: int | None = None


class Mistake(Body):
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
    feed, coups = Feed(socket, settings.languages, time_zone), Coups(journal)
    staff = SignIns(Supervisors(settings.supervisors), settings.sign_in_minutes)
    routes = [
        *file_routes(settings, Path(__file__).with_name("static"), PAGES),
        *staff.routes,
        *_state_routes(feed, staff),
        *_command_routes(feed, staff, Tokens("board.stake_tokens", settings.stake_tokens)),
        staff.get("/api/coups/{shoe}", coups.shoe),
        staff.get("/api/coups/{shoe}/{coup}", coups.story),
        feed_route(journal, Tokens("board.feed_tokens", settings.feed_tokens)),
        *Pad(feed, coups, Dealers.beside(settings.supervisors), settings.sign_in_minutes).routes,
        *(_demo_routes(mistakes, felt, staff) if mistakes else []),
    ]
    return guarded(routes, settings.hosts, feed.follow)


def _state_routes(feed: Feed, staff: SignIns) -> list[Route]:
    async def state(request: Request) -> Response:
        return JSONResponse(feed.public, 200 if feed.public["live"] else 503)

    async def events(request: Request) -> Response:
        return feed.public_stream.stream()

    async def staff_state(request: Request) -> Response:
        staff.require(request)
        return JSONResponse(feed.staff, 200 if feed.staff["live"] else 503)

    async def healthz(request: Request) -> Response:
        fault = feed.public["fault"] if feed.public["live"] else "daemon"
        if not fault and (damage := feed.staff["health"]["warnings"].get("damage")):
            return JSONResponse({"ok": False, "fault": "damage", "damage": damage}, 503)
        return JSONResponse({"ok": not fault, "fault": fault}, 503 if fault else 200)

    return [
        Route("/api/state", state),
        Route("/api/events", events),
        Route("/api/staff/state", staff_state),
        staff.stream("/api/staff/events", feed.staff_stream),
        Route("/healthz", healthz),
    ]


def _command_routes(feed: Feed, staff: SignIns, stake_tokens: Tokens) -> list[Route]:
    async def stake(request: Request) -> Response:
        if "authorization" in request.headers:  # a game server
            stake_tokens.require(request)
        else:
            staff.require(request)
        fields = await read_body(request, Fields)
        return JSONResponse(await feed.ask(fields.command("stake")))

    return [
        Route("/api/stakes", stake, methods=["POST"]),
        staff.post(
            "/api/rulings", Fields, lambda by, body: feed.ask(body.command("rule", by=by, proof="pin"))
        ),
        staff.post("/api/limits", Fields, lambda by, body: feed.ask(body.command("limits", by=by))),
        staff.post("/api/duty", Fields, lambda _, body: feed.ask(body.command("duty"))),
        staff.post("/api/press", Press, lambda _, body: feed.ask({"command": "press", **dict(body)})),
    ]


def _demo_routes(mistakes: Mistakes, felt: Callable[[], str], staff: SignIns) -> list[Route]:
    async def offer() -> Json:
        return {"mistakes": list(mistakes), "felt": felt()}

    async def make(_: str, body: Mistake) -> Json:
        if body.mistake not in mistakes:
            raise HTTPException(400, f"mistake: choose one of {', '.join(mistakes)}.")
        mistakes[body.mistake]()
        return {"ok": True}

    return [staff.get("/api/mistakes", offer), staff.post("/api/mistakes", Mistake, make)]
