from functools import reduce

import pytest

from controller.daemon import foresight
from controller.daemon import recorder as module
from controller.daemon.inbox import Arrival
from controller.daemon.recorder import Recorder
from controller.game import inputs as inp
from controller.game.rules import Rules
from controller.game.step import step
from controller.journal.entry import Stamp
from controller.journal.store import Unusable
from controller.journal.writer import Writer
from drivers.readers.angel_eye import AngelEye
from tests.rigs.game import Wire


class Disk(Writer):
    """`fails` is None, "before" the entries reach the disk, or "after" they have."""

    fails = None

    def append(self, entries):
        if self.fails != "before":
            super().append(entries)
        if self.fails:
            raise Unusable("The disk is full.")


def at(seconds, *heard, boot=1):
    stamp = Stamp(0, True, boot, seconds * 1000)
    return [Arrival(stamp, *(each if isinstance(each, tuple) else (each,))) for each in heard]


def cards(words):
    return [(inp.End() if word == "END" else inp.CardRead(word), word.encode()) for word in words.split()]


@pytest.fixture
def disk(tmp_path):
    with Disk(tmp_path / "j.db") as writer:
        yield writer


@pytest.fixture
def recorder(disk):
    recorder = Recorder(disk)
    recorder.record(at(0, inp.Started("B07", Rules()), inp.Connected(False)))
    return recorder


@pytest.mark.parametrize("when", ["before", "after"])
def test_what_is_heard_while_the_disk_fails_is_recorded_later_and_once(recorder, disk, when):
    recorder.record(at(1, *cards("9S 2H KD")))
    disk.fails = when
    assert recorder.record(at(2, *cards("3C END 4S"))) == []
    assert recorder.record(at(3, *cards("8H 4D"))) == []
    assert recorder.state.coups == (), "no unrecorded winner"
    assert recorder.retry(Stamp(0, True, 1, 3500)) == []
    recorder.record(at(4, *cards("KC END")))
    disk.fails = None
    assert recorder.retry(Stamp(0, True, 1, 4500)) and recorder.problem is None
    assert [(coup.result.winner, coup.flags) for coup in recorder.state.coups] == [
        ("player", ()),
        ("tie", ()),
    ]


def test_a_command_is_refused_during_a_fault_and_never_carried_out_later(recorder, disk):
    disk.fails, answers = "before", []
    recorder.record([at(1, inp.Duty("D-7"))[0]._replace(reply=answers.append)])
    disk.fails = None
    recorder.retry()
    assert answers[0].startswith("The disk is full.") and recorder.state.dealer == ""


def test_a_backlog_that_overflows_holds_the_coup(recorder, disk, monkeypatch):
    monkeypatch.setattr(module, "BACKLOG", 3)
    disk.fails = "before"
    recorder.record(at(1, *cards("9S 2H KD 3C END 4S 8H 4D")))
    disk.fails = None
    recorder.retry()
    recorder.record(at(2, *cards("KC END")))
    assert [(coup.result, coup.holds) for coup in recorder.state.coups] == [(None, ("lost_frames",))]


@pytest.mark.parametrize(
    ("seconds", "boot", "holds"), [(9, 1, ()), (11, 1, ("lost_frames",)), (1, 2, ("lost_frames",))]
)
def test_a_long_silence_or_a_reboot_is_a_gap_whatever_the_frames_say(recorder, disk, seconds, boot, holds):
    recorder.record(at(0, inp.Connected(True), *AngelEye().feed(b"".join(Wire().frames("P1 B1")))))
    restarted = Recorder(disk)
    restarted.record(at(seconds, inp.Started("B07", Rules()), inp.Connected(True), boot=boot))
    assert restarted.state.coup.holds == holds


def test_a_coup_of_an_earlier_shoe_is_fetched_for_its_ruling(recorder):
    recorder.record(at(1, *cards("9S 2H KD 3C END"), inp.NewShoe(), *cards("4S 8H 4D KC END"), inp.NewShoe()))
    (done,) = recorder.record(at(2, inp.Ruling(inp.Action.VOID, 1, 1, "S-104", "video")))
    assert (done.events[-1].before.winner, done.events[-1].after.status) == ("player", "void")


def test_a_journal_that_is_moved_away_is_a_fault_until_it_is_put_back(recorder, disk):
    recorder.record(at(1, *cards("9S 2H KD 3C END")))
    moved = disk.path.rename(disk.path.with_name("old.db"))
    assert recorder.record(at(2, *cards("4S 8H 4D KC END"))) == recorder.retry() == []
    assert "has been moved" in recorder.problem
    assert b'"settled"' in moved.read_bytes(), "what was shown went with the file"
    moved.rename(disk.path)
    assert recorder.retry()
    assert [coup.result.winner for coup in recorder.state.coups] == ["player", "tie"]


def test_a_close_is_judged_before_it_comes_but_only_for_the_cards_that_were_there(recorder, monkeypatch):
    judged = []

    def counted(state, happened):
        judged.append(happened)
        return step(state, happened)

    monkeypatch.setattr(foresight, "step", counted)
    for late, to_judge in (("END", 0), ("5H END", 2)):
        recorder.record(at(1, *cards("9S 2H KD 3C")))
        recorder.look_ahead()
        expected = reduce(lambda state, card: step(state, card[0])[0], cards(late), recorder.state)
        judged.clear()
        recorder.record(at(1, *cards(late)))
        assert recorder.state == expected
        assert len(judged) == to_judge


def test_a_message_that_names_a_file_whose_name_is_not_utf_8_is_stored(recorder):
    recorder.record(at(1, inp.Disconnected("/caf\udce9/port is missing.")))
    assert recorder.journal.head().happened() == inp.Disconnected("/caf?/port is missing.")
