"""The thread that waits for the reader's port, reads it through a `Listener`, and reconnects by itself."""

import socket
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from threading import Condition, Event, Thread

from controller.game.inputs import Connected, Disconnected, Heard
from controller.settings.reader import Reader
from drivers.readers.codec import codec_for
from drivers.readers.device_server import Refused
from drivers.readers.listener import Listener
from drivers.readers.ports import GREETING_SECONDS, PORT_ERRORS, Port, open_port, why_not

RETRY_SECONDS = 0.2
LONGEST_RETRY_SECONDS = 3.2
SLOW_GREETING_SECONDS = 5.0
CATCH_UP_SECONDS = 2.0
STEP_SECONDS = 0.05

Put = Callable[[Sequence[Heard]], None]


def reader_for(settings: Reader, put: Put) -> "_PortReader | _NoReader":
    settings.require_codes_file()
    return _NoReader(put) if settings.by_hand else _PortReader(settings, put)


class _NoReader:
    def __init__(self, put: Put) -> None:
        self._put = put

    def start(self, last_frame: bytes) -> None:
        self._put([(Connected(numbered=True), b"")])  # numbered: a restart cannot have lost a typed card

    def stop(self) -> None:
        pass

    def catch_up(self) -> bool:
        return True

    def lock(self, locked: bool) -> None:
        pass


class _PortReader:
    def __init__(self, settings: Reader, put: Put) -> None:
        self._settings, self._put = settings, put
        self._listener = Listener(settings, codec_for(settings))
        self._thread = Thread(target=self._run, name="reader", daemon=True)
        self._stopping = Event()
        self._bell, self._bell_push = socket.socketpair(type=socket.SOCK_STREAM | socket.SOCK_NONBLOCK)
        self._last_frame = b""
        self._locked: bool | None = None
        self._heard_any = False
        self._greeting_seconds = GREETING_SECONDS
        self._progress = Condition()
        self._open = False
        self._asked = self._served = 0  # calls of `catch_up`

    def start(self, last_frame: bytes) -> None:
        self._last_frame = last_frame
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._ring()
        if self._thread.is_alive():
            self._thread.join(1)
        self._bell_push.close()
        self._bell.close()

    def catch_up(self) -> bool:
        """Any thread may wait here until all that had reached the port has been put, or the port is closed.

        False if it gave up, as when `put` is blocked or the port is flooded.
        """
        with self._progress:
            self._asked = ticket = self._asked + 1
            self._ring()
            # In steps, so that a stall of the whole process does not use the time up.
            steps = round((CATCH_UP_SECONDS + self._settings.idle_seconds) / STEP_SECONDS)
            return any(
                self._progress.wait_for(lambda: self._served >= ticket or not self._open, STEP_SECONDS)
                for _ in range(steps)
            )

    def lock(self, locked: bool) -> None:
        """It never blocks."""
        if self._settings.lock_on_hold and locked != self._locked:
            self._locked = locked
            self._ring()

    def _ring(self) -> None:
        with suppress(OSError):  # it is ringing already, or the reader has stopped
            self._bell_push.send(b"!")

    def _run(self) -> None:
        told, pause = "", RETRY_SECONDS
        while not self._stopping.is_set():
            began, self._heard_any = time.monotonic(), False
            problem = self._open_and_read()
            if problem and (self._open or problem != told) and not self._stopping.is_set():
                told = problem
                self._put([(Disconnected(problem), b"")])
            # A port that opens only to fail at once must not fill the journal.
            flapping = self._open and not self._heard_any and time.monotonic() - began < 1
            with self._progress:
                self._open = False
                self._progress.notify_all()
            pause = min(2 * pause, LONGEST_RETRY_SECONDS) if flapping else RETRY_SECONDS
            self._stopping.wait(pause)

    def _open_and_read(self) -> str:
        """What went wrong, unless the reader was stopped."""
        name = self._settings.port
        try:
            with closing(open_port(self._settings, self._greeting_seconds)) as port:
                self._open = True
                self._read(port)
        except Refused as refusal:
            if self._open:  # the refusal came after we had reported a connection. Wait longer next time
                self._greeting_seconds = SLOW_GREETING_SECONDS
            return why_not(name, refusal)
        except Exception as error:  # even a bug in a plug-in must show as a reader fault
            gone = self._open and isinstance(error, PORT_ERRORS)
            return f"{name} has gone. Check the adapter and its cable." if gone else why_not(name, error)
        return ""

    def _read(self, port: Port) -> None:
        listener, empty_at = self._listener, _now()
        self._put(listener.opened(empty_at, self._last_frame))
        while not self._stopping.is_set():
            asked, before = self._asked, _now()
            if data := port.read():
                now = _now()
                heard = listener.read(data, now, late=now - empty_at)
            else:
                empty_at, heard = before, listener.silent(before)
            if heard:
                self._heard_any = True
                self._put(heard)
            if self._locked is not None:
                listener.lock(self._locked)
            if outgoing := listener.outgoing(_now()):
                port.write(outgoing)
            if data:
                # Read again only if the port must be seen empty. Else wait now, so that the table's loop can run.
                look_again = listener.needs_arrival_times or asked != self._served
            else:
                if asked != self._served and not listener.mid_message:
                    with self._progress:
                        self._served = asked
                        self._progress.notify_all()
                look_again = self._drain_bell()
            if not look_again:
                empty_at = self._wait(port, empty_at)

    def _drain_bell(self) -> bool:
        """Whether the bell had rung."""
        try:
            return bool(self._bell.recv(4096))
        except BlockingIOError:
            return False

    def _wait(self, port: Port, empty_at: float) -> float:
        """Until there is something to do. Gives the time at which the port was last seen to be empty."""
        due, glance = self._listener.due, self._listener.glance_seconds
        if due is not None:
            left = max(0.0, due - _now())
            port.wait(min(left, glance or left), self._bell)
        elif glance is None:
            port.wait(None, self._bell)
        else:  # an idle table spends its day here
            began = _now()
            while not port.wait(glance, self._bell):
                empty_at, began = began + glance, _now()
        return empty_at


def _now() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME)
