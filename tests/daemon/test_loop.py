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


def test_a_key_that_waited_through_a_stall_rules_on_nothing_new(bench):
    bench.start().stall(30).put(WRONG_SIDE).stall(0.01)
    assert bench.put(KEY).lit == {"misdeal"}


@pytest.mark.parametrize(("passes", "lit"), [("listen", {"player"}), ("stall", {"misdeal"})])
def test_a_silence_is_evidence_only_if_the_table_was_listening(bench, passes, lit):
    bench.start().put(inp.Disconnected("unplugged"), inp.Connected(False, recent=False))
    assert getattr(bench, passes)(6).put().put("7H 3D KC 3H END").lit == lit


def test_a_surplus_card_after_a_stall_may_be_the_next_coups_first(bench):
    assert bench.start(close=Close.TIMER).stall(40).put("9S 2H KD 3C KS").listen(4).lit == {"misdeal"}


def test_a_stall_alone_holds_nothing(bench):
    assert bench.start(close=Close.TIMER).put("9S 2H").stall(40).put("KD 3C").listen(4).lit == {"player"}


def test_the_shoe_is_to_be_locked_while_the_coup_on_the_felt_is_held(bench):
    assert bench.start().put(WRONG_SIDE).locks[-1] is True
    assert bench.start().locks[-1] is True  # after a restart too
    assert bench.listen(1).put(KEY).locks[-1] is False
