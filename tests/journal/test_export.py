import json
import subprocess
from datetime import time
from pathlib import Path

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.wagers import PayTable
from controller.game.rules import Rules
from controller.journal.entry import Damaged, Entry
from controller.journal.export import Extract
from controller.journal.period import Calendar
from controller.journal.store import Journal
from controller.problem import Problem
from drivers.simulated.dealer import Dealer
from tests.rigs.in_process import call
from tests.rigs.journal import BANKER, MINUTE, PLAYER, TIE, Journalled, exported, tamper
from tests.rigs.processes import shoectl

DAY = 24 * 60 * MINUTE
JOURNAL_FIELDS = ("table", "time", "clock_synced", "seq", "round")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.db"


def outline(found):
    return [(r["type"], r["shoe"], r["coup"], r.get("winner") or r.get("action")) for r in found]


@pytest.mark.parametrize("protocol", ["angel-eye", "text"])
def test_with_no_ruling_it_is_what_replay_gives(path, protocol):
    dealer = Dealer(protocol, seed=5, rate=0.3)
    data = b"".join(dealer.deal().data for _ in range(130))
    with Journalled(path, protocol=protocol) as table:
        table.feed(data)
    path.with_name("capture").write_bytes(data)
    replayed = call("replay", path.with_name("capture"), "--json").stdout.splitlines()
    found = [json.loads(line) for line in call("export", "--journal", path).stdout.splitlines()]
    assert {record["type"] for record in found} == {"coup", "held", "misdeal"}
    assert [{k: v for k, v in r.items() if k not in JOURNAL_FIELDS} for r in found] == [
        {k: v for k, v in json.loads(line).items() if k != "round"} for line in replayed
    ]


def test_each_coup_comes_once_as_finally_ruled_where_and_when_it_was_played(path):
    with Journalled(path) as table:
        table.deal(PLAYER, "? 8H QD QC END", PLAYER, "SHOE", TIE)
        table.rule("enter", 1, 2, card="9C")
        table.deal("SHOE", PLAYER)
        table.key_in(1, 1, BANKER)
        table.rule("void", 1, 3)
    found = exported(path)
    assert outline(found) == [
        ("coup", 1, 1, "banker"),
        ("misdeal", 1, 2, None),
        ("coup", 1, 2, "player"),
        ("void", 1, 3, None),
        ("ruling", 1, 2, "enter"),
        ("ruling", 1, 1, "key-in"),
        ("ruling", 1, 3, "void"),
        ("coup", 2, 1, "tie"),
        ("coup", 3, 1, "player"),
    ]
    assert (found[0]["revision"], found[0]["time"]) == (2, "2025-01-01T06:01:00.000Z")
    assert (found[5]["before"]["winner"], found[5]["time"]) == ("player", "2025-01-01T06:07:00.000Z")
    assert exported(path, 1) == found[:7]


def test_a_held_coup_that_a_ruling_reopens_has_no_record_until_it_closes_again(path):
    with Journalled(path) as table:
        table.deal("? 7H 2D KC END")
        assert outline(exported(path))[-1][0] == "held"
        table.rule("enter", 1, 1, card="3S")
        assert {record["type"] for record in exported(path)} == {"misdeal", "ruling"}
        table.deal("4H END")
    assert outline(exported(path))[-1] == ("coup", 1, 1, "player")


def test_a_ruling_that_changes_the_shoe_and_a_stake_on_the_last_shoe_come_once(path):
    with Journalled(path) as table:
        table.deal(PLAYER)
        table.rule("new-shoe", 1, 2)
        table.put(inp.Stake((), 1, 1))
    assert [record["type"] for record in exported(path)] == ["coup", "ruling", "late_stake"]


def test_it_is_one_cut_of_a_journal_that_is_still_being_written(path):
    with Journalled(path) as table, Journal.read(path) as journal:
        table.deal(PLAYER, "SHOE", PLAYER)
        before, reading = exported(path), Extract(journal).records()
        first = next(reading)
        table.rule("void", 2, 1)
        table.deal(TIE, "SHOE", TIE)
        assert [placed.record for placed in (first, *reading)] == before


def test_a_day_has_its_own_coups_as_ruled_since_and_the_rulings_made_in_it(path):
    with Journalled(path) as table:
        table.deal(PLAYER, "SHOE", TIE)
        table.wait(DAY - 4 * MINUTE)
        table.deal(BANKER)  # at 06:00:00.000
        table.rule("void", 1, 1)
    assert outline(exported(path, period=Calendar().day("2025-01-01"))) == [
        ("void", 1, 1, None),
        ("coup", 2, 1, "tie"),
    ]
    assert outline(exported(path, period=Calendar().day("2025-01-02"))) == [
        ("ruling", 1, 1, "void"),
        ("coup", 2, 2, "banker"),
    ]


