"""Logs in the forms that terminal programs write. docs/replay.md says where each form was seen."""

import json
from io import BytesIO

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.game.cards import POINTS
from controller.game.inputs import CardRead
from controller.problem import Problem
from controller.settings.reader import Reader
from drivers.readers.recording import Recording
from drivers.readers.recording.saved import Saved
from drivers.simulated.dealer import Dealer
from tests.rigs.game import Wire

FRAMES = Wire().frames("S P1 B1 P2 B2 P1=9S B1=2H P2=KD B2=3C G=player")
SHOE = b"".join(FRAMES)  # once each, so that one byte lost is a frame lost
SCANNER = b"9S\r\n2H\r\nKD\r\n3C\r\nEND\r\n"
WORDS = SCANNER.decode().split()
BEE_TEK = b"[Manual Burn Cards]<Card:AS>" + b"".join(
    b" [Game]<Card:%b> " % card for card in SCANNER.split()[:4]
)
PLAYER_WINS = [("coup", ["9S", "KD"], ["2H", "3C"])]
PUTTY = "=~=~=~=~=~=~=~=~=~=~=~= PuTTY log 2026.03.09 23:59:58 =~=~=~=~=~=~=~=~=~=~=~=\r\n"
PICOCOM = "picocom v3.1\n\nport is        : /dev/ttyUSB0\nimap is        : \n\nTerminal ready\r\n"


@pytest.fixture
def replay(tmp_path):
    def run(content, *options, reader=""):
        (tmp_path / "log").write_bytes(content if isinstance(content, bytes) else content.encode())
        (tmp_path / "table.toml").write_text(f'[reader]\nprotocol = "text"\n{reader}')
        arguments = ["replay", str(tmp_path / "log"), "--json", "--config", str(tmp_path / "table.toml")]
        done = CliRunner().invoke(build("replay"), [*arguments, *options], catch_exceptions=False)
        run.said = done.stderr
        records = map(json.loads, done.stdout.splitlines())
        return [(each.get("kind", each["type"]), each.get("player"), each.get("banker")) for each in records]

    return run


def rows(data, width, form):
    def dots(row):
        return "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)

    parts = ((at, data[at : at + width]) for at in range(0, len(data), width))
    return "".join(form.format(at=at, hex=row.hex(" ").upper(), text=dots(row)) for at, row in parts)


def swapped(data):
    words = [data[at : at + 2].ljust(2, b"\0")[::-1].hex() for at in range(0, len(data), 2)]
    return "".join(f"{at * 2:07x} {' '.join(words[at : at + 8])}\n" for at in range(0, len(words), 8))


DUMPS = {
    "stamped": lambda data: rows(data, 7, "[2026-03-09 23:59:58.{at:03}] {hex}\r\n"),
    "braces": lambda data: "".join(f"{{{byte:02X}}}" for byte in data),
    "picocom": lambda data: PICOCOM + "".join(f"[{byte:02x}]" for byte in data) + "\r\nTerminating...\r\n",
    "sscom": lambda data: rows(data, 5, "[23:59:58.{at:03}]收←◆{hex} \r\n[23:59:58.{at:03}]发→◇02 4F\r\n"),
    "sscom in gbk": lambda data: DUMPS["sscom"](data).encode("gbk"),
    "docklight": lambda data: rows(data, 5, "09.03.2026 23:59:58.867 [TX] - 01 \n11-Aug-26 1:02:03.4 [RX] - {hex} \n"),
    "uartassist": lambda data: rows(
        data, 5, "[2026-03-09 23:59:58.944]# RECV HEX/5 <<<\n{hex}\n\n[2026-03-09 23:59:58.945]# SEND HEX>\n06\n\n"
    ),
    "socat": lambda data: rows(data, 2, "> 2026/03/09 23:59:58.000135709  length=2 from=0 to=1\n {hex:49}{text}\n--\n"),
    "jpnevulator": lambda data: rows(data, 3, "2026-03-09 23:59:58.135464:\n{hex:47}\t{text}\n"),
    "spy": lambda data: "000000.000 Q-RX flushInput\n" + rows(data, 2, "000003.897 RX   0000  {hex:49} {text}\n"),
    "od": lambda data: rows(data, 16, "{at:06x} {hex:47}  >{text}<\n") + f"{len(data):06x}\n",
    "hexdump": swapped,
    "tio": lambda data: f"\r\x1b[1m[23:59:58.050] tio v2.5\x1b[0m\r\n\r[23:59:58.064] Connected\r\n{data.hex(' ')} \n",
    "a sheet": lambda data: "Time,Direction,Data\n" + rows(data, 4, '"3/9/2026 11:59:58 PM","RX","{hex}"\n'),
    "a logger": lambda data: rows(data, 4, "2026-03-09 23:59:58,120 - DEBUG - received {hex}\n"),
    "syslog": lambda data: rows(data, 4, "Mar  9 23:59:58 pi tap[312]: Rx 4 bytes: {hex}\n"),
    "numbered": lambda data: rows(data, 4, "{at},23:59:58.120,COM3,RX,{hex} (4 bytes)\n"),
    "minutes": lambda data: rows(data, 4, "[23:59] {hex}\n"),
    "colons": lambda data: rows(data, 8, "{hex}\n").replace(" ", ":"),
    "a bar": lambda data: "Table 7, Monday night\n" + rows(data, 4, "Received: {hex} | {text}\n"),
}  # fmt: skip


