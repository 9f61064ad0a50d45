from random import Random

import pytest

from controller.game.inputs import Burn, CardRead, Connected, Disconnected, End, Remark
from tests.rigs.game import frame
from tests.rigs.line import Line

COUP = [CardRead("9S"), CardRead("2H"), CardRead("KD"), CardRead("3C"), End()]
WORDS = [b"9S", b"2H", b"KD", b"3C", b"END"]
TAGS = {"E0A1": "9S", "E0B2": "2H", "E0C3": "KD", "E0D4": "3C", "E0E5": "END"}
SEVEN, TWIN = CardRead("7S"), CardRead("7S", twin=True)


def framed(order):
    return [b"\x02%b\x03" % list(TAGS)[int(at)].encode() for at in order]


def with_parity(data, odd=False):
    return bytes(byte | (byte.bit_count() + odd) % 2 << 7 for byte in data)


# What scanners and RFID readers really do


def test_tags_that_repeat_and_alternate_are_one_card_each():
    line = Line(codes=TAGS, prefix="\x02", suffix="\x03", double_scan_seconds=0.4)
    assert line.send(*framed("0" * 20 + "10101" + "2122" + "3323" + "443"), gap=0.065).heard == COUP


def test_silence_ends_a_message_with_no_line_end():
    line = Line(idle_seconds=0.1)
    for word in WORDS:
        line.send(*(bytes([byte]) for byte in word), gap=0.02).wait(1)
    assert line.wait(10).heard == COUP


@pytest.mark.parametrize("framing", ["7E1", "7O1"])
def test_seven_bits_with_parity(framing):
    messages = [with_parity(word + b"\r", odd=framing == "7O1") for word in WORDS]
    assert Line(framing=framing).send(*messages, gap=5).heard == COUP


def test_a_greeting_and_a_second_line_for_each_tag_are_no_cards():
    line = Line(codes=TAGS, prefix="Card:", ignore=["firmware *", "READY", "type [0-9]*"])
    line.send(b"Firmware 1.6\r\n\r\n Ready\r\n").wait(10)
    assert line.send(*(b"Card: %b\r\nType 4K\r\n" % tag.encode() for tag in TAGS), gap=5).heard == COUP


def test_a_stray_byte_before_a_whole_frame_is_no_card():
    line = Line(codes=TAGS, prefix="\x02", suffix="\x03").send(b"\0").wait(10)
    assert line.send(*(b"\xff" + each for each in framed("01234"))).heard == COUP


def test_what_is_left_of_a_frame_is_not_taken_for_a_stray_byte():
    line = Line(codes=TAGS, prefix="\x02", suffix="\x03")
    assert line.send(b"\0B2" + framed("0")[0]).heard == [CardRead(None, garbled=True)]


# Time is evidence only while listening


def scanner(**more):
    return Line(double_scan_seconds=0.3, **more)


def test_the_same_card_within_the_window_is_one_and_after_it_two():
    assert scanner().send(b"7S\n", b"7S\n", gap=0.29).heard == [SEVEN]
    assert scanner().send(b"7S\n", b"7S\n", gap=0.31).heard == [SEVEN, SEVEN]


def test_two_in_one_read_may_be_two_cards():
    assert scanner().send(b"7S\n7S\n").heard == [SEVEN, TWIN]


def test_a_window_that_passed_unwatched_proves_nothing():
    assert scanner().send(b"7S\n").stall(1, b"7S\n").heard == [SEVEN, TWIN]


def test_a_scan_that_waited_out_a_stall_may_be_long_before_the_next():
    assert scanner().stall(1, b"7S\n").wait(0.1).send(b"7S\n").heard == [SEVEN, TWIN]


def test_an_outage_is_no_silence():
    line = scanner().send(b"7S\n")
    line.now += 1
    assert line.reopen().wait(0.1).send(b"7S\n").heard[-1] == TWIN


def test_another_place_or_code_is_another_card():
    heard = scanner(codes={"1": "7S", "2": "7S"}).send(b"1 2 P1:7S B1:7S\n").heard
    assert len(heard) == 4 and not any(card.twin for card in heard)


def test_a_burn_in_doubt_is_counted_rather_than_lost():
    assert scanner().send(b"BURN:7S\n", gap=0.1).send(b"BURN:7S\n").heard == [Burn("7S")]
    assert scanner().send(b"BURN:7S\nBURN:7S\n").heard == [Burn("7S")] * 2


def test_a_unique_tag_is_seen_again_only_after_a_silence():
    line, card = scanner(codes=TAGS, unique=True), CardRead("9S", tag="E0A1")
    assert line.send(b"E0A1\nE0A1\n").stall(1, b"E0A1\n").heard == [card]
    assert line.wait(0.31).send(b"E0A1\n").heard == [card, card]


def test_a_repeat_with_no_line_end_is_timed_from_its_bytes():
    assert scanner(idle_seconds=0.1).send(b"7S", b"7S", gap=0.25).heard == [SEVEN]


