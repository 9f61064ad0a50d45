import socket
import time
from contextlib import closing, contextmanager

import pytest

from controller.game.inputs import CardRead, Connected, Disconnected, End
from controller.problem import Problem
from controller.settings.reader import Reader
from drivers.readers.ports import open_port
from drivers.readers.transport import reader_for
from drivers.simulated.cable import Pty
from tests.rigs.line import reading
from tests.rigs.processes import until


def test_it_waits_for_a_missing_port_and_comes_back_after_an_unplug(tmp_path):
    with reading(tmp_path / "port") as heard:
        assert "is not there" in heard().reason
        with closing(Pty(tmp_path / "port")) as pty:
            assert heard() == Connected(numbered=False)
            pty.write(b"AS\n1")
            assert heard() == CardRead("AS")
            pty.unplug()
            assert isinstance(heard(), Disconnected)
            pty.plug()
            while not isinstance(heard(), Connected):
                pass
            pty.write(b"0H\n")
            assert heard() == CardRead(None, garbled=True), (
                "half a line from before must not be joined to half from after"
            )


def test_a_url_with_nothing_to_wait_on_is_read_and_written():
    with closing(open_port(Reader(port="loop://"))) as port:
        port.write(b"AS\n")
        port.wait(1)
        assert (port.read(), port.read()) == (b"AS\n", b"")


def test_the_port_is_opened_exclusively():
    with closing(Pty()) as pty, reading(pty.path) as first:
        assert isinstance(first(), Connected)
        with reading(pty.path) as second:
            assert "in use by another program" in second().reason


def test_a_device_server_that_hangs_up_is_dialled_again():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        with reading(f"socket://127.0.0.1:{server.getsockname()[1]}") as heard:
            for card in ("AS", "2H"):
                with server.accept()[0] as line:
                    assert isinstance(heard(), Connected)
                    line.sendall(f"{card}\n".encode())
                    assert heard() == CardRead(card)
                assert isinstance(heard(), Disconnected)


def test_only_time_tells_a_double_scan_from_two_equal_cards():
    with closing(Pty()) as pty, reading(pty.path, double_scan_seconds=0.3) as heard:
        heard()
        pty.write(b"AS\nAS\n2H\n")
        assert [heard(), heard(), heard()] == [CardRead("AS"), CardRead("AS", twin=True), CardRead("2H")]
        time.sleep(0.8)
        pty.write(b"2H\n")
        assert heard() == CardRead("2H")


@contextmanager
def started(**settings):
    heard = []
    reader = reader_for(Reader(**settings), lambda all: heard.extend(each for each, _ in all))
    reader.start(b"")
    try:
        until(lambda: heard)
        yield reader, heard
    finally:
        reader.stop()


def test_catching_up_hands_over_all_that_had_reached_a_device():
    with closing(Pty()) as pty, started(protocol="text", port=str(pty.path)) as (reader, heard):
        for sent in range(1, 200):
            pty.write(b"AS\n")
            assert reader.catch_up()
            assert heard.count(CardRead("AS")) == sent


def test_catching_up_hands_over_all_that_a_device_server_had_sent():
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = f"socket://127.0.0.1:{server.getsockname()[1]}"
        with started(protocol="text", port=port) as (reader, heard), server.accept()[0] as line:
            line.sendall(b"AS\n" * 2000)
            assert reader.catch_up()
            assert heard.count(CardRead("AS")) == 2000


def test_catching_up_waits_for_a_message_that_only_silence_ends():
    with (
        closing(Pty()) as pty,
        started(protocol="text", port=str(pty.path), idle_seconds=0.1) as (reader, heard),
    ):
        pty.write(b"AS")
        assert reader.catch_up()
        assert heard[-1] == CardRead("AS")


def test_there_is_nothing_to_catch_up_with_on_a_missing_port(tmp_path):
    with started(protocol="text", port=str(tmp_path / "port")) as (reader, heard):
        assert reader.catch_up()
        assert isinstance(heard[0], Disconnected)


def test_a_table_with_no_reader_is_connected_whatever_its_port():
    with started(protocol="Hand", port="nonsense://") as (reader, heard):
        assert reader.catch_up()
        assert heard == [Connected(numbered=True)]


def test_the_lock_reaches_the_shoe_and_is_sent_again_after_an_unplug(tmp_path):
    with closing(Pty(tmp_path / "port")) as pty, started(port=pty.path, lock_on_hold=True) as (reader, _):
        reader.lock(True)
        assert b"LK02" in until(pty.read)
        pty.write(b"\x06")
        pty.unplug()
        pty.plug()
        assert b"LK02" in until(pty.read)
        pty.write(b"\x06")
        reader.catch_up()
        reader.lock(False)
        assert b"LK01" in until(pty.read)


RELEASED_PLUG_IN = """
from controller.game.cards import Card
from controller.game.inputs import CardRead, End, Heard
from controller.settings.reader import Reader

DECK = [Card(rank + suit) for suit in "SHDC" for rank in "A23456789TJQK"]

class OneByte:
    baud = 9600
    numbered = False

    def __init__(self, reader: Reader) -> None:
        pass

    def resume(self, last_frame: bytes) -> None:
        pass

    def feed(self, data: bytes) -> list[Heard]:
        return [(End() if b == 255 else CardRead(DECK[b] if b < 52 else None), bytes([b])) for b in data]
"""
TALKING_PLUG_IN = """
class Talking(OneByte):
    poll_seconds = 0.05
    owed = b""

    def feed(self, data):
        self.owed += b"+" * len(data)
        return super().feed(data)

    def answer(self):
        owed, self.owed = self.owed, b""
        return owed

    def poll(self):
        return b"?"
"""


@pytest.fixture
def plug_ins(tmp_path, monkeypatch):
    (tmp_path / "one_byte.py").write_text(RELEASED_PLUG_IN + TALKING_PLUG_IN)
    info = tmp_path / "one_byte-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: one-byte\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[shoectl.codecs]\none-byte = one_byte:OneByte\ntalking = one_byte:Talking\n"
    )
    monkeypatch.syspath_prepend(tmp_path)


def test_a_plug_in_that_offers_only_the_first_releases_methods_is_read(plug_ins):
    with (
        closing(Pty()) as pty,
        started(protocol="one-byte", port=pty.path, idle_seconds=0.1) as (reader, heard),
    ):
        reader.lock(True)
        pty.write(bytes([8, 14, 255]))
        reader.catch_up()
        assert heard == [Connected(numbered=False), CardRead("9S"), CardRead("2H"), End()]
        assert pty.read() == b""


def test_a_plug_in_can_acknowledge_and_poll(plug_ins):
    with closing(Pty()) as pty, started(protocol="talking", port=pty.path):
        pty.write(bytes([8, 14]))
        got = bytearray()
        until(lambda: got.extend(pty.read()) or (got.count(b"?") >= 3 and b"+" in got))
        assert got.count(b"+") == 2


def test_a_plug_in_that_cannot_lock_is_refused_the_lock(plug_ins):
    with pytest.raises(Problem, match="cannot be locked"):
        reader_for(Reader(protocol="one-byte", lock_on_hold=True), print)
