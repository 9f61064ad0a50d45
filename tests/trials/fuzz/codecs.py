"""What comes from a reader or a dealer. It must be read alike however it is cut, and fill no buffer."""

from controller.game.cards import parse_card
from controller.game.play.by_hand import WORDS, tidy_word
from controller.settings.reader import Reader
from drivers.readers import angel_eye, bee_tek, keyboard, lines, text
from tests.rigs.game import Wire, frame
from tests.trials.fuzz.target import Target

PLAIN = Reader(protocol="text")
TAGS = Reader(
    protocol="text", codes={"04 A1B2C3": "AS", "ok": "END"}, prefix="\x02", suffix="\x03", unique=True
)
PARITY = Reader(protocol="text", framing="7E1", prefix="UID:", suffix="!!", ignore=("Tag*",))
SCANNERS = [text.Text(reader) for reader in (PLAIN, TAGS, PARITY)]
FRAMES = b"".join(Wire().frames("S P1 P1=9S"))
TEXT_WORDS = ["BURN", "END", "SHOE", "CUT", "P:", "B3:", "10", "♠", "?", "#", "\r\n", "\x02", "\x03"]
BEE_TEK_WORDS = [
    "[Game]",
    "[GameAlarm]",
    "[Manual Burn Cards]",
    "<Card:",
    "<Game>",
    "<Alarm:",
    "not read",
    "<W0x",
]
DECK = {rank + suit for rank in "A23456789TJQK" for suit in "SHDC"}


def decodes(make, data, held, limit):
    """The same, whole and in three pieces. `held` gives the bytes that a codec keeps."""
    first, second = sorted((sum(data) % (len(data) + 1), sum(data[::2]) % (len(data) + 1)))
    whole, cut = make(), make()
    heard = whole.feed(data)
    assert heard == cut.feed(data[:first]) + cut.feed(data[first:second]) + cut.feed(data[second:])
    assert len(held(whole)) <= limit and len(held(cut)) <= limit
    cut.doubt()
    cards = {getattr(reading, "card", None) for reading, _ in heard} - {None}
    assert cards <= DECK
    return whole, cut, heard


def framed(data):
    """Each three bytes as an Angel Eye's frame, or the checksum would keep the fuzzer out."""
    frames, seq = b"", 0
    for kind, a, b in zip(data[::3], data[1::3], data[2::3], strict=False):
        seq, letter = (seq + (kind > 239)) % 9 + 1, "DDDIICGPSEediRLD"[kind % 16]
        frames += frame(
            seq, letter, *[a | 128, b | 128][: 0 if letter in "PSC" else 1 if letter in "GEeL" else 2]
        )
    return frames


def check_angel_eye(data):
    data = framed(data[1:13]) if data[:1] == b"F" else data
    whole, cut, heard = decodes(angel_eye.AngelEye, data, lambda codec: codec._rest + codec._nonsense, 80)
    assert whole.lock_answers() == cut.lock_answers()
    return heard


def check_bee_tek(data):
    data = data.replace(b"*", b"x" * 60)  # to reach its limit
    return decodes(lambda: bee_tek.BeeTek(PLAIN), data, lambda codec: codec._rest, bee_tek.LONGEST_MESSAGE)[2]


def shorten_lines():
    """Short inputs could never reach the real limit on a line."""
    for module in (lines, text):
        module.LONGEST_LINE, module.KEPT_NOISE = 24, 8


def unused(codec):
    """A copy of a text codec that has been fed nothing, which is quicker than making another."""
    twin, twin._lines = object.__new__(type(codec)), object.__new__(lines.Lines)
    twin._lines.__dict__.update(vars(codec._lines))
    twin.__dict__.update(vars(codec), _lines=twin._lines, _strange=[])
    return twin


def check_text(data):
    scanner, limit = SCANNERS[len(data) % len(SCANNERS)], lines.LONGEST_LINE + lines.KEPT_NOISE
    whole, cut, heard = decodes(lambda: unused(scanner), data, lambda codec: codec._lines.rest, limit)
    assert whole.silence() == cut.silence()
    return heard


def key_event(byte):
    """The top bit says released. Two codes that no key here has stand for a key that repeats, and for lost keys."""
    if byte & 0x7F == 0x7F:
        return keyboard.EVENT.pack(0, 0, keyboard.EV_SYN, keyboard.SYN_DROPPED * (byte >> 7), 0)
    code, value = (30, 2) if byte == 0x7E else (byte & 0x7F, int(byte < 0x80))
    return keyboard.EVENT.pack(0, 0, keyboard.EV_KEY, code, value)


KEY_EVENTS = [key_event(byte) for byte in range(256)]


def check_keyboard(data):
    """After lost keys nothing stays held, so the next key types what is printed on it."""
    keys = keyboard.Keys()
    typed = keys.feed(b"".join(map(KEY_EVENTS.__getitem__, data)))
    assert len(typed) <= len(data) + (len(keyboard.LOST_KEYS) - 1) * data.count(0xFF)
    assert len(keys._alt_code) <= 5
    assert keys.feed(KEY_EVENTS[0xFF] + KEY_EVENTS[30]) == keyboard.LOST_KEYS + b"a"
    return typed


def check_word(data):
    """A word that a dealer may type is tidy once and for all, and means what it would from a text reader."""
    if word := tidy_word(data.decode(errors="replace")):
        assert tidy_word(word) == word
        face = word.rpartition(":")[2]
        assert word in WORDS or face in DECK or face == "?"
        if word not in WORDS:
            ((reading, _),) = text.Text(PLAIN).feed(word.encode() + b"\n")
            assert reading.card == parse_card(face)
    return word


TARGETS = {
    "angel-eye": Target(
        check_angel_eye,
        48,
        [FRAMES, frame(1, "M", *b"120003") + b"\x06\x1521" + frame(2, "P"), b"F\0\1\x39\6\x10\0"],
        [b"\x05", b"\x03", b"\x06", b"\x15", *Wire().frames("S P G=tie E2 C=2C X=JD")],
    ),
    "bee-tek": Target(
        check_bee_tek,
        64,
        [
            " [Game]<Card:10S> <W0x01>",
            "[Manual Burn Cards]<Game>\r\n",
            "[Game]<Game>[Game]<Alarm:E3>",
            "***>",
        ],
        BEE_TEK_WORDS,
    ),
    "text": Target(
        check_text,
        48,
        ["9S P1:10h ?\r\nEND\n", "\0\x0204A1B2C3\x03ok\x03\0\0", "BURN\nAS # x\n", b"9S\x8d!!"],
        [*TEXT_WORDS, "04 A1B2C3", b"\xd4\xe1\xe7", b"U\xc9D:", "!!"],
        shorten_lines,
    ),
    "keyboard": Target(
        check_keyboard,
        48,
        [bytes([10, 138, 42, 31, 159, 170, 28, 156]), bytes([56, 82, 77, 76, 184, 29, 50, 157, 255])],
        [bytes([key]) for key in (42, 54, 29, 97, 56, 100)],
    ),
    "word": Target(check_word, 16, ["10h", "p:Q♣", " end", "BURN:?", "B3:as"], [*TEXT_WORDS, "UNDO"]),
}
