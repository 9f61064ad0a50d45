"""What each reader sends for each act of the dealer's: a list of messages. None of it uses a codec."""

from functools import cache, reduce
from operator import xor

from drivers.simulated.punto_banco import BANKER, PLAYER, RANKS, TIE

ANOTHER = {PLAYER: BANKER, BANKER: TIE, TIE: PLAYER}


class Wire:
    def __init__(self, link):
        self.link = link


class Text(Wire):
    protocol = "text"
    numbered = False
    has_words = True  # for the close and the new shoe
    conceals = False

    def message(self, word):
        return [self.link.message(word)]

    def _scan(self, label, face):
        return self.message(label + (self.link.code(face) if face else "?"))

    def new_shoe(self):
        return self.message("SHOE")

    def burn(self, face, marked, index=None, count=0):
        return self._scan("BURN:" * marked, face)

    def card(self, face, side, number):
        return self._scan("", face)

    def surplus(self, face, side, kept):
        return self.card(face, side, 3)

    def kept(self, face):
        return []

    def close(self, coup, wrongly=False):
        return self.message("END")

    def call(self, winner):
        return self.message(f"END:{winner[0].upper()}")


class Labelled(Text):
    def card(self, face, side, number):
        return self._scan(f"{side[0].upper()}:", face)


class Antennas(Text):
    def card(self, face, side, number):
        return self._scan(f"{side[0].upper()}{number}:", face)


class Hand(Text):
    protocol = "hand"

    def kept(self, face):
        return self.card(face, None, 1)


class BeeTek(Text):
    protocol = "bee-tek"
    has_words = False

    def burn(self, face, marked, index=None, count=0):
        return self._card("Manual Burn Cards" if marked else "Game", face)

    def card(self, face, side, number):
        return self._card("Game", face)

    def _card(self, mode, face):
        return [f" [{mode}]<{f'Card:{face}' if face else 'Game'}> ".encode()]


class AngelEye(Wire):
    protocol = "angel-eye"
    numbered = True
    has_words = True
    conceals = True
    _digit = 0

    def frame(self, kind, *data):
        self._digit = 0 if kind == "S" else self._digit % 9 + 1
        return [_frame(self._digit, kind, data)]

    def new_shoe(self):
        return self.frame("S")

    def burn(self, face, marked, index=None, count=0):
        if index is None:
            return self._stray(face, disclosed=True)
        return self.frame("D", 0xD0 + count - index - 1 if index else 0xC0, _code(face))

    def card(self, face, side, number):
        drawn = self.frame("D", _position(side, number), self._as_drawn(face))
        return drawn if face else drawn + self.frame("E", 0x81) + self.frame("e", 0x81)

    def surplus(self, face, side, kept):
        return self.frame("E", 0x82) + self._stray(face, disclosed=not kept) + self.frame("e", 0x82)

    def kept(self, face):
        return self.frame("R", 0x81, self._as_drawn(face))

    def show(self, face, side, number):
        return self.frame("I", _position(side, number), _code(face))

    def close(self, coup, wrongly=False):
        player, banker = coup.hands
        winner = ANOTHER[coup.winner] if wrongly else coup.winner
        pairs = (player[0][0] == player[1][0]) | (banker[0][0] == banker[1][0]) << 1
        return self.frame("G", {PLAYER: 0x90, TIE: 0xA0, BANKER: 0xC0}[winner] | pairs)

    def standby(self):
        return self.frame("P")

    def quit(self):
        return self.new_shoe()

    def _as_drawn(self, face):
        return 0x80

    def _stray(self, face, disclosed):
        drawn = self.frame("d", 0xA0, self._as_drawn(face))
        return drawn + self.frame("i", 0x81, _code(face)) if disclosed else drawn


class AngelEye2(AngelEye):
    """The II-EX, which gives each value as it is drawn."""

    conceals = False

    def quit(self):
        return self.frame("G", 0xF0)

    def _as_drawn(self, face):
        return _code(face)

    def _stray(self, face, disclosed):
        return self.frame("d", 0x90, _code(face))


@cache
def _frame(digit, kind, data):
    body = b"%d%s%s\x03" % (digit, kind.encode(), bytes(data))
    return b"\x05%s%02X" % (body, reduce(xor, body)) * 3


def _position(side, number):
    return (0x80 if side == PLAYER else 0x90) + number


def _code(face):
    return 0x80 + 16 * ("DCSH".index(face[1]) + 1) + RANKS.index(face[0]) + 1 if face else 0x80


WIRES = {
    "text": Text,
    "labelled": Labelled,
    "antennas": Antennas,
    "bee-tek": BeeTek,
    "angel-eye": AngelEye,
    "angel-eye-2": AngelEye2,
    "hand": Hand,
}
