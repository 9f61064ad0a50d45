"""Telling systemd how the table is, by sd_notify(3), and noticing a table loop that has stopped."""

import logging
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

TICK_SECONDS = 1.0  # a third of the unit's WatchdogSec=
STUCK_TICKS = 4  # so a loop is stuck after 3 to 4 s
HOPELESS_TICKS = 60  # far longer than the slowest sync of a working SD card

log = logging.getLogger(__name__)


class Notifier:
    """Outside systemd it does nothing."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address

    def send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
                systemd.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)


class Watchdog:
    """A thread that watches the loop, and is itself watched by systemd.

    If the whole process freezes, systemd kills it, and `shoectl-down` darkens the lamps. A loop that waits on the
    disk cannot be killed, and will probably come back. So this thread darkens the lamps meanwhile, by `show_stuck`,
    and goes on feeding systemd's watchdog.
    """

    def __init__(self, show_stuck: Callable[[bool], None]) -> None:
        self._show_stuck = show_stuck
        self._missed = 0  # ticks since the last beat
        self._closed = threading.Event()
        threading.Thread(target=self._run, name="watchdog", daemon=True).start()

    def beat(self) -> None:
        """The loop calls this at least once a second."""
        self._missed = 0

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        systemd, stuck = Notifier(), False
        while not self._closed.wait(TICK_SECONDS):
            self._missed += 1
            if stuck != (self._missed >= STUCK_TICKS):
                stuck = not stuck
                self._show_stuck(stuck)
                if stuck:
                    log.warning(
                        "The table is stuck, and shows no result until it moves again. Check its disk."
                    )
            if self._missed < HOPELESS_TICKS:
                systemd.send("WATCHDOG=1")