def test_a_coup_stamped_by_a_wrong_clock_is_found_under_that_time(path):
    with Journalled(path) as table:
        table.deal(PLAYER)
        table.time -= 30 * DAY
        table.deal(TIE)
        table.time += 30 * DAY
        table.deal(PLAYER, "SHOE", PLAYER)
    assert outline(exported(path, period=Calendar().between(None, "2024-12-31"))) == [("coup", 1, 2, "tie")]


def test_each_coup_keeps_the_table_and_the_rules_that_it_was_played_under(path):
    with Journalled(path) as table:
        table.deal(PLAYER, "8S 8H")
        table.put(inp.Started("C01", Rules(pays=PayTable(tie=9))))
        table.put(inp.Connected(True))
        table.deal("QD QC END", "CLEAR", TIE).key_in(1, 2, TIE)
        table.key_in(1, 1, TIE)
    with Journal.read(path) as journal:
        coups = [placed for placed in Extract(journal).records() if placed.record["type"] == "coup"]
    assert [(p.record["table"], p.record["settlement"]["tie"], p.rules.pays.tie) for p in coups] == [
        ("B07", "8", 8),
        ("C01", "8", 8),
        ("C01", "9", 9),
    ]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM entries WHERE seq = 7",
        "DELETE FROM entries WHERE opens = 2",
        "UPDATE entries SET events = substr(events, 1, 30) WHERE seq = 7",
        "UPDATE entries SET events = CAST(events AS BLOB) WHERE seq = 7",
        "UPDATE entries SET time = 9e17 WHERE seq = 7",
    ],
)
def test_what_cannot_be_read_is_an_error_and_not_a_shorter_export(path, sql):
    with Journalled(path) as table:
        table.deal(PLAYER, PLAYER, "SHOE", TIE, "SHOE", TIE)
    tamper(path, sql)
    with pytest.raises(Damaged):
        exported(path)


def test_a_shoe_that_is_not_there_is_named_with_those_that_are(path):
    with Journalled(path) as table:
        table.deal(PLAYER, "SHOE")
    with pytest.raises(Problem, match=r"no shoe 9 .* shoes 1 to 2"):
        exported(path, 9)


def test_the_command_reads_days_on_the_house_clock(path, tmp_path):
    with Journalled(path) as table:
        table.deal(PLAYER)
    config = tmp_path / "table.toml"
    config.write_text('[table]\ntime_zone = "America/New_York"\nday_start = "04:00"\n')
    done = call("export", "--config", config, "--day", "2024-12-31", "--format", "CSV")
    assert ",2025-01-01 01:01:00,2024-12-31," in done.stdout.splitlines()[1]
    wrong = call("export", "--config", config, "--day", "01/02/2025")
    assert (wrong.returncode, wrong.stdout, "year-month-day" in wrong.stderr) == (2, "", True)


def test_a_full_disk_is_not_a_success(path):
    with Journalled(path) as table:
        table.deal(PLAYER)
    with Path("/dev/full").open("w") as full:
        done = shoectl("export", "--journal", path, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert "No space left" in done.stderr


ROME = Calendar.of("Europe/Rome", time(6))


@pytest.mark.parametrize(("day", "hours"), [("2025-03-28", 24), ("2025-03-29", 23), ("2025/10/25", 25)])
def test_a_gaming_day_follows_the_clocks(day, hours):
    start, end = ROME.day(day)
    assert end - start == hours * 60 * MINUTE


def test_an_hour_that_the_clocks_repeat_never_goes_back_a_day():
    calendar = Calendar.of("Europe/Rome", time(2, 30))
    times = ("2025-10-26T00:29Z", "2025-10-26T00:30Z", "2025-10-26T01:10Z")
    assert [calendar.day_of(calendar.local(each)).day for each in times] == [25, 26, 26]


def test_a_time_is_the_houses_unless_it_has_an_offset_and_a_date_is_a_whole_day():
    assert ROME.between("2025-03-14 21:30", None) == ROME.between("2025-03-14t20:30z", None)
    assert ROME.between("2025-03-14", "2025-03-14") == ROME.day(" 2025-3-14 ")
    assert ROME.day("Yesterday").end <= ROME.day("today").start


@pytest.mark.parametrize(
    ("start", "end", "says"),
    [
        ("2025-10-26T02:30", None, "skip or repeat"),
        ("2025-03-30T02:30", None, "skip or repeat"),
        ("14/03/2025", None, "not a time"),
        (None, "2026-11-31", "no such date as 2026-11-31"),
        ("2025-02-30T21:30", None, "no such date as 2025-02-30"),
        ("", None, "not a time"),
        (None, "9999-12-31", "not a time"),
        ("2025-03-15", "2025-03-14", "not before"),
    ],
)
def test_a_time_in_doubt_is_refused(start, end, says):
    with pytest.raises(Problem, match=says):
        ROME.between(start, end)


def test_a_page_whose_keys_are_out_of_order_is_not_read_for_ever():
    class Looping(Journal):
        def select(self, *_):
            return [Entry(7, *[None] * 10)]

    with pytest.raises(Damaged, match="out of order"):
        list(Looping(None, None).entries(5))
