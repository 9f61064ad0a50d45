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
from serial.urlhandler import protocol_socket

from controller.settings.reader import Reader, names_keyboard
from drivers.readers.codec import codec_for
from drivers.readers.keyboard import Keyboard

PORT_ERRORS = (OSError, termios.error, ValueError)  # SerialException is an OSError
LONGEST_READ = 1024  # bytes: more than a whole coup, and it keeps a flood to small commits
POLL_SECONDS = 0.05  # for a URL that gives nothing to wait on
HANDOVER_SECONDS = 0.002  # for pyserial's own thread to pass on what such a URL has received
WRITE_SECONDS = 0.2
LOOK_SECONDS = 0.02  # the longest `wait` of a command that has more to attend to


class Port(Protocol):
    """Each method may raise one of `PORT_ERRORS`, but for `close`."""

    @property
    def discarded(self) -> bool:
        """Bytes were waiting when it was opened."""

    def wait(self, seconds: float | None, bell: socket.socket | None = None) -> bool:
        """Until there may be bytes, or `bell` can be read. It may return early; False means that it did not."""

    def read(self) -> bytes:
        """What is waiting. Empty only if nothing is."""

    def write(self, data: bytes) -> None: ...

    def set_baud(self, baud: int) -> None: ...

    def close(self) -> None: ...


def open_port(reader: Reader) -> Port:
    """Raises one of `PORT_ERRORS`, which `why_not` explains."""
    if reader.is_keyboard:
        return Keyboard(reader.port)
    return _SerialPort(reader.port, reader.baud or codec_for(reader).baud)


def why_not(port: str, error: Exception) -> str:
    """What is wrong with the port, and what to do."""
    keyboard = names_keyboard(port)
    device, group = ("scanner", "input") if keyboard else ("adapter", "dialout")
    match getattr(error, "errno", None):
        case errno.ENOTTY | errno.EINVAL if keyboard:
            return f"{port} is no keyboard. Name the scanner's entry in /dev/input/by-id that ends in -event-kbd."
        case errno.ENOENT | errno.ENODEV | errno.ENXIO:
            return f"{port} is not there. Plug the {device} in, or correct reader.port."
        case errno.EACCES | errno.EPERM:
            return f"{port}: permission denied. Add this user to the {group} group."
        case errno.EAGAIN | errno.EBUSY:
            return f"{port} is in use by another program. Stop that program."
    return f"{port} cannot be read ({' '.join(str(error).split())!a}). Check the cable and reader.port."


class _Device(serial.Serial):
    discarded = 0  # bytes that were waiting when it was opened

    def read(self, size: int = 1) -> bytes:
        """One system call, on the way to the lamp. If that gives nothing, pyserial tells whether the port has gone."""
        try:
            return os.read(self.fd, size) or super().read(size)  # type: ignore[arg-type]
        except BlockingIOError:
            return super().read(size)

    def _reset_input_buffer(self) -> None:
        self.discarded = self.in_waiting
        termios.tcflush(self.fd, termios.TCIFLUSH)  # type: ignore[arg-type]


class _Socket(protocol_socket.Serial):
    def reset_input_buffer(self) -> None:
        """pyserial would throw away, unseen, whatever the server sends first."""


class _SerialPort:
    """8N1, locked against every program that honours the lock."""

    def __init__(self, name: str, baud: int) -> None:
        self._first = b""  # taken by `wait`
        self._polled = "://" in name and not name.lower().startswith("socket://")
        self._port: serial.SerialBase
        try:
            if self._polled:
                self._port = serial.serial_for_url(name, baud, exclusive=True, timeout=POLL_SECONDS)
            else:
                opener = _Socket if "://" in name else _Device
                self._port = opener(name, baud, exclusive=True, timeout=0, write_timeout=WRITE_SECONDS)
        except PORT_ERRORS:
            raise
        except Exception as error:  # pyserial's URL handlers raise whatever they meet
            raise OSError(str(error)) from error
        self._descriptor = -1 if self._polled else self._port.fileno()
        self.discarded = bool(getattr(self._port, "discarded", 0))
        if line := getattr(self._port, "_socket", None):  # else a dead device server looks like a quiet table
            line.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for option, value in (
                (socket.TCP_KEEPIDLE, 3),
                (socket.TCP_KEEPINTVL, 1),
                (socket.TCP_KEEPCNT, 3),
            ):
                line.setsockopt(socket.IPPROTO_TCP, option, value)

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
