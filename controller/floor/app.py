"""The pit view: one thread listens to the broker, and the event loop serves what it has heard."""

import asyncio
import logging
import secrets
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Any

from pydantic import Field
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from controller.floor.broker import Broker
from controller.floor.messages import Topic
from controller.floor.overview import Overview
from controller.floor.passes import KeptPasses
from controller.floor.pit import Pit
from controller.floor.store import Store
from controller.problem import Problem
from controller.settings import floor as settings
from controller.web.guards import Body, authority_routes, file_route, guarded, read_body, static_routes
from controller.web.signin import SignIns
from controller.web.streams import Broadcast
from controller.web.supervisors import Supervisors

if TYPE_CHECKING:
    from paho.mqtt.client import MQTTMessage

log = logging.getLogger(__name__)

STATIC = Path(__file__).with_name("static")
TICK_SECONDS = 0.1
MOST_STREAMS = 32
FAULT_SECONDS = 10  # how long a fault of the store stays on the page


class Acknowledgement(Body):
    alarm: int = Field(ge=0, lt=2**53)


class Listener:
    def __init__(self, floor: settings.Floor, store: Store) -> None:
        self._store, self._pit = store, Pit(store)
        self._overview = Overview(self._pit, store)
        self._lock, self._stop = Lock(), Event()
        self._broker = Broker(floor, f"shoectl-pit-{secrets.token_hex(4)}", self._stop)
        self._fault, self._fault_until = "", 0.0
        topics = [topic.of("+") for topic in (Topic.STATUS, Topic.RECORDS, Topic.REFILL)]
        self._thread = Thread(target=self._broker.keep_up, args=(topics, self._hear, self._work), daemon=True)

    @contextmanager
    def running(self) -> Iterator[None]:
        self._thread.start()
        try:
            yield
        finally:
            self._stop.set()
            self._thread.join()
            with self._turn():
                self._store.commit()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """A full disk must not take the misdeals off the page. What it cannot store will be asked for again."""
        with self._lock:
            try:
                yield
            except sqlite3.Error as error:
                self._store.rollback()
                self._fault = f"Cannot write {self._store.path}: {error}. Check the disk."
                if time.monotonic() > self._fault_until:
                    log.error("%s", self._fault)
                self._fault_until = time.monotonic() + FAULT_SECONDS

    def _hear(self, message: "MQTTMessage") -> None:
        with self._turn():
            self._pit.hear(message.topic, bytes(message.payload), message.retain)

    def _work(self) -> None:
        tick_at = 0.0
        while not self._stop.is_set():
            self._broker.wait(TICK_SECONDS)
            if time.monotonic() >= tick_at:
                tick_at = time.monotonic() + TICK_SECONDS
                with self._turn():
                    self._store.commit()
                    for topic, payload in self._pit.asks():
                        self._broker.publish(topic, payload, qos=0)

    def floor(self) -> dict[str, Any]:
        deaf = (
            self._broker.problem if self._thread.is_alive() else "The pit has stopped listening. Restart it."
        )
        with self._turn():
            fault = self._fault if time.monotonic() < self._fault_until else None
            return self._overview.floor() | {"deaf": deaf, "fault": fault}
        lists = ("alarms", "misdeals", "tables", "recent", "acknowledged")
        nothing: dict[str, Any] = {"now": 0, "dropped": {}, "unknown": 0} | {name: [] for name in lists}
        return nothing | {"deaf": self._fault, "fault": self._fault}  # an empty floor must not pass for live

    def read(self, ask: Callable[[Overview], dict[str, Any]]) -> dict[str, Any]:
        with self._turn():
            return ask(self._overview)
        raise Problem(self._fault)

    def acknowledge(self, alarm: int, by: str) -> None:
        with self._turn():
            self._store.acknowledge(alarm, by)
            self._store.commit()
            return
        raise Problem(self._fault)


def pit_app(site: settings.Pit, floor: settings.Floor, store: Store) -> ASGIApp:
    listener, stream = Listener(floor, store), Broadcast(MOST_STREAMS)
    passes = KeptPasses(store.path.with_name(f"{store.path.name}.sign-ins"))
    sign_ins = SignIns(Supervisors(site.supervisors), site.sign_in_minutes, clock=time.time, passes=passes)

    async def broadcast() -> None:
        """At once for a misdeal or an alarm. The tables, which are the bulk, wait for `now` to tick."""
        told = None
        while True:
            floor = listener.floor()
            if (news := floor | {"tables": None}) != told:
                told = news
                stream.publish(floor)
            await asyncio.sleep(TICK_SECONDS)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        with listener.running():
            task = asyncio.create_task(broadcast())
            yield
            task.cancel()

    async def state(request: Request) -> Response:
        sign_ins.require(request)
        return JSONResponse(listener.floor())

    async def events(request: Request) -> Response:
        sign_ins.require(request)
        return stream.stream(lambda: sign_ins.who(request))

    async def recent(request: Request) -> Response:
        sign_ins.require(request)
        return JSONResponse(listener.read(Overview.recent))

    async def table(request: Request) -> Response:
        sign_ins.require(request)
        return JSONResponse(listener.read(lambda overview: overview.table(request.path_params["table"])))

    async def acknowledge(request: Request) -> Response:
        name = sign_ins.require(request)
        listener.acknowledge((await read_body(request, Acknowledgement)).alarm, name)
        return JSONResponse({})

    routes = [
        file_route("/", STATIC / "pit.html"),
        Route("/api/floor", state),
        Route("/api/floor/events", events),
        Route("/api/recent", recent),
        Route("/api/tables/{table}", table),
        Route("/api/acknowledgements", acknowledge, methods=["POST"]),
        *sign_ins.routes,
        *static_routes(STATIC),
        *authority_routes(site),
    ]
    return guarded(routes, site.hosts, lifespan)
