"""`GET /api/feed`: the event feed as server-sent events, for a program that has a token. It only reads the journal."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from hmac import compare_digest
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from controller.journal.feed.bell import Bell
from controller.journal.feed.cursor import Cursor, Gone, NotAPlace
from controller.problem import Problem
from controller.settings.text import read_text
from controller.web.exposure import require_private
from controller.web.streams import BEAT_SECONDS, EventStream

log = logging.getLogger(__name__)

MOST_FOLLOWERS = 16
SHORTEST_TOKEN = 16


def feed_routes(journal: Path, tokens: Path | None) -> list[Route]:
    followers: set[object] = set()
    reading = asyncio.Semaphore(2)  # the other threads stay free for rulings

    async def endpoint(request: Request) -> Response:
        _require_token(request, tokens)
        if len(followers) >= MOST_FOLLOWERS:
            raise HTTPException(503, "Too many programs follow the feed. Close one.", {"retry-after": "5"})
        asked = request.query_params
        after = request.headers.get("last-event-id") or asked.get("after") or None
        with ExitStack() as held:
            followers.add(held)
            held.callback(followers.discard, held)
            try:
                async with reading:
                    cursor = await asyncio.to_thread(Cursor, journal, after, asked.get("from_shoe"))
            except (Gone, NotAPlace) as refusal:
                raise HTTPException(410 if isinstance(refusal, Gone) else 400, str(refusal)) from None
            bell = held.enter_context(Bell(journal))
            rung = asyncio.Event()
            if bell.descriptor is not None:
                loop = asyncio.get_running_loop()
                loop.add_reader(bell.descriptor, lambda: rung.set() if bell.rang() else None)
                held.callback(loop.remove_reader, bell.descriptor)
            return EventStream(follow(request, cursor, rung, bell.patience), held.pop_all().close)

    async def follow(
        request: Request, cursor: Cursor, rung: asyncio.Event, patience: float
    ) -> AsyncIterator[str]:
        clock, beat_at = asyncio.get_running_loop().time, 0.0
        try:
            while True:
                rung.clear()
                async with reading:
                    lines = await asyncio.to_thread(_read, cursor)
                if clock() >= beat_at:
                    _require_token(request, tokens)
                    lines, beat_at = lines or ": beat\n\n", clock() + BEAT_SECONDS
                if lines:
                    yield lines
                if not cursor.behind:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(patience):
                            await rung.wait()
        except (Problem, HTTPException) as ended:
            why = ended.detail if isinstance(ended, HTTPException) else str(ended)
            yield f"event: refused\ndata: {json.dumps({'error': why})}\n\n"

    return [Route("/api/feed", endpoint)]


def _read(cursor: Cursor) -> str:
    return "".join(f"id: {event['id']}\ndata: {json.dumps(event)}\n\n" for event in cursor.read())


def _require_token(request: Request, path: Path | None) -> None:
    """The file is read each time, so a token that is taken out of it stops working at once."""
    require_private(request)
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    sent = given.strip().encode("latin-1")
    if scheme.lower() != "bearer" or not any(compare_digest(sent, token) for token in _tokens(path)):
        raise HTTPException(
            401,
            "Send `Authorization: Bearer TOKEN`, with a token from the file that board.feed_tokens names. "
            f"A token has at least {SHORTEST_TOKEN} characters.",
            {"www-authenticate": "Bearer"},
        )


def _tokens(path: Path | None) -> list[bytes]:
    """The first word of each line; the rest may say whose it is."""
    try:
        text = read_text(path) if path else ""
    except (OSError, Problem) as error:
        log.warning("Cannot use board.feed_tokens: %s", error)  # a caller with no token is told no path
        raise Problem(
            "The board cannot read the file that board.feed_tokens names. Its log says why."
        ) from None
    words = [word for line in text.splitlines() for word in line.split()[:1]]
    return [word.encode() for word in words if len(word) >= SHORTEST_TOKEN and not word.startswith("#")]
