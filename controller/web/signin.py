"""Sign-ins: a random token in a cookie. The server knows only its digest."""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from pydantic import Field, TypeAdapter
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from controller.problem import Problem
from controller.saving import save
from controller.settings.text import read_text
from controller.web.exposure import require_private
from controller.web.guards import B, Body, read_body
from controller.web.streams import Broadcast
from controller.web.supervisors import Person, Roster, folded

log = logging.getLogger(__name__)

Clock = Callable[[], float]

MOST_SIGN_INS = 256
SHOWN_NAME = "shoectl-name"  # the header in which a page says whose name it shows


class Throttle:
    """After a few wrong tries, each further one doubles the wait."""

    FIRST_WAIT, LONGEST_WAIT, MEMORY = 15, 900, 86_400  # seconds
    MOST_KEYS = 4096

    def __init__(self, free_tries: int, clock: Clock) -> None:
        self._free_tries = free_tries
        self._clock = clock
        self._wrong: dict[object, tuple[int, float]] = {}  # how many, and when the last was

    def _record(self, key: object) -> tuple[int, float]:
        tries, last = self._wrong.get(key, (0, 0.0))
        return (tries if self._clock() - last < self.MEMORY else 0), last

    def wait(self, key: object) -> int:
        tries, last = self._record(key)
        if tries < self._free_tries:
            return 0
        wait = min(self.FIRST_WAIT << (tries - self._free_tries), self.LONGEST_WAIT)
        return max(0, math.ceil(last + wait - self._clock()))

    def count(self, key: object) -> None:
        if key not in self._wrong and len(self._wrong) >= self.MOST_KEYS:
            del self._wrong[min(self._wrong, key=self._record)]  # the fewest tries, so a flood frees nobody
        self._wrong[key] = (self._record(key)[0] + 1, self._clock())

    def forgive(self, key: object) -> None:
        self._wrong.pop(key, None)


class Credentials(Body):
    name: str = Field(max_length=200)
    pin: str = Field(max_length=200)


class Pass(NamedTuple):
    """It holds no secret, so it may be kept in a file."""

    holder: str  # the digest of the name and the PIN's hash
    until: float


_PASSES = TypeAdapter(dict[str, Pass])


def read_passes(file: Path) -> dict[str, Pass]:
    """If the file is missing or damaged, everyone signs in again."""
    try:
        return _PASSES.validate_json(read_text(file))
    except (OSError, ValueError, Problem):
        return {}


