"""The tables that are timed: one left in peace, and one with every other program at work beside it."""

import subprocess
import tempfile
import threading
from contextlib import contextmanager

from controller.floor.mosquitto import Mosquitto
from tests.benchmarks.latency import Race
from tests.rigs.board import ANY_PORT, open_streams, running_board
from tests.rigs.floor import floor_section, uplink
from tests.rigs.processes import SHOECTL, Process, Rig


@contextmanager
def table(folder, more=""):
    rig = Rig(tempfile.mkdtemp(dir=folder), "angel-eye", more)
    try:
        yield rig
    finally:
        rig.__exit__()


@contextmanager
def again_and_again(*arguments):
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            subprocess.run([*SHOECTL, *arguments], capture_output=True, check=True)

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
        assert thread.is_alive(), f"{arguments[0]} failed"
    finally:
        stop.set()
        thread.join()


@contextmanager
def quiet_race(folder, **options):
    with table(folder) as rig, Race(rig, **options) as race:
        yield race


@contextmanager
def race_under_load(folder, **options):
    with (
        Mosquitto(folder) as broker,
        table(folder, ANY_PORT + floor_section(broker)) as rig,
        Race(rig, **options) as race,
        uplink(rig.config),
        running_board(rig.config) as (_, url),
        open_streams(url, 200),
        Process(rig.folder / "events", *SHOECTL, "events", "--follow", "-c", rig.config),
        again_and_again("export", "-c", rig.config),
        again_and_again("verify", "-c", rig.config),
    ):
        yield race
