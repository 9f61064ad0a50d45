"""The pit's judgement, on real messages, with no broker and a clock that is turned by hand."""

import json
import sqlite3
from contextlib import closing

import pytest

from controller.floor.app import Listener
from controller.floor.messages import LARGEST
from controller.floor.pit import Pit
from controller.floor.store import Store
from controller.problem import Problem
from controller.settings.floor import Floor
from tests.rigs.desk import NATURAL, Desk, journal_records
from tests.rigs.floor import bare

COUP = f"{NATURAL} END "


class Watch:
    def __init__(self, store):
        self.store, self.now = store, 100.0
        self.pit = Pit(store, lambda: self.now)

    def records(self, *messages):
        for message in messages:
            self.pit.hear("shoectl/v1/B07/records", json.dumps(message).encode())

    def status(self, status, retained=False):
        self.pit.hear("shoectl/v1/B07/status", status.model_dump_json().encode(), retained)

    def asks(self, wait=1):
        self.now += wait
        return [(json.loads(payload)["after"] or {}).get("id") for _, payload in self.pit.asks()]

    @property
    def stored(self):
        self.store.commit()
        with closing(sqlite3.connect(self.store.path)) as db:
            return [bare(json.loads(text)) for (text,) in db.execute("SELECT record FROM records")]

    @property
    def alarms(self):
        return [alarm["kind"] for alarm in self.pit.floor()["alarms"]]

    @property
    def online(self):
        return [table["online"] for table in self.pit.floor()["tables"]]


@pytest.fixture
def watch(tmp_path):
    with Store(tmp_path / "pit.db") as store:
        yield Watch(store)


@pytest.fixture
def desk(tmp_path):
    with Desk(tmp_path / "journal.db") as made:
        yield made


def test_each_record_is_stored_once_and_whole_however_often_it_comes(watch, desk):
    messages = desk.deal(f"{NATURAL} 5H END {COUP}").news()
    watch.records(*messages, *messages, messages[0])
    assert watch.stored == journal_records(desk.path, "B07")
    assert watch.alarms == []


def test_a_gap_is_asked_for_until_it_is_filled(watch, desk):
    watch.status(desk.status())
    first, second, third = desk.deal(COUP * 3).news()
    watch.records(first, third)
    assert (watch.asks(), watch.asks(), watch.asks(3)) == ([first["id"]], [], [first["id"]])
    watch.records(second, third)
    assert (watch.asks(3), watch.stored) == ([], journal_records(desk.path, "B07"))


def test_a_lost_last_record_shows_in_the_status(watch, desk):
    first, _ = desk.deal(COUP * 2).news()
    watch.records(first)
    watch.status(desk.status())
    assert watch.asks() == [first["id"]]


@pytest.mark.parametrize("coups", [1, 2, 4])
@pytest.mark.parametrize("seen_in", ["records", "status"])
def test_another_history_raises_an_alarm_and_both_are_kept(watch, desk, tmp_path, coups, seen_in):
    watch.records(*desk.deal(COUP * 2).news())
    with Desk(tmp_path / "other.db") as other:
        messages = other.deal("2H 9S 3C KD END " * coups).news()
    if seen_in == "records":
        watch.records(*messages)
    watch.status(other.status())
    if seen_in == "status" and coups > 2:
        assert watch.asks() != [None]
        watch.records(*messages[2:])
    assert (watch.alarms, watch.asks()) == (["history"], [None])
    watch.records(*messages)
    assert watch.stored == journal_records(desk.path, "B07") + journal_records(other.path, "B07")


def test_a_restored_backup_raises_an_alarm_but_a_stale_status_does_not(watch, desk):
    watch.records(*desk.deal(COUP).news())
    earlier = desk.status()
    watch.records(*desk.deal(COUP).news())
    for status, retained in (
        (earlier, True),
        (earlier, True),
        (earlier, False),
        (desk.status(), False),
        (earlier, False),
    ):
        watch.now += 5
        watch.status(status, retained)
    assert watch.alarms == []
    watch.now += 5
    watch.status(earlier)
    assert watch.alarms == ["history"]


