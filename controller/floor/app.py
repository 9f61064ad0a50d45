"""The pit view: one thread listens to the broker, and the event loop serves what it has heard."""

import asyncio
import logging
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Lock, Thread

from starlette.types import ASGIApp

from controller.floor.broker import Broker
from controller.floor.messages import Count, Json, Topic
from controller.floor.overview import Overview
from controller.floor.pit import Pit
from controller.floor.store import Store
from controller.problem import Problem
from controller.settings import floor as settings
from controller.web.guards import Body, file_routes, guarded
from controller.web.signin import SignIns
from controller.web.streams import Broadcast
from controller.web.supervisors import Supervisors

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
MOST_STREAMS = 32
FAULT_SECONDS = 10  # how long a fault of the store stays on the page
STOPPED = "The pit has stopped listening. Restart it."


class Acknowledgement(Body):
    alarm: Count


class Listener:
    """Its thread and the event loop take turns with the pit and the store."""

    def __init__(self, floor: settings.Floor, store: Store) -> None:
        self.stream = Broadcast(MOST_STREAMS)
        self._store, self._pit = store, Pit(store)
        self._overview = Overview(self._pit, store)
        self._lock, self._stop = Lock(), Event()
        self._broker = Broker(floor, f"shoectl-pit-{secrets.token_hex(4)}", self._stop)
        self._fault, self._fault_until = "", 0.0
        topics = [topic.of("+") for topic in (Topic.STATUS, Topic.RECORDS, Topic.REFILL)]
        self._thread = Thread(target=self._broker.keep_up, args=(topics, self._hear, self._work), daemon=True)

    async def run(self) -> None:
        """Sends a misdeal or an alarm to the pages at once. The tables are large, so they wait for `now` to change."""
        self._thread.start()
        try:
            told = None
            while True:
                floor = await self.floor()
                if (news := floor | {"tables": None}) != told:
                    told = news
                    self.stream.publish(floor)
                await asyncio.sleep(TICK_SECONDS)
        finally:
            self.stream.publish({"deaf": STOPPED})
            self._stop.set()
            self._thread.join()
            with suppress(Problem), self._turn():
                self._store.commit()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """If the store fails, the pit goes on showing misdeals, and later asks again for the records that it lost."""
        with self._lock:
            try:
                yield
            except sqlite3.Error as error:
                self._store.rollback()
                self._fault = f"Cannot write {self._store.path}: {error}. Check the disk."
                if time.monotonic() > self._fault_until:
                    log.error("%s", self._fault)
                self._fault_until = time.monotonic() + FAULT_SECONDS
                raise Problem(self._fault) from None

    def _hear(self, topic: str, payload: bytes, retained: bool) -> None:
        with suppress(Problem), self._turn():
            self._pit.hear(topic, payload, retained)

    def _work(self) -> None:
        tick_at = 0.0
        while not self._stop.is_set():
            self._broker.wait(TICK_SECONDS)
            if time.monotonic() >= tick_at:
                tick_at = time.monotonic() + TICK_SECONDS
                with suppress(Problem), self._turn():
                    self._store.commit()
                    for topic, payload in self._pit.asks():
                        self._broker.publish(topic, payload, qos=0)

    async def floor(self) -> Json:
        deaf = self._broker.problem if self._thread.is_alive() else STOPPED
        with suppress(Problem), self._turn():
            fault = self._fault if time.monotonic() < self._fault_until else None
            return self._overview.floor() | {"deaf": deaf, "fault": fault}
        return {"deaf": self._fault, "fault": self._fault}

    async def recent(self) -> Json:
        with self._turn():
            return self._overview.recent()

    async def table(self, table: str) -> Json:
        with self._turn():
            return self._overview.table(table)

    async def acknowledge(self, by: str, body: Acknowledgement) -> Json:
        with self._turn():
            self._store.acknowledge(body.alarm, by)
            self._store.commit()
        return {}


def pit_app(site: settings.Pit, floor: settings.Floor, store: Store) -> ASGIApp:
    listener = Listener(floor, store)
    kept = store.path.with_name(f"{store.path.name}.sign-ins")  # or a restart would sign out the wall monitor
    staff = SignIns(Supervisors(site.supervisors), site.sign_in_minutes, time.time, kept)
    routes = [
        *file_routes(site, Path(__file__).with_name("static"), {"/": "pit.html"}),
        *staff.routes,
        staff.get("/api/floor", listener.floor),
        staff.stream("/api/floor/events", listener.stream),
        staff.get("/api/recent", listener.recent),
        staff.get("/api/tables/{table}", listener.table),
        staff.post("/api/acknowledgements", Acknowledgement, listener.acknowledge),
    ]
    return guarded(routes, site.hosts, listener.run)
