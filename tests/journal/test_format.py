"""Every release opens the journals of every earlier one. `sample.py` writes the samples."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from controller.daemon import clock
from controller.daemon.inbox import Arrival
from controller.daemon.recorder import Recorder
from controller.game.inputs import Started
from controller.game.rules import Rules
from controller.journal.history import resume
from controller.journal.store import FORMAT, Journal
from controller.journal.verify import Head, verify
from controller.journal.writer import Writer
from tests.journal.sample import FOLDER, KINDS, shapes
from tests.rigs.journal import PLAYER, Journalled, exported, tamper
from tests.rigs.processes import shoectl


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_the_sample_of_each_format_verifies_resumes_and_exports_as_it_did(number):
    folder = Path(__file__).with_name(f"format_{number}")
    with Journal.read(folder / "journal.sqlite") as journal:
        head = Head.parse((folder / "head.txt").read_text())
        assert verify(journal, head).head == head
        assert len(resume(journal).coup.draws) == 2
    kept = map(json.loads, (folder / "export.jsonl").read_text().splitlines())
    for then, now in zip(kept, exported(folder / "journal.sqlite"), strict=True):
        assert then.items() <= now.items()  # a record may gain fields


@pytest.mark.parametrize("number", [1, 2])
def test_an_older_journals_events_keep_the_ids_that_release_0_2_gave(number):
    folder = Path(__file__).with_name(f"format_{number}")
    told = shoectl("events", "--journal", folder / "journal.sqlite").stdout.splitlines()
    assert [json.loads(event)["id"] for event in told] == (folder / "event_ids.txt").read_text().split()


def test_a_table_that_is_upgraded_in_mid_coup_keeps_its_cards_and_holds(tmp_path):
    path = shutil.copy(Path(__file__).with_name("format_2") / "journal.sqlite", tmp_path / "journal.db")
    with Writer(path) as writer:
        (started,) = Recorder(writer).record([Arrival(clock.now(), Started("B07", Rules(), mint="new"))])
    state = started.state
    assert (state.coup.cards, state.coup.holds, state.following) == (["QH", "QC"], ("lost_frames",), False)
    assert [(coup.shoe, coup.number) for coup in state.waiting] == [(2, 1), (2, 2), (2, 3), (3, 5)]


def test_a_journal_of_format_1_is_played_on_and_stamped_with_its_first_newer_entry(tmp_path):
    folder = Path(__file__).with_name("format_1")
    path, copy = shutil.copy(folder / "journal.sqlite", tmp_path / "journal.db"), tmp_path / "copy.db"
    with Writer(path) as writer:
        old = list(writer.open().entries())
    assert shoectl("backup", copy, "--journal", path).returncode == 0
    for untouched in (path, copy):
        with Journal.read(untouched) as journal:
            assert journal.format() == 1
    with Journalled(path) as table:
        table.rule("void", 3, 7).rule("void", 1, 2).deal("SHOE", PLAYER)
        assert (table.journal.format(), table.view.winner) == (FORMAT, "player")
        assert list(table.journal.entries())[: len(old)] == old
        verify(table.journal, Head.parse((folder / "head.txt").read_text()))


def test_the_sample_has_every_kind_of_input_and_event():
    with Journal.read(FOLDER / "journal.sqlite") as journal:
        stored = {type(each) for entry in journal.entries() for each in (entry.happened(), *entry.caused())}
    assert {*KINDS["input"], *KINDS["event"]} - stored == set()


def test_no_stored_name_or_default_has_changed():
    """Even an addition fails: an older release could not read it, so it needs a new `FORMAT`."""
    assert shapes() == json.loads((FOLDER / "shapes.json").read_text())


def test_a_journal_from_a_newer_release_is_refused_untouched(tmp_path):
    path = shutil.copy(FOLDER / "journal.sqlite", tmp_path / "journal.db")
    tamper(path, f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    for command in (["verify"], ["backup", tmp_path / "copy.db", "--drop-before", "2"]):
        done = shoectl(*command, "--journal", path)
        assert (done.returncode, "Upgrade shoectl" in done.stderr) == (2, True)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_the_manuals_own_check_of_the_chain_gives_the_head(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "journal.md").read_text()
    script = manual.partition("```python")[2].partition("```")[0]
    shutil.copy(FOLDER / "journal.sqlite", tmp_path / "journal.db")
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed == (FOLDER / "head.txt").read_text()
