"""The serial line: its parity, and what is likely wrong when its bytes make no message."""

from functools import cache

SPOILT = 0xFF  # stands for a byte whose parity is wrong; no text holds it
PARITIES = {"7E1": "even", "7O1": "odd"}
DOCTOR = "Stop the table and run `shoectl doctor`."


@cache
def _stripper(framing: str) -> bytes:
    odd = framing == "7O1"
    return bytes(byte & 0x7F if byte.bit_count() % 2 == odd else SPOILT for byte in range(256))


def without_parity(data: bytes, framing: str) -> bytes:
    """Seven bits and a parity bit are as long as eight, so the port stays at 8N1 and the check is made here."""
    return data if framing == "8N1" else data.translate(_stripper(framing))


def line_end(framing: str) -> bytes:
    """A line feed, as a reader would send it."""
    return b"\x8a" if framing == "7O1" else b"\n"


def legible(data: bytes) -> bool:
    return all(0x20 <= byte < 0x7F or byte in b"\0\x02\x03\t\r\n\x1b" for byte in data)


def parity_in(data: bytes) -> str | None:
    """If these bytes are text only once a parity bit is removed, that framing."""
    fitting = (framing for framing in PARITIES if legible(without_parity(data, framing)))
    return None if legible(data) else next(fitting, None)


def line_fault(data: bytes, framing: str) -> str:
    """The likely cause, if it is the line's. `data` has been through `without_parity`."""
    if legible(data):
        return ""
    if framing != "8N1":
        return f"Its parity is not {framing}, or the baud rate is wrong. {DOCTOR}"
    if len(data) > 1 and (other := parity_in(data)):
        return f'It seems to send 7 bits with {PARITIES[other]} parity. Set reader.framing = "{other}".'
    return f"The baud rate or the protocol is probably wrong. {DOCTOR}"
