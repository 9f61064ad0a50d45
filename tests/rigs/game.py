"""A table with no I/O, dealt in shorthand."""

from functools import reduce
from operator import xor

from controller.game import inputs as inp
from controller.game.misdeals.catalogue import Remedies, Remedy
from controller.game.play.state import State
from controller.game.rules import Rules
from controller.game.step import step
from controller.game.view.show import lamps, staff, view
from controller.journal.records import record_of
from controller.settings.reader import Reader
from drivers.readers.angel_eye import CARDS
from drivers.readers.codec import codec_for

CARD_BYTES = {card: byte for byte, card in CARDS.items()} | {"??": 0x80}
RESULTS = {"player": 0x90, "tie": 0xA0, "banker": 0xC0, "six": 0xD0}


def frame(seq, kind, *data):
    body = bytes([ord(str(seq)), ord(kind), *data, 3])
    return b"\x05" + body + b"%02X" % reduce(xor, body)


class Wire:
    """An Angel Eye's frames, numbered as it numbers them.

    `P1` draws a card and `P1=9S` shows it. `G=banker+bp` is a result, `E2` and `e2` an error, `C=2C` a burn's
    indicator and `X=JD` a burned card. `S`, `P`, `d`, `i=7S` and `R` are themselves. `-P1` is a frame that is lost.
    """

    def __init__(self):
        self.seq = 0

    def frames(self, words):
        made = [(word, self._frame(word.lstrip("-"))) for word in words.split()]
        return [data for word, data in made if not word.startswith("-")]

    def _frame(self, word):
        name, _, value = word.partition("=")
        self.seq = 0 if name == "S" else self.seq % 9 + 1
        card = CARD_BYTES.get(value, 0x80)
        if name in ("S", "P"):
            return frame(self.seq, name)
        if name == "G":
            winner, *pairs = value.split("+")
            return frame(self.seq, "G", RESULTS[winner] + ("pp" in pairs) + 2 * ("bp" in pairs))
        if name[0] in "Ee":
            return frame(self.seq, name[0], 0x80 + int(name[1:]))
        other = {"d": ("d", 0xA0), "i": ("i", 0x81), "R": ("R", 0x81), "C": ("D", 0xC0), "X": ("D", 0xD0)}
        if name in other:
            return frame(self.seq, *other[name], card)
        return frame(self.seq, "I" if value else "D", {"P": 0x80, "B": 0x90}[name[0]] + int(name[1]), card)


class Felt:
    def __init__(self, rules=None, protocol="text", table="B07"):
        self.state, self.events = State(), []
        self.codec = codec_for(Reader(protocol=protocol))
        self.wire = Wire()
        self.put(inp.Started(table, rules or Rules()), inp.Connected(self.codec.numbered))

    def hear(self, heard):
        for happened, _ in heard:
            self.state, events = step(self.state, happened)
            self.events += events
        return self

    def put(self, *inputs):
        return self.hear([(happened, b"") for happened in inputs])

    def feed(self, data):
        return self.hear(self.codec.feed(data))

    def deal(self, words):
        """Text messages, or `Wire`'s shorthand on an Angel Eye table."""
        return self.feed(b"".join(self.wire.frames(words)) if self.codec.numbered else words.encode() + b"\n")

    def type(self, words):
        return self.put(*map(inp.Typed, words.split()))

    def press(self, button):
        return self.put(inp.Pressed(inp.Button(button)))

    def clear(self):
        return self.press("clear")

    def elapse(self, timer):
        return self.put(inp.Elapsed(inp.Timer(timer)))

    def rule(self, action, shoe, coup, player=(), banker=(), by="S-104", reason="test", **fields):
        player, banker = (tuple(hand.split() if isinstance(hand, str) else hand) for hand in (player, banker))
        return self.put(
            inp.Ruling(inp.Action(action), shoe, coup, by, reason, player=player, banker=banker, **fields)
        )

    def records(self, *types):
        return [r for r in map(record_of, self.events) if r and (not types or r["type"] in types)]

    @property
    def misdeals(self):
        return [record["kind"] for record in self.records("misdeal")]

    @property
    def winners(self):
        return [record["winner"] for record in self.records("coup")]

    @property
    def lit(self):
        return {name for name, light in lamps(self.state)._asdict().items() if light == "on"}

    @property
    def view(self):
        return view(self.state)

    @property
    def staff(self):
        return staff(self.state)


def house(protocol="text", remedies=None, **rules):
    """A table under these rules: `house(decks=1, remedies={"overdraw": "hold"})`."""
    chosen = Remedies(**{kind: Remedy(remedy) for kind, remedy in (remedies or {}).items()})
    return Felt(Rules(remedies=chosen, **rules), protocol)


def drawn_and_shown(cards, third="P3"):
    """`Wire`'s shorthand for these cards, in their order out of the shoe, without the result."""
    places = ["P1", "B1", "P2", "B2", third, "B3"][: len(cards.split())]
    return " ".join([*places, *map("=".join, zip(places, cards.split(), strict=True))])
