"""A serial device server, and the words that it sends before any of the reader's bytes.

The words are ser2net's: the refusals are from its port.c and dataxfer.c, and the banner is from Debian's config.
"""

import re
import socket
from contextlib import suppress

import serial
from serial import rfc2217
from serial.urlhandler import protocol_socket

BANNER = b"ser2net port "
REFUSALS = (
    b"Port already in use", b"Port's device ", b"Port closing", b"Port disabled", b"Port was deleted",
    b"port is shutting down", b"Device open failure", b"Accessed denied", b"kicked off",
)  # fmt: skip
CHECK = "Check that the reader is plugged into the server, and that no other program is using it."
IDLE_SECONDS = 3  # before the kernel asks a quiet server whether it is still there
DEAD_SECONDS = 6  # a server that has answered nothing for so long has gone

TELNET_OPTIONS = re.compile(rb"\A(?:\xff[\xfb-\xfe].)+", re.DOTALL)  # a telnet server's first bytes


class Refused(OSError):
    """The server answers, but does not give us the reader. The text says why, and what to do."""


def greeting_unfinished(first: bytes) -> bool:
    """The first bytes of a connection may be the server's words, and more of them is to come."""
    said = first.lstrip(b"\r\n")
    if said.startswith(BANNER):
        return b"\r\n\r\n" not in said
    if said.startswith(REFUSALS):
        return b"\n" not in said
    return any(words.startswith(said) for words in (BANNER, *REFUSALS))


def after_greeting(first: bytes) -> bytes:
    """The reader's part of a connection's first bytes. Raises `Refused` if they are a refusal."""
    line, _, rest = first.lstrip(b"\r\n").partition(b"\n")
    if line.startswith(REFUSALS):
        words = line.strip()[:100].decode(errors="replace")
        raise Refused(f"refused the connection. The server says {words!a}. {CHECK}")
    return rest.removeprefix(b"\r\n") if line.startswith(BANNER) else first


def notice_its_loss(connection: socket.socket) -> None:
    """Without this, a dead server looks like a quiet table."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, IDLE_SECONDS)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, 1)
    # This ends the probes above. It also covers bytes that we wrote, during which the kernel sends no probe.
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * DEAD_SECONDS)


class PlainServer(protocol_socket.Serial):
    """`socket://`."""

    def reset_input_buffer(self) -> None:
        """pyserial would throw away, unseen, whatever the server sends first."""


class Rfc2217Server(rfc2217.Serial):
    """`rfc2217://`."""

    def open(self) -> None:
        try:
            super().open()
        except serial.SerialException as error:
            if (received := self._read_buffer) is None:  # type: ignore[attr-defined]
                raise  # no server answered at all
            after_greeting(b"".join(filter(None, received.queue)))
            if "support RFC2217" in str(error):
                fix = "If the server passes plain bytes, as ser2net does by default, use socket:// instead."
                raise Refused(f"does not answer in RFC 2217. {fix}") from error
            raise Refused(f"stopped answering while the line was being set up. {CHECK}") from error

    def reset_input_buffer(self) -> None:
        """pyserial would throw away a card that was drawn while it set the line up."""

    def rfc2217_set_control(self, value: bytes) -> None:
        """ser2net does not answer this if its device has no DTR line, and no reader needs the answer."""
        self._ignore_set_control_answer = True
        super().rfc2217_set_control(value)

    def _internal_raw_write(self, data: bytes) -> None:
        """A server that refuses us hangs up at once. pyserial's thread must go on, and read why."""
        with suppress(ConnectionError):
            super()._internal_raw_write(data)  # type: ignore[misc]
