"""The files that a table keeps: its config, its codes, who may sign in, and its journal."""

import json
import struct

from controller.board.tokens import SHORTEST_TOKEN, Tokens
from controller.game.inputs import CardRead
from controller.journal.encoding import encode
from controller.journal.entry import Damaged, Entry
from controller.journal.wal import FRAME_HEADER, HEADER, find_break
from controller.problem import Problem
from controller.settings import load
from controller.settings.codes import WORDS, read_codes
from controller.settings.config import Config
from controller.settings.load import keys
from controller.web.signin import read_passes
from controller.web.supervisors import Supervisors
from tests.rigs.game import Felt
from tests.trials.fuzz.codecs import DECK
from tests.trials.fuzz.target import Target, names_its_file, on_disk

JSON_WORDS = ["null", "true", "[]", "{}", "1e999", "-1", '""', "\\ud800", "NaN", ",", b"\xef\xbb\xbf"]
TOML_WORDS = ["true", "nan", "inf", "[]", "{}", '""', "-1", "0.5", "1e99", "10:00:00", "\\u0000", "\n", "="]
PAGE = 16  # bytes: far too few for SQLite, but the reader takes any size


def check_codes(data):
    path = on_disk(data)
    try:
        codes = read_codes(path)
    except Problem as refusal:
        return names_its_file(refusal, path)
    assert all(code and (meaning in DECK or meaning in WORDS) for code, meaning in codes.items())
    return codes


def build_defaults_once():
    """The sections that a file leaves out do not depend on what it holds."""
    for field in Config.model_fields.values():
        built = field.annotation.model_validate({}) if hasattr(field.annotation, "model_validate") else {}
        field.default_factory = lambda built=built: built
    Config.model_rebuild(force=True)


def check_config(data):
    path = on_disk(data)
    try:
        config = load.load(path)
    except Problem as refusal:
        return names_its_file(refusal, path)
    assert config.game_rules().decks == config.rules.decks > 0
    return config.model_fields_set


def check_supervisors(data):
    path = on_disk(data)
    try:
        everyone = Supervisors(path).everyone()
    except Problem as refusal:
        return names_its_file(refusal, path)
    for name, hashed in everyone:
        assert name.isprintable() and [len(bytes.fromhex(part)) for part in hashed.split("$")[-2:]] == [
            16,
            32,
        ]
    return everyone


def check_tokens(data):
    try:
        tokens = Tokens("board.feed_tokens", on_disk(data)).read()
    except Problem:
        return None
    assert all(
        len(token) >= SHORTEST_TOKEN and token.split() == [token] and token[:1] != b"#" for token in tokens
    )
    return tokens


def check_passes(data):
    passes = read_passes(on_disk(data))
    assert all(type(holder) is str and type(until) is float for holder, until in passes.values())
    return passes


def check_entry(data):
    """Whatever a journal's row holds, it is read or named as damaged."""
    text = data.decode(errors="replace")
    entry = Entry(7, 0, 0, 0, 0, None, None, b"", text, text, b"")
    try:
        return entry.caused() if text.startswith("[[") else entry.happened()
    except Damaged as damage:
        assert "entry 7" in str(damage)
        return None


def entry_seeds():
    felt = Felt().deal("9S 2H KD 3C 5H END").deal("2S ? 3D 4C END")
    felt.rule("void", 1, 2)
    return {encode(CardRead("9S")), *(encode([event]) for event in felt.events)}


def summed(data, sums):
    first, second = sums
    for even, odd in struct.iter_unpack("<II", data):
        first = (first + even + second) % 2**32
        second = (second + odd + first) % 2**32
    return first, second


def check_wal(data):
    """Three bytes say where a sound log is spoilt, and how. The rest are pages, each after a byte that may commit."""
    where, how, pages = int.from_bytes(data[:2]), int.from_bytes(data[2:3]), data[3:]
    log = bytearray(b"\x37\x7f\x06\x82" + bytes(12) + b"saltsalt")
    sums = summed(log, (0, 0))
    log += struct.pack(">II", *sums)
    for at in range(0, len(pages) - PAGE, PAGE + 1):
        start, page = struct.pack(">II", 2, pages[at] & 1), pages[at + 1 : at + 1 + PAGE]
        sums = summed(start + page, sums)
        log += start + b"saltsalt" + struct.pack(">II", *sums) + page
    where %= len(log)
    log[where] ^= how
    found = find_break(bytes(log), PAGE)
    assert not found or (
        how and where - (FRAME_HEADER + PAGE if where >= HEADER else HEADER) < found.offset <= where
    )
    return found


TARGETS = {
    "codes": Target(
        check_codes,
        80,
        [
            "UID,Rank,Suit\n04 A1,A,hearts\nDeck 2\n04 A2,13,♠",
            '01;10h\n="02";end',
            "code\tcard\n12.0\tAce of Spades",
            "AS=1\n# x\nJoker=2",
            "1,AS\r\n2,?".encode("utf-16"),
        ],
        ["code", "card", "rank", "suit", "value", "king", "clubs", "total", "1.2E+11", "CUT", '"', "\n", "|"],
    ),
    "config": Target(
        check_config,
        96,
        [
            '[reader]\nprotocol="text"\ncodes={a="AS"}',
            '[reader]\nprotocol="text"\nframing="7E1"\nignore=["a*"]\nbaud=300',
            '[wagers.a]\npays=[{margin=[1],odds="3/2"}]',
            "[rules]\ndecks=6\nburn=1\n[lamps]\ntie=4",
            "[rules.tableau]\nplayer_draws=[0,1]\nbanker_draws=[0]",
            "[rules.tableau]\nbanker_draws_against={0=[1],1=[],2=[],3=[0],4=[],5=[],6=[],7=[]}",
            '[payouts]\ntie=9\ncommission_percent=2.5\n[coup]\nclose="timer"',
            '[table]\nid="B1"\ntime_zone="UTC"\nday_start="06:00"',
            '[remedies]\noverdraw="hold"\n[limits]\nminimum=5\nmaximum=9',
            '[board]\nlisten="127.0.0.1:80"\nhosts=["a"]\nlanguages=["en"]',
            '[lcd]\nenabled=true\nsize="16x2"\n[digits]\nenabled=true',
            '[floor]\nbroker="mqtt://localhost:1"\n[gpio]\nchip=1',
        ],
        [*TOML_WORDS, *sorted({key.rpartition(".")[2] for key in keys()} - {"codes_file"})],
        build_defaults_once,
    ),
    "supervisors": Target(
        check_supervisors, 160, [json.dumps({"S-104": f"scrypt$16384$8$5${'a' * 32}${'0' * 64}"})], JSON_WORDS
    ),
    "tokens": Target(
        check_tokens,
        96,
        [f"# the cage\n{'t' * SHORTEST_TOKEN} whose\r\n", ("t" * SHORTEST_TOKEN).encode("utf-8-sig")],
        ["#", "\n", "\u2028", "\xa0", b"\xfe\xff"],
    ),
    "passes": Target(check_passes, 64, ['{"a":["b",1.5],"c":{"holder":"d","until":2}}'], JSON_WORDS),
    "entry": Target(check_entry, 1024, sorted(entry_seeds()), JSON_WORDS),
    "wal": Target(
        check_wal,
        3 + 3 * (PAGE + 1),
        [b"\0\x40\1" + b"\1\x0d\0\0\0\1\0\0\0\0\x0a\1\7\0\0\0\0" * 2],
        [b"SQLite format 3\0", b"\x0d"],
    ),
}