def test_two_codes_that_a_stall_ran_together_are_not_a_third():
    codes = {"1": "AS", "2": "2S", "12": "QS"}
    assert Line(codes=codes, idle_seconds=0.1).send(b"12", gap=1).heard == [CardRead("QS")]
    assert Line(codes=codes, idle_seconds=0.1).stall(2, b"12").wait(1).heard == [CardRead(None, garbled=True)]
    assert Line(codes=codes, idle_seconds=0.1).send(b"1").stall(2, b"2").wait(1).heard == [
        CardRead(None, garbled=True)
    ]


# A reader that cannot be understood


@pytest.mark.parametrize(
    ("settings", "messages", "cause"),
    [
        ({}, WORDS, "no line end. Set reader.idle_seconds"),
        ({}, [b"9S\x03"], 'reader.suffix = "\\u0003"'),
        ({}, [b"9S\t"], 'reader.suffix = "\\u0009"'),
        ({}, [with_parity(word + b"\r") for word in WORDS], 'even parity. Set reader.framing = "7E1"'),
        ({}, [with_parity(word + b"\r\n") for word in WORDS], 'even parity. Set reader.framing = "7E1"'),
        (
            {},
            [with_parity(word + b"\r", odd=True) for word in WORDS],
            'odd parity. Set reader.framing = "7O1"',
        ),
        ({"framing": "7E1"}, [word + b"\r" for word in WORDS], "parity is not 7E1"),
        ({}, [b"1001\n", b"1002\n", b"1003\n"], "codes are not known"),
        ({}, [frame(1, "D", 0x81, 0x80) * 3], "baud rate or the protocol"),
        ({"protocol": "angel-eye"}, [Random(1).randbytes(24)], "baud rate"),
        ({"protocol": "angel-eye"}, [word + b"\r\n" for word in WORDS], "It sends text"),
        ({"protocol": "bee-tek"}, [word + b"\r\n" for word in WORDS], "reader.protocol"),
        ({"protocol": "bee-tek"}, [b"[Game]<Card:9S"], "no whole Bee-Tek message"),
    ],
)
def test_bytes_that_make_no_message_are_one_fault_that_names_the_cause_and_no_card(settings, messages, cause):
    heard = Line(**settings).send(*messages, gap=1).wait(3).heard
    (fault,) = (each for each in heard if isinstance(each, Disconnected))
    assert cause in fault.reason and "9S" not in fault.reason


def test_the_fault_ends_with_the_first_good_message_and_cards_may_have_been_missed():
    line = Line().send(b"9S").wait(3)
    assert line.send(b"2H\n", b"KD\n").wait(10).heard[1:] == [
        Connected(numbered=False, recent=False),
        CardRead("KD"),
    ]


@pytest.mark.parametrize(
    ("protocol", "messages"),
    [
        ("text", [b"9S\r\n", b"\n", b"# a note\n", b"smudge\n", b"?\n?\n?\n?\n", b"\0"]),
        ("angel-eye", [b"\x0377", frame(1, "P"), b"\x051P\x0300" * 2, frame(2, "P"), b"\x06" * 30]),
        ("bee-tek", [b" [Game]<Card:9S> ", b"\r\n", b"[Game]<Game>" * 4, b"\xff"]),
    ],
)
def test_a_little_noise_is_no_fault(protocol, messages):
    assert Disconnected not in map(type, Line(protocol).send(*messages, gap=60).heard)


# The lock

LOCK, UNLOCK, ACK, BUSY = b"\x02OPLK02\x031B", b"\x02OPLK01\x0318", b"\x06", b"\x15\x21"


def shoe():
    return Line("angel-eye", lock_on_hold=True)


def test_nothing_is_sent_unless_the_house_asks_for_the_lock():
    assert Line("angel-eye").lock(True).wait(60).sent == b""


def test_each_change_is_sent_once():
    line = shoe()
    for locked in (False, False, True, True, True, False):
        line.lock(locked).send(ACK).wait(10)
    assert (line.sent, line.heard) == (UNLOCK + LOCK + UNLOCK, [])


def test_a_ruling_before_the_shoe_has_answered_unlocks_it_after():
    line = shoe().lock(True).lock(False)
    assert line.sent == LOCK
    assert line.send(ACK).sent == LOCK + UNLOCK


def test_a_shoe_that_was_unplugged_or_restarted_is_locked_again():
    line = shoe().lock(True).send(ACK)
    assert line.reopen().send(ACK).sent == LOCK * 2
    assert line.send(frame(0, "S") * 3).sent == LOCK * 3


def test_no_answer_is_said_once_and_tried_three_times():
    line = shoe().lock(True).wait(600)
    assert line.sent == LOCK * 3
    assert line.heard == [Remark("The shoe did not lock: it gave no answer. Draw no card until the ruling.")]


def test_a_refusal_is_said_and_so_is_its_end():
    line = shoe().lock(False).send(BUSY).wait(2).send(ACK).wait(60)
    assert line.sent == UNLOCK * 2
    assert [remark.text for remark in line.heard] == [
        "The shoe did not unlock: it is busy (code 21). If it is locked, unlock it by hand.",
        "The shoe has now unlocked.",
    ]
