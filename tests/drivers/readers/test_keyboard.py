"""No input device is at hand, so a pipe carries the events. Key codes are those of linux/input-event-codes.h."""

import errno
import fcntl
import os
import struct
from contextlib import closing

import pytest

from controller.game.inputs import CardRead, Connected, Disconnected
from controller.settings.reader import Reader
from drivers.readers.keyboard import Keys
from drivers.readers.ports import open_port, why_not
from drivers.readers.text import Text
from tests.rigs.line import reading

KEY = {"1": 2, "9": 10, "0": 11, "p": 25, "a": 30, "s": 31, "h": 35, ";": 39, "c": 46, "b": 48, "/": 53}
KEY |= {"enter": 28, "ctrl": 29, "shift": 42, "alt": 56, "caps": 58, "f1": 59}
KEY |= {"kp5": 76, "kp6": 77, "kp0": 82, "kpenter": 96}


def event(kind, code, value):
    return struct.pack("llHHi", 1, 2, kind, code, value)


def typed(chords):
    """Each key of "shift+a" goes down, and then up, with the scan code and the sync that a USB keyboard sends."""
    events = b""
    for chord in chords.split():
        first, *rest = (KEY[name] for name in chord.split("+"))
        for code, value in [(first, 1), *((key, value) for key in rest for value in (1, 0)), (first, 0)]:
            events += event(4, 4, 0x70000) + event(1, code, value) + event(0, 0, 0)
    return events


@pytest.mark.parametrize(
    ("chords", "sent"),
    [
        ("shift+p 1 shift+; 1 0 h enter", b"P1:10h\r"),
        ("caps a s caps kpenter shift+/", b"as\r?"),
        ("ctrl+b kp5 kp0 ctrl+c", b"\x0250\x03"),
        ("alt+kp0+kp6+kp5 s", b"As"),
        ("a f1 s", b"a\xffs"),
    ],
)
def test_keys_become_what_a_serial_scanner_would_send(chords, sent):
    assert Keys().feed(typed(chords)) == sent


def test_a_key_that_is_held_types_once():
    assert Keys().feed(event(1, KEY["a"], 1) + event(1, KEY["a"], 2) * 5 + event(1, KEY["a"], 0)) == b"a"


def test_keys_that_the_kernel_dropped_are_an_unread_card():
    data = Keys().feed(event(0, 3, 0) + typed("ctrl+b a s enter"))
    assert [card for card, _ in Text(Reader(prefix="\x02")).feed(data)] == [CardRead(None, garbled=True)]


def test_a_scanner_is_read_and_comes_back_after_an_unplug(tmp_path):
    node = tmp_path / "usb-scanner-event-kbd"
    with reading(node) as heard:
        assert "Plug the scanner in" in heard().reason
        for chords, card in (("a s enter 1", "AS"), ("9 h enter", "9H")):
            os.mkfifo(tmp_path / "new")
            with (tmp_path / "new").open("r+b", buffering=0) as scanner:
                (tmp_path / "new").rename(node)
                assert isinstance(heard(), Connected)
                scanner.write(typed(chords))
                assert heard() == CardRead(card)
                node.unlink()
            assert isinstance(heard(), Disconnected)
            assert "is not there" in heard().reason


def test_a_device_is_grabbed_or_else_refused(tmp_path, monkeypatch):
    node = tmp_path / "usb-scanner-event-kbd"
    node.symlink_to("/dev/null")
    settings = Reader(protocol="text", port=str(node))
    with pytest.raises(OSError) as refusal:
        open_port(settings)
    assert "is no keyboard" in why_not(str(node), refusal.value)
    assert "shoectl install" in why_not(str(node), OSError(errno.EACCES, ""))

    calls = []
    monkeypatch.setattr(fcntl, "ioctl", lambda _, *call: calls.append(call))
    with closing(open_port(settings)):
        assert calls == [(1 << 30 | 4 << 16 | ord("E") << 8 | 0x90, 1)]  # _IOW('E', 0x90, int)


def test_a_port_that_the_sandbox_blocks_is_not_blamed_on_a_group():
    said = why_not("/dev/ttySC0", OSError(errno.EPERM, ""))
    assert "sandbox" in said and "shoectl install" in said and "dialout" not in said
    assert "dialout" in why_not("/dev/ttySC0", OSError(errno.EACCES, ""))