class SignIns:
    """Signs in the people of one roster at `url`, and makes routes that only they may use."""

    def __init__(
        self,
        roster: Roster,
        minutes: float,
        clock: Clock = time.monotonic,
        file: Path | None = None,
        url: str = "/api/sign-in",
        greet: Callable[[str], Awaitable[None]] | None = None,
    ) -> None:
        """With a `file` and the wall clock, sign-ins outlast a restart. `greet` gets each name that signs in."""
        self._roster, self._clock, self._file, self._greet = roster, clock, file, greet
        self._seconds = minutes * 60
        self._passes = read_passes(file) if file else {}
        self._hashing = asyncio.Lock()
        # One device is barred well before the name is, so a prankster cannot simply lock a supervisor out.
        self._throttles = (Throttle(5, clock), Throttle(20, clock), Throttle(20, clock))
        self.routes = [
            Route(url, self._whose, methods=["GET"]),
            Route(url, self._sign_in, methods=["POST"]),
            Route(url, self._sign_out, methods=["DELETE"]),
        ]

    def get(self, url: str, give: Callable[..., Awaitable[object]]) -> Route:
        """`give` takes the parameters that `url` names, and its answer is sent as JSON."""

        async def endpoint(request: Request) -> Response:
            self.require(request)
            return JSONResponse(await give(**request.path_params))

        return Route(url, endpoint)

    def post(self, url: str, model: type[B], act: Callable[[str, B], Awaitable[object]]) -> Route:
        """`act` takes the signed-in name and the body, and its answer is sent as JSON."""

        async def endpoint(request: Request) -> Response:
            name = self.require(request)
            return JSONResponse(await act(name, await read_body(request, model)))

        return Route(url, endpoint, methods=["POST"])

    def stream(self, url: str, broadcast: Broadcast) -> Route:
        """The stream ends when the sign-in does."""

        async def endpoint(request: Request) -> Response:
            self.require(request)
            return broadcast.stream(lambda: self.who(request))

        return Route(url, endpoint)

    def who(self, request: Request) -> str | None:
        """The signed-in name. A sign-in ends with its time, its holder's removal, or a change of PIN."""
        require_private(request)
        held = self._passes.get(self._token(request))
        if held and self._clock() < held.until:
            with suppress(Problem):  # the roster is damaged, and the next try to sign in will say so
                everyone = self._roster.everyone()
                return next((one.name for one in everyone if _digest(*one) == held.holder), None)
        return None

    def require(self, request: Request) -> str:
        """The signed-in name, or a 401. A change renews the sign-in; a page that only looks does not."""
        if (name := self.who(request)) is None:
            raise HTTPException(401, "Sign in first.")
        # All the windows of a browser share one cookie, so it may by now be somebody else's.
        if SHOWN_NAME in request.headers and unquote(request.headers[SHOWN_NAME]) != name:
            raise HTTPException(401, f"Nothing was done, because {name} has signed in on this browser since.")
        if request.method == "POST":
            token = self._token(request)
            self._passes[token] = self._passes[token]._replace(until=self._clock() + self._seconds)
            self._save()
        return name

    async def _whose(self, request: Request) -> Response:
        return JSONResponse({"name": self.who(request)})

    async def _sign_in(self, request: Request) -> Response:
        require_private(request)
        person = await self._check(request, await read_body(request, Credentials))
        self._passes.pop(self._token(request), None)
        if len(self._passes) >= MOST_SIGN_INS:
            del self._passes[min(self._passes, key=lambda token: self._passes[token].until)]
        token = secrets.token_urlsafe(32)
        self._passes[_digest(token)] = Pass(_digest(*person), self._clock() + self._seconds)
        self._save()
        if self._greet:
            await self._greet(person.name)
        response = JSONResponse({"name": person.name})
        secure = request.scope["scheme"] == "https"
        response.set_cookie(self._cookie(request), token, httponly=True, samesite="strict", secure=secure)
        return response

    async def _check(self, request: Request, given: Credentials) -> Person:
        name, address = folded(given.name), request.client.host if request.client else ""
        throttles = list(zip(self._throttles, ((name, address), name, address), strict=True))
        async with self._hashing:  # one at a time, so that tries sent together are counted like any others
            if wait := max(throttle.wait(key) for throttle, key in throttles):
                message = f"Too many wrong tries. Wait {wait} seconds."
                raise HTTPException(429, message, {"retry-after": str(wait)})
            if not self._roster.everyone():
                raise HTTPException(
                    401, f"Nobody can sign in yet. Run `shoectl {self._roster.role} add NAME`."
                )
            person = await asyncio.to_thread(self._roster.check, given.name, given.pin)
            for throttle, key in throttles:
                (throttle.forgive if person else throttle.count)(key)
        if person is None:
            log.warning("A wrong name or PIN from %s", address)  # not the name: people type PINs there
            raise HTTPException(401, "Wrong name or PIN.")
        log.info("%s signed in from %s", person.name, address)
        return person

    async def _sign_out(self, request: Request) -> Response:
        if self._passes.pop(self._token(request), None):
            self._save()
        response = JSONResponse({"name": None})
        response.delete_cookie(self._cookie(request))
        return response

    def _save(self) -> None:
        if not self._file:
            return
        try:
            save(self._file, _PASSES.dump_json(self._passes), 0o600)
        except OSError as error:
            log.warning("Cannot write %s: %s. A restart will sign everyone out.", self._file, error.strerror)
            with suppress(OSError):
                self._file.unlink()  # or a sign-in that has been ended would come back

    def _cookie(self, request: Request) -> str:
        """Browsers share cookies between a machine's ports, so each server names its own, for each role."""
        return f"shoectl-{self._roster.mark}{request.scope['server'][1]}"

    def _token(self, request: Request) -> str:
        return _digest(request.cookies.get(self._cookie(request), ""))


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()
