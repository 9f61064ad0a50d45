"""Both Angel Eye shoes: `ENQ seq type data ETX BCC`, each frame sent three times. See docs/protocols.md."""

import re
from collections import deque
from functools import lru_cache, reduce
from operator import xor

from controller.game import inputs as inp
from controller.game.cards import RANKS, Card, Side, Winner
from controller.game.coup import Verdict
from controller.game.inputs import Heard, Trouble
from drivers.readers.line import DOCTOR, legible

FRAME = re.compile(rb"\x05[0-9](?:[\x20-\x7e][\x80-\xff]{0,2}|M[\x20-\x7e]{6})\x03[0-9A-F]{2}")
LONGEST_FRAME = 12
_FRAME_OR_ANSWER = re.compile(rb"(" + FRAME.pattern + rb")\1*|\x06|\x15(?:[0-2][0-9]|[^\x05012])")
ENQ, ACK, ZERO = 0x05, b"\x06", ord("0")
TORN_FRAME, TWO_FRAMES = 7, 16  # bytes of nonsense that opening the port, or noise on two copies, explains

CARDS = {
    0x80 + 16 * s + r: Card(rank + suit)
    for s, suit in enumerate("DCSH", 1)
    for r, rank in enumerate(RANKS, 1)
}
PLACES = {base + n: (side, n) for base, side in ((0x80, Side.PLAYER), (0x90, Side.BANKER)) for n in (1, 2, 3)}
BURN_INDICATOR, BURNED = 0xC0, {*range(0xA0, 0xB0), *range(0xD0, 0xE0)}
WINNERS = {1: Winner.PLAYER, 2: Winner.TIE, 4: Winner.BANKER, 5: Winner.BANKER}
BANKER_ON_SIX, FORCED_QUIT = 5, 7
TROUBLES = {
    1: Trouble.UNREADABLE,
    2: Trouble.OVERDRAW,
    3: Trouble.RESULT_BUTTON,
    4: Trouble.PUSHED_BACK,
    5: Trouble.PUSHED_BACK,
    6: Trouble.CARD_CODE,
    7: Trouble.TIME_OUT,
}
REFUSALS = {
    **dict.fromkeys((0x01, 0x02, 0x03), "the command reached it damaged"),
    **dict.fromkeys((0x11, 0x12, 0x13, 0x14), "it does not know the command"),
    **dict.fromkeys((0x21, 0x22), "it is busy"),
}


class AngelEye:
    baud = 4800
    numbered = True

    def __init__(self) -> None:
        self._rest = self._last = b""
        self._nonsense = b""  # since the last frame or answer
        self._tolerated = TORN_FRAME
        self._answers: deque[str] = deque(maxlen=4)

    def resume(self, last_frame: bytes) -> None:
        self._rest, self._nonsense, self._tolerated = b"", b"", TORN_FRAME
        self._last = last_frame if FRAME.fullmatch(last_frame) else b""
        if self._last[2:3] == b"S":  # a restart that is heard twice does no harm
            self.copies_are_over()
        self._answers.clear()

    def copies_are_over(self) -> None:
        self._last = self._last[:2]  # only its number is kept

    def feed(self, data: bytes) -> list[Heard]:
        self._nonsense += data
        data, end = self._rest + data, 0
        heard: list[Heard] = []
        understood = 0
        for match in _FRAME_OR_ANSWER.finditer(data):
            frame, end = match[1] or match[0], match.end()  # a frame's copies match with it
            if frame == self._last:
                understood = end
            elif frame[0] != ENQ:
                self._answers.append(_refusal(frame))
                self._nonsense = self._nonsense.replace(frame, b"", 1)
            elif reduce(xor, frame[1:-2]) == int(frame[-2:], 16):
                heard += self._frame(frame)
                understood = end
        if understood:
            self._nonsense, self._tolerated = data[understood:], TWO_FRAMES
        self._nonsense = self._nonsense[: 4 * TWO_FRAMES]
        self._rest = data[max(end, len(data) - LONGEST_FRAME + 1) :]
        return heard

    def doubt(self) -> str:
        if len(self._nonsense) <= self._tolerated:
            return ""
        if legible(self._nonsense):
            return f"It sends text, not an Angel Eye's frames, so reader.protocol is wrong. {DOCTOR}"
        return f"The baud rate or the protocol is probably wrong, or the line is noisy. {DOCTOR}"

    def lock_command(self, locked: bool) -> bytes:
        """Unlike a frame's, a command's checksum takes in its first byte."""
        command = b"\x02OPLK%b\x03" % (b"02" if locked else b"01")
        return command + b"%02X" % reduce(xor, command)

    def lock_answers(self) -> list[str]:
        answers = list(self._answers)
        self._answers.clear()
        return answers

    def _frame(self, frame: bytes) -> list[Heard]:
        reading = _meaning(frame[2:-3])
        skipped = self._skipped(frame) and not isinstance(reading, inp.NewShoe)
        self._last = frame
        taken: Heard = (reading or inp.Unknown(), frame)
        return [(inp.Gap(), b""), taken] if skipped or reading is None else [taken]

    def _skipped(self, frame: bytes) -> bool:
        """The digit is 0 on a restart, then runs from 1 to 9 and round to 1."""
        return bool(self._last) and frame[1] - ZERO != (self._last[1] - ZERO) % 9 + 1


def _refusal(answer: bytes) -> str:
    """Our source reads a refusal's code as one byte. We have never seen one, so two digits are accepted too."""
    if answer == ACK:
        return ""
    code = answer[1] if len(answer) == 2 else int(answer[1:], 16)
    return f"{REFUSALS.get(code, 'it refused')} (code {code:02X})"


@lru_cache(maxsize=1024)
def _meaning(body: bytes) -> inp.Reading | None:
    """None for a frame about the cards that makes no sense, which is as good as lost."""
    match chr(body[0]), list(body[1:]):
        case "D", [place, card] if place in PLACES:
            return inp.Drawn(*PLACES[place], CARDS.get(card))
        case "I", [place, card] if place in PLACES:
            return inp.Shown(*PLACES[place], CARDS.get(card))
        case "G", [result] if result >> 4 & 7 == FORCED_QUIT:
            return inp.Quit()
        case "G", [result]:
            code = result >> 4 & 7
            return inp.ShoeResult(
                Verdict(WINNERS.get(code), bool(result & 1), bool(result & 2), code == BANKER_ON_SIX)
            )
        case "D", [place, card] if place == BURN_INDICATOR or place in BURNED:
            return inp.Burn(CARDS.get(card), indicator=place == BURN_INDICATOR)
        case "P", _:
            return inp.Standby()
        case "S", _:
            return inp.NewShoe(restart=True)
        case "C", _:
            return inp.Cut()
        case "L", [state]:
            return inp.Remark("The shoe is locked." if state & 1 else "The shoe is unlocked.")
        case "M", _:
            return inp.Remark("One of the shoe's presets has been changed.")
        case "E" | "e" as kind, [error]:
            return inp.ShoeError(TROUBLES.get(error & 0x3F, Trouble.OTHER), raised=kind == "E")
        case "d", _:
            return inp.StrayDrawn()
        case "i", [_, card]:
            return inp.StrayShown(CARDS.get(card))
        case "R", data:
            return inp.StrayKept(CARDS.get(data[-1]) if len(data) == 2 else None)
        case "D" | "I" | "G" | "E" | "i", _:
            return None
    return inp.Unknown()
