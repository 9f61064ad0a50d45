"""Damage is named, is never built on, and stops no more than it must."""

import re
import shutil
import subprocess
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

from controller.daemon.client import Declined
from controller.game.play.turn import Refused
from controller.game.rules import Rules
from controller.game.values import replace
from controller.journal.backup import back_up
from controller.journal.entry import Damaged, Entry, Stamp
from controller.journal.export import Extract
from controller.journal.history import coups_of, last_frame, resume
from controller.journal.recovery import Order, recover
from controller.journal.store import Journal
from controller.journal.tail import lost_tail
from controller.journal.verify import verify, verify_file
from controller.journal.writer import Writer
from controller.problem import Problem
from tests.rigs import board
from tests.rigs.journal import BANKER, PLAYER, START, TIE, Journalled, exported, rebuild, tamper
from tests.rigs.processes import Rig
from tests.rigs.visitor import Visitor

FRAME = 24 + 1024


class Crash:
    """The files that a killed table leaves, to be laid out again with any log."""

    def __init__(self, folder, play):
        live, self.path = folder / "live.db", folder / "crashed.db"
        self.wal, self.ends = Path(f"{self.path}-wal"), {}
        with Journalled(live) as table:
            for words in play:
                table.deal(words)
                self.ends[table.seq] = Path(f"{live}-wal").read_bytes()
            self.head, self.log = table.seq, self.ends[table.seq]
            self.mark = Path(f"{live}-mark").read_bytes()
            self.main = subprocess.check_output(["cat", live])  # closing it here would drop SQLite's locks

    def lay(self, log, marked=False):
        for part in self.path.parent.glob("crashed.db*"):
            part.unlink()
        self.path.write_bytes(self.main)
        if log is not None:
            self.wal.write_bytes(log)
        if marked:
            Path(f"{self.path}-mark").write_bytes(self.mark)

    def found(self, log, marked=False):
        """The head that SQLite finds, and what is said to be lost."""
        self.lay(log, marked)
        with Journal.read(self.path) as journal:
            return journal.head().seq, lost_tail(journal)


def flipped(data, at, bit=0):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]


@pytest.fixture(scope="module")
def crash(tmp_path_factory):
    return Crash(
        tmp_path_factory.mktemp("crash"),
        [*PLAYER.split(), "SHOE", *BANKER.split(), f"{TIE} {PLAYER} {BANKER}"],
    )


def test_a_bit_flipped_anywhere_in_the_log_names_exactly_the_entries_that_sqlite_drops(crash):
    random, last = Random(1), len(crash.log) - FRAME
    heads = [*range(32 + 24), *range(last, last + 24 + 12)]
    for at in [
        *heads,
        *random.sample(range(len(crash.log)), 120),
        *random.sample(range(last, last + FRAME), 30),
    ]:
        head, lost = crash.found(flipped(crash.log, at, random.randrange(8)))
        assert head < crash.head
        assert lost.startswith(f"entry {head + 1} "), at
        assert f"entry {crash.head} w" in lost or last + 24 <= at < last + 36, at  # its own list of entries


def test_a_block_of_the_log_that_is_wiped_is_named(crash):
    for at in range(0, len(crash.log) - 8192 - 4096, 4096):
        head, lost = crash.found(crash.log[:at] + bytes(4096) + crash.log[at + 4096 :])
        assert f"entry {head + 1} to entry {crash.head} were lost" in lost


