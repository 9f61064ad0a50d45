"""`shoectl demo --tables N`: tables and their uplinks on threads, a Mosquitto of our own, and the pit view."""

import logging
import signal
import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event

import typer

from controller.cli.shared.assembly import assemble
from controller.cli.trying.demo.staff import Staff
from controller.cli.trying.demo.stage import Stage, listening
from controller.daemon.inbox import Inbox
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
from drivers.simulated.cable import Pty

MOST_TABLES = 40  # each takes some twenty descriptors, and a process commonly has 1024
ARRIVAL_SECONDS = 60


def floor_demo(
    stage: Stage, *, tables: int, coups: int | None, pace: float, seed: int, port: int | None
) -> None:
    if tables > MOST_TABLES:
        raise Problem(f"The demo runs up to {MOST_TABLES} tables. Give --tables a smaller number.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logging.getLogger("controller").setLevel(logging.ERROR)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="shoectl-")))
        broker = stack.enter_context(Mosquitto(folder))
        pit = _config(stage, folder / "pit", broker.url, port)
        stack.enter_context(_pit_view(pit, or_any_port=port is None))
        print(f"Records   mosquitto_sub -h 127.0.0.1 -p {broker.port} -t 'shoectl/v1/+/records'")
        print(f"Dealing at {counted(tables, 'table')} (seed {seed}). Ctrl-C ends it.", flush=True)

        threads, stop = stack.enter_context(ThreadPoolExecutor(4 * tables)), Event()
        stack.callback(stop.set)
        configs = [_config(stage, folder / f"B{number:02}", broker.url) for number in range(1, tables + 1)]
        plays: list[Future[None]] = []
        for number, config in enumerate(configs):
            plays.append(
                threads.submit(
                    _play,
                    config,
                    threads,
                    stop,
                    reader=stage.reader,
                    coups=coups,
                    pace=pace,
                    seed=seed + number,
                )
            )
            threads.submit(Uplink(config, config.journal.path, config.journal.path.parent, stop).run)
        for play in plays:
            play.result()

        made, deadline = sum(map(_records, configs)), time.monotonic() + ARRIVAL_SECONDS
        while (stored := _stored(pit.pit.store)) < made and time.monotonic() < deadline:
            time.sleep(0.1)
        print(f"The tables made {made} records, and the pit has {stored}.")
        if stored != made:
            raise typer.Exit(1)


def _config(stage: Stage, folder: Path, broker: str, port: int | None = None) -> Config:
    folder.mkdir()
    table = {"id": folder.name, "name": ""}
    return stage.set(
        folder / "table.toml", {"table": table, "floor": {"broker": broker}, "pit": listening(port)}
    )


@contextmanager
def _pit_view(config: Config, or_any_port: bool) -> Iterator[None]:
    pin = fresh_pin()
    Supervisors(config.pit.supervisors).add("demo", pin)
    with (
        Store(config.pit.store) as store,
        serving(pit_app(config.pit, config.floor, store), config.pit, or_any_port) as url,
    ):
        print(f"Pit view  {url}   name demo, PIN {pin}")
        yield


def _play(
    config: Config,
    threads: ThreadPoolExecutor,
    stop: Event,
    *,
    reader: str,
    coups: int | None,
    pace: float,
    seed: int,
) -> None:
    inbox = Inbox()
    with closing(Pty(Path(config.reader.port))) as pty, assemble(config, inbox) as daemon:
        staff = Staff(config, daemon.status, inbox, pty, reader=reader, seed=seed, pace=pace)

        def deal() -> None:
            if not stop.wait(Random(seed).uniform(0, 60 / pace) if pace else 0):  # or all would deal in step
                staff.play(coups)

        def send_home() -> None:
            stop.wait()
            staff.stop()

        dealing = threads.submit(deal)
        threads.submit(send_home)
        daemon.run()
        staff.stop()
        dealing.result()


def _records(config: Config) -> int:
    outbox, count = Outbox.at(config.journal.path, config.table.id, 0), 0
    while outbox.behind:
        count += len(outbox.read())
    return count


def _stored(path: Path) -> int:
    with closing(sqlite3.connect(path)) as db:
        return int(db.execute("SELECT count(*) FROM records").fetchone()[0])
