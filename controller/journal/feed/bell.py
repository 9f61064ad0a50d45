"""Waking a follower when the table has committed, so that it need not poll.

The table writes its mark after each commit, once the lamps are set. The log would not do: it is written before the
commit can be read. Python has no binding for Linux's inotify(7), and this needs only two of its calls.
"""

import ctypes
import os
from contextlib import suppress
from pathlib import Path
from typing import Self

from controller.journal.store import beside

_IN_MODIFY = 2
LOOK_SECONDS = 1.0  # a follower looks this often in any case: the mark may not be writable
DEAF_SECONDS = 0.05  # and this often without inotify


class Bell:
    """Wait up to `patience` for `descriptor` to be readable, if there is one, then ask `rang`."""

    def __init__(self, journal: Path) -> None:
        mark = beside(journal, "mark")
        self._name = os.fsencode(mark.name) + b"\0"
        self.descriptor = _watch(mark.parent)
        self.patience = DEAF_SECONDS if self.descriptor is None else LOOK_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.descriptor is not None:
            os.close(self.descriptor)

    def rang(self) -> bool:
        """Since it was last asked. Other files of the folder make the descriptor readable too."""
        heard = False
        with suppress(BlockingIOError):
            while self.descriptor is not None:
                heard |= self._name in os.read(self.descriptor, 65536)
        return heard


def _watch(folder: Path) -> int | None:
    libc = ctypes.CDLL(None)
    descriptor: int = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
    if descriptor < 0:  # each user may have only so many
        return None
    if libc.inotify_add_watch(descriptor, os.fsencode(folder), _IN_MODIFY) < 0:
        os.close(descriptor)
        return None
    return descriptor