@pytest.mark.parametrize(("had", "alarms"), [(3, []), (1, ["archived"]), (0, [])])
def test_an_archived_journal_is_an_alarm_only_if_the_pit_may_lack_records(watch, desk, had, alarms):
    every = desk.deal(f"{COUP * 2} SHOE {COUP * 2}").news()
    watch.records(*every[:had])
    with closing(sqlite3.connect(desk.path)) as db, db:
        db.execute("DELETE FROM entries WHERE seq < (SELECT seq FROM entries WHERE opens = 2)")
    desk.outbox = desk.outbox.at(desk.path, "B07", 0)
    watch.records(*desk.news())
    watch.status(desk.status())
    assert (watch.alarms, watch.asks()) == (alarms, [])
    assert watch.stored == [bare(each) for at, each in enumerate(every) if at < had or at >= 2]


def test_two_tables_with_one_id_raise_an_alarm_but_a_restart_does_not(watch, desk):
    one, other = desk.status("a" * 32), desk.status("b" * 32)
    for status in (one, other, other, one.model_copy(update={"online": False})):
        watch.status(status)
    assert (watch.alarms, watch.online) == ([], [True])
    watch.status(one)
    watch.records(*desk.deal(COUP).news())
    assert (watch.alarms, watch.stored) == (["twins"], [])
    watch.now += 16
    watch.status(desk.status())
    assert watch.asks() == [None]


def test_a_silent_table_goes_offline_and_its_hold_outlives_a_restart_of_the_pit(watch, desk):
    desk.deal("9S ?? KD 3C END").news()  # by a clock that is years out
    desk.wait(60_000)
    watch.status(desk.status())
    watch.now += 16
    assert watch.online == [False]
    floor = Pit(watch.store).floor()
    (misdeal,) = floor["misdeals"]
    assert misdeal["kind"] == "unreadable"
    assert 62 <= floor["now"] - misdeal["since"] < 120
    watch.pit.hear("shoectl/v1/B07/status", b"")
    assert watch.pit.floor()["tables"] == Pit(watch.store).floor()["tables"] == []


def test_bad_messages_are_counted_and_dropped(watch, desk):
    (good,) = desk.deal(COUP).news()
    changes = [
        {"winner": "dealer"}, {"seq": 2**70}, {"seq": "7"}, {"table": "B08"}, {"previous": 3}, {"type": None},
        {"unsealed": [{}]}, {"unsealed": [good | {"table": "B08"}]}, {"more": float("nan")}, {"dealer": "\ud800"},
    ]  # fmt: skip
    watch.records(*(good | change for change in changes))
    garbage = [b"null", b"[]", b"{}", b"\xff\xfe", b"[" * 100_000, b'{"table": "B07"']
    for topic in ("records", "status"):
        for payload in (*garbage, b" " * (LARGEST + 1)):
            watch.pit.hear(f"shoectl/v1/B07/{topic}", payload)
    assert watch.pit.dropped == {"malformed": len(changes) + 2 * len(garbage), "oversized": 2}
    assert (watch.stored, watch.online) == ([], [])
    watch.records(good | {"added_later": 1})
    assert len(watch.stored) == 1


def test_a_store_that_cannot_be_read_is_not_shown_as_a_quiet_floor(watch):
    listener = Listener(Floor(), watch.store)
    with closing(sqlite3.connect(watch.store.path)) as db:
        db.execute("DROP TABLE alarms")
    assert "Check the disk" in listener.floor()["deaf"]


def test_a_store_is_refused_if_it_is_in_use_or_is_some_other_file(watch, desk, tmp_path):
    (tmp_path / "notes").write_text("not a database")
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE theirs (x)")
    causes = {
        "pit.db": "another pit",
        "notes": "not a database",
        "other.db": "not a pit's",
        "no/pit.db": "No such",
    }
    for name, cause in causes.items():
        with pytest.raises(Problem, match=cause):
            Store(tmp_path / name)


@pytest.mark.parametrize(
    "news",
    [
        {"type": "side_bet_jackpot"},
        {"settlement": {"lucky_6": "12"}},
        {"type": "misdeal", "kind": "boxed_card", "remedy": "turn-over", "message": ""},
    ],
)
def test_a_record_from_a_newer_table_is_kept_and_counted_and_holds_up_nothing(watch, desk, news):
    first, second = desk.deal(f"{COUP} {COUP}").news()
    watch.records(first | news, second)
    assert watch.stored == [bare(first | news), bare(second)]
    assert (watch.pit.floor()["unknown"], watch.pit.dropped) == (1, {})
