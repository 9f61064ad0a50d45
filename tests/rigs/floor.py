"""A real Mosquitto on a free loopback port, and the floor's programs in processes of their own.

`with Mosquitto(folder) as broker:` gives `broker.url` outside pytest too.
"""

import json
import os
import re
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest
from paho.mqtt.publish import multiple

from controller.floor.app import pit_app
from controller.floor.messages import HEARTBEAT_SECONDS
from controller.floor.mosquitto import Mosquitto, program
from controller.floor.store import Store
from controller.problem import Problem
from controller.settings.load import load
from controller.web.server import serving
from tests.rigs.processes import SHOECTL, Process, until
from tests.rigs.visitor import Visitor, enrol, hashing_once

LABELS = ("part", "hash", "sealed", "id", "previous", "unsealed")


def need_mosquitto():
    try:
        program()
    except Problem:
        if os.environ.get("CI"):
            pytest.fail("mosquitto is not installed, and CI skips nothing")
        pytest.skip("mosquitto is not installed (apt install mosquitto mosquitto-clients)")


@pytest.fixture
def broker(tmp_path):
    need_mosquitto()
    with Mosquitto(tmp_path) as running:
        yield running


def floor_section(broker):
    return f'[floor]\nbroker = "{broker.url}"\n'


def bare(message):
    """The record, without what the uplink put beside it."""
    return {key: value for key, value in message.items() if key not in LABELS}


def uplink(config, heartbeat=HEARTBEAT_SECONDS):
    """It hears that its daemon has stopped only at a heartbeat, so a test of that may want a quick one."""
    program = f"from controller.floor import messages; messages.HEARTBEAT_SECONDS = {heartbeat}"
    program += "; from controller.cli.main import main; main()"
    return Process(
        config.with_name("uplink.log"), sys.executable, "-c", program, "uplink", "--config", config
    )


def publish(broker, topic, *payloads):
    if messages := [(f"shoectl/v1/{topic}", payload, 1) for payload in payloads]:
        multiple(messages, "127.0.0.1", broker.port)


def report(broker, desk, **status):
    """What a desk's uplink would send now."""
    publish(broker, f"{desk.table}/records", *map(json.dumps, desk.news()))
    publish(broker, f"{desk.table}/status", desk.status(**status).model_dump_json())


class Subscriber(Process):
    """`mosquitto_sub`, which has subscribed by the time that it is entered."""

    def __init__(self, folder, broker, topic="shoectl/v1/#"):
        address = ("-h", "127.0.0.1", "-p", broker.port)
        super().__init__(
            folder / "heard", "stdbuf", "-oL", "mosquitto_sub", *address, "-q", 1, "-d", "-v", "-t", topic
        )

    def __enter__(self):
        super().__enter__().wait_for("Subscribed")
        return self

    def heard(self, kind):
        return [json.loads(text) for text in re.findall(rf"^shoectl/v1/\S+/{kind} (.*)\n", self.output, re.M)]

    def last_status(self, **wanted):
        until(lambda: any(wanted.items() <= status.items() for status in self.heard("status")[-1:]))


class _Pit:
    """Has a `store` and a `url`."""

    _visitor = None

    @property
    def visitor(self):
        """Signed in. That outlasts a restart of the pit on the same port."""
        if not self._visitor or self._visitor.url != self.url:
            self._visitor = Visitor(self.url)
            assert self._visitor.sign_in().status == 200
        return self._visitor

    def wait(self, condition):
        """Waits for a state of the floor that `condition` likes, and returns it."""
        return until(lambda: condition(floor := self.visitor.get("/api/floor").json) and floor)

    def records(self, table):
        assert self.url  # by then the store is made
        with closing(sqlite3.connect(f"file:{self.store}?mode=ro", uri=True)) as db:
            rows = db.execute("SELECT record FROM records WHERE table_id = ? ORDER BY seq, part", (table,))
            return [json.loads(record) for (record,) in rows]


def _pit_config(folder, floor, port):
    enrol(folder)
    (config := folder / "pit.toml").write_text(f'[pit]\nlisten = "127.0.0.1:{port}"\n{floor}')
    return config


class PitProcess(Process, _Pit):
    def __init__(self, folder, floor, port=0):
        self.store = folder / "pit.db"
        super().__init__(folder / "pit.log", *SHOECTL, "pit", "--config", _pit_config(folder, floor, port))

    @property
    def url(self):
        return self.wait_for(r"is at (\S+)\n")[1]


@contextmanager
def pit_on_a_thread(folder, floor):
    """Quicker to start than a `PitProcess`, for a test that does not stop it."""
    config, pit = load(_pit_config(folder, floor, 0)), _Pit()
    pit.store = config.pit.store
    with (
        Store(pit.store) as store,
        hashing_once(),
        serving(pit_app(config.pit, config.floor, store), config.pit) as pit.url,
    ):
        yield pit
