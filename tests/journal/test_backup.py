import os
import resource
import shutil
import sqlite3
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from controller.journal.archive import archive
from controller.journal.backup import back_up
from controller.journal.entry import Damaged
from controller.journal.store import Journal
from controller.journal.verify import verify
from controller.problem import Problem
from tests.rigs.journal import BANKER, PLAYER, TIE, Journalled, exported, tamper
from tests.rigs.processes import Rig, shoectl
from tests.trials.recovery import coups


@pytest.fixture
def path(tmp_path):
    with Journalled(tmp_path / "journal.db") as table:
        table.deal(PLAYER, "SHOE", TIE, "9S 2H SHOE", "CLEAR", BANKER)  # shoe 3 opens as a coup is held
        table.rule("void", 2, 2).rule("note", 3, 1)
        table.rule("void", 1, 1)
        table.deal("SHOE", PLAYER)
    (tmp_path / "journal.db-mark").unlink()
    return tmp_path / "journal.db"


def check(path, kept=None):
    with Journal.read(path) as journal:
        return verify(journal, kept)


def test_a_copy_made_in_mid_coup_is_restored_and_the_table_plays_on(tmp_path):
    copy, aside = tmp_path / "copy.db", tmp_path / "aside"
    with Rig(tmp_path) as rig:
        rig.send(f"{PLAYER} 8S 8H")
        rig.wait_view(coup=2, banker=["8H"])
        done = rig.cli("backup", copy)
        assert done.returncode == 0, done.stderr
        rig.send("QD QC END")
        rig.wait_view(winner="tie")
        rig.kill()

        aside.mkdir()
        for part in tmp_path.glob("journal.db*"):
            part.rename(aside / part.name)
        shutil.copy(copy, rig.journal)
        rig.start_between_coups().rule("key-in", 1, 2, player=["8S", "QD"], banker=["8H", "QC"])
        rig.send(BANKER)
        rig.wait_view(winner="banker")
        assert rig.cli("verify", "--head", done.stdout.split()[-1]).returncode == 0
        assert [coup["winner"] for coup in coups(rig.journal)] == ["player", "tie", "banker"]
    assert [record["winner"] for record in exported(aside / "journal.db")] == ["player", "tie"]


def test_the_copy_is_the_journal_as_it_stood_whatever_is_played_meanwhile(tmp_path):
    class PlayedOn(Journal):
        def select(self, where, *values):
            if "BETWEEN" in where:  # the copying has begun
                table.deal("SHOE", TIE)
            return super().select(where, *values)

    with Journalled(tmp_path / "journal.db") as table, PlayedOn.read(tmp_path / "journal.db") as journal:
        table.deal(PLAYER, "SHOE", BANKER)
        before = exported(journal.path)
        back_up(journal, tmp_path / "copy.db")
    assert exported(tmp_path / "copy.db") == before != exported(journal.path)


@pytest.mark.parametrize(
    ("target", "says"),
    [
        ("journal.db", "overwrites nothing"),
        ("old.db", "old.db-wal exists"),
        (".", "a folder"),
        ("usb/a", "mount"),
    ],
)
def test_nothing_is_overwritten(path, target, says):
    path.with_name("old.db-wal").touch()
    with Journal.read(path) as journal, pytest.raises(Problem, match=says):
        back_up(journal, path.parent / target)


def test_a_damaged_journal_is_cut_and_the_damage_is_kept_as_evidence(path):
    later = [record for record in exported(path) if record["shoe"] >= 3]
    tamper(path, "UPDATE entries SET time = 0 WHERE seq = 5")
    before = path.read_bytes()
    done = archive(path, path.with_name("copy.db"), 3)
    assert "entry 5 was changed" in done.verified.faults[0]
    assert before in [file.read_bytes() for file in path.parent.rglob("*") if file.is_file()]
    assert (exported(path), check(path).start) == (later, done.last_dropped)


