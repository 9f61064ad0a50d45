"""Keeps a display up to date from a thread of its own, so that a slow or dead one never delays a lamp."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Protocol

from controller.game.view.picture import View

REFRESH_SECONDS = 4.0  # so a garbled display is right within 5 s. A failed one is tried as often
PAGE_SECONDS = 1.5

Page = tuple[str, ...]
"""A line of text for each row."""

Layout = Callable[[View | None], Sequence[Page]]
"""The pages to show in turn. None stands for a table that is not running."""

log = logging.getLogger(__name__)


class Screen(Protocol):
    def draw(self, page: Page) -> None: ...

    def refresh(self) -> None:
        """Undoes what noise or a dip in the supply may have done to the chip."""

    def close(self) -> None: ...


class Display:
    def __init__(self, name: str, connect: Callable[[], Screen], layout: Layout) -> None:
        self.name = name
        self.trouble: str | None = None
        self._connect = connect
        self._layout = layout
        self._screen: Screen | None = None
        self._due = 0.0  # of the next refresh or retry
        self._wanted: View | Page | None = None
        self._stuck = self._stopping = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def show(self, view: View | Page) -> None:
        """Only the latest is drawn. A page is for the self-test."""
        self._wanted = view
        self._wake.set()

    def show_stuck(self, stuck: bool) -> None:
        """While the table is stuck, the display says that it is not running."""
        self._stuck = stuck
        self._wake.set()

    def close(self) -> None:
        self._stopping = True
        self._wake.set()
        self._thread.join(2)  # a bus that hangs must not hold up a stop

    def _run(self) -> None:
        pages: Sequence[Page] = ()
        since = 0.0
        while not self._stopping:
            wanted, now = None if self._stuck else self._wanted, time.monotonic()
            latest = [wanted] if isinstance(wanted, tuple) else self._layout(wanted)
            if latest != pages:
                pages, since = latest, now
            turns, into = divmod(now - since, PAGE_SECONDS)
            if self._screen or now >= self._due:
                self._draw(pages[int(turns) % len(pages)])
            rest = self._due - time.monotonic()
            self._wake.wait(min(rest, PAGE_SECONDS - into) if len(pages) > 1 else rest)
            self._wake.clear()
        self._due = 0  # one last try even at a failed display, which may still hold a result
        self._draw(self._layout(None)[0])
        self._disconnect()

    def _draw(self, page: Page) -> None:
        due = time.monotonic() >= self._due
        try:
            if self._screen is None:
                self._screen = self._connect()
            elif due:
                self._screen.refresh()
            self._screen.draw(page)
            trouble = None
        except Exception as error:  # whatever a bus library raises, the game goes on
            self._disconnect()
            trouble = str(error) or type(error).__name__
        if due:
            self._due = time.monotonic() + REFRESH_SECONDS
        if trouble and not self.trouble:
            log.warning("Display %s: %s", self.name, trouble)
        elif self.trouble and not trouble:
            log.info("Display %s works again.", self.name)
        self.trouble = trouble

    def _disconnect(self) -> None:
        screen, self._screen = self._screen, None
        if screen:
            with suppress(Exception):
                screen.close()
