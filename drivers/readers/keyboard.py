"""A scanner that acts as a keyboard, read through the kernel's input device. The numbers are linux/input.h's."""

import errno
import fcntl
import os
import select
import socket
import stat
import struct
from contextlib import suppress

from drivers.readers.line import SPOILT

EVENT = struct.Struct("LLHHi")  # seconds, microseconds, type, code, value
EVENTS_A_READ = 256
EVIOCGRAB = 0x40044590
EV_SYN, EV_KEY, SYN_DROPPED = 0, 1, 3
RELEASED, PRESSED = 0, 1
LOST_KEYS = bytes([SPOILT]) * 4  # too many to pass for a stray byte

SHIFTS, CONTROLS, ALTS = {42, 54}, {29, 97}, {56, 100}
LOCKS = {58, 69, 70}  # codes are read in any letter case, and the keypad always gives digits
DOWN_ARROW = 108  # how some scanners type a line feed

_ROWS = {  # a US keyboard: each row's first key code, and what its keys type alone and with shift
    1: ("\x1b1234567890-=", "\x1b!@#$%^&*()_+"),
    15: ("\tqwertyuiop[]\r", "\tQWERTYUIOP{}\r"),
    30: ("asdfghjkl;'`", 'ASDFGHJKL:"~'),
    43: ("\\zxcvbnm,./", "|ZXCVBNM<>?"),
    71: ("789-456+1230.", "789-456+1230."),
}
_SINGLE_KEYS = {55: "*", 57: " ", 96: "\r", 98: "/", 101: "\n", DOWN_ARROW: "\n"}
KEYS = {first + n: pair for first, row in _ROWS.items() for n, pair in enumerate(zip(*row, strict=True))}
KEYS |= {code: (key, key) for code, key in _SINGLE_KEYS.items()}


class Keys:
    """Input events in, the bytes that a serial scanner would have sent out. No I/O."""

    def __init__(self) -> None:
        self._held: set[int] = set()
        self._alt_code = ""  # digits typed with Alt held: a character by its number

    def feed(self, events: bytes) -> bytes:
        return b"".join(self._event(*event[2:]) for event in EVENT.iter_unpack(events))

    def _event(self, kind: int, code: int, value: int) -> bytes:
        if (kind, code) == (EV_SYN, SYN_DROPPED):  # the kernel has lost keys, and perhaps whole scans
            self._held, self._alt_code = set(), ""
            return LOST_KEYS
        if kind != EV_KEY or code in LOCKS or value not in (PRESSED, RELEASED):
            return b""
        if code in SHIFTS | CONTROLS | ALTS:
            self._held = self._held | {code} if value == PRESSED else self._held - {code}
            if code not in ALTS or not self._alt_code:
                return b""
            number, self._alt_code = int(self._alt_code), ""
            return bytes([min(number, SPOILT)])
        return self._typed(code) if value == PRESSED else b""

    def _typed(self, code: int) -> bytes:
        if code not in KEYS:
            return bytes([SPOILT])
        key = KEYS[code][bool(self._held & SHIFTS)]
        if self._held & ALTS:
            if not key.isdigit() or len(self._alt_code) > 4:
                return bytes([SPOILT])
            self._alt_code += key
            return b""
        return bytes([ord(key) & 0x1F if self._held & CONTROLS else ord(key)])


class Keyboard:
    """A `Port`. It is grabbed, so that no login prompt or other program gets its keys."""

    def __init__(self, path: str) -> None:
        self._keys, self._rest = Keys(), b""
        self._device = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            if not stat.S_ISFIFO(os.fstat(self._device).st_mode):  # a pipe of events has no other listener
                fcntl.ioctl(self._device, EVIOCGRAB, 1)
        except OSError:
            self.close()
            raise

    def wait(self, seconds: float | None, bell: socket.socket | None = None) -> bool:
        watched = [self._device, bell.fileno()] if bell else [self._device]
        return bool(select.select(watched, [], [], seconds)[0])

    def read(self) -> bytes:
        typed = b""
        with suppress(BlockingIOError):
            while not typed:
                if not (data := os.read(self._device, EVENTS_A_READ * EVENT.size)):
                    raise OSError(errno.ENODEV, os.strerror(errno.ENODEV))
                data = self._rest + data
                whole = len(data) - len(data) % EVENT.size
                typed, self._rest = self._keys.feed(data[:whole]), data[whole:]
        return typed

    def write(self, data: bytes) -> None:
        """A keyboard takes nothing."""

    def set_baud(self, baud: int) -> None:
        """A keyboard has none."""

    def close(self) -> None:
        device, self._device = self._device, -1
        with suppress(OSError):
            os.close(device)
