import io
import json

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.problem import Problem
from drivers.readers.recording.saved import CHUNK, Saved
from tests.rigs.game import Wire
from tests.rigs.processes import shoectl

FRAMES = Wire().frames("S P1 B1 P2 B2 P1=9S B1=2H P2=KD B2=3C G=player")
RAW = b"".join(frame * 3 for frame in FRAMES)
ROWS = [(at, RAW[at : at + 16]) for at in range(0, len(RAW), 16)]
COUP = {
    "type": "coup", "shoe": 1, "coup": 1, "player": ["9S", "KD"], "banker": ["2H", "3C"], "player_total": 9,
    "banker_total": 5, "winner": "player", "natural": True, "player_pair": False, "banker_pair": False,
    "settlement": {"player": "1", "banker": "-1", "tie": "-1"},
}  # fmt: skip


@pytest.fixture
def replay(tmp_path):
    def run(content, *options):
        path = tmp_path / "recording"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        done = CliRunner().invoke(
            build("replay"), ["replay", str(path), "--json", *options], catch_exceptions=False
        )
        return done.exit_code, [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    return run


@pytest.mark.parametrize(
    "content",
    [
        b"\xff\xfe" + RAW,
        RAW.hex(),
        "# the shoe\r\n" + "\r\n".join(frame.hex(" ").upper() for frame in FRAMES),
        ", ".join(f"0x{byte:02x}" for byte in RAW).encode("utf-16"),
        "\n".join(f"{at:08x}: {row.hex(' ', -2)}  .1D..77" for at, row in ROWS),
        "\n".join(f"{at:08x}  {row.hex(' ')}  |.1D..77|" for at, row in ROWS) + f"\n{len(RAW):08x}\n",
        "9S 2H KD 3C END",
        "\ufeff9s\r\n\r\n2h\r\nkd\r\n3c\r\nend\r\n",
        'sep=;\r"9S";"2H";"KD";"3C";"END";;\r',
        "9♠\t2♥\tK♦\t3♣\tEND\r\n".encode("utf-16"),
        "P:9S B:2H P:KD B:3C END # café".encode("cp1252"),
    ],
    ids=range(11),
)
def test_every_form_of_one_coup_reads_alike(replay, content):
    status, records, _ = replay(content)
    assert status == 0
    assert [record | COUP for record in records] == records and len(records) == 1


def test_cards_that_look_like_hex_are_cards(replay):
    assert replay("2C 3D 6C 4D")[1][0]["player"] == ["2C", "6C"]


def test_a_file_with_no_end_is_cut_by_the_rules_and_says_so(replay):
    status, records, said = replay("9S 2H KD 3C  4S 8H 4D KC  2S")
    assert (status, [record["winner"] for record in records]) == (0, ["player", "tie"])
    assert "by the rules alone" in said and "unclosed after 1 card." in said


def test_close_overrides_that_and_a_misdeal_exits_with_1(replay):
    status, records, _ = replay("9S 2H KD 3C 4S", "--close", "reader")
    assert (status, [record["kind"] for record in records]) == (1, ["overdraw"])


def test_a_text_reader_captured_as_hex(replay):
    assert replay(b"9S\r2H\rKD\r3C\rEND".hex(" "), "--format", "hex")[1][0]["winner"] == "player"


@pytest.mark.parametrize(
    ("content", "options", "says"),
    [
        ("", (), "no frame and no card"),
        ("# nothing\nSHOE END", (), "no frame and no card"),
        ("9S 2H KD 3C END\n9S 1H", (), "line 2: '1H' is not a card"),
        (b"\x80\x81\x00" * 50, (), "neither text nor the frames"),
        (RAW.hex(" ") + "\n05 3\n", (), "line 2: '05 3' is not hex"),
        ("9S " * 5000, (), "line 1: a line may have"),
        ("9S 2H", ("--protocol", "angel-eye"), "holds no angel-eye frame"),
        ("9S 2H", ("--protocol", "acme"), "no protocol 'acme'"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_an_error_not_an_empty_success(replay, content, options, says):
    with pytest.raises(Problem, match=says):
        replay(content, *options)


def test_stdin_and_a_missing_file():
    assert "Player wins" in CliRunner().invoke(build("replay"), ["replay", "-"], "9S 2H KD 3C END").stdout
    done = shoectl("replay", "no-such-file")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("no-such-file: No such file")


def test_a_look_at_raw_bytes_does_not_read_them_as_one_long_line():
    saved = Saved("shoe.bin", io.BytesIO(b"\x051D\x81\x80\x0377" * 100_000))
    assert [len(line) for line in saved.top] == [CHUNK]
