"""How a text reader's words reach the port: as lines, with parity, with no line end, as tags, or as keys."""

import re
import struct
from types import MappingProxyType

from drivers.simulated.wires.text import tagged

_LABEL, _FACE = rb"(?:(?:BURN|[PB][123]?):)?", rb"[A2-9TJQK][SHDC]"
_WORD = rb"%s(?:%s|\?)|END(?::[PBT])?|CLEAR|SHOE|CUT|\[[a-z ]+\]<Card:%s>" % (_LABEL, _FACE, _FACE)
_TAGS = tagged(copies=8).codes


class Lines:
    settings = MappingProxyType({})
    repeats = 0  # how often each card is reported again
    valid = re.compile(rb"\s*(?:%s)\s*" % _WORD, re.IGNORECASE)

    def __init__(self, felt=None):
        self._felt = felt

    def message(self, word):
        return word.encode() + b"\r\n"

    def code(self, face):
        return face

    def garbled(self, message, choice):
        """One bit is wrong, and that leaves no other valid message."""
        flips = (flipped(message, choice + more) for more in range(8))
        return next(each for each in flips if not self.valid.fullmatch(each))

    def at_port(self, data):
        return data


class Parity(Lines):
    settings = MappingProxyType({"framing": "7E1"})

    def message(self, word):
        return bytes(byte | byte.bit_count() % 2 << 7 for byte in super().message(word))

    def garbled(self, message, choice):
        """Any bit, even one that would make another card."""
        return flipped(message, choice)


class Bare(Lines):
    settings = MappingProxyType({"idle_seconds": 0.05})

    def message(self, word):
        return word.encode()


class Tags(Lines):
    settings = MappingProxyType(
        {"prefix": "\x02", "suffix": "\x03", "codes": _TAGS, "unique": True, "double_scan_seconds": 0.5}
    )
    repeats = 2
    valid = re.compile(rb"\x02(?:%s|%s(?:%s))\x03" % (_WORD, _LABEL, "|".join(_TAGS).encode()), re.IGNORECASE)
    _of_face = MappingProxyType({face: [t for t in _TAGS if _TAGS[t] == face] for face in _TAGS.values()})

    def message(self, word):
        return b"\x02%s\x03" % word.encode()

    def code(self, face):
        """The tag of that face's latest copy."""
        return self._of_face[face][self._felt.copies[face] - 1]


class Keys(Lines):
    """A scanner that types, on a US keyboard. The numbers are linux/input.h's."""

    _ROWS = (
        (2, "1234567890"),
        (16, "QWERTYUIOP"),
        (28, "\r"),
        (30, "ASDFGHJKL:"),
        (44, "ZXCVBNM"),
        (53, "?"),
    )
    _CODES = MappingProxyType({ord(key): first + n for first, row in _ROWS for n, key in enumerate(row)})
    _SHIFT, _LOST = 42, 0

    def message(self, word):
        return word.encode() + b"\r"

    def garbled(self, message, choice):
        """The kernel's buffer overflows: it drops the keys so far, and says so."""
        return bytes([self._LOST]) + message[1 + choice % len(message) :]

    def at_port(self, data):
        return b"".join(struct.pack("LLHHi", 0, 0, *event) for byte in data for event in self._events(byte))

    def _events(self, byte):
        if byte == self._LOST:
            return [(0, 3, 0)]
        code = self._CODES.get(byte, 59)  # F1 is no character
        press = [(1, code, 1), (1, code, 0)]
        return [(1, self._SHIFT, 1), *press, (1, self._SHIFT, 0)] if byte in b":?" else press


def flipped(message, choice):
    at, bit = divmod(choice % (8 * len(message)), 8)
    return message[:at] + bytes([message[at] ^ 1 << bit]) + message[at + 1 :]


LINKS = {"lines": Lines, "parity": Parity, "bare": Bare, "tags": Tags, "keys": Keys}
