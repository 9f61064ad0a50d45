"""`GET /api/feed`: the event feed as server-sent events, for a program that has a token. It only reads the journal."""

import asyncio
import json
from collections.abc import AsyncGenerator
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from controller.board.coups import in_reading_thread
from controller.board.tokens import Tokens
from controller.journal.feed.bell import Bell
from controller.journal.feed.cursor import Cursor, Gone, NotAPlace
from controller.problem import Problem
from controller.web.streams import BEAT_SECONDS, EventStream

MOST_FOLLOWERS = 16


def feed_route(journal: Path, tokens: Tokens) -> Route:
    places = asyncio.Semaphore(MOST_FOLLOWERS)

    async def endpoint(request: Request) -> Response:
        tokens.require(request)
        asked = request.query_params
        after = request.headers.get("last-event-id") or asked.get("after") or None
        try:
            cursor = await in_reading_thread(lambda: Cursor(journal, after, asked.get("from_shoe")))
        except (Gone, NotAPlace) as refusal:
            raise HTTPException(410 if isinstance(refusal, Gone) else 400, str(refusal)) from None
        return EventStream(follow(request, cursor), places)

    async def follow(request: Request, cursor: Cursor) -> AsyncGenerator[str, None]:
        clock, beat_at = asyncio.get_running_loop().time, 0.0
        try:
            with Bell(journal) as bell:
                while True:
                    lines = await in_reading_thread(lambda: _read(cursor))
                    if clock() >= beat_at:
                        tokens.require(request)
                        lines, beat_at = lines or ": beat\n\n", clock() + BEAT_SECONDS
                    if lines:
                        yield lines
                    if not cursor.behind:
                        await _wait_for(bell)
        except (Problem, HTTPException) as ended:
            why = ended.detail if isinstance(ended, HTTPException) else str(ended)
            yield f"event: refused\ndata: {json.dumps({'error': why})}\n\n"

    return Route("/api/feed", endpoint)


def _read(cursor: Cursor) -> str:
    return "".join(f"id: {event['id']}\ndata: {json.dumps(event)}\n\n" for event in cursor.read())


async def _wait_for(bell: Bell) -> None:
    if bell.descriptor is None:
        return await asyncio.sleep(bell.patience)
    loop, rung = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(bell.descriptor, lambda: rung.set() if bell.rang() else None)
    timer = loop.call_later(bell.patience, rung.set)
    try:
        await rung.wait()
    finally:
        timer.cancel()
        loop.remove_reader(bell.descriptor)
