"""The machine's clocks."""

import ctypes
import time
from functools import cache, lru_cache
from pathlib import Path

from controller.journal.entry import Stamp

SYNC_CHECK_MS = 5000
UNSYNCHRONISED_ERROR = 16_000_000  # µs; the kernel's estimate stays here until something sets the clock


class _Timex(ctypes.Structure):
    _fields_ = (
        ("modes", ctypes.c_uint),
        ("offset", ctypes.c_long),
        ("freq", ctypes.c_long),
        ("maxerror", ctypes.c_long),
        ("rest", ctypes.c_char * 256),
    )


_libc = ctypes.PyDLL(None)  # keeps the interpreter's lock: the call is over at once


def synchronised() -> bool:
    """By the test that `timedatectl` uses, whichever time service runs."""
    timex = _Timex()  # with no mode set, adjtimex only reads
    return bool(_libc.adjtimex(ctypes.byref(timex)) >= 0 and timex.maxerror < UNSYNCHRONISED_ERROR)


@lru_cache(maxsize=1)
def _synchronised_in(period: int) -> bool:
    """The kernel is asked once in each period, and not on every card's way to the lamp."""
    return synchronised()


@cache
def _boot() -> int:
    return int(Path("/proc/sys/kernel/random/boot_id").read_text()[:8], 16) >> 1


def uptime() -> int:
    return time.clock_gettime_ns(time.CLOCK_BOOTTIME) // 1_000_000


def now() -> Stamp:
    now = uptime()
    return Stamp(time.time_ns() // 1_000_000, _synchronised_in(now // SYNC_CHECK_MS), _boot(), now)
