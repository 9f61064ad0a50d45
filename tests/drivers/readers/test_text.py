from random import Random

import pytest

from controller.game.inputs import Burn, CardRead, Cut, End, NewShoe
from controller.problem import Problem
from controller.settings.reader import Reader
from drivers.readers.codec import codec_for
from drivers.readers.lines import LONGEST_LINE
from drivers.readers.text import Text

UNREAD = CardRead(None, garbled=True)


def read(data, size=1 << 20, **settings):
    codec = Text(Reader(protocol="text", **settings))
    return [reading for at in range(0, len(data), size) for reading, _ in codec.feed(data[at : at + size])]


@pytest.mark.parametrize("size", [1, 2, 7, 1000])
def test_every_message_however_it_is_typed_and_chunked(size):
    data = '\ufeffshoe\r\nBurn:as, 10h;Td\tQ♣ # a note: 2S\r\rp:AS b: 10H\n\n"?" cut END\n'.encode()
    cards = [
        CardRead("TH"),
        CardRead("TD"),
        CardRead("QC"),
        CardRead("AS", "player"),
        CardRead("TH", "banker"),
    ]
    assert read(data, size) == [NewShoe(), Burn("AS"), *cards, CardRead(None), Cut(), End()]


@pytest.mark.parametrize(
    "line", [b"1S", b"11H", b"AX", b"X:AS", b"ASAS", b"no read here", b"\xff\xfe AS", b"\x00 AS 2H"]
)
def test_an_unknown_or_noisy_line_is_one_unreadable_card(line):
    assert read(line + b"\n") == [UNREAD]


def test_a_card_waits_for_the_end_of_its_line():
    assert read(b"AS") == []


@pytest.mark.parametrize("size", [100, 4096, 1 << 20])
def test_an_endless_line_is_one_unreadable_card_and_is_not_kept(size):
    assert read(b"AS " * 100_000 + b"\n2H\n", size) == [UNREAD, CardRead("2H")]
    codec = Text(Reader())
    for _ in range(100):
        codec.feed(b"x" * 4096)
        assert len(codec._lines.rest) < 2 * LONGEST_LINE


def test_noise_becomes_no_card():
    readings = read(Random(1).randbytes(200_000))
    assert set(readings) == {UNREAD}


@pytest.mark.parametrize("size", [1, 100])
def test_a_readers_own_codes_between_stx_and_etx(size):
    codes = {"0101": "as", "#2 b": "10♥", "ok": "end", "NR": "?"}
    data = b"\x020101\x03\x02#2 B\x03\r\n\x02OK\x03\x02NR\x03\x029999\x03\x02P:0101\x03"
    expected = [CardRead("AS"), CardRead("TH"), End(), CardRead(None), UNREAD, CardRead("AS", "player")]
    assert read(data, size, codes=codes, prefix="\x02", suffix="\x03") == expected


def test_another_package_adds_a_codec(tmp_path, monkeypatch):
    (tmp_path / "acme_shoe.py").write_text(
        "class Acme:\n def __init__(self, reader): self.port = reader.port\n"
    )
    info = tmp_path / "acme_shoe-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: acme-shoe\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[shoectl.codecs]\nacme = acme_shoe:Acme\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert codec_for(Reader(protocol="Acme", port="/dev/x")).port == "/dev/x"
    with pytest.raises(Problem, match="angel-eye, bee-tek, text, acme"):
        codec_for(Reader(protocol="other"))


@pytest.mark.parametrize(
    "line", [b"BURN;7H", b"burn 7h", b"BURN,7H", b'"BURN","7H"', b"BURN:;7H", b"BURN\t7H"]
)
def test_a_burn_with_another_separator_is_a_burn(line):
    assert read(line + b"\n9S\n") == [Burn("7H"), CardRead("9S")]


@pytest.mark.parametrize(
    "data",
    [
        b"BURN\n7H",
        b"BURN:\r\n\r\n7H",
        b":7H",
        b"BVRN;7H",
        b"URN 7H",
        b"BURN 2C 7H",
        b"\xffBURN:\n7H",
        b"BURN\n:\n7H",
    ],
)
def test_a_card_that_may_be_a_burn_is_never_played(data):
    *doubtful, last = read(data + b"\n9S\n")
    assert UNREAD in doubtful and set(doubtful) <= {UNREAD, Burn("2C")}
    assert last == CardRead("9S")


def test_no_one_damaged_byte_makes_a_burn_playable():
    whole = b"BURN:7H\n"
    for at in range(len(whole)):
        for byte in [b"", *(bytes([value]) for value in range(256))]:
            for rest in (whole[at:], whole[at + 1 :]):
                data = whole[:at] + byte + rest + b"\n"
                assert not any(isinstance(each, CardRead) and each.card for each in read(data)), data


def test_an_antenna_for_each_place_is_heard_in_any_order():
    codes = {"04:11:22:33": "9S", "04 44 55 66": "2H"}
    assert read(b"b1:04 44 55 66\nP1: 04:11:22:33\nP3:? P4:AS\n", codes=codes) == [
        CardRead("2H", "banker", 1),
        CardRead("9S", "player", 1),
        CardRead(None, "player", 3),
        UNREAD,
    ]


def test_a_unique_code_names_its_one_card():
    codes = {"A1": "9S", "A2": "9S", "NR": "?"}
    expected = [CardRead("9S", tag="A1"), Burn("9S", tag="A2"), CardRead(None)]
    assert read(b"a1\nBURN:A2\nNR\n", codes=codes, unique=True) == expected


def test_a_long_number_is_found_however_the_sheet_spelled_it():
    codes = {"04:A1:22:33": "AS", "4567890": "2S", "12": "3S", "0777777": "4S", "777777": "5S"}
    data = b"04 a1 22 33\n0004567890\n012\n0777777\n00777777\n"
    assert read(data, codes=codes) == [CardRead("AS"), CardRead("2S"), UNREAD, CardRead("4S"), UNREAD]


@pytest.mark.parametrize(("framing", "parity"), [("7E1", 0), ("7o1", 1)])
def test_parity_catches_every_flipped_bit(framing, parity):
    sent = bytes(byte | (byte.bit_count() + parity) % 2 << 7 for byte in b"9S\r\n")
    assert read(sent, framing=framing) == [CardRead("9S")]
    for at in range(2):
        for bit in range(8):
            flipped = sent[:at] + bytes([sent[at] ^ 1 << bit]) + sent[at + 1 :]
            assert read(flipped, framing=framing) == [UNREAD]


def test_a_prefix_may_leave_its_colon_before_a_card():
    assert read(b"Card: 9S\nCard:2h\n", prefix="Card") == [CardRead("9S"), CardRead("2H")]


@pytest.mark.parametrize("size", [LONGEST_LINE + 100, 1 << 20])
def test_an_overlong_line_is_no_burns_label_wherever_a_read_ends(size):
    assert read(b"x" * (LONGEST_LINE + 96) + b"BURN" + b"x\n2H\n", size) == [UNREAD, CardRead("2H")]
    assert read(b"x" * (LONGEST_LINE + 200) + b"BURN\n2H\n", size) == [UNREAD, CardRead("2H")]


def test_a_three_with_one_bit_flipped_is_no_comment():
    assert read(b"#S\r\n# S is for spades\r\n") == [UNREAD]


def test_a_suffix_with_one_bit_flipped_does_not_make_a_comment_of_the_next_message():
    data = b"\x029S#\x022H\x03\x02KD # a note\x03"
    assert read(data, prefix="\x02", suffix="\x03") == [UNREAD, CardRead("KD")]
