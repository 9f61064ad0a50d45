"""The loop on a made-up clock: stalls, a full disk, and what the key switch may rule on."""

import pytest

from controller.daemon.inbox import Arrival
from controller.daemon.loop import Loop
from controller.daemon.status import StatusBoard
from controller.game import inputs as inp
from controller.game.rules import Close, Rules
from controller.journal.entry import Stamp
from controller.journal.store import Unusable
from controller.settings.reader import Reader
from drivers.readers.text import Text
from tests.rigs.journal import UnsyncedWriter

KEY = inp.Pressed(inp.Button.ACCEPT)
WRONG_SIDE = "P:9S P:2H KD 3C END"


class Bench(UnsyncedWriter):
    full = False

    def start(self, **rules):
        self.now, self.locks = 0, []
        self.loop = Loop(self, self, (), StatusBoard("", ()), self.locks.append)
        self.loop.start(inp.Started("B07", Rules(**rules)), self.stamp)
        return self.put(inp.Connected(False))

    def append(self, entries):
        if self.full:
            raise Unusable("The disk is full.")
        super().append(entries)

    def show(self, lamps):
        self.lit = {name for name, light in lamps._asdict().items() if light == "on"} - {"buzzer"}

    @property
    def stamp(self):
        return Stamp(0, True, 1, self.now)

    def put(self, *given):
        heard = (
            Text(Reader()).feed(f"{each}\n".encode()) if isinstance(each, str) else [(each, b"")]
            for each in given
        )
        self.loop.turn([Arrival(self.stamp, *each) for some in heard for each in some], self.stamp)
        return self

    def listen(self, seconds):
        end = self.now + seconds * 1000
        while self.loop.due <= end:
            self.now = self.loop.due
            self.put()
        self.now = end
        return self

    def stall(self, seconds):
        self.now += seconds * 1000
        return self


@pytest.fixture
def bench(tmp_path):
    with Bench(tmp_path / "journal.db") as writer:
        yield writer


def test_a_key_turned_while_the_disk_is_full_rules_on_nothing(bench):
    bench.start().full = True
    bench.put(WRONG_SIDE).listen(1).put(KEY).full = False
    assert bench.listen(2).lit == {"misdeal"}
    assert bench.put(KEY).lit == {"player"}


def test_the_key_does_not_rule_on_a_hold_that_came_with_it(bench):
    assert bench.start().put(WRONG_SIDE, KEY).lit == {"misdeal"}


def test_two_turns_at_once_rule_on_one_coup(bench):
    bench.start().put(WRONG_SIDE, WRONG_SIDE).listen(1).put(KEY, KEY)
    assert [coup.status for coup in bench.loop.recorder.state.coups] == ["settled", "held"]


def test_a_key_that_waited_through_a_freeze_rules_on_nothing_new(bench):
    bench.start().stall(30).put(inp.Frozen(), WRONG_SIDE).stall(0.01)
    assert bench.put(KEY).lit == {"misdeal"}


@pytest.mark.parametrize("seconds", [0, 6, 600])
def test_no_silence_finds_a_lost_place(bench, seconds):
    bench.start().put(inp.Disconnected("unplugged"), inp.Connected(False, recent=False))
    assert bench.listen(seconds).put().put("7H 3D KC 3H END").lit == {"misdeal"}


def test_a_freeze_in_a_coup_is_a_break(bench):
    bench.start(close=Close.TIMER).put("9S 2H").stall(6).put(inp.Frozen(), "KD 3C")
    assert bench.listen(4).lit == {"misdeal"}


def test_a_sync_of_two_seconds_is_no_break(bench):
    assert bench.start(close=Close.TIMER).put("9S 2H").stall(2).put("KD 3C").listen(4).lit == {"player"}


def test_the_shoe_is_to_be_locked_while_the_coup_on_the_felt_is_held(bench):
    assert bench.start().put(WRONG_SIDE).locks[-1] is True
    assert bench.start().locks[-1] is True  # after a restart too
    assert bench.listen(1).put(KEY).locks[-1] is False