@pytest.mark.parametrize("data", [SHOE, SCANNER, BEE_TEK], ids=["shoe", "scanner", "bee-tek"])
@pytest.mark.parametrize("program", DUMPS)
def test_a_log_in_hex(replay, program, data):
    assert replay(DUMPS[program](data)) == PLAYER_WINS


@pytest.mark.parametrize(
    "log",
    [
        PUTTY + SCANNER.decode(),
        PUTTY.encode() + SHOE,
        PICOCOM + SCANNER.decode() + "\r\nThanks for using picocom\r\n",
        "--- Miniterm on /dev/ttyUSB0  9600,8,N,1 ---\n" + SCANNER.decode() + "\n--- exit ---\n",
        "".join(f"23:59:58.015 -> {word}\r\n" for word in WORDS),
        "".join(f"[Mon Mar 09 23:59:58.015 2026] {word}\r\n" for word in WORDS),
        "".join(f"[2026-03-09T23:59:58.075] {word}\r\n" for word in WORDS).encode("utf-16-le"),
        "".join(f"Mar  9 23:59:58 {word}\n" for word in WORDS),
        "".join(f"[   12.500000] {word}\n" for word in WORDS),
        "".join(f"2026-03-09 23:59:58,{word}\n" for word in WORDS),
        "".join(f"23:59:58.015 [RX] - {word}<CR><LF>\n23:59:58.016 [TX] - AS\n" for word in WORDS),
        "".join(f"[23:59:58.015]收←◆{part}\r\n" for part in ("9S\r\n2", "H\r\nKD\r\n", "3C\r\nE", "N", "D")),
        "".join(f"{frame!r}\n" for frame in SCANNER.splitlines(keepends=True)),
        "".join(chr(byte) if 32 < byte < 127 else f"[{byte:02x}]" for byte in SHOE),
        "".join(chr(byte) if 32 < byte < 127 else f"\\x{byte:02x}" for byte in SHOE),
        "".join(f"TX: beep\n{word}\n" for word in WORDS),
        "Scanner test\n" + SCANNER.decode() + "Total lines: five\n",
    ],
    ids=range(17),
)
def test_a_log_in_text(replay, log):
    assert replay(log) == PLAYER_WINS


@pytest.mark.parametrize("width", [4, 7, 999])
def test_a_bee_tek_logged_as_its_bytes_came(replay, width):
    assert replay(rows(BEE_TEK, width, "10:00:00.123 [RX] - {text}\r\n")) == PLAYER_WINS


@pytest.mark.parametrize("head", [PUTTY, PICOCOM, "\ufeff", "Table 7\n", "# <7>\n"], ids=range(5))
@pytest.mark.parametrize("between", ["", "\r\n"])
def test_what_surrounds_a_bee_teks_log_is_no_card(replay, head, between):
    assert replay(head + BEE_TEK.decode().replace("  ", between) + "\nEnd of log\n") == PLAYER_WINS


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("[Game]<Alarm:E5 Lid Opened>", "coup"),
        ("<Alarm:E3 Lid Closed>", "unreadable"),
        ("Card jammed", "unreadable"),
    ],
)
def test_nothing_among_a_bee_teks_cards_is_taken_for_a_banner(replay, line, kind):
    assert replay(BEE_TEK.decode().replace("2H> ", f"2H>\n{line}\n"))[0][0] == kind


def test_a_bee_teks_capture_with_parity(replay):
    even = bytes(byte | byte.bit_count() % 2 << 7 for byte in BEE_TEK)
    assert replay(even, reader='framing = "7E1"') == PLAYER_WINS


def test_a_binary_plug_in_is_given_no_byte_that_the_file_lacks(monkeypatch):
    class OneByte:
        numbered = False

        def feed(self, data):
            return [(CardRead(list(POINTS)[byte]), bytes([byte])) for byte in data]

    monkeypatch.setattr("drivers.readers.recording.codec_for", lambda _: OneByte())
    recording = Recording(Saved("file", BytesIO(b"\1\4")), Reader(protocol="one-byte"), None, None)
    assert list(recording.readings()) == [CardRead("2S"), CardRead("5S")]


def test_a_bee_tek_in_burn_mode_says_what_would_play_it(replay):
    burned = BEE_TEK.partition(b" [")[2].replace(b"Game", b"Manual Burn Cards")
    assert replay(b"[" + burned) == [] and "burn_mode_deals = true" in replay.said
    assert replay(b"[" + burned, reader="burn_mode_deals = true") == PLAYER_WINS


def test_an_angel_eye_with_open_draws(replay):
    deal = Dealer("angel-eye-open", seed=1).deal()
    assert replay(DUMPS["sscom"](deal.data)) == [("coup", [*deal.truth.player], [*deal.truth.banker])]