def test_a_last_commit_torn_in_any_way_is_no_damage(crash):
    before, random = crash.ends[sorted(crash.ends)[-2]], Random(2)
    assert len(crash.log) - len(before) > FRAME  # several frames
    sectors = range(len(before) // 512 * 512, len(crash.log), 512)
    for cut in range(len(before), len(crash.log), 97):
        assert crash.found(crash.log[:cut], marked=True)[1] is None
    for _ in range(40):
        old = before + random.choice((bytes, random.randbytes))(len(crash.log) - len(before))
        torn = b"".join(random.choice((old, crash.log))[at : at + 512] for at in sectors)
        assert crash.found(crash.log[: sectors[0]] + torn, marked=True)[1] is None


def test_a_commit_torn_over_an_older_copy_of_its_own_page_is_no_damage(crash):
    """Page 1 is in each commit that grows the file, and differs from its last copy only in the file's size."""
    firsts = [at for at in range(32, len(crash.log), FRAME) if crash.log[at : at + 4] == b"\0\0\0\1"]
    assert len(firsts) > 2
    for older, at in combinations(firsts, 2):
        torn = crash.log[: at + 24] + crash.log[older + 24 : older + FRAME]
        assert crash.found(torn)[1] is None


@pytest.mark.parametrize("left", [None, 0, 5000])
def test_a_log_that_is_deleted_or_cut_short_is_missed(crash, left):
    head, lost = crash.found(None if left is None else crash.log[:left], marked=True)
    assert f"entry {head + 1} to entry {sorted(crash.ends)[-2]} were lost" in lost


def test_what_a_checkpoint_left_of_an_older_log_is_no_damage_even_with_a_bit_flipped(tmp_path):
    crash = Crash(tmp_path, f"{PLAYER} {BANKER} {TIE} SHOE ".split() * 13)
    stale = [at for at in range(32, len(crash.log), FRAME) if crash.log[at + 8 : at + 16] != crash.log[16:24]]
    assert len(stale) > 100
    for log in (crash.log, *(flipped(crash.log, at + 100) for at in stale[::60])):
        assert crash.found(log, marked=True) == (crash.head, None)
    assert "were lost" in crash.found(flipped(crash.log, 32 + 2 * FRAME + 100))[1]


def test_nothing_that_meets_a_lost_tail_changes_the_evidence(crash, tmp_path):
    log = flipped(crash.log, 32 + 12 * FRAME + 500)
    crash.lay(log)
    with Journal.read(crash.path) as journal:
        for read in (
            verify,
            lambda _: exported(crash.path),
        ):
            with pytest.raises(Damaged, match=f"to entry {crash.head} were lost"):
                read(journal)
        assert f"to entry {crash.head} were lost" in back_up(journal, tmp_path / "copy.db").faults[0]
    with pytest.raises(Damaged, match="were lost"), Writer(crash.path) as writer:
        writer.open()
    assert (crash.path.read_bytes(), crash.wal.read_bytes()) == (crash.main, log)


@pytest.mark.parametrize("fate", ["removed", "replaced"])
def test_a_log_without_its_own_file_is_kept(crash, shoes, fate):
    crash.lay(crash.log)
    crash.path.unlink()
    if fate == "replaced":
        shutil.copy(shoes, crash.path)
    with pytest.raises(Damaged, match=fate):
        Writer(crash.path)
    with suppress(Problem), Journal.read(crash.path) as journal:
        journal.head()
    assert crash.wal.read_bytes() == crash.log


def test_a_mark_left_by_another_journal_is_no_alarm(crash, shoes):
    crash.lay(None, marked=True)
    shutil.copy(shoes, crash.path)
    with Journalled(crash.path) as table:
        assert verify(table.journal).head.seq == table.seq


@pytest.fixture(scope="module")
def shoes(tmp_path_factory):
    path = tmp_path_factory.mktemp("shoes") / "journal.db"
    with Journalled(path) as table:
        table.deal(*[PLAYER, BANKER, TIE, "SHOE"] * 3, PLAYER)
    return path


@pytest.fixture
def path(shoes, tmp_path):
    return shutil.copy(shoes, tmp_path / "journal.db")


def opening(path, shoe):
    with Journal.read(path) as journal:
        return journal.opening(shoe).seq


CHANGES = [f"UPDATE entries SET {column} = 99 WHERE seq = {{}}" for column in Entry._fields[1:]]
CHANGES += [
    "UPDATE entries SET events = CAST(x'ff' AS TEXT) WHERE seq = {}",
    "UPDATE entries SET hash = zeroblob(32) WHERE seq = {}",
    "DELETE FROM entries WHERE seq = {}",
]


@pytest.mark.parametrize("change", CHANGES)
def test_any_damage_in_an_earlier_shoe_is_named_and_stops_only_that_shoe(shoes, path, change):
    with Journal.read(shoes) as journal:
        truth, first = resume(journal), coups_of(journal, 1)
    for seq in (opening(shoes, 3), opening(shoes, 3) + 4, opening(shoes, 4) - 1):
        shutil.copy(shoes, path)
        tamper(path, change.format(seq))
        with Journal.read(path) as journal:
            assert replace(resume(journal), recent=()) == replace(truth, recent=())
            assert last_frame(journal)
            assert coups_of(journal, 1) == first
            with pytest.raises(Damaged, match=r"(?s)in shoe 3, .*play can go on"):
                coups_of(journal, 3)
            with pytest.raises(Damaged, match="play can go on") as raised:
                verify(journal)
            assert re.findall(r"entry (\d+)", str(raised.value)) == [str(seq)]


def test_a_ruling_on_a_shoe_that_makes_no_sense_is_refused_even_with_good_hashes(path):
    tamper(
        path,
        """UPDATE entries SET events = replace(events, '"settled","shoe":1,"coup":2', '"settled","shoe":1,"coup":7')""",
    )
    rebuild(path)
    with Journalled(path) as table, pytest.raises(Refused, match="makes no sense"):
        table.rule("void", 1, 1)


def test_verify_names_every_fault_and_goes_on_past_a_page_that_is_gone(path):
    tamper(path, "UPDATE entries SET time = 0 WHERE seq IN (3, 4, 5, 51); DELETE FROM entries WHERE seq = 9")
    data = path.read_bytes()
    page = data.index(b'"settled","shoe":2,"coup":2') // 1024 * 1024
    path.write_bytes(data[:page] + bytes(1024) + data[page + 1024 :])
    gone = []
    with Journal.read(path) as journal:
        for seq in range(1, 52):
            with suppress(Damaged):
                journal.select("WHERE seq = ?", seq)
                continue
            gone.append(seq)
        with pytest.raises(Damaged) as raised:
            verify(journal)
    assert re.findall(r"- (.*) \(", str(raised.value)) == [
        "entry 3 to entry 5 were changed",
        "entry 9 was removed",
        f"entry {gone[0]} to entry {gone[-1]} cannot be read",
        "entry 51 was changed",
    ]


WINNER, CARD, NET = ('"winner":"banker"', '"winner":"player"'), ('"9H"', '"1H"'), ('"net":95', '"net":15')


class AfterAGap:
    """The entry before coup 2's result is lost, and with it the hash that would prove that result."""

    def __init__(self, folder):
        self.path = folder / "journal.db"
        with Journalled(self.path) as table:
            self.seq = table.deal(PLAYER).stake(1, "banker", 100).deal(BANKER).seq
            table.deal(TIE)
        tamper(self.path, f"DELETE FROM entries WHERE seq = {self.seq - 1}")

    def change(self, old, new):
        sql = f"UPDATE entries SET events = replace(events, '{old}', '{new}') WHERE seq = {self.seq}"
        tamper(self.path, sql)

    def recover(self):
        recover(self.path, Order("T-12", "B07", Rules(), Stamp(START * 2, True, 1, 0)))

    def export(self):
        """The coups, and whether it says that the changed entry was left out."""
        with Journal.read(self.path) as journal:
            extract = Extract(journal)
            coups = [record["coup"] for record, *_ in extract.records() if record["type"] == "coup"]
        return coups, any(f"entry {self.seq} was changed" in fault for fault in extract.left_out)


def test_a_sound_result_just_after_a_gap_is_kept(tmp_path):
    gap = AfterAGap(tmp_path)
    assert gap.export() == ([1, 2, 3], False)
    gap.recover()
    assert gap.export() == ([1, 2, 3], False)


@pytest.mark.parametrize("change", [WINNER, CARD])
def test_a_changed_result_just_after_a_gap_is_not_exported(tmp_path, change):
    gap = AfterAGap(tmp_path)
    gap.change(*change)
    assert gap.export() == ([1, 3], True)


@pytest.mark.parametrize("change", [WINNER, CARD, NET])
def test_a_changed_result_just_after_a_gap_is_not_recovered(tmp_path, change):
    gap = AfterAGap(tmp_path)
    gap.change(*change)
    gap.recover()
    assert gap.export() == ([1, 3], False)


@pytest.mark.parametrize("change", [WINNER, NET, ('"coup":2', '"coup":9')])
def test_a_result_just_after_a_recovered_gap_is_checked_by_its_seal(tmp_path, change):
    gap = AfterAGap(tmp_path)
    gap.recover()
    gap.change(*change)
    assert gap.export() == ([1, 3], True)


def test_damage_just_before_a_recovered_gap_is_not_held_against_the_entry_after_it(tmp_path):
    gap = AfterAGap(tmp_path)
    gap.recover()
    tamper(gap.path, f"UPDATE entries SET hash = zeroblob(32) WHERE seq = {gap.seq - 2}")
    assert gap.export() == ([1, 2, 3], False)


def test_verify_names_where_a_file_that_was_cut_short_ends(path):
    data = path.read_bytes()
    page = data.index(b'"settled","shoe":3,"coup":2') // 1024 * 1024
    path.write_bytes(data[:page])
    with pytest.raises(
        Damaged, match=r"(?s)entry \d+ and all after it cannot be read.*No table will start"
    ) as raised:
        verify_file(path)
    assert f"shoe {1 + data[:page].count(b'shoe_announced')} opened" in str(raised.value)


def test_ten_results_a_kill_and_a_flipped_bit_stop_the_table_until_its_advice_is_followed(tmp_path):
    with Rig(tmp_path) as rig:
        for coup, rank in enumerate("A23456789T", 1):
            suit = "SHDC"[coup % 4]
            rig.send(f"9{suit} {rank}{suit} K{suit} Q{suit} END")
            rig.wait_view(coup=coup, phase="result")
        head = rig.status()["health"]["seq"]
        rig.kill()
        wal = Path(f"{rig.journal}-wal")
        wal.write_bytes(log := flipped(wal.read_bytes(), 32 + 3 * FRAME + 700))
        for done in (rig.cli("run"), rig.cli("verify")):
            assert (done.returncode, f"to entry {head} were lost" in done.stderr) == (1, True), done.stderr
        subprocess.run("mv journal.db* $(mktemp -d damaged.XXXX)", shell=True, check=True, cwd=tmp_path)
        rig.start().send(BANKER)
        rig.wait_view(shoe=1, coup=1, winner="banker")
    assert [kept.read_bytes() for kept in tmp_path.glob("damaged.*/journal.db-wal")] == [log]


def test_a_changed_byte_in_an_earlier_shoe_refuses_its_rulings_and_readers_while_play_goes_on(path):
    path.write_bytes(
        path.read_bytes().replace(b'"settled","shoe":1,"coup":2', b'"settled","shoe":1,"coup":7')
    )
    with board.table(path.parent) as rig:
        with pytest.raises(Declined, match=r"damaged: in shoe 1, entry \d+ was changed"):
            rig.rule("void", 1, 1)
        rig.rule("void", 2, 1)
        for command in (["explain", 1, 1], ["log"], ["export"], ["report"]):
            done = rig.cli(*command)
            assert (done.returncode, "in shoe 1" in done.stderr) == (1, True)
        visitor = Visitor(rig.url)
        visitor.sign_in()
        for route in ("/api/coups/1", "/api/coups/1/1"):
            assert "damaged: in shoe 1" in visitor.get(route).error
        assert rig.status()["view"]["shoe"] == 4
