"""Where the simulated shoe's bytes go: a new pty, a serial port, or a file.

Each kind of cable has the same methods, which `Pty` describes.
"""

import fcntl
import os
import select
import struct
import termios
import time
import tty
from contextlib import suppress
from pathlib import Path
from threading import Event, RLock
from typing import BinaryIO

import serial

from controller.problem import Problem

LOOK_EVERY = 0.02  # seconds
OPENING = 1.0  # seconds allowed to a listener that does not discard its input on opening, such as cat
KEPT = 4096  # bytes from the listener, until they are read
DRAINING = 30.0  # seconds allowed to a listener to take the last bytes


class Pty:
    """A new pseudo-terminal. A controller opens `path`, which is `link` if one is given.

    Any thread may `unplug` and `plug` it. As with a USB adapter, it comes back as a new device, and
    only the link stays the same.
    """

    def __init__(self, link: Path | None = None) -> None:
        self._link = link
        self._lock = RLock()
        self._master: int | None = None
        self._device = ""
        self._heard = b""
        self._ready_at: float | None = None  # when the present listener will have finished opening
        self.plug()

    @property
    def path(self) -> str:
        return str(self._link or self._device)

    def plug(self) -> None:
        with self._lock:
            if self._master is not None:
                return
            if self._link and self._link.is_symlink() and not self._link.exists():
                self._link.unlink()  # left dangling by a shoe that was killed
            if self._link and os.path.lexists(self._link):
                raise Problem(f"{self._link} already exists. Choose another name for the link, or remove it.")
            self._master, slave = os.openpty()
            self._device, self._ready_at = os.ttyname(slave), None
            tty.setraw(slave)
            os.close(slave)  # so that the master reports a hang-up until somebody listens
            os.set_blocking(self._master, False)
            # Packet mode tells us when the listener discards its input, as pyserial does on opening.
            fcntl.ioctl(self._master, termios.TIOCPKT, struct.pack("i", 1))
            try:
                if self._link:
                    self._link.symlink_to(self._device)
            except OSError as error:
                self.unplug()
                raise Problem(f"{self._link}: {error.strerror}. Choose another place for it.") from None

    def unplug(self) -> None:
        with self._lock:
            if self._master is None:
                return
            with suppress(OSError):
                if self._link and self._link.readlink() == Path(self._device):
                    self._link.unlink()
            os.close(self._master)
            self._master = None

    def close(self) -> None:
        self.unplug()

    def listening(self) -> bool:
        """False if bytes written now are known to be lost."""
        with self._lock:
            if self._master is None:
                return False
            events = _events(self._master)
            packet = b""
            if events & select.POLLIN:
                with suppress(OSError):
                    packet = os.read(self._master, KEPT)  # a status, then any data
            self._heard = (self._heard + packet[1:])[-KEPT:]
            if events & select.POLLHUP:
                self._ready_at = None
                return False
            if packet and packet[0] & termios.TIOCPKT_FLUSHREAD:
                self._ready_at = time.monotonic()
            elif self._ready_at is None:
                self._ready_at = time.monotonic() + OPENING
            return time.monotonic() >= self._ready_at

    def write(self, data: bytes) -> int:
        """How many of the bytes there was room for."""
        with self._lock, suppress(OSError):
            if self._master is not None:
                return os.write(self._master, data)
        return 0

    def read(self) -> bytes:
        """What the listener has sent, without waiting."""
        with self._lock:
            self.listening()
            heard, self._heard = self._heard, b""
            return heard

    def drain(self, stop: Event) -> None:
        """Waits until the listener has taken every byte. Closing a pty throws away what is left."""
        deadline, quiet = time.monotonic() + DRAINING, 0
        while quiet < 3 and time.monotonic() < deadline and self.listening() and not stop.wait(LOOK_EVERY):
            quiet = 0 if self._unread() else quiet + 1

    def _unread(self) -> bool:
        try:
            slave = os.open(self._device, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        except OSError:
            return False
        try:
            return bool(_events(slave) & select.POLLIN)
        finally:
            os.close(slave)


def _events(descriptor: int) -> int:
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return sum(events for _, events in poll.poll(0))


class Tape:
    """A file, for `replay`."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def listening(self) -> bool:
        return True

    def write(self, data: bytes) -> int:
        self._file.write(data)
        self._file.flush()
        return len(data)

    def read(self) -> bytes:
        return b""

    def drain(self, stop: Event) -> None:
        """Each write was flushed."""

    def close(self) -> None:
        self._file.close()


class Port:
    """A serial device or a pyserial URL. It cannot tell whether anybody listens."""

    def __init__(self, port: str, baud: int = 4800) -> None:
        try:
            self._serial = serial.serial_for_url(port, baud, timeout=0)
        except (OSError, ValueError, TypeError, termios.error) as error:
            reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
            raise Problem(f"Cannot open {port}: {reason}. Check the name and its permissions.") from None
        self._gone = Problem(f"{port} has gone. Reconnect it and start again.")

    def listening(self) -> bool:
        return True

    def write(self, data: bytes) -> int:
        try:
            self._serial.write(data)
        except OSError:
            raise self._gone from None
        return len(data)

    def read(self) -> bytes:
        try:
            return bytes(self._serial.read(KEPT))
        except OSError:
            raise self._gone from None

    def drain(self, stop: Event) -> None:
        with suppress(OSError, termios.error):
            self._serial.flush()

    def close(self) -> None:
        self._serial.close()


Cable = Pty | Tape | Port
