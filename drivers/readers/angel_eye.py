"""The Angel Eye shoe: `ENQ seq type data ETX BCC`, each frame sent three times. See docs/protocols.md."""

import re
from functools import lru_cache, reduce
from operator import xor

from controller.game import inputs as inp
from controller.game.cards import RANKS, Card, Side, Winner
from controller.game.coup import Verdict
from controller.game.inputs import Heard, Trouble

FRAME = re.compile(rb"\x05[0-9][\x20-\x7e][\x80-\xff]{0,2}\x03[0-9A-F]{2}")
LONGEST_FRAME = 8

CARDS = {
    0x80 + 16 * s + r: Card(rank + suit)
    for s, suit in enumerate("DCSH", 1)
    for r, rank in enumerate(RANKS, 1)
}
PLACES = {base + n: (side, n) for base, side in ((0x80, Side.PLAYER), (0x90, Side.BANKER)) for n in (1, 2, 3)}
BURN_INDICATOR, BURNED = 0xC0, range(0xD0, 0xE0)
WINNERS = {1: Winner.PLAYER, 2: Winner.TIE, 4: Winner.BANKER, 5: Winner.BANKER}
BANKER_ON_SIX = 5
TROUBLES = {
    1: Trouble.UNREADABLE,
    2: Trouble.OVERDRAW,
    3: Trouble.RESULT_BUTTON,
    4: Trouble.PUSHED_BACK,
    5: Trouble.PUSHED_BACK,
    6: Trouble.CARD_CODE,
    7: Trouble.TIME_OUT,
}


class AngelEye:
    baud = 4800
    numbered = True

    def __init__(self) -> None:
        self._rest = b""
        self._last = b""

    def resume(self, last_frame: bytes) -> None:
        self._rest = b""
        self._last = last_frame if FRAME.fullmatch(last_frame) else b""

    def feed(self, data: bytes) -> list[Heard]:
        data, end = self._rest + data, 0
        heard: list[Heard] = []
        for match in FRAME.finditer(data):
            frame, end = match[0], match.end()
            if frame == self._last or reduce(xor, frame[1:-2]) != int(frame[-2:], 16):
                continue
            reading = _meaning(frame[2:-3])
            if reading is None or (self._skipped(frame) and not isinstance(reading, inp.NewShoe)):
                heard.append((inp.Gap(), b""))
            heard.append((reading or inp.Unknown(), frame))
            self._last = frame
        self._rest = data[max(end, len(data) - LONGEST_FRAME + 1) :]
        return heard

    def _skipped(self, frame: bytes) -> bool:
        """The digit is 0 on a restart, then runs from 1 to 9 and round to 1."""
        return bool(self._last) and int(frame[1:2]) != int(self._last[1:2]) % 9 + 1


@lru_cache(maxsize=1024)
def _meaning(body: bytes) -> inp.Reading | None:
    """None for a frame about the cards that makes no sense, which is as good as lost."""
    match chr(body[0]), list(body[1:]):
        case "D", [place, _] if place in PLACES:
            return inp.Drawn(*PLACES[place])
        case "I", [place, card] if place in PLACES:
            return inp.Shown(*PLACES[place], CARDS.get(card))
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
            return inp.NewShoe()
        case "E" | "e" as kind, [error]:
            return inp.ShoeError(TROUBLES.get(error & 0x3F, Trouble.OTHER), raised=kind == "E")
        case "d", _:
            return inp.StrayDrawn()
        case "i", [_, card]:
            return inp.StrayShown(CARDS.get(card))
        case "R", _:
            return inp.StrayKept()
        case "D" | "I" | "G" | "E" | "i", _:
            return None
    return inp.Unknown()
