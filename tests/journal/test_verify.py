import shutil
import sqlite3
from contextlib import closing, suppress
from random import Random

import pytest

from controller.game import inputs as inp
from controller.journal.entry import Damaged, Entry
from controller.journal.store import Journal
from controller.journal.verify import Diverged, Head, verify
from controller.problem import Problem
from tests.rigs.journal import BANKER, PLAYER, TIE, Journalled, exported, rebuild, tamper
from tests.rigs.processes import shoectl
from tests.rigs.share import share
from tests.trials.big_journal import build, lengthen

SETTLED = 9  # the entry that closes the first coup


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    path = tmp_path_factory.mktemp("honest") / "journal.db"
    with Journalled(path) as table:
        table.put(inp.Duty("D-201", "K17"))
        table.stake(1, "banker", 1000)
        table.deal(BANKER, "9S 2H KD 3C 5H END", "SHOE", TIE, "SHOE", PLAYER)
        table.rule("void", 1, 2)
        table.deal(PLAYER)
    return path


@pytest.fixture
def path(honest, tmp_path):
    return shutil.copy(honest, tmp_path / "journal.db")


def check(path, kept=None):
    with Journal.read(path) as journal:
        return verify(journal, kept)


def test_the_command_prints_a_head_that_it_takes_back_and_leaves_the_file_alone(path):
    before, done = path.read_bytes(), shoectl("verify", "--journal", path)
    assert (done.returncode, "results checked: 6" in done.stdout) == (0, True)
    head = done.stdout.splitlines()[-1]
    assert shoectl("verify", "--journal", path, "--head", head.upper()).returncode == 0
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])
    tamper(path, "UPDATE entries SET time = time + 1 WHERE seq IN (4, 20)")
    done = shoectl("verify", "--journal", path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "entry 4 was changed" in done.stderr
    assert "shoectl recover" in done.stderr


@pytest.mark.parametrize("column", Entry._fields[1:])
def test_a_change_to_any_column_of_any_entry_is_named(honest, column):
    other = {"raw": "x'00'", "hash": "zeroblob(32)", "input": "input || ' '", "events": "events || ' '"}
    with closing(sqlite3.connect(honest)) as disk, closing(sqlite3.connect(":memory:")) as db:
        disk.backup(db)
        for (seq,) in db.execute("SELECT seq FROM entries").fetchall():
            db.execute(
                f"UPDATE entries SET {column} = {other.get(column, f'ifnull({column}, 0) + 1')} WHERE seq = {seq}"
            )
            with pytest.raises(Damaged, match=f"entry {seq} was changed"):
                verify(Journal(honest, db))
            db.rollback()


@pytest.mark.parametrize(
    ("sql", "says"),
    [
        ("DELETE FROM entries WHERE seq = 1", "entry 1 was removed"),
        ("DELETE FROM entries WHERE seq = 12", "entry 12 was removed"),
        (
            "DELETE FROM entries WHERE seq < (SELECT seq FROM entries WHERE opens = 2)",
            "entry 1 to entry 16 were",
        ),
        (
            "UPDATE entries SET seq = -seq WHERE seq IN (5, 6); UPDATE entries SET seq = 11 + seq WHERE seq < 0",
            "entry 5 to entry 6 were reordered",
        ),
        (
            "INSERT INTO entries SELECT -3, 0, 0, 0, 0, 0, NULL, raw, input, events, hash FROM entries LIMIT 1",
            "-3",
        ),
        ("UPDATE entries SET events = CAST(x'ff' AS TEXT) WHERE seq = 12", "entry 12 cannot be read"),
        ("UPDATE entries SET events = CAST(events AS BLOB) WHERE seq = 12", "entry 12 was changed"),
        ("UPDATE entries SET opens = '' WHERE seq = 12", "entry 12 was changed"),
        ("DROP INDEX rulings", "'rulings' in its schema"),
        ("CREATE TRIGGER t BEFORE INSERT ON entries BEGIN SELECT raise(IGNORE); END", "'t' in its schema"),
        ("ALTER TABLE entries RENAME TO old; CREATE VIEW entries AS SELECT * FROM old", "in its schema"),
        ("DROP TABLE entries", "in its schema"),
    ],
)
def test_what_was_done_is_named(path, sql, says):
    tamper(path, sql)
    with pytest.raises(Damaged, match=says):
        check(path)


def redefine(path, name, old, new):
    edit = f"UPDATE sqlite_master SET sql = replace(sql, '{old}', '{new}') WHERE name = '{name}'"
    tamper(path, f"PRAGMA writable_schema = ON; {edit}")


@pytest.mark.parametrize(
    ("index", "hides"),
    [("rulings", "rules_on = 1"), *(("openings", f"opens = {shoe}") for shoe in (1, 2, 3))],
)
def test_an_index_that_hides_an_entry_is_caught(path, index, hides):
    partial = f"IS NOT NULL AND NOT {hides}"
    redefine(path, index, "IS NOT NULL", partial)
    tamper(path, f"REINDEX {index}")
    redefine(path, index, partial, "IS NOT NULL")
    with pytest.raises(Damaged, match="its index"):
        check(path)


def test_a_number_stored_as_text_hashes_the_same_and_is_caught(path):
    redefine(path, "entries", "synced   INTEGER", "synced   TEXT")
    tamper(path, f"UPDATE entries SET synced = '1' WHERE seq = {SETTLED}")
    redefine(path, "entries", "synced   TEXT", "synced   INTEGER")
    with pytest.raises(Damaged, match=f"entry {SETTLED} was changed"):
        check(path)


def test_no_changed_byte_of_the_file_alters_the_export_unnoticed(path, honest):
    data, truth, head, random = honest.read_bytes(), exported(honest), check(honest).head, Random(1)
    caught = 0
    for at in (places := share(range(0, len(data), 23), one_in=8)):
        path.write_bytes(data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :])
        try:
            check(path, head)
        except Problem:
            caught += 1
            with suppress(Problem):  # and never a traceback
                exported(path)
        else:
            assert exported(path) == truth, at
    assert caught > len(places) / 5


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"winner":"banker"', '"winner":"player"', "a result that its cards do not"),
        ('"19/20"', '"1"', "a settlement that its pay table does not"),
        ('"net":950', '"net":951', "payouts that its stakes do not"),
        ('"revision":1', '"revision":2', "out of turn"),
        ('"rules":"r', '"rules":"x', "makes no sense"),
        ('"closed"', '"shut"', "cannot be read"),
    ],
)
def test_a_wrong_result_is_caught_even_with_the_chain_rebuilt(path, old, new, says):
    tamper(path, f"UPDATE entries SET events = replace(events, '{old}', '{new}') WHERE seq = {SETTLED}")
    rebuild(path)
    with pytest.raises(Damaged, match=f"entry {SETTLED} .*{says}"):
        check(path)


