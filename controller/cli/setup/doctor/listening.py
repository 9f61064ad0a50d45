"""Finding out a reader's protocol and speed by listening to it."""

import re
import time
from itertools import cycle
from typing import NamedTuple

from controller.game.inputs import CardRead
from controller.settings.reader import Reader
from drivers.readers.codec import BUILT_IN, codec_for
from drivers.readers.serial_port import open_port

BAUDS = (4800, 9600, 19200, 38400, 115200, 57600, 2400, 1200)
PAUSE_SECONDS = 0.3  # this much silence ends a burst
ENOUGH = 256  # bytes; a reader that never pauses has shown a whole message by then
CODE = re.compile(rb"[\x02\x1b]?[ -~]{1,64}[\x03\r\n\t]+")


class Hearing(NamedTuple):
    size: int  # bytes, at all speeds
    tried: tuple[int, ...]  # the speeds at which any came
    protocol: str = ""
    baud: int = 0
    unknown: str = ""  # legible text that is no card


def identify(reader: Reader, seconds: float) -> Hearing:
    """A reader speaks only when a card is drawn, so the speed moves on only after a burst of nonsense."""
    configured = reader.baud or codec_for(reader).baud
    fixed = reader.port.lower().startswith("socket://")  # the device server sets the speed
    deadline, size = time.monotonic() + seconds, 0
    tried: dict[int, None] = {}
    with open_port(reader.port, configured, timeout=PAUSE_SECONDS) as port:
        for baud in cycle(dict.fromkeys([configured, *(() if fixed else BAUDS)])):
            port.baudrate = baud
            codes: list[bytes] = []
            while len(codes) < 2:  # noise can look like one code, but hardly like two in a row
                burst = b""
                while len(burst) < ENOUGH and time.monotonic() < deadline:
                    burst += (data := port.read(1))
                    if burst and not data:
                        break
                if not burst:
                    return Hearing(size, tuple(tried))
                size, tried[baud] = size + len(burst), None
                if protocol := _protocol_of(burst, reader):
                    return Hearing(size, tuple(tried), protocol, baud)
                if not CODE.match(burst):
                    break
                codes += CODE.findall(burst)
            else:
                return Hearing(size, tuple(tried), "text", baud, codes[-1].decode().strip("\r\n"))
    raise AssertionError("a cycle has no end")


def _protocol_of(burst: bytes, reader: Reader) -> str | None:
    for protocol in dict.fromkeys([reader.protocol, *BUILT_IN]):
        heard = codec_for(reader.model_copy(update={"protocol": protocol})).feed(burst)
        if any(reading != CardRead(None) for reading, _ in heard):
            return protocol
    return None
