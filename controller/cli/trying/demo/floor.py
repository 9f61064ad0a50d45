"""`shoectl demo --tables N`: tables and their uplinks on threads, a Mosquitto of our own, and the pit view."""

import logging
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Event

import typer

from controller.cli.shared.assembly import assemble
from controller.daemon.inbox import Inbox
from controller.demo.staff import Staff
from controller.demo.stage import Stage
from controller.floor.app import pit_app
from controller.floor.mosquitto import Mosquitto
from controller.floor.outbox import Outbox
from controller.floor.store import Store
from controller.floor.uplink import Uplink
from controller.problem import Problem
from controller.reports.lines import counted
from controller.settings.config import Config
from controller.web.server import serving
from controller.web.supervisors import Supervisors, fresh_pin

MOST_TABLES = 40  # each takes some twenty descriptors, and a process commonly has 1024
ARRIVAL_SECONDS = 60


def floor_demo(stage: Stage, folder: Path, tables: int) -> None:
    if tables > MOST_TABLES:
        raise Problem(f"The demo runs up to {MOST_TABLES} tables. Give --tables a smaller number.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logging.getLogger("controller").setLevel(logging.ERROR)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        broker = stack.enter_context(Mosquitto(folder))
        pit, pin = stage.set(folder / "pit.toml", floor={"broker": broker.url}, pit=stage.site), fresh_pin()
        Supervisors(pit.pit.supervisors).add("demo", pin)
        store = stack.enter_context(Store(pit.pit.store))
        url = stack.enter_context(serving(pit_app(pit.pit, pit.floor, store), pit.pit, stage.port is None))
        print(f"Pit view  {url}   name demo, PIN {pin}")
        print(f"Records   mosquitto_sub -h 127.0.0.1 -p {broker.port} -t 'shoectl/v1/+/records'")
        print(f"Dealing at {counted(tables, 'table')} (seed {stage.seed}). Ctrl-C ends it.", flush=True)

        threads, stop = stack.enter_context(ThreadPoolExecutor(2 * tables)), Event()
        stack.callback(stop.set)
        plays, configs = [], []
        for number in range(tables):
            home = folder / f"B{number + 1:02}"
            home.mkdir()
            table: dict[str, object] = {"id": home.name, "name": ""}
            config, inbox = stage.set(home / "table.toml", table=table, floor={"broker": broker.url}), Inbox()
            stack.callback(inbox.close)
            configs.append(config)
            plays.append(threads.submit(_play, stage._replace(seed=stage.seed + number), config, inbox))
            threads.submit(Uplink(config, config.journal.path, config.journal.path.parent, stop).run)
        for play in plays:
            play.result()

        made = sum(map(_records, configs))
        deadline = time.monotonic() + ARRIVAL_SECONDS
        while (stored := _stored(pit.pit.store)) < made and time.monotonic() < deadline:
            time.sleep(0.1)
        print(f"The tables made {made} records, and the pit has {stored}.")
        if stored != made:
            raise typer.Exit(1)


def _play(stage: Stage, config: Config, inbox: Inbox) -> None:
    with assemble(config, inbox) as daemon:
        Staff(stage, config, daemon.status, inbox).work(daemon.run)


def _records(config: Config) -> int:
    outbox, count = Outbox.at(config.journal.path, config.table.id, 0), 0
    while outbox.behind:
        count += len(outbox.read())
    return count


def _stored(path: Path) -> int:
    with closing(sqlite3.connect(path)) as db:
        return int(db.execute("SELECT count(*) FROM records").fetchone()[0])