def test_misdeals_are_not_judged_again_so_only_a_kept_head_shows_a_careful_rebuild(path):
    kept = check(path).head
    tamper(path, """UPDATE entries SET events = replace(events, '"remedy":"burn"', '"remedy":"notice"')""")
    rebuild(path)
    assert check(path).head != kept
    with pytest.raises(Diverged, match="rebuilt"):
        check(path, kept)


def test_a_kept_head_shows_a_cut_and_holds_as_the_journal_grows(path, honest):
    kept = check(path).head
    tamper(path, f"DELETE FROM entries WHERE seq > {SETTLED}")
    with pytest.raises(Diverged, match="cut off"):
        check(path, kept)
    assert check(honest, check(path).head).head == kept


@pytest.mark.parametrize("text", ["", "abc", "12:ab", "ab" * 32])
def test_a_mistyped_head_is_bad_usage_and_no_accusation(text):
    with pytest.raises(Problem, match="not a head") as raised:
        Head.parse(text)
    assert raised.value.status == 2


def test_it_holds_no_transaction_and_leaves_new_entries_for_next_time(tmp_path):
    path, stalled = tmp_path / "journal.db", []

    def play_on(*_):
        table.rule("void", table.state.shoe.number, 1)
        table.deal("SHOE", PLAYER)
        with closing(sqlite3.connect(path, timeout=0)) as db:  # any reader's snapshot would block this
            stalled.append(db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])

    with Journalled(path) as table, Journal.read(path) as journal:
        table.deal(PLAYER, "SHOE", TIE)
        head = Head(table.seq, table.hash)
        assert verify(journal, progress=play_on).head == head
    assert stalled == [0, 0]


@pytest.mark.parametrize("protocol", ["angel-eye", "text"])
def test_play_with_mistakes_stakes_and_rulings_verifies(tmp_path, protocol):
    build(tmp_path / "journal.db", 300, protocol, rate=0.05, boxes=2)
    lengthen(tmp_path / "journal.db", 600)
    assert check(tmp_path / "journal.db").results >= 600
