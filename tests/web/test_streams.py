import asyncio

import pytest
from starlette.exceptions import HTTPException

from controller.web.streams import Broadcast
from tests.rigs.visitor import run_apart


class Reader:
    """Takes one event at a time, when the test asks."""

    def __init__(self, broadcast):
        self._asked, self._events, self._gone = asyncio.Semaphore(0), asyncio.Queue(), asyncio.Event()
        self._task = asyncio.create_task(broadcast.stream()({"type": "http"}, self._receive, self._send))

    async def _receive(self):
        await self._gone.wait()
        return {"type": "http.disconnect"}

    async def _send(self, message):
        if message.get("body"):
            self._events.put_nowait(message["body"])
            await self._asked.acquire()

    async def read(self):
        event = await self._events.get()
        self._asked.release()
        return event

    async def leave(self):
        self._gone.set()
        await self._task


def test_a_reader_that_falls_behind_skips_to_the_latest_and_delays_nobody():
    async def play():
        broadcast = Broadcast(2)
        broadcast.publish(0)
        slow, quick = Reader(broadcast), Reader(broadcast)
        assert await quick.read() == b"data: 0\n\n"
        for state in (1, 2, 3):
            broadcast.publish(state)
            assert await quick.read() == b"data: %d\n\n" % state
        assert [await slow.read(), await slow.read()] == [b"data: 0\n\n", b"data: 3\n\n"]

    run_apart(play())


def test_an_unchanged_state_is_only_a_beat():
    async def play():
        broadcast = Broadcast(1)
        broadcast.publish("two\n\nlines")
        reader = Reader(broadcast)
        assert await reader.read() == b'data: "two\\n\\nlines"\n\n'
        broadcast.publish("two\n\nlines")
        assert await reader.read() == b"event: beat\ndata: {}\n\n"

    run_apart(play())


def test_places_are_limited_and_given_back():
    async def play():
        broadcast = Broadcast(1)
        broadcast.publish(0)
        reader = Reader(broadcast)
        await reader.read()
        with pytest.raises(HTTPException, match="Too many streams"):
            await Reader(broadcast).leave()
        await reader.leave()
        assert await Reader(broadcast).read() == b"data: 0\n\n"

    run_apart(play())
