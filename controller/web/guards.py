"""What every request passes through, and the one shape of a refusal: `{"error": "a sentence"}`."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Collection, Coroutine, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from controller.problem import Problem
from controller.settings.board import Site
from controller.web.certificate import authority_beside

LARGEST_BODY = 16_384

HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "cache-control": "no-store",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".crt": "application/x-x509-ca-cert",
}


class Body(BaseModel):
    """A request's JSON."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


B = TypeVar("B", bound=BaseModel)


def guarded(
    routes: Sequence[Route],
    hosts: Collection[str],
    background: Callable[[], Coroutine[None, None, None]] = lambda: asyncio.sleep(0),
) -> ASGIApp:
    """It runs `background` while it is served. A route refuses by raising HTTPException, or Problem for a 503."""

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as tasks:
            task = tasks.create_task(background())
            yield
            task.cancel()

    app = Starlette(
        routes=routes, lifespan=lifespan, exception_handlers={HTTPException: _refusal, Problem: _refusal}
    )

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = _stranger(scope, hosts) if scope["type"] == "http" else None
        await (refusal or app)(scope, receive, send_with_headers)

    return guard


def _stranger(scope: Scope, hosts: Collection[str]) -> Response | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    name = re.sub(r":[0-9]+$", "", host)
    if name not in hosts and not _is_local_or_address(name):
        error = (
            "This server does not know that name. Use its address, or add the name to `hosts` in its config."
        )
        return JSONResponse({"error": error}, 400)
    own = f"{scope['scheme']}://{host}"
    if headers.get("origin", own).lower() != own:
        error = (
            "The request came from a page of another site. Open the page on this server. "
            "A proxy must pass on the Host header, and send X-Forwarded-Proto."
        )
        return JSONResponse({"error": error}, 403)
    return None


def _is_local_or_address(name: str) -> bool:
    """A hostile site can point its own name at this machine, but it cannot own an address or "localhost"."""
    try:
        ip_address(name.removeprefix("[").removesuffix("]"))
    except ValueError:
        return name == "localhost"
    return True


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    return JSONResponse({"error": str(error)}, 503)


async def read_body(request: Request, model: type[B]) -> B:
    # No form can send this type. Another site's script could only with CORS, which this server never allows.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "The body must be JSON. Send it with Content-Type: application/json.")
    too_large = HTTPException(413, f"The body is over {LARGEST_BODY:,} bytes. Send less at a time.")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                raise too_large
        return model.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut short. Send it again.") from None
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise HTTPException(400, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}.") from None


def file_routes(site: Site, folder: Path, pages: Mapping[str, str]) -> list[Route]:
    """Serves `pages`, which are files in `folder`, with all that they load.

    Each file has a route of its own, so no part of a request ever becomes a path.
    """
    static = [*folder.iterdir(), *Path(__file__).with_name("static").iterdir()]
    files = {f"/static/{path.name}": path for path in static if path.suffix in MEDIA_TYPES}
    files |= {url: folder / name for url, name in pages.items()}
    if site.tls_certificate and (authority := authority_beside(site.tls_certificate)).exists():
        files["/ca.crt"] = authority  # for a tablet to install

    async def send_file(path: Path, request: Request) -> Response:
        return Response(path.read_bytes(), media_type=MEDIA_TYPES[path.suffix])

    return [Route(url, partial(send_file, path)) for url, path in files.items()]
