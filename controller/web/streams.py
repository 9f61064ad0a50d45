"""Server-sent events. Use all of this from the event loop only."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

from starlette.exceptions import HTTPException
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

BEAT_SECONDS = 1.0
REST_SECONDS = 0.1  # after each event, so that a burst of changes is sent as one
UNBUFFERED = {"x-accel-buffering": "no"}  # or nginx would hold each event back


class EventStream(StreamingResponse):
    """It takes one of the `places` while it is open, and is refused if none is free."""

    def __init__(self, events: AsyncGenerator[str, None], places: asyncio.Semaphore) -> None:
        super().__init__(events, media_type="text/event-stream", headers=UNBUFFERED)
        self._events, self._places = events, places

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._places.locked():
            raise HTTPException(503, "Too many streams are open. Close one.", {"retry-after": "5"})
        async with self._places, aclosing(self._events):
            await super().__call__(scope, receive, send)


class Broadcast:
    """The latest state, encoded once for all readers. There is no queue: a slow reader skips to the latest."""

    def __init__(self, most_readers: int) -> None:
        self._places = asyncio.Semaphore(most_readers)
        self._changed = asyncio.Event()
        self._event = ""

    def publish(self, state: object) -> None:
        event = f"data: {json.dumps(state, separators=(',', ':'))}\n\n"
        if event != self._event:
            self._event = event
            self._changed.set()  # wakes those who wait now
            self._changed.clear()

    def stream(self, allowed: Callable[[], object] = lambda: True) -> EventStream:
        """Sends the state now and at each change, and a `beat` in each quiet second, while `allowed()`."""
        return EventStream(self._events(allowed), self._places)

    async def _events(self, allowed: Callable[[], object]) -> AsyncGenerator[str, None]:
        sent = ""
        while allowed():
            fresh, sent = self._event is not sent, self._event
            yield sent if fresh else "event: beat\ndata: {}\n\n"
            await asyncio.sleep(REST_SECONDS)
            if self._event is sent:
                with suppress(TimeoutError):
                    async with asyncio.timeout(BEAT_SECONDS - REST_SECONDS):
                        await self._changed.wait()
