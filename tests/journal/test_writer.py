import sqlite3
import subprocess
from contextlib import closing
from shutil import which

import pytest

from controller.daemon.inbox import Arrival
from controller.daemon.recorder import Recorder
from controller.game.inputs import Connected, Started
from controller.game.rules import Rules
from controller.journal.entry import Damaged, Stamp
from controller.journal.store import Journal
from controller.journal.writer import Writer
from controller.problem import Problem
from drivers.readers.angel_eye import AngelEye
from drivers.simulated.dealer import Dealer

NOW = Stamp(1_800_000_000_000, True, 2**30, 10**9)


def play(path, coups):
    dealer, codec = Dealer("angel-eye", 2, rate=0.02, mistakes=["overdraw"]), AngelEye()
    heard = [(Started("B07", Rules()), b""), (Connected(True), b"")]
    heard += [each for _ in range(coups) for each in codec.feed(dealer.deal().data)]
    with Writer(path) as writer:
        recorder = Recorder(writer)
        return recorder.record([Arrival(NOW, *each) for each in heard])


def sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_every_entry_reads_back_as_it_was_written_in_under_4_kb_a_coup(tmp_path):
    recorded = play(tmp_path / "j.db", 300)
    with Journal.read(tmp_path / "j.db") as journal:
        stored = [(entry.happened(), entry.raw, entry.caused()) for entry in journal.entries()]
    assert stored == [(each.arrival.happened, each.arrival.raw, each.events) for each in recorded]
    assert (tmp_path / "j.db").stat().st_size < 300 * 4096
    assert sorted(path.name for path in tmp_path.iterdir()) == ["j.db", "j.db-mark"]


@pytest.mark.skipif(not which("sqlite3"), reason="the sqlite3 shell is not installed")
def test_the_sqlite_shell_reads_it(tmp_path):
    play(tmp_path / "j.db", 1)
    query = "select input from entries where events like '%\"settled\"%'"
    assert subprocess.check_output(["sqlite3", tmp_path / "j.db", query], text=True).startswith(
        '{"is":"shoe_result"'
    )


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda path: path.write_text("the night's takings"), "not a shoectl journal"),
        (
            lambda path: sql(path, "pragma journal_mode=wal; create table entries (a)"),
            "not a shoectl journal",
        ),
        (lambda path: (play(path, 1), sql(path, "pragma user_version=99")), "Upgrade shoectl"),
    ],
)
@pytest.mark.parametrize("opener", [Writer, Journal.read])
def test_a_file_that_is_not_ours_is_refused_untouched(tmp_path, make, says, opener):
    path = tmp_path / "j.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(Problem, match=says):
        opener(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("entry", ["(select max(seq) from entries)", "5", "1"])
def test_a_table_does_not_resume_from_a_changed_entry_and_leaves_the_file_as_it_is(tmp_path, entry):
    path = tmp_path / "j.db"
    play(path, 2)
    sql(path, f"update entries set time = time + 1 where seq = {entry}")
    before = path.read_bytes()
    with pytest.raises(Damaged):
        play(path, 1)
    assert path.read_bytes() == before
