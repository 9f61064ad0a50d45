"""The connection to the broker. Its owner's thread does all the work, in `wait`; paho starts none."""

import logging
import math
import random
import select
import socket
import ssl
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event
from typing import Any

from controller.problem import Problem
from controller.settings.floor import Floor

try:
    from paho.mqtt.client import Client, DisconnectFlags
    from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
    from paho.mqtt.packettypes import PacketTypes
    from paho.mqtt.properties import Properties
    from paho.mqtt.reasoncodes import ReasonCode
except ImportError:
    raise Problem(
        "The floor needs paho-mqtt. Install shoectl with its `floor` extra: in its folder, pip install '.[floor]'"
    ) from None

log = logging.getLogger(__name__)

KEEPALIVE_SECONDS = 10
RETRY_SECONDS = (0.5, 1.5)  # at random, so that a floor of tables does not come back at one instant
MOST_IN_FLIGHT = 20  # paho's own limit
PROOF_SECONDS = 1  # the log says "Connected" only after this long, because a refusal may be on its way

Hear = Callable[[str, bytes, bool], None]  # takes a topic, a payload, and whether it was retained


class Lost(Exception):
    """The connection is of no more use."""


class Broker:
    """It asks the broker to keep no session, because the journals have every record."""

    def __init__(self, floor: Floor, client_id: str, stop: Event) -> None:
        self.problem: str | None = f"Connecting to {floor.broker}."
        self._in_flight: set[int] = set()
        self._waiting: deque[tuple[str, str, bool]] = deque()
        self._floor, self._client_id, self._stop = floor, client_id, stop
        self._window = 0  # how many may be in flight
        self._credentials = floor.read_credentials()
        self._tls = _tls(floor.ca_certificate) if floor.tls else None

    @property
    def unacknowledged(self) -> int:
        return len(self._in_flight) + len(self._waiting)

    def keep_up(
        self, topics: Sequence[str], hear: Hear, work: Callable[[], None], will: tuple[str, str] | None = None
    ) -> None:
        """Connects, subscribes and calls `work`, again and again until stopped. `work` must keep calling `wait`."""
        told = None
        while not self._stop.is_set():
            self._client: Client = self._new_client(hear, will)
            try:
                self._connect(topics)
                work()
            except (Lost, OSError) as error:
                self.problem = f"{self._floor.broker}: {_explain(error)}"
                if (self._proved or self.problem != told) and not self._stop.is_set():
                    log.warning("%s Trying again.", self.problem)
                told = self.problem
            finally:
                self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))
                if connection := self._client.socket():
                    connection.close()
            self._stop.wait(random.uniform(*RETRY_SECONDS))

    def _new_client(self, hear: Hear, will: tuple[str, str] | None) -> Client:
        # Version 5, because only it says when the broker has refused a message.
        client = Client(CallbackAPIVersion.VERSION2, self._client_id, protocol=MQTTProtocolVersion.MQTTv5)
        self._in_flight.clear()
        self._waiting.clear()
        self._lost, self._proved, self._proved_at = "", False, math.inf
        client.on_message = lambda _client, _data, got: hear(got.topic, bytes(got.payload), got.retain)
        client.on_connect = self._connected
        client.on_disconnect = self._disconnected
        client.on_subscribe = lambda _client, _data, _mid, codes, _more: self._judge("a subscription", *codes)
        client.on_publish = self._acknowledged
        if self._credentials:
            client.username_pw_set(*self._credentials)
        if self._tls:
            client.tls_set_context(self._tls)
        if will:
            client.will_set(*will, qos=1, retain=True)
        return client

    def _connect(self, topics: Sequence[str]) -> None:
        self._client.connect(*self._floor.address, KEEPALIVE_SECONDS, clean_start=True)
        while not self._client.is_connected():
            if self._stop.is_set():
                raise Lost
            self.wait(0.1)
        if isinstance(connection := self._client.socket(), socket.socket):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for topic in topics:
            self._client.subscribe(topic, qos=1)
        self.problem, self._proved_at = None, time.monotonic() + PROOF_SECONDS

    def _judge(self, what: str, *codes: ReasonCode) -> None:
        if refusal := next((code for code in codes if code.is_failure), None):
            fix = "Check floor.credentials, and the broker's passwords and ACL."
            self._lost = f"The broker refused {what} ({refusal}). {fix}"

    def _connected(
        self, _client: Client, _data: Any, _flags: Any, code: ReasonCode, more: Properties | None
    ) -> None:
        self._judge("the sign-in", code)
        # The broker may allow fewer (MQTT 5, 4.9), and paho cannot change its own limit once connected.
        self._window = min(getattr(more, "ReceiveMaximum", MOST_IN_FLIGHT), MOST_IN_FLIGHT)

    def _disconnected(
        self, _client: Client, _data: Any, flags: DisconnectFlags, code: ReasonCode, more: Properties | None
    ) -> None:
        if flags.is_disconnect_packet_from_server:
            words = f": {said[:200]!r}" if (said := getattr(more, "ReasonString", "")) else ""
            self._lost = f"The broker ended the connection ({code}{words}). See its log."
        elif code == "Keep alive timeout":
            self._lost = self._lost or _explain(TimeoutError())

    def _acknowledged(self, _client: Client, _data: Any, mid: int, code: ReasonCode, _more: Any) -> None:
        self._judge("a record", code)
        self._in_flight.discard(mid)

    def publish(self, topic: str, payload: str, *, qos: int, retain: bool = False) -> None:
        if qos:
            self._waiting.append((topic, payload, retain))
            self._send_waiting()
        else:
            self._client.publish(topic, payload, qos, retain)

    def _send_waiting(self) -> None:
        while self._waiting and len(self._in_flight) < self._window:
            topic, payload, retain = self._waiting.popleft()
            self._in_flight.add(self._client.publish(topic, payload, 1, retain).mid)

    def wait(self, seconds: float) -> None:
        """Returns as soon as something has been heard. paho's own loop cannot use a descriptor above 1023."""
        client = self._client
        if connection := client.socket():
            poll = select.poll()
            poll.register(connection.fileno(), select.POLLIN | (select.POLLOUT if client.want_write() else 0))
            if (isinstance(connection, ssl.SSLSocket) and connection.pending()) or poll.poll(seconds * 1000):
                client.loop_read()
                client.loop_write()
            client.loop_misc()
            self._send_waiting()
        if self._lost or not client.socket():
            raise Lost(self._lost or "The connection ended. If it always does, see if the port wants TLS.")
        if not self._proved and time.monotonic() >= self._proved_at:
            log.info("Connected to %s.", self._floor.broker)
            self._proved = True


def _explain(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"Its certificate is not trusted ({error.verify_message}). Check floor.ca_certificate, "
            "the clock, and that the certificate has the name in floor.broker."
        )
    if isinstance(error, TimeoutError):
        return "It did not answer in time. Check the network, and that the broker is running."
    if isinstance(error, OSError):
        return f"{error.strerror or error}. Check that the broker is running, and floor.broker."
    return str(error)


def _tls(authority: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authority)
    except OSError as error:
        cause = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise Problem(
            f"floor.ca_certificate: {authority}: {cause}. Name a PEM file that this user can read."
        ) from None