def test_what_is_left_out_is_said(replay):
    replay("Scanner test\n9S 2H KD 3C END")
    assert "line 1: 'Scanner test'" in replay.said


def test_a_port_that_was_closed_in_mid_coup_may_have_lost_a_card(replay):
    records = replay(f"9S\n2H\n{PUTTY}KD\n3C\nEND\n")
    assert [kind for kind, *_ in records] == ["lost_frames", "held"]


def test_a_code_that_looks_like_a_time_is_a_code(replay):
    assert replay("10:11:12\n2H KD 3C END", reader='codes = {"10:11:12" = "9S"}') == PLAYER_WINS


def test_timestamps_tell_a_double_scan_from_a_pair(replay):
    scans = ["23:59:57.900 9S", "23:59:57.965 9S", "23:59:58.900 2H", "23:59:59.900 KD", "00:00:00.900 2H"]
    assert replay("\n".join(scans), reader="double_scan_seconds = 0.5") == [
        ("coup", ["9S", "KD"], ["2H", "2H"])
    ]


def test_a_log_that_starts_again_after_more_than_a_day_loses_no_card(replay):
    scans = ["[200000.000] 7S", "[200001.000] 2H", "[1.000] 2H", "[2.000] 5C", "[3.000] END"]
    assert replay("\n".join(scans), reader="double_scan_seconds = 0.5") == [
        ("coup", ["7S", "2H"], ["2H", "5C"])
    ]


def test_timestamps_end_the_messages_of_a_reader_with_no_line_end(replay):
    log = "".join(f"10:00:0{at}.000 {word.encode().hex(' ')}\n" for at, word in enumerate(WORDS))
    assert replay(log, reader="idle_seconds = 0.1") == PLAYER_WINS


def test_a_capture_of_tags_that_repeat(replay):
    reader = 'unique = true\ndouble_scan_seconds = 0.5\ncodes = {T1 = "9S", T2 = "2H", T3 = "KD", T4 = "3C"}'
    assert replay("T1\nT1\nT2\nT1\nT2\nT3\nT4\nT4\nEND", reader=reader) == PLAYER_WINS
    assert "no fine timestamps" in replay.said


def test_six_tags_that_still_lie_on_the_felt_after_the_close(replay):
    cards = ["2S", "AC", "TH", "2D", "4D", "4H"]
    reader = "unique = true\ndouble_scan_seconds = 0.5\n[reader.codes]\n" + "".join(
        f'T{card} = "{card}"\n' for card in cards
    )
    tags = "".join(f"T{card}\n" for card in cards)
    assert [kind for kind, *_ in replay(f"{tags}END\n{tags}", reader=reader)] == ["coup"]


def test_a_capture_with_parity(replay):
    even = bytes(byte | byte.bit_count() % 2 << 7 for byte in SCANNER)
    assert replay(even, reader='framing = "7E1"') == PLAYER_WINS
    with pytest.raises(Problem, match='framing = "7E1"'):
        replay(even)


THRICE = b"".join(frame * 3 for frame in FRAMES)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (THRICE.decode(errors="replace"), "saved as text"),
        (rows(THRICE, 999, "{text}"), "saved as text"),
        (THRICE.decode("latin-1"), "saved as text"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (b"\x1f\x8b\x08\x00", "Unpack it"),
        (b"SQLite format 3\0", "shoectl log"),
        ('{"type": "coup"}', "--format csv"),
        (bytes(range(128, 256)).hex(" "), "neither text nor the frames"),
        (b"4711\r\n4712\r\n4713\r\n".hex(" "), "is hex, but its bytes make no frame and no card"),
        (rows(SHOE, 8, "10:00:00 [TX] - {hex}\n"), "only lines marked as sent"),
        (rows(SHOE, 16, "{at:08x}  {hex}\n*\n"), "line 2.*dump with -v"),
        (rows(SHOE, 8, "10:00:00 {hex}\n") + "10:00:01 05 3O 53\n", "'05 3O 53' is not hex"),
        ("10:00:00.1 -> 4711\n", "line 1: '4711'.*reader's own code"),
        ("2S AC TH 2D 4D 4X END", "'4X'.*Write a card as"),
        ("9S2HKD3CEND", "run together"),
        ("1H\n9S 2H KD 3C END", "line 1: '1H'"),
        ("Ace of spades\n9S 2H KD 3C END", "line 1: 'Ace'"),
        ("9S 2H\nCard jammed here\nKD 3C END", "line 2: 'Card'.*reader.ignore"),
        ("--- 9S 2H ---\nKD 3C END", "line 1: '---'"),
        ("9S 2H\n--- no read ---\nKD 3C END", "line 2: '---'"),
        ("Read error\n2H KD 3C 9S END", "line 1: 'Read'"),
        (rows(SHOE, 8, "unit=7 {hex}\n"), "bytes in hex, but also 'unit=7 ...'"),
    ],
    ids=range(22),
)
def test_a_file_that_cannot_be_read_gets_the_true_reason(replay, content, says):
    with pytest.raises(Problem, match=says) as refused:
        replay(content)
    assert "baud" not in str(refused.value)
