"""The reader's own bytes, for `doctor`, `learn` and `capture`."""

import time

from controller.game.inputs import Heard
from controller.problem import Problem
from controller.settings.reader import Reader
from drivers.readers.codec import codec_for
from drivers.readers.listener import Listener
from drivers.readers.ports import LOOK_SECONDS, PORT_ERRORS, open_port, why_not


class Tap:
    def __init__(self, reader: Reader) -> None:
        self.reader, self._listener = reader, Listener(reader, codec_for(reader))
        try:
            self._port = open_port(reader)
        except PORT_ERRORS as error:
            raise Problem(why_not(reader.port, error)) from None
        self._listener.opened(time.monotonic(), b"")

    def look(self) -> tuple[bytes, list[Heard]]:
        """Waits for a moment. Gives the bytes that came, and what the config's protocol makes of them."""
        try:
            self._port.wait(LOOK_SECONDS)
            data, now = self._port.read(), time.monotonic()
            heard = self._listener.read(data, now) if data else self._listener.silent(now)
            if outgoing := self._listener.outgoing(now):  # some readers speak only when they are polled
                self._port.write(outgoing)
        except PORT_ERRORS:
            raise Problem(f"{self.reader.port} has gone. Plug it in, and run this again.") from None
        return data, heard

    def set_baud(self, baud: int) -> None:
        try:
            self._port.set_baud(baud)
        except PORT_ERRORS as error:
            raise Problem(why_not(self.reader.port, error)) from None

    def close(self) -> None:
        self._port.close()


def speed_of(reader: Reader) -> int | None:
    """None where shoectl sets no speed: a device server sets its own, and a keyboard has none."""
    if reader.port.lower().startswith("socket://") or reader.is_keyboard:
        return None
    return reader.baud or codec_for(reader).baud


def described(reader: Reader) -> str:
    if reader.by_hand:
        return "no reader: cards are entered by hand"
    codec_for(reader)  # refuses an unknown protocol
    baud = speed_of(reader)
    return f"{reader.protocol} reader on {reader.port}" + (f" at {baud} baud" if baud else "")
