"""What `doctor` makes of each reader's bytes, and whether the section that it prints reads them."""

import tomllib
from contextlib import closing
from itertools import accumulate
from random import Random

import pytest

from controller.settings.config import Config
from controller.settings.reader import Reader
from controller.technician.doctor.advice import advice
from controller.technician.doctor.deduce import Chunk, deduce
from controller.technician.doctor.listening import BAUDS, Hearing, identify
from controller.technician.tap import Tap
from drivers.readers.angel_eye import AngelEye
from drivers.readers.codec import BUILT_IN
from drivers.simulated.wires import READERS, wire_for
from drivers.simulated.wires.wire import Dealing
from tests.rigs.game import frame
from tests.rigs.uart import through_uart

TAGS = ("04 11 22 33", "04 44 55 66", "04 77 88 99", "04 AA BB CC")
LEARN = {"codes_file": "cards.csv"}


@pytest.fixture
def doctor(tmp_path):
    def hear(chunks, baud=9600, **reader):
        config = Config.model_validate(
            {"reader": {"port": "/dev/shoe"} | reader}, context={"folder": tmp_path}
        )
        found = deduce(chunks, config.reader)
        findings = list(advice(config, tmp_path, config.reader.port, Hearing(1, baud, found)))
        hear.said = " | ".join(f"{finding.verdict} {finding.words}" for finding in findings)
        hear.pasted = tomllib.loads("".join(finding.paste for finding in findings))
        return {key: value for key, value in hear.pasted.get("reader", {}).items() if key != "port"}

    return hear


def each_second(*scans):
    return [Chunk(at, scan.encode("latin-1")) for at, scan in enumerate(scans)]


def a_coup(wire):
    messages = wire.report(Dealing(("2S", "AC", "TH", "2D", "4D", "4H")))
    times = accumulate((message.pause for message in messages), initial=0)
    return [Chunk(at, message.data) for at, message in zip(times, messages, strict=False) if message.data]


@pytest.mark.parametrize("name", READERS)
def test_it_finds_each_simulated_readers_own_settings_and_then_has_no_more_to_say(doctor, name):
    wire = wire_for(name, Random(2))
    settings, chunks, baud = wire.settings, a_coup(wire), 4800 if "angel" in name else 9600
    codes = settings.pop("codes", {})
    other = "text" if "angel" in name else "angel-eye"
    assert doctor(chunks, baud, protocol=other) == settings | (LEARN | {"unique": True} if codes else {})
    assert doctor(chunks, baud, codes=codes, **settings) == {}
    assert doctor.said.startswith("ok Heard")


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("sent_at", [4800, 9600, 115200])
def test_it_is_never_sure_at_the_wrong_speed(name, sent_at):
    chunks, reader = a_coup(wire_for(name, Random(2))), Config().reader
    for baud in set(BAUDS) - {sent_at}:
        garbled = [Chunk(at, through_uart(data, sent_at, baud)) for at, data in chunks[:8]]
        found = deduce(garbled, reader)
        assert not (found and found.sure), (baud, found)


@pytest.mark.parametrize(
    ("scans", "section"),
    [
        (
            ["Chip version 2.0\r\n", "Waiting for a tag\r\n", *(f"UID: {tag}\r\n" for tag in TAGS)],
            LEARN | {"prefix": "UID:", "unique": True, "ignore": ["Chip version*", "Waiting for a tag"]},
        ),
        (
            [f"Card UID: {tag}\r\nPICC type: MIFARE 1KB\r\n" for tag in TAGS],
            LEARN | {"prefix": "Card UID:", "unique": True, "ignore": ["PICC type:*"]},
        ),
        (
            ["\0\x02101\x03", "\x02NOREAD\x03", "\x02213\x03", "\x02307\x03"],
            LEARN | {"prefix": "\x02", "suffix": "\x03"},
        ),
        (["4012301", "4012302", "4012303"], LEARN | {"idle_seconds": 0.1}),
        (["9S\t", "2H\t", "KD\t"], {"suffix": "\t"}),
        (["]C09S\r", "]C02H\r", "]C0KD\r"], {"prefix": "]C0"}),
        (["P:9S\n", "P:2H\n", "P:KD\n"], {}),
    ],
    ids=["greeting", "second line", "no read", "no line end", "tab", "symbology", "one hand"],
)  # fmt: skip
def test_what_surrounds_a_code(doctor, scans, section):
    assert doctor(each_second(*scans)) == {"protocol": "text"} | section
    assert ("shoectl learn" in doctor.said, "ground wire" in doctor.said) == ("codes_file" in section, False)


def test_a_bee_tek_in_burn_mode_is_told_with_what_else_it_needs(doctor):
    burned = each_second(*(f" [Manual Burn Cards]<Card:{card}> " for card in ("4S", "10H", "KD", "2C")))
    assert doctor(burned, protocol="bee-tek")["burn_mode_deals"]
    assert "Every card came in burn mode" in doctor.said and "burn_marked = false" in doctor.said
    assert "coup" not in doctor.pasted, "the dealer calls, as by default"
    assert doctor([*burned, Chunk(9, b"[Game]<Card:4S>")], protocol="bee-tek") == {}


def test_keys_that_it_cannot_hear_are_kept(doctor):
    chunks = a_coup(wire_for("angel-eye", Random(2)))
    assert doctor(chunks, 19200, lock_on_hold=True) == {
        "protocol": "angel-eye",
        "baud": 19200,
        "lock_on_hold": True,
    }


@pytest.mark.parametrize("suffix", ["\r", "\r\n", "\x03\r\n"])
def test_a_suffix_that_spells_out_the_line_end_is_no_fault(doctor, suffix):
    scans = each_second(*(word + suffix for word in ("9S", "2H", "KD", "3C", "END")))
    assert doctor(scans, protocol="text", suffix=suffix) == {}


def test_a_key_that_must_go_is_not_given_a_value(doctor):
    assert doctor([Chunk(0, frame(1, "P"))], 4800, protocol="text", codes_file="old.csv") == {
        "protocol": "angel-eye"
    }
    assert doctor.said.endswith("Paste the section below into the config.")


def test_a_reader_that_speaks_only_when_polled_is_heard(monkeypatch):
    class Polled(AngelEye):
        poll_seconds = 0.05

        def poll(self):
            return frame(1, "P")  # the loop's port gives it back, as the reader's answer

    monkeypatch.setitem(BUILT_IN, "angel-eye", lambda _: Polled())
    with closing(Tap(Reader(port="loop://"))) as tap:
        assert identify(tap, seconds=0.5).found.reader.protocol == "angel-eye"


def test_tags_that_take_turns_are_heard_to_repeat(doctor):
    lines = [f"{place}:{tag}\r\n".encode() for place, tag in zip(("P1", "B1", "P2", "B2"), TAGS, strict=True)]
    section = doctor([Chunk(at / 50, line) for at, line in enumerate(lines * 10)])
    assert section == LEARN | {"protocol": "text", "double_scan_seconds": 0.5, "unique": True}
