"""The simulated shoe on a real pty, read through real pyserial."""

import os
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
import serial

from controller.problem import Problem
from drivers.simulated.cable import Port, Pty
from drivers.simulated.dealer import Dealer
from drivers.simulated.shoe import SimulatedShoe
from tests.rigs.processes import until


@pytest.fixture
def pty(tmp_path):
    with closing(Pty(tmp_path / "shoe")) as pty:
        yield pty


@contextmanager
def playing(shoe, coups=None):
    with ThreadPoolExecutor(1) as pool:
        play = pool.submit(shoe.play, coups)
        try:
            yield play
        finally:
            shoe.stop()
        play.result()


def bytes_of(coups, protocol="angel-eye"):
    dealer = Dealer(protocol)
    return b"".join(dealer.deal().data for _ in range(coups))


def test_a_late_and_slow_listener_gets_every_byte(pty):
    expected, truths = bytes_of(400), []
    with playing(SimulatedShoe(Dealer(), pty, 0, on_coup=truths.append), 400) as play:
        time.sleep(0.1)
        assert truths == []
        with serial.Serial(pty.path, timeout=60) as port:
            time.sleep(0.3)
            assert port.read(len(expected) - 1) == expected[:-1]
            time.sleep(0.3)
            assert not play.done()
            assert port.read(1) == expected[-1:]
            play.result()
    assert len(truths) == 400


def test_a_listener_that_sets_nothing_up_gets_the_bytes_unchanged(pty, monkeypatch):
    monkeypatch.setattr("drivers.simulated.cable.OPENING", 0.1)
    expected = bytes_of(2, "text")
    with playing(SimulatedShoe(Dealer("text"), pty, 0), 2), open(pty.path, "rb", opener=no_terminal) as line:
        assert line.read(len(expected)) == expected


def no_terminal(path, flags):
    return os.open(path, flags | os.O_NOCTTY)


def test_it_can_be_stopped_with_no_listener_a_full_line_or_in_a_pause(pty):
    with playing(SimulatedShoe(Dealer(), pty, 0)) as play:
        time.sleep(0.05)
    assert play.done()
    for pace in (0, 0.0001):
        with serial.Serial(pty.path) as port, playing(SimulatedShoe(Dealer(), pty, pace)) as play:
            until(lambda: port.in_waiting)
            time.sleep(0.2)
            assert not play.done()
        assert play.done()


def test_a_paced_shoe_deals_on_past_a_deaf_listener_and_loses_only_whole_lines(pty):
    def dealer():
        return Dealer("text", labels=True, setup={"prefix": "." * 300})  # long lines soon fill the pty

    truths = []
    with (
        serial.Serial(pty.path, timeout=60) as port,
        playing(SimulatedShoe(dealer(), pty, 1e9, on_coup=truths.append)),
    ):
        until(lambda: len(truths) > 60)
        heard = port.read(100_000)
    lossless = dealer()
    assert not b"".join(lossless.deal().data for _ in truths).startswith(heard)
    for line in heard.split(b"\r\n")[:-1]:
        assert re.fullmatch(rb"\.{300}(SHOE|CUT|END:[PBT]|(P|B|BURN):\w\w)", line)


def test_it_can_be_unplugged_and_comes_back_under_the_same_link(pty):
    with playing(SimulatedShoe(Dealer("text"), pty, 1000)):
        with serial.Serial(pty.path, timeout=60) as port:
            assert port.readline() == b"SHOE\r\n"
            pty.unplug()
            with pytest.raises(serial.SerialException):
                port.read(100_000)
        assert not os.path.lexists(pty.path)
        pty.plug()
        with serial.Serial(pty.path, timeout=60) as port:
            assert port.read_until(b"END").endswith(b"END")


def test_a_mistake_asked_for_between_coups_is_made_on_the_next(pty):
    truths = []
    shoe = SimulatedShoe(
        Dealer("text"), pty, 0, on_coup=lambda truth: (truths.append(truth), shoe.ask("overdraw"))
    )
    with serial.Serial(pty.path), playing(shoe, 2):
        until(lambda: len(truths) == 2)
    assert [truth.mistake for truth in truths] == [None, "overdraw"]


def test_the_cut_card_button_waits_for_the_cards_before_it(pty):
    dealer, presses = Dealer(decks=1), []
    messages = [message for _ in range(8) for message in dealer.deal().messages]
    cut = [message.button for message in messages].index("cut_card")
    before = b"".join(message.data for message in messages[:cut])
    shoe = SimulatedShoe(Dealer(decks=1), pty, 0, press=presses.append)
    with playing(shoe, 8), serial.Serial(pty.path, timeout=60) as port:
        until(lambda: port.in_waiting == len(before))
        assert presses == []
        assert port.read(len(before)) == before
        until(lambda: presses)


def test_a_link_replaces_only_a_dangling_one(tmp_path):
    link = tmp_path / "shoe"
    link.symlink_to(tmp_path / "gone")
    with closing(Pty(link)), pytest.raises(Problem, match="already exists"):
        Pty(link)
    link.write_text("notes")
    with pytest.raises(Problem, match="already exists"):
        Pty(link)
    assert link.read_text() == "notes"


def test_it_plays_to_a_url():
    with socket.create_server(("127.0.0.1", 0)) as server:
        with closing(Port(f"socket://127.0.0.1:{server.getsockname()[1]}")) as port:
            SimulatedShoe(Dealer(), port, 0).play(5)
        with server.accept()[0] as connection, connection.makefile("rb") as heard:
            assert heard.read() == bytes_of(5)


def test_a_locked_shoe_answers_and_gives_no_card_until_it_is_unlocked(pty):
    dealer = Dealer("angel-eye-open")
    with serial.Serial(pty.path, timeout=60) as port, playing(SimulatedShoe(dealer, pty, 100)):
        port.write(b"\x02OPLK02\x031B")
        assert port.read_until(b"\x06").endswith(b"\x06")
        time.sleep(0.3)
        assert not re.search(rb"\x05\d[DG]", port.read(port.in_waiting))
        port.write(b"\x02OPLK01\x0318")
        assert port.read_until(b"\x06").endswith(b"\x06")
        assert port.read_until(b"G").endswith(b"G")