def test_a_full_disk_leaves_no_copy(path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    done = shoectl("backup", "--journal", path, path.with_name("copy.db"), preexec_fn=small_disk)
    assert (done.returncode, "Free some space" in done.stderr) == (2, True)
    assert list(path.parent.iterdir()) == [path]


def test_archiving_keeps_the_chain_and_the_table_resumes(path, tmp_path):
    whole, head = exported(path), check(path).head
    for name, shoe in (("first.db", 3), ("second.db", 4)):
        last_dropped = archive(path, tmp_path / name, shoe).last_dropped
        assert exported(path) == [record for record in whole if record["shoe"] >= shoe]
        assert check(path, head).start == last_dropped
        check(tmp_path / name, last_dropped)
    assert exported(tmp_path / "first.db") == whole
    with Rig(tmp_path) as rig:
        rig.press("clear")
        rig.send(TIE)
        rig.wait_view(shoe=4, coup=2, banker=["8H", "QC"])
        assert f"verify --head {last_dropped}" in rig.cli("verify", "--head", head).stdout
        rig.send(f"SHOE {PLAYER}")
        rig.wait_view(shoe=5, winner="player")
        assert rig.cli("backup", tmp_path / "third.db", "--drop-before", "5").returncode == 0
        rig.send(BANKER)
        rig.wait_view(shoe=5, winner="banker")
    assert [record["shoe"] for record in exported(path)] == [5, 5]
    tamper(path, "DELETE FROM archived")
    with pytest.raises(Damaged, match="were removed"):
        check(path)


@pytest.mark.parametrize(("shoe", "says"), [(1, "from 2 to 2"), (3, "from 2 to 2"), (2, "coup 1 waits")])
def test_a_shoe_that_is_still_needed_is_not_dropped(tmp_path, shoe, says):
    with Journalled(tmp_path / "journal.db") as table:
        table.deal("? 8H QD QC END", "SHOE")
    with pytest.raises(Problem, match=says):
        archive(tmp_path / "journal.db", tmp_path / "copy.db", shoe)
    assert not (tmp_path / "copy.db").exists()


def test_the_copy_is_as_private_as_the_journal_even_where_chmod_is_refused(path, monkeypatch):
    def as_on_a_fat_stick(*_, **__):
        raise PermissionError

    path.chmod(0o600)
    monkeypatch.setattr(os, "chmod", as_on_a_fat_stick)
    with Journal.read(path) as journal:
        back_up(journal, path.with_name("copy.db"))
    assert path.with_name("copy.db").stat().st_mode & 0o777 == 0o600


def test_shoes_that_were_dropped_are_reported_so_though_the_file_cannot_shrink(path, monkeypatch):
    class NoRoomToRewrite(sqlite3.Connection):
        def execute(self, sql, *values):
            if sql == "VACUUM":
                raise sqlite3.OperationalError("database or disk is full")
            return super().execute(sql, *values)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, factory=NoRoomToRewrite, **k))
    last_dropped = archive(path, path.with_name("copy.db"), 3).last_dropped
    assert check(path).start == last_dropped


@contextmanager
def not_as_root():
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize("closed", ["journal.db", "."])
def test_a_user_who_may_not_read_the_journal_is_told_how_to(path, closed):
    with TemporaryDirectory() as folder:  # unlike tmp_path, any user can reach it
        Path(folder).chmod(0o755)
        journal = Path(shutil.copy(path, folder))
        Path(folder, closed).chmod(0)
        with not_as_root(), pytest.raises(Problem, match=r"permission denied\. Use sudo"):
            Journal.read(journal)


def test_a_folder_that_cannot_be_written_is_named(path):
    with TemporaryDirectory() as folder, Journal.read(path) as journal:
        Path(folder).chmod(0o555)
        with not_as_root(), pytest.raises(Problem, match=f"Cannot write in {folder}: Permission denied"):
            back_up(journal, Path(folder, "copy.db"))
