"""Server-sent events. There is no queue: a reader that falls behind skips to the latest state."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

BEAT_SECONDS = 1.0
REST_SECONDS = 0.1  # after each event, so that a burst of changes costs one
UNBUFFERED = {"x-accel-buffering": "no"}  # or nginx would hold each event back


class Broadcast:
    """The latest state, encoded once for all its readers. Use it from the event loop only."""

    def __init__(self, most_readers: int) -> None:
        self._most_readers = most_readers
        self._readers: set[asyncio.Event] = set()
        self._event = b""

    def publish(self, state: object) -> None:
        event = b"data: " + json.dumps(state, separators=(",", ":")).encode() + b"\n\n"
        if event != self._event:
            self._event = event
            for changed in self._readers:
                changed.set()

    def stream(self, allowed: Callable[[], object] = lambda: True) -> Response:
        """The state now and at each change, and a `beat` event in each quiet second, while `allowed()`."""
        if len(self._readers) >= self._most_readers:
            raise HTTPException(503, "Too many streams are open. Close one.", {"retry-after": "5"})
        changed = asyncio.Event()
        self._readers.add(changed)
        return EventStream(self._events(changed, allowed), lambda: self._readers.discard(changed))

    async def _events(self, changed: asyncio.Event, allowed: Callable[[], object]) -> AsyncIterator[bytes]:
        sent = b""
        while allowed():
            changed.clear()
            fresh, sent = self._event is not sent, self._event
            yield sent if fresh else b"event: beat\ndata: {}\n\n"
            await asyncio.sleep(REST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_SECONDS - REST_SECONDS):
                    await changed.wait()


class EventStream(StreamingResponse):
    """Calls `leave` however it ends. A generator's own `finally` would wait for the collector."""

    def __init__(self, events: AsyncIterator[bytes | str], leave: Callable[[], None]) -> None:
        super().__init__(events, media_type="text/event-stream", headers=UNBUFFERED)
        self._leave = leave

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._leave()
