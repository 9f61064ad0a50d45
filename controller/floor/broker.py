"""The connection to the broker. Its owner's thread does all the work, in `wait`; paho starts none."""

import logging
import random
import select
import socket
import ssl
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event
from typing import Any

from controller.problem import Problem
from controller.settings.floor import Floor
from controller.settings.text import KB, read_text

try:
    from paho.mqtt.client import Client, MQTTMessage
    from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
    from paho.mqtt.packettypes import PacketTypes
    from paho.mqtt.reasoncodes import ReasonCode
except ImportError:
    raise Problem(
        "The floor needs paho-mqtt. Install shoectl with its `floor` extra: in its folder, pip install '.[floor]'"
    ) from None

log = logging.getLogger(__name__)

KEEPALIVE_SECONDS = 10
RETRY_SECONDS = (0.5, 1.5)  # at random, so that a floor of tables does not come back at one instant


class Lost(Exception):
    """The connection is of no more use."""


class Broker:
    """Sessions are clean: whatever a broker might have kept, the journals have."""

    def __init__(self, floor: Floor, client_id: str, stop: Event) -> None:
        self.problem: str | None = f"Connecting to {floor.broker}."
        self.unacknowledged: set[int] = set()
        self._floor, self._client_id, self._stop = floor, client_id, stop
        self._credentials = read_credentials(floor.credentials) if floor.credentials else None
        self._tls = _tls(floor.ca_certificate) if floor.tls else None
        self._refusal = ""
        if self._credentials and not self._tls:
            log.warning('The password goes to the broker in the clear. Begin floor.broker with "mqtts://".')

    def keep_up(
        self,
        topics: Sequence[str],
        hear: Callable[[MQTTMessage], None],
        work: Callable[[], None],
        will: tuple[str, str] | None = None,
    ) -> None:
        """Until stopped: connects, subscribes, and calls `work`, which calls `wait` until either ends."""
        told = None
        while not self._stop.is_set():
            self._client = self._new_client(hear, will)
            try:
                self._connect(topics)
                if not self._refusal:  # or the same refusal would be news every second
                    log.info("Connected to %s.", self._floor.broker)
                    told = None
                self.problem, self._refusal = None, ""
                work()
            except (Lost, OSError) as error:
                self.problem = f"{self._floor.broker}: {_explain(error)}"
                if self.problem != told and not self._stop.is_set():
                    log.warning("%s Trying again.", told := self.problem)
            finally:
                self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))
                if connection := self._client.socket():
                    connection.close()
            self._stop.wait(random.uniform(*RETRY_SECONDS))

    def _new_client(self, hear: Callable[[MQTTMessage], None], will: tuple[str, str] | None) -> Client:
        # Version 5, because only it says when the broker has refused a message.
        client = Client(CallbackAPIVersion.VERSION2, self._client_id, protocol=MQTTProtocolVersion.MQTTv5)
        self.unacknowledged.clear()
        self._lost = ""
        client.on_message = lambda _client, _data, message: hear(message)
        client.on_connect = lambda _client, _data, _flags, code, _more: self._judge("the sign-in", code)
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

    def _judge(self, what: str, *codes: ReasonCode) -> None:
        for code in codes:
            if code.is_failure:
                self._lost = self._refusal = (
                    f"The broker refused {what} ({code}). Check floor.credentials, and the broker's passwords and ACL."
                )

    def _acknowledged(self, _client: Client, _data: Any, mid: int, code: ReasonCode, _more: Any) -> None:
        self._judge("a record", code)
        self.unacknowledged.discard(mid)

    def publish(self, topic: str, payload: str, *, qos: int, retain: bool = False) -> None:
        mid = self._client.publish(topic, payload, qos, retain).mid
        if qos:
            self.unacknowledged.add(mid)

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
        if self._lost or not client.socket():
            raise Lost(
                self._lost or "The connection ended. If it never lasts, see whether the port wants TLS."
            )


def _explain(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"Its certificate is not trusted ({error.verify_message}). Check floor.ca_certificate, "
            "the clock, and that the certificate has the name in floor.broker."
        )
    if isinstance(error, OSError):
        return f"{error.strerror or error}. Check that the broker is running, and floor.broker."
    return str(error)


def read_credentials(path: Path) -> tuple[str, str]:
    try:
        text = read_text(path, 4 * KB)
    except OSError as error:
        raise Problem(
            f"floor.credentials: {path}: {error.strerror}. Name a file that this user can read."
        ) from None
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    name, _, password = (part.strip() for part in "".join(lines).partition(":"))
    if len(lines) != 1 or not (name and password):
        raise Problem(f"floor.credentials: {path} must hold one line, NAME:PASSWORD. Write it again.")
    return name, password


def _tls(authority: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authority)
    except OSError as error:
        cause = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise Problem(
            f"floor.ca_certificate: {authority}: {cause}. Name a PEM file that this user can read."
        ) from None
