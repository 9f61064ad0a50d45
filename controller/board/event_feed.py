"""`GET /api/feed`: the event feed as server-sent events, for a program that has a token. It only reads the journal."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from controller.board.tokens import Tokens
from controller.journal.feed.bell import Bell
from controller.journal.feed.cursor import Cursor, Gone, NotAPlace
from controller.problem import Problem
from controller.web.streams import BEAT_SECONDS, EventStream

MOST_FOLLOWERS = 16


def feed_routes(journal: Path, tokens: Tokens) -> list[Route]:
    followers: set[object] = set()
    reading = asyncio.Semaphore(2)  # the other threads stay free for rulings

    async def endpoint(request: Request) -> Response:
        tokens.require(request)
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
                    tokens.require(request)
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
