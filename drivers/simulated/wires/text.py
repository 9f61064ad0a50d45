"""Readers that send text: a plain one, scanners, RFID modules, and a table with an antenna for each place."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import xor
from random import Random

from drivers.simulated.deal import Message, Mistake
from drivers.simulated.house import House
from drivers.simulated.punto_banco import NEW_DECK
from drivers.simulated.wires.wire import BURN, CARD, RESULT, SHOW, Dealing, Place, Setup, Wire

REPEAT = 0.065  # seconds between an RFID module's reports of a tag in range


class TextReader(Wire):
    """Its `Setup` gives it parity, no line end, or codes of its own."""

    protocol = "text"

    def __init__(self, random: Random, house: House, setup: Setup) -> None:
        super().__init__(random, house, setup)
        self._codes: dict[str, list[str]] = defaultdict(list)
        for code, meaning in setup.codes.items():
            self._codes[meaning].append(code)
        self._out: Counter[str] = Counter()  # of this shoe
        self._recent: set[str] = set()  # codes that a table may yet take for a second scan

    def new_shoe(self) -> list[Message]:
        self._out.clear()
        return [self._line(self._code("SHOE"), BURN)]

    def burn(self, cards: Sequence[str], opening: bool = True) -> list[Message]:
        label = "BURN:" if self.house.burn_marked else ""
        return [message for card in cards for message in self._scan(label, card, BURN)]

    def card(self, card: str | None, place: Place) -> list[Message]:
        if card is None:
            return [self._line(self._code("?"), CARD + SHOW)]
        return self._scan(self._label(place), card, CARD + SHOW)

    def cut(self) -> list[Message]:
        return [self._line(self._code("CUT"), CARD)]

    def result(self, player: Sequence[str], banker: Sequence[str]) -> list[Message]:
        return [self._line(self._code("END"), RESULT)] if self.house.close == "reader" else []

    def call(self, called: str) -> list[Message]:
        return [self._line(self._code(f"END:{called[0].upper()}"), RESULT)]

    def clear(self) -> list[Message]:
        return [self._line(self._code("CLEAR"), BURN)]

    @property
    def buttons(self) -> set[str]:
        return {"result"} if self.house.close == "button" else set()

    def _label(self, place: Place) -> str:
        return ""

    def _code(self, meaning: str) -> str:
        """Each copy of a card has its own code, if there are enough. One copy too many has the first's."""
        codes = self._codes.get(meaning) or [meaning]
        self._out[meaning] += 1
        return codes[(self._out[meaning] - 1) % len(codes)]

    def _scan(self, label: str, card: str, pause: float) -> list[Message]:
        code, wait = self._code(card), []
        if self.setup.double_scan_seconds:
            if code in self._recent:
                apart = self.setup.double_scan_seconds + 0.3
                wait, self._recent = [Message(b"", apart, least=apart)], set()
            self._recent.add(code)
        return wait + self._in_range(label, code, pause)

    def _in_range(self, label: str, code: str, pause: float) -> list[Message]:
        return [self._line(label + code, pause)]

    def _line(self, word: str, pause: float) -> Message:
        setup = self.setup
        data = (setup.prefix + word + (setup.suffix or ("" if setup.idle_seconds else "\r\n"))).encode()
        if setup.framing != "8N1":
            odd = setup.framing == "7O1"
            data = bytes(byte | (byte.bit_count() + odd) % 2 << 7 for byte in data)
        least = 2 * setup.idle_seconds
        return Message(data, max(pause, least), least=least)


class Labelled(TextReader):
    """It says which hand each card went to."""

    names_hands = True

    def hides(self) -> dict[Mistake, str]:
        return {mistake: why for mistake, why in super().hides().items() if mistake is not Mistake.WRONG_SIDE}

    def _label(self, place: Place) -> str:
        return f"{place.side[0].upper()}:"


class Antennas(Labelled):
    """One for each place. They are polled, so the first four cards come in any order."""

    unordered = 4

    def card(self, card: str | None, place: Place) -> list[Message]:
        return super().card(card, place) if card else [self._line(f"{self._label(place)}?", CARD + SHOW)]

    def _label(self, place: Place) -> str:
        return f"{place.side[0].upper()}{place.number}:"


class Rfid(TextReader):
    """It repeats a tag while that is in range, and two tags in range alternate."""

    def report(self, coup: Dealing) -> list[Message]:
        """Now and then the dealer is quick, and a card comes while the last is still in range."""
        messages = super().report(coup)
        mixed = messages[:2]
        for message in messages[2:]:
            before, last = mixed[-2:]
            mixed.append(message)
            next_tag = message.pause == REPEAT and last.pause == CARD + SHOW and last.data == before.data
            if next_tag and self._random.random() < 0.3:
                last = last._replace(pause=REPEAT)
                mixed[-2:] = [last, message, last, message, last]
        return mixed

    def _in_range(self, label: str, code: str, pause: float) -> list[Message]:
        repeats = [self._line(label + code, REPEAT)] * self._random.randint(1, 4)
        return [*repeats, self._line(label + code, pause)]


def tagged(copies: int) -> Setup:
    """An RFID module's frames, with so many tags for each card: ten hex digits and their XOR."""
    codes = {}
    for number, card in enumerate(NEW_DECK * copies):
        tag = b"\x2c\x00\x7b" + number.to_bytes(2)
        codes[f"{tag.hex()}{reduce(xor, tag):02x}".upper()] = card
    return Setup(prefix="\x02", suffix="\x03", codes=codes, double_scan_seconds=0.5)
