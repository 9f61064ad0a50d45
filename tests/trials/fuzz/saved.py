"""What `replay` reads: a terminal's log, a recording of any kind, and a sheet of coups."""

import io
from functools import lru_cache

from controller.game.cards import RANKS
from controller.problem import Problem
from controller.settings import sheets
from controller.settings.reader import Reader
from drivers.readers.codec import BUILT_IN
from drivers.readers.recording import Recording, dump, sheet, typed
from drivers.readers.recording.reasons import other_file
from drivers.readers.recording.saved import Saved
from drivers.readers.recording.terminal import Log, unescaped
from drivers.readers.text import Text
from tests.trials.fuzz.codecs import BEE_TEK_WORDS, DECK, FRAMES, PLAIN, TEXT_WORDS, unused
from tests.trials.fuzz.target import Target, names_its_file

TIMED = Reader(protocol="text", codes={"A1": "AS"}, unique=True, double_scan_seconds=1, idle_seconds=0.1)
READERS = {b"T": TIMED, b"E": Reader(protocol="text", framing="7E1")}  # by an input's first byte
LOGS = [
    b"[2026-01-05 10:00:00.015] 39 53 0D",
    b"10:00:00.1 [RX] - 9S<CR>\nTX: AS",
    "[10:00:00.015]收←◆39 53 0A".encode("gbk"),
    b"00000000  39 53 0a  |9S.|\n00000003",
    b"0000000 5339 000a\n",
    b"=~=~= PuTTY log\n{39}{53}{0D}",
    b"[ 1.500] b'9S\\r^M'\nClosed",
    "9S 2H\r\n".encode("utf-16"),
]
LOG_WORDS = [
    "10:00:01.250 ",
    "RX:",
    "TX:",
    "->",
    "<CR>",
    "\\x05",
    "0x",
    "M-^",
    "␍",
    "opened",
    "\x1b[0m",
    "\n",
]
SOCAT = "> 2026/01/05 10:00:00.000015000  length=3 from=0 to=2\n9S"


def check_log(data):
    """Nothing is made up, and time never goes back."""
    rows, pieces = dump.Dump(), list(Log().pieces(Saved("log", io.BytesIO(data)).lines()))
    for piece in pieces:
        assert len(rows.row(piece.text) or b"") <= len(piece.text)
        assert len(unescaped(piece.spaced)) <= 4 * len(piece.spaced)
    times = [piece.seconds for piece in pieces if piece.seconds is not None]
    assert times == sorted(times)
    return pieces


class ReadOnce(Recording):
    """`Recording` goes back to its file for each look, to save memory. `check_log` covers that reading."""

    _kept = None

    def _pieces(self):
        if self._kept is None:
            self._kept = list(super()._pieces())
        return iter(self._kept)


def remember(module, *names):
    """What these pure functions gave. Most of an input's lines and cells were in an earlier one."""
    for name in names:
        setattr(module, name, lru_cache(2**16)(getattr(module, name)))


def prepare_sheets():
    remember(sheet, "plain", "_cards", "_in_words")
    remember(sheets, "_tidy", "plain")


def prepare_recordings():
    """A recording asks for a new text codec several times. Copies of one share what it remembers of each line."""
    remember(dump, "_plain", "_beside_text")
    built = {reader.framing + str(reader.codes): Text(reader) for reader in (PLAIN, *READERS.values())}
    typed.Text = BUILT_IN["text"] = lambda reader: unused(built[reader.framing + str(reader.codes)])


def check_recording(data):
    """A file is refused before any of it is judged, or not at all."""
    reader = READERS.get(data[:1], PLAIN)
    saved = Saved("recording", io.BytesIO(data if reader is PLAIN else data[1:]))
    if other_file(saved.head):
        return None
    try:
        recording = ReadOnce(saved, reader, None, None)
        recording.survey()
    except Problem as refusal:
        return names_its_file(refusal, saved.name)
    readings = list(recording.readings())
    assert 0 < len(readings) <= 2 * len(data)
    "".join(recording.notes).encode()
    return readings


def check_sheet(data):
    try:
        found = sheet.Sheet.of(Saved("sheet", io.BytesIO(data)))
        rows = list(found.rows()) if found else []
    except Problem as refusal:
        return names_its_file(refusal, "sheet")
    for row in rows:
        assert all(2 <= len(hand) <= sheet.MOST_IN_A_HAND for hand in (row.player, row.banker))
        assert {*row.player, *row.banker} - {None} <= {*DECK, *RANKS}
    return rows


TARGETS = {
    "log": Target(check_log, 80, [*LOGS, SOCAT], LOG_WORDS),
    "recording": Target(
        check_recording,
        64,
        [
            *LOGS,
            *(
                FRAMES,
                FRAMES[:14].hex(" "),
                "Shoe one\n[Game]<Card:4S>\nThe end",
                "Table one\n9S 2H KD 3C END",
            ),
            *("T[1.000] A1\n[1.100] A1\nClosed\n[3.000] 2H", "TA1\nA1\n2H\n2H", b"E9S\x8d"),
        ],
        [*LOG_WORDS, *TEXT_WORDS, *BEE_TEK_WORDS[:5]],
        prepare_recordings,
    ),
    "sheet": Target(
        check_sheet,
        96,
        [
            "player,banker,winner\n9S KD,2H 3C,p\nAS 2S,3S 4S,void\nTotal",
            'P1;P2;B1;B2;shoe\n"9♠";KD;H2;?;4',
            "coup\tp\tb\n2\t9SKD\t2H-3C\n1\t??,?\tAS AS",
            "p,,b\nAS,2S,9 of spades and K ♦",
        ],
        [
            "player",
            "banker",
            "winner",
            "shoe",
            "coup",
            "table",
            "type",
            "P3",
            "tie",
            "n/a",
            "10h",
            "闲",
            "庄",
            '"',
            "\n",
        ],
        prepare_sheets,
    ),
}
