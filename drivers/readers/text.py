"""Lines of text, from a barcode or RFID reader or a person: `AS`, `P:10h`, `?`, `END`. See docs/protocols.md."""

import fnmatch
import re
import unicodedata

from controller.game.cards import Side, parse_card
from controller.game.inputs import Burn, CardRead, Cut, End, Heard, NewShoe, Reading
from controller.settings.reader import Reader
from drivers.readers.line import DOCTOR, line_fault, without_parity

LONGEST_LINE = 8192
KEPT_NOISE = 64  # bytes of a bad line that are journalled
STRANGE_LINES = 3  # so many in a row are no longer unread cards, but a reader that is set up wrongly

WORDS: dict[str, Reading] = {"END": End(), "SHOE": NewShoe(), "CUT": Cut()}
PLACES = {
    f"{letter}{number or ''}": (side, number)
    for letter, side in (("P", Side.PLAYER), ("B", Side.BANKER))
    for number in range(4)
}
UNREADABLE = CardRead(None)

_SEPARATORS = re.compile(r"""[\s,;"'“”‘’\ufeff\u200b]+""")  # quotes come from spreadsheets
_NOISE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffd]")
_STRAY = rb"\A\0*[^\x20-\x7e]{0,2}\0*"  # what a line picks up as its driver wakes
_BURN_LABEL = re.compile(
    r"(.?URN|B.?RN|BU.?N|BUR.?|BURN(ED|T|S))\W*\Z", re.IGNORECASE
)  # whole, or one letter off


class Text:
    baud = 9600
    numbered = False

    def __init__(self, reader: Reader) -> None:
        self._codes, self._unique = reader.codes, reader.unique
        self._prefix, self._framing, self._idles = reader.prefix, reader.framing, reader.idle_seconds > 0
        self._ignored = [re.compile(fnmatch.translate(each.strip()), re.IGNORECASE) for each in reader.ignore]
        suffix = reader.suffix.strip("\r\n").encode()
        self._line_end = re.compile(b"|".join(filter(None, (re.escape(suffix), rb"[\r\n]"))))
        self._stray = re.compile(_STRAY + b"(?=%b)" % re.escape(reader.prefix.encode()))
        self._rest = b""
        self._overlong = False
        self._after_burn = False  # the last thing heard was a burn's label, with no card
        self._strange: list[bytes] = []  # the latest lines, while none has had a meaning

    def resume(self, last_frame: bytes) -> None:
        self._after_burn |= bool(_BURN_LABEL.search(self._rest[-KEPT_NOISE:].decode(errors="replace")))
        self._rest, self._overlong, self._strange = b"", False, []

    def feed(self, data: bytes) -> list[Heard]:
        *lines, rest = self._line_end.split(self._rest + without_parity(data, self._framing))
        heard = [each for line in lines for each in self._ended(line)]
        if len(rest) > LONGEST_LINE + KEPT_NOISE:  # the margin may be the start of a suffix
            heard += [] if self._overlong else [(UNREADABLE, rest[:KEPT_NOISE])]
            self._overlong, rest = True, rest[-KEPT_NOISE:]
        self._rest = rest
        return heard

    def silence(self) -> list[Heard]:
        line, self._rest = self._rest, b""
        return self._ended(line if line.strip(b"\0") else b"")

    def doubt(self) -> str:
        if len(self._strange) == STRANGE_LINES:
            unknown = f"Its codes are not known: see reader.codes_file and reader.ignore. {DOCTOR}"
            return line_fault(b"".join(self._strange), self._framing) or unknown
        rest = self._rest[:KEPT_NOISE].strip(b"\0 \t")
        if not rest or (len(rest) == 1 and not rest.isalnum()) or self.ignores(rest.decode(errors="replace")):
            return ""
        if rest.endswith(b"\x03"):
            return 'It ends a message with ETX, not a line end. Set reader.suffix = "\\u0003".'
        fix = f"It never pauses, either. {DOCTOR}" if self._idles else "Set reader.idle_seconds = 0.1."
        return line_fault(rest, self._framing) or f"It sends no line end. {fix}"

    def ignores(self, line: str) -> bool:
        forms = (line.strip(), line.removeprefix(self._prefix).strip())
        return any(pattern.match(form) for pattern in self._ignored for form in forms)

    def _ended(self, line: bytes) -> list[Heard]:
        """A line with noise in it is one unreadable card, whatever else it seems to hold."""
        overlong, self._overlong = self._overlong, False
        if overlong or not line:
            return []
        text = (self._stray.sub(b"", line) if self._prefix else line).decode(errors="replace")
        if len(line) <= LONGEST_LINE and self.ignores(text):
            return []
        if len(line) > LONGEST_LINE or _NOISE.search(self._bare(text)):
            self._after_burn |= bool(_BURN_LABEL.search(text[-KEPT_NOISE:]))
            self._strange = [*self._strange, line[:KEPT_NOISE]][-STRANGE_LINES:]
            return [(UNREADABLE, line[:KEPT_NOISE])]
        heard: list[Heard] = []
        unknown, words = False, self.words(text)
        for word, reading in words:
            if reading or not unknown:  # a run of unknown words is one card
                heard.append((reading or UNREADABLE, word.encode()[:KEPT_NOISE]))
            unknown = reading is None
        if any(reading for _, reading in words):
            self._strange = []
        elif words:
            self._strange = [*self._strange, line[:KEPT_NOISE]][-STRANGE_LINES:]
        return heard

    def _bare(self, line: str) -> str:
        line = line.replace(self._prefix, " ") if self._prefix else line
        return line.strip() if line.strip().upper() in self._codes else line.partition("#")[0]

    def words(self, line: str) -> list[tuple[str, Reading | None]]:
        """Each message of a line, and its meaning if it has one.

        A burn's label may be parted from its card. The card next to it is then the burn. Any other that may
        have been meant, later in the line or first in the next, has no meaning: it must not be shown or played.
        """
        words: list[tuple[str, Reading | None]] = []
        secret = False
        for word in self._split(line):
            reading = self._meaning(word)
            if isinstance(reading, CardRead) and (secret or self._after_burn):
                if (
                    self._after_burn
                    and words
                    and (burn := self._meaning(f"{words[-1][0].rstrip(':')}:{word}"))
                ):
                    word, reading = f"{words.pop()[0]} {word}", burn
                else:
                    reading = None
            if reading is None and _BURN_LABEL.search(word):
                secret = self._after_burn = True
            elif any(map(str.isalnum, word)) or word == "?":
                self._after_burn = False
            words.append((word, reading))
        return words

    def _split(self, line: str) -> list[str]:
        if self.ignores(line):
            return []
        line = self._bare(line).strip()
        if line.upper() not in self._codes:
            line = re.sub(r"\s*:\s*", ":", unicodedata.normalize("NFKC", line))
        return [line] if self._meaning(line) else [word for word in _SEPARATORS.split(line) if word]

    def _meaning(self, word: str) -> Reading | None:
        code = word.upper()
        label, colon, rest = code.partition(":")
        if code in self._codes or not colon:
            label = ""
        elif label == "BURN" or label in PLACES:
            code = rest
        else:
            return None
        face = self._codes.get(code, code)
        if face in WORDS:
            return None if label else WORDS[face]
        card = parse_card(face)
        if card is None and face != "?":
            return None
        tag = code if self._unique and card and code in self._codes else ""
        side, number = PLACES.get(label, (None, 0))
        return Burn(card, tag=tag) if label == "BURN" else CardRead(card, side, number, tag)
