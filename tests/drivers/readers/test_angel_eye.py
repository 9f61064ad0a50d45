from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.game import inputs as inp
from controller.game.coup import Verdict
from drivers.readers.angel_eye import AngelEye
from drivers.simulated.dealer import Dealer
from tests.rigs.game import Wire, frame


def read(*chunks, codec=None):
    codec = codec or AngelEye()
    return [reading for chunk in chunks for reading, _ in codec.feed(chunk)]


def test_a_frame_is_read_as_the_protocol_spells_it():
    raw = bytes.fromhex("05 31 44 81 80 03 37 37")
    assert AngelEye().feed(raw) == [(inp.Drawn("player", 1), raw)]


@pytest.mark.parametrize(
    ("body", "meaning"),
    [
        (("I", 0x93, 0x9D), inp.Shown("banker", 3, "KD")),
        (("I", 0x82, 0xA1), inp.Shown("player", 2, "AC")),
        (("I", 0x81, 0xBA), inp.Shown("player", 1, "TS")),
        (("I", 0x91, 0xC7), inp.Shown("banker", 1, "7H")),
        (("I", 0x81, 0xBE), inp.Shown("player", 1, None)),
        (("G", 0x91), inp.ShoeResult(Verdict("player", True, False))),
        (("G", 0xA2), inp.ShoeResult(Verdict("tie", False, True))),
        (("G", 0xC3), inp.ShoeResult(Verdict("banker", True, True))),
        (("G", 0xD0), inp.ShoeResult(Verdict("banker", False, False, on_six=True))),
        (("G", 0xB0), inp.ShoeResult(Verdict(None, False, False))),
        (("D", 0xC0, 0xA2), inp.Burn("2C", indicator=True)),
        (("D", 0xD9, 0x9B), inp.Burn("JD")),
        (("E", 0x81), inp.ShoeError(inp.Trouble.UNREADABLE, True)),
        (("E", 0xC7), inp.ShoeError(inp.Trouble.TIME_OUT, True)),
        (("e", 0x82), inp.ShoeError(inp.Trouble.OVERDRAW, False)),
        (("E", 0xBF), inp.ShoeError(inp.Trouble.OTHER, True)),
        (("d", 0xA0, 0x80), inp.StrayDrawn()),
        (("i", 0x81, 0xB7), inp.StrayShown("7S")),
        (("R", 0x81, 0x80), inp.StrayKept()),
        (("P",), inp.Standby()),
        (("X", 0x81), inp.Unknown()),
        (("S",), inp.NewShoe(restart=True)),
        (("D", 0x92, 0xCC), inp.Drawn("banker", 2, "QH")),
        (("G", 0xF0), inp.Quit()),
        (("C",), inp.Cut()),
        (("D", 0xA3, 0xB1), inp.Burn("AS")),
        (("R", 0x81, 0x95), inp.StrayKept("5D")),
        (("d", 0x90, 0x95), inp.StrayDrawn()),
        (("L", 0x81), inp.Remark("The shoe is locked.")),
        (("L", 0x80), inp.Remark("The shoe is unlocked.")),
        (("M", *b"120003"), inp.Remark("One of the shoe's presets has been changed.")),
    ],
)
def test_each_type_of_frame(body, meaning):
    assert read(frame(1, *body)) == [meaning]


def test_a_card_frame_that_makes_no_sense_counts_as_lost():
    assert read(frame(1, "I", 0x87, 0xB7)) == [inp.Gap(), inp.Unknown()]


def test_any_one_good_copy_is_enough_and_repeats_are_no_cards():
    good = frame(1, "I", 0x81, 0xB7)
    bad = good.replace(b"\xb7", b"\xb8")
    for copies in ((good, good, good), (bad, good[:5], good), (good, bad, good)):
        assert read(*copies) == [inp.Shown("player", 1, "7S")]


def test_a_skipped_digit_is_a_gap_but_the_wrap_and_a_restart_are_not():
    assert inp.Gap() not in read(*Wire().frames("S" + " P" * 12 + " S P"))
    for lost in range(1, 9):
        assert read(*Wire().frames("P1" + " -P" * lost + " B1")).count(inp.Gap()) == 1


def test_after_a_restart_the_last_frame_is_still_a_repeat_if_it_has_a_card():
    first, second, third = Wire().frames("P1=9S B1 P2")
    codec = AngelEye()
    codec.resume(first)
    assert read(first, second, codec=codec) == [inp.Drawn("banker", 1)]
    codec.resume(first)
    assert read(third, codec=codec) == [inp.Gap(), inp.Drawn("player", 2)]


def test_half_a_frame_is_not_joined_across_a_reconnect():
    codec, whole = AngelEye(), frame(1, "P")
    codec.feed(whole[:3])
    codec.resume(b"")
    assert codec.feed(whole[3:]) == []


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 900)), st.binary(max_size=40))
def test_neither_chunking_nor_noise_changes_the_reading(cuts, noise):
    dealer = Dealer("angel-eye", 1, plan={1: "overdraw"})
    data = dealer.deal().data + dealer.deal().data
    noisy = noise + data + noise
    edges = [0, *sorted(cuts), len(noisy)]
    assert read(*(noisy[a:b] for a, b in pairwise(edges))) == read(data)


def test_endless_noise_is_not_kept():
    codec = AngelEye()
    assert read(*[b"\x051D" + b"\x80" * 5000] * 100, codec=codec) == []
    assert sum(len(kept) for kept in vars(codec).values() if isinstance(kept, bytes)) < 100


def numbered(*bodies):
    return [frame(at % 9 + 1, *body) for at, body in enumerate(bodies)]


PLACES_AND_CARDS = [(0x81, 0xB9), (0x91, 0xC2), (0x82, 0x9D), (0x92, 0xA3)]
OPEN_COUP = [*(("D", *each) for each in PLACES_AND_CARDS), ("G", 0x90), ("P",)]
CONCEALED_COUP = [
    *(("D", place, 0x80) for place, _ in PLACES_AND_CARDS),
    *(("I", *each) for each in PLACES_AND_CARDS),
    ("G", 0x90),
    ("P",),
]


def test_a_preset_among_the_draws_is_no_gap_even_a_byte_at_a_time():
    data = b"".join(numbered(OPEN_COUP[0], ("M", *b"120003"), ("L", 0x80), ("C",), OPEN_COUP[1]))
    readings = read(*(bytes([byte]) for byte in data))
    assert len(readings) == 5 and inp.Gap() not in readings


@pytest.mark.parametrize("coup", [OPEN_COUP, CONCEALED_COUP[:-1]])
def test_the_same_cards_dealt_again_in_sequence_are_played(coup):
    assert read(*numbered(*coup * 10)) == read(*numbered(*coup)) * 10


def test_the_lock_command_is_the_makers_own_example():
    assert AngelEye().lock_command(True) == bytes.fromhex("02 4F 50 4C 4B 30 32 03") + b"1B"
    assert AngelEye().lock_command(False) == bytes.fromhex("02 4F 50 4C 4B 30 31 03") + b"18"


@pytest.mark.parametrize("size", [1, 100])
def test_answers_among_the_frames_cost_no_frame(size):
    first, second, third, fourth = numbered(*OPEN_COUP[:4])
    data, codec = first + b"\x06" + second + b"\x15\x02" + third + b"\x1521" + fourth, AngelEye()
    readings = read(*(data[at : at + size] for at in range(0, len(data), size)), codec=codec)
    assert [each.card for each in readings] == ["9S", "2H", "KD", "3C"]
    assert codec.lock_answers() == ["", "the command reached it damaged (code 02)", "it is busy (code 21)"]
