"""The Bee-Tek shoe: `[Game]<Card:4S>`, with anything or nothing between messages. See docs/protocols.md."""

import re

from controller.game.cards import parse_card
from controller.game.inputs import Burn, CardRead, Heard, Reading, Remark, Unknown
from controller.settings.reader import Reader
from drivers.readers.line import DOCTOR, line_fault, without_parity

LONGEST_MESSAGE = 128
STRAY_BYTES = 2  # so few between messages cannot be what is left of a card
STRANGE_MESSAGES = 3  # so many unknown messages in a row mean that the reader is set up wrongly

_PIECE = re.compile(rb"[^>\r\n]{0,%d}[>\r\n]|[^>\r\n]{%d}" % (LONGEST_MESSAGE - 1, LONGEST_MESSAGE))
_MESSAGE = re.compile(
    rb"""(?: \[ (?P<mode> Game | GameAlarm | Manual\ Burn\ Cards ) \]\ ?
             < (?: Card:\ ?(?P<card>\w{2,3}) | (?P<unread>Game) | Alarm:(?P<alarm>[\w .,:()/!'-]{1,80}) ) >
           | (?: \[ [\w ]{1,20} \]\ ? )? < (?P<warning>W0x[0-9A-F]{1,8}) >
         ) \Z""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_READ = re.compile(rb"\bE3\b|not read", re.IGNORECASE)
_BLANKS = b" \t\r\n\0"


class BeeTek:
    baud = 9600
    numbered = False

    def __init__(self, reader: Reader) -> None:
        self._framing, self._burn_mode_deals = reader.framing, reader.burn_mode_deals
        self._rest = b""
        self._strange: list[bytes] = []  # the latest pieces, while none has been a message
        self._endless = False  # the last piece was cut off at `LONGEST_MESSAGE`
        self._unread_by = ""  # which of its two messages has just told of an unread card

    def resume(self, last_frame: bytes) -> None:
        self._rest, self._strange, self._endless = b"", [], False

    def feed(self, data: bytes) -> list[Heard]:
        data, at = self._rest + without_parity(data, self._framing), 0
        heard: list[Heard] = []
        while piece := _PIECE.match(data, at):
            heard += self._piece(piece[0])
            at = piece.end()
        self._rest = data[at:]
        return heard

    def doubt(self) -> str:
        rest = self._rest.strip(_BLANKS)
        if len(self._strange) < STRANGE_MESSAGES and len(rest) <= STRAY_BYTES:
            return ""
        other = f"It sends text, but no whole Bee-Tek message: check reader.protocol. {DOCTOR}"
        return line_fault(b"".join(self._strange) + rest, self._framing) or other

    def _piece(self, piece: bytes) -> list[Heard]:
        """Bytes that make no message may be a damaged card, so they count as an unread one."""
        heard: list[Heard] = []
        message = _MESSAGE.search(piece)
        damaged = piece[: message.start() if message else None].strip(_BLANKS)
        short_line = damaged.isalnum() and not message  # such as another reader's "AS"
        if len(damaged) > STRAY_BYTES or short_line:
            heard += [] if self._endless else [(CardRead(None, garbled=True), damaged)]
            self._strange, self._unread_by = [*self._strange, damaged][-STRANGE_MESSAGES:], ""
        self._endless = bool(damaged) and not piece.endswith((b">", b"\r", b"\n"))
        if message:
            self._strange = []
            heard.append((self._meaning(message), message[0]))
        return heard

    def _meaning(self, message: re.Match[bytes]) -> Reading:
        if message["warning"]:
            return Remark(f"The shoe gave warning {message['warning'].decode()}.")
        if message["alarm"] and not _NOT_READ.search(message["alarm"]):
            return Remark(f"The shoe raised an alarm: {message['alarm'].decode().strip(' .')}.")
        # An unread card may bring `<Game>`, an alarm, or both. No source says which.
        by = "alarm" if message["alarm"] else "message" if message["unread"] else ""
        if by and self._unread_by not in ("", by):
            self._unread_by = ""
            return Unknown()
        self._unread_by = by
        card = parse_card((message["card"] or b"").decode())
        burned = message["mode"].lower().startswith(b"manual") and not self._burn_mode_deals
        return Burn(card) if burned else CardRead(card)
