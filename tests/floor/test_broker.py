"""What the uplink owes a broker, and what it tells of one."""

import socket
from contextlib import contextmanager
from threading import Event, Thread

import pytest

from controller.floor.broker import Broker
from controller.floor.mosquitto import OPEN_TO_ALL, Mosquitto
from controller.problem import Problem
from controller.settings.floor import Floor
from tests.rigs.floor import need_mosquitto
from tests.rigs.processes import shoectl, until

CONNECT, PUBLISH = 1, 3


@contextmanager
def publishing(url, payloads):
    """Publishes them at QoS 1, and then one more at QoS 0, at each connection."""
    stop = Event()
    broker = Broker(Floor(broker=url), "test", stop)

    def work():
        for payload in payloads:
            broker.publish("t", payload, qos=1)
        broker.publish("t", "status", qos=0)
        while not stop.is_set():
            broker.wait(0.01)

    thread = Thread(target=broker.keep_up, args=([], print, work))
    thread.start()
    try:
        yield broker
    finally:
        stop.set()
        thread.join()


@contextmanager
def scripted_broker(payloads, properties=b""):
    """The test speaks for the broker, since Mosquitto acknowledges too quickly to show what is in flight."""
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        publishing(f"mqtt://127.0.0.1:{server.getsockname()[1]}", payloads) as broker,
        server.accept()[0] as connection,
    ):
        connection.settimeout(10)
        assert packet(connection)[0] == CONNECT
        connection.sendall(bytes([0x20, 3 + len(properties), 0, 0, len(properties)]) + properties)
        yield broker, connection


def packet(connection):
    """Its type, and its body, which must be short."""
    first, length = (connection.recv(1)[0] for _ in range(2))
    return first >> 4, connection.recv(length, socket.MSG_WAITALL)


def test_no_more_records_are_in_flight_than_the_brokers_receive_maximum():
    with scripted_broker("abcde", properties=b"\x21\x00\x02") as (broker, connection):
        first, second, status = (packet(connection)[1] for _ in range(3))
        assert status.endswith(b"status")
        sent = [first, second]
        for at in range(5):
            assert broker.unacknowledged
            connection.sendall(b"\x40\x02" + sent[at][3:5])
            if len(sent) < 5:
                sent.append(packet(connection)[1])
        until(lambda: not broker.unacknowledged)
        assert bytes(body[-1] for body in sent) == b"abcde"


def test_the_brokers_own_words_for_a_disconnect_are_told(caplog):
    with scripted_broker("") as (broker, connection):
        assert packet(connection)[0] == PUBLISH
        connection.sendall(b"\xe0\x0b\x98\x09\x1f\x00\x06banned")
        until(lambda: caplog.text)
        assert "ended the connection (Administrative action: 'banned')" in broker.problem


def test_mosquittos_reason_for_a_disconnect_is_told(tmp_path, caplog):
    need_mosquitto()
    settings = f"max_packet_size 100\n{OPEN_TO_ALL}"
    with Mosquitto(tmp_path, settings) as mosquitto, publishing(mosquitto.url, ["x" * 200]):
        # A write can meet the closed line before the reason is read. Then the next try tells it.
        assert until(lambda: "ended the connection (Packet too large)" in caplog.text)


def test_a_frozen_broker_is_told_in_words(monkeypatch, caplog):
    monkeypatch.setattr("controller.floor.broker.KEEPALIVE_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        port = frozen.getsockname()[1]
        with publishing(f"mqtt://127.0.0.1:{port}", ""), publishing(f"mqtts://127.0.0.1:{port}", ""):
            until(lambda: len(caplog.messages) >= 2)
    assert ["did not answer in time" in message for message in caplog.messages[:2]] == [True, True]


@pytest.mark.parametrize(
    ("url", "safe"),
    [
        ("mqtt://broker.casino.example", False),
        ("mqtt://10.0.0.5", False),
        ("mqtts://10.0.0.5", True),
        ("mqtt://localhost", True),
        ("mqtt://[::1]", True),
    ],
)
def test_a_password_goes_to_another_machine_only_by_tls(tmp_path, url, safe):
    """A Broker connects only in `keep_up`, so nothing is sent here."""
    (tmp_path / "credentials").write_text("B07:secret")
    floor = Floor(broker=url, credentials=tmp_path / "credentials")
    if safe:
        assert Broker(floor, "test", Event()).problem.startswith("Connecting")
    else:
        with pytest.raises(Problem, match="mqtts://"):
            Broker(floor, "test", Event())


def test_check_refuses_a_plain_password_too(tmp_path):
    (config := tmp_path / "table.toml").write_text('[floor]\nbroker = "mqtt://10.0.0.5"\ncredentials = "c"')
    done = shoectl("check", "--config", config)
    assert (done.returncode, "could read the password" in done.stderr) == (2, True)
