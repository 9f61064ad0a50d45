"""A reader's raw bytes, from a serial device, a device server or a keyboard. Every command opens its port here."""

import errno
import os
import select
import socket
import termios
import time
from contextlib import suppress
from typing import Protocol

import serial

from controller.settings.reader import Reader, names_keyboard
from drivers.readers import device_server
from drivers.readers.codec import codec_for
from drivers.readers.device_server import Refused
from drivers.readers.keyboard import Keyboard

PORT_ERRORS = (OSError, termios.error, ValueError)  # SerialException is an OSError
LONGEST_READ = 1024  # bytes: more than a whole coup, and it keeps a flood to small commits
POLL_SECONDS = 0.05  # for a URL that gives nothing to wait on
HANDOVER_SECONDS = 0.002  # for pyserial's own thread to pass on what such a URL has received
WRITE_SECONDS = 0.2
LOOK_SECONDS = 0.02  # the longest `wait` of a command that has more to attend to
GREETING_SECONDS = 0.5  # for a device server to greet us or refuse us
REST_SECONDS = 0.2  # for the next part of a greeting that has begun


class Port(Protocol):
    """Each method may raise one of `PORT_ERRORS`, but for `close`."""

    def wait(self, seconds: float | None, bell: socket.socket | None = None) -> bool:
        """Until there may be bytes, or `bell` can be read. It may return early; False means that it did not."""

    def read(self) -> bytes:
        """What is waiting. Empty only if nothing is."""

    def write(self, data: bytes) -> None: ...

    def set_baud(self, baud: int) -> None: ...

    def close(self) -> None: ...


def open_port(reader: Reader, greeting_seconds: float = GREETING_SECONDS) -> Port:
    """Raises one of `PORT_ERRORS`, which `why_not` explains."""
    if reader.is_keyboard:
        return Keyboard(reader.port)
    name, baud = reader.port, reader.baud or codec_for(reader).baud
    try:
        if name.lower().startswith("socket://"):
            plain = device_server.PlainServer(name, baud, timeout=0, write_timeout=WRITE_SECONDS)
            return _ServerPort(plain, greeting_seconds)
        if name.lower().startswith("rfc2217://"):
            # A server that has set the line up has not refused us, so there is no greeting to wait for.
            return _ServerPort(device_server.Rfc2217Server(name, baud, timeout=POLL_SECONDS), 0)
        if "://" in name:
            return _SerialPort(serial.serial_for_url(name, baud, exclusive=True, timeout=POLL_SECONDS))
        return _SerialPort(_Device(name, baud, exclusive=True, timeout=0, write_timeout=WRITE_SECONDS))
    except PORT_ERRORS:
        raise
    except Exception as error:  # pyserial's URL handlers raise whatever they meet
        raise OSError(str(error)) from error


def why_not(port: str, error: Exception) -> str:
    """What is wrong with the port, and what to do."""
    if isinstance(error, Refused):
        return f"{port} {error}"
    keyboard = names_keyboard(port)
    device = "scanner" if keyboard else "adapter"
    match getattr(error, "errno", None):
        case errno.ENOTTY | errno.EINVAL if keyboard:
            return f"{port} is no keyboard. Name the scanner's entry in /dev/input/by-id that ends in -event-kbd."
        case errno.ENOENT | errno.ENODEV | errno.ENXIO:
            return f"{port} is not there. Plug the {device} in, or correct reader.port."
        case errno.EPERM:  # a file's own permissions give EACCES
            return f"The service's sandbox blocks {port}. Run `sudo shoectl install`, and restart the table."
        case errno.EACCES if keyboard:
            return f"{port}: permission denied. Use sudo. For the service, run `sudo shoectl install`."
        case errno.EACCES:
            return f"{port}: permission denied. Add this user to the dialout group."
        case errno.EAGAIN | errno.EBUSY:
            return f"{port} is in use by another program. Stop that program."
    return f"{port} cannot be read ({' '.join(str(error).split())!a}). Check the cable and reader.port."


class _Device(serial.Serial):
    def read(self, size: int = 1) -> bytes:
        """One system call, on the way to the lamp. If that gives nothing, pyserial tells whether the port has gone."""
        try:
            return os.read(self.fd, size) or super().read(size)  # type: ignore[arg-type]
        except BlockingIOError:
            return super().read(size)


class _SerialPort:
    """8N1, locked against every program that honours the lock."""

    def __init__(self, port: serial.SerialBase) -> None:
        self._port = port
        self._polled = bool(port.timeout)  # it has no descriptor to wait on
        self._descriptor = -1 if self._polled else port.fileno()
        self._first = b""  # taken by `wait`

    def wait(self, seconds: float | None, bell: socket.socket | None = None) -> bool:
        if self._polled:
            self._first = self._first or self._port.read(1)
            return True
        watched = [self._descriptor, bell.fileno()] if bell else [self._descriptor]
        return bool(select.select(watched, [], [], seconds)[0])

    def read(self) -> bytes:
        if not self._polled:
            return self._port.read(LONGEST_READ)
        data, self._first = self._first, b""
        if not data:
            time.sleep(HANDOVER_SECONDS)
        while len(data) < LONGEST_READ and self._port.in_waiting:  # type: ignore[attr-defined]
            data += self._port.read(1)
        return data

    def write(self, data: bytes) -> None:
        with suppress(serial.SerialTimeoutException):  # a reader that takes nothing can still be heard
            self._port.write(data)

    def set_baud(self, baud: int) -> None:
        self._port.baudrate = baud

    def close(self) -> None:
        with suppress(*PORT_ERRORS):
            self._port.close()


class _ServerPort(_SerialPort):
    """A device server's port. It gives only the reader's bytes, and none of the server's own words."""

    def __init__(self, port: serial.SerialBase, greeting_seconds: float) -> None:
        super().__init__(port)
        self._greeted = False
        self._early = b""  # the reader's bytes that came while we waited for the greeting
        device_server.notice_its_loss(port._socket)  # type: ignore[attr-defined]
        deadline = time.monotonic() + greeting_seconds
        try:
            while not self._greeted and (left := deadline - time.monotonic()) > 0:
                self.wait(left)
                self._early = self.read()
        except PORT_ERRORS as error:
            self.close()
            if isinstance(error, Refused):
                raise
            raise Refused(f"hung up at once. {device_server.CHECK}") from error

    def wait(self, seconds: float | None, bell: socket.socket | None = None) -> bool:
        return bool(self._early) or super().wait(seconds, bell)

    def read(self) -> bytes:
        if self._early:
            data, self._early = self._early, b""
            return data
        return super().read() if self._greeted else self._read_past_greeting()

    def _read_past_greeting(self) -> bytes:
        if not (data := device_server.TELNET_OPTIONS.sub(b"", super().read())):
            return b""
        self._greeted = True
        with suppress(*PORT_ERRORS):  # if the server has hung up, the next read says so
            while device_server.greeting_unfinished(data) and len(data) < LONGEST_READ:
                super().wait(REST_SECONDS)
                if not (more := super().read()):
                    break
                data += more
        return device_server.after_greeting(data)
