"""The pit's judgement, on real messages, with no broker and a clock that is turned by hand."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from controller.floor import play
from controller.floor.app import Listener
from controller.floor.messages import LARGEST
from controller.floor.store import Store
from controller.game.rules import Rules
from controller.problem import Problem
from controller.settings.floor import Floor
from tests.rigs.desk import CARD, NATURAL, Desk, Watch, journal_records, naturals
from tests.rigs.floor import bare
from tests.rigs.visitor import run_apart

COUP = f"{NATURAL} END "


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
    desk.archive_before(2)
    watch.records(*desk.news())
    watch.status(desk.status())
    assert (watch.alarms, watch.asks()) == (alarms, [])
    assert went(watch) == ["The pit may lack coups between shoe 1, coup 1 and shoe 2, coup 1."] * len(alarms)
    assert watch.stored == [bare(each) for at, each in enumerate(every) if at < had or at >= 2]


def test_a_new_journal_that_has_outgrown_the_old_is_not_taken_for_an_archived_one(watch, desk, tmp_path):
    watch.follow(desk.deal(COUP))
    with Desk(tmp_path / "new.db") as new:
        messages = new.deal("TS TH TD TC QS QH END").news()
    watch.records(*messages)
    watch.status(new.status())
    watch.records(*messages, *messages)
    assert (watch.alarms, went(watch)) == (["history"], ["Gone: 1 coup (shoe 1, coup 1)."])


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


@pytest.mark.parametrize("pit_restarts", [False, True])
@pytest.mark.parametrize("coups", [2, 9])
def test_a_twin_with_coups_of_its_own_raises_only_the_true_alarm(watch, desk, tmp_path, coups, pit_restarts):
    watch.follow(desk.deal(COUP * 5))
    watch = Watch(watch.store) if pit_restarts else watch
    with Desk(tmp_path / "twin.db") as twin:
        messages = twin.deal("2H 9S 3C KD END " * coups).news()
    for _ in range(3):
        watch.records(*messages)
        watch.status(twin.status("b" * 32))
        watch.now += 4
        watch.status(twin.status("b" * 32))
        watch.status(desk.status())
    assert (watch.alarms, watch.stored) == (["twins"], journal_records(desk.path, "B07"))


def test_a_journal_replaced_in_a_power_cut_is_told_once_the_old_uplink_is_surely_gone(watch, desk, tmp_path):
    watch.follow(desk.deal(COUP * 2))
    with Desk(tmp_path / "new.db") as new:
        watch.records(*new.deal("2H 9S 3C KD END").news())
    for alarms in ([], ["history"]):
        watch.status(new.status("b" * 32))
        assert watch.alarms == alarms
        watch.now += 16


@pytest.mark.parametrize("coups", [1, 6])  # so that it begins before the stand-in ends, or after
@pytest.mark.parametrize(("shoes", "kept"), [(1, 2), (2, 0), (2, 2)])
def test_an_archived_journal_that_is_put_back_is_the_tables_own(watch, desk, tmp_path, coups, shoes, kept):
    watch.follow(desk.deal("".join(f"{naturals(coups, seed)} SHOE " for seed in range(shoes)) + COUP * kept))
    own = watch.overview.table("B07")["coups"]
    desk.archive_before(shoes + 1)
    with Desk(tmp_path / "temporary.db") as temporary:
        temporary.deal("2H 9S 3C KD END " * 4)
    for journal in (temporary, desk):
        for _ in range(4):
            watch.now += 5
            watch.follow(journal.from_the_start())
    sheet = watch.overview.table("B07")
    assert sheet["coups"] == own
    assert [each["winner"] for each in sheet["gone"]] == ["banker"] * 4
    assert (watch.alarms, went(watch)[1]) == (["history"] * 2, "Gone: 4 coups (shoe 1, coups 1 to 4).")


def test_an_archive_after_a_restore_brings_no_lost_coup_back(watch, desk, tmp_path):
    watch.follow(desk.deal(COUP * 3))
    with Desk(tmp_path / "restored.db") as restored:
        for dealt in (f"{COUP} 2H 9S 3C KD END", "", "SHOE", None, None, COUP, ""):
            restored.archive_before(2) if dealt is None else restored.deal(dealt)
            watch.now += 5
            watch.follow(restored.from_the_start())
    assert (watch.alarms.count("history"), listed(watch, "gone")) == (1, [(1, 3), (1, 2)])


def test_a_silent_table_goes_offline_and_its_hold_outlives_a_restart_of_the_pit(watch, desk):
    desk.deal("9S ? KD 3C END").news()  # by a clock that is years out
    desk.wait(60_000)
    watch.status(desk.status())
    watch.now += 16
    assert watch.online == [False]
    floor = Watch(watch.store).floor
    (misdeal,) = floor["misdeals"]
    assert misdeal["kind"] == "unreadable"
    assert 62 <= floor["now"] - misdeal["since"] < 120
    watch.pit.hear("shoectl/v1/B07/status", b"")
    assert watch.floor["tables"] == Watch(watch.store).floor["tables"] == []


def test_bad_messages_are_counted_and_dropped(watch, desk):
    (good,) = desk.deal(COUP).news()
    changes = [
        {"winner": 1}, {"seq": 2**70}, {"seq": "7"}, {"table": "B08"}, {"previous": 3}, {"type": None},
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
    assert "Check the disk" in run_apart(listener.floor())["deaf"]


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
        {"type": "side_bet_jackpot", "shoe": None, "coup": [1]},
        {"winner": "dragon"},
        {"type": "ruling", "action": "re-deal", "after": {"status": "replayed"}},
        {"type": "misdeal", "kind": "boxed_card", "remedy": "turn-over", "message": ""},
    ],
)
def test_a_record_from_a_newer_table_is_kept_and_counted_and_holds_up_nothing(watch, desk, news):
    first, second = desk.deal(f"{COUP} {COUP}").news()
    watch.records(first | news, second)
    assert watch.stored == [bare(first | news), bare(second)]
    assert (watch.floor["unknown"], watch.pit.dropped) == (1, {})
    assert watch.overview.table("B07")["coups"][0]["outcome"] == "Player wins"


def test_a_wager_of_the_houses_own_is_no_news(watch, desk):
    (coup,) = desk.deal(COUP).news()
    watch.records(coup | {"settlement": {"lucky_6": "12"}})
    assert (len(watch.stored), watch.floor["unknown"]) == (1, 0)


def test_a_status_from_a_newer_table_is_shown_and_raises_no_alarm(watch, desk):
    watch.follow(desk.deal("9S ? KD 3C END"))
    status = desk.status().model_dump(mode="json")
    status["misdeals"][0] |= {"kind": "boxed_card", "remedy": "turn-over"}
    newer = status | {"trouble": "overheated", "results": ["dragon"], "time_zone": "Mars/Olympus", "more": 1}
    silent = {key: newer[key] for key in ("table", "uplink", "online", "trouble")}
    for message in (newer, silent, silent):
        watch.now += 5
        watch.pit.hear("shoectl/v1/B07/status", json.dumps(message).encode())
    (misdeal,) = watch.floor["misdeals"]
    assert (misdeal["title"], misdeal["time"]) == ("Boxed card", "2025-01-01 06:00:02 UTC")
    assert (watch.floor["tables"][0]["trouble"], watch.alarms, watch.pit.dropped) == ("overheated", [], {})


def went(watch):
    return [alarm["went"] for alarm in watch.floor["alarms"]]


def listed(watch, which):
    return [(each["shoe"], each["coup"]) for each in watch.overview.table("B07")[which]]


def test_each_restore_has_its_own_alarm_which_names_the_coups_that_went(watch, desk):
    backups = []
    for dealt in (COUP, COUP * 2, f"{COUP * 2} SHOE {COUP}"):
        watch.follow(desk.deal(dealt))
        backups.append(desk.status())
    for backup in (backups[1], backups[0]):
        for _ in range(3):
            watch.now += 5
            watch.status(backup)
    assert went(watch) == [
        "Gone: 3 coups (shoe 1, coups 4 to 5; shoe 2, coup 1).",
        "Gone: 2 coups (shoe 1, coups 2 to 3).",
    ]
    assert (listed(watch, "coups"), len(listed(watch, "gone")), watch.asks()) == ([(1, 1)], 5, [])


def test_a_coup_that_lost_only_its_note_is_not_said_to_be_gone(watch, desk):
    watch.follow(desk.deal(COUP))
    backup = desk.status()
    desk.deal(COUP).rule("note", 1, 1, reason="Disputed")
    watch.follow(desk)
    for _ in range(3):
        watch.now += 5
        watch.status(backup)
    assert went(watch) == [
        "Gone: 1 coup (shoe 1, coup 2). Still there, but without a later ruling or other record: shoe 1, coup 1."
    ]
    (note,) = watch.floor["recent"]
    assert (note["gone"], note["outcome"], note["player"]) == (True, "Player wins", ("9S", "KD"))


def test_a_ruling_that_leaves_the_winner_is_not_said_to_have_changed_it(watch, desk):
    watch.follow(desk.deal(COUP))
    marks = []
    for card in ("2D", "6D", "6H"):
        desk.rule("correct", 1, 1, place="B1", card=card)
        watch.follow(desk)
        marks += watch.floor["tables"][0]["ruled"]
    assert marks == ["Its cards were changed by a ruling", *["Changed by a ruling. It was: Player wins"] * 2]


@pytest.mark.parametrize("restarted", [False, True])
def test_coups_dealt_after_a_restore_are_not_mixed_with_those_that_went(watch, desk, tmp_path, restarted):
    watch.follow(desk.deal(f"{COUP} {NATURAL} 5H END {COUP}"))
    with Desk(tmp_path / "restored.db") as restored:
        messages = restored.deal(f"{COUP} 2H 9S 3C KD END").news()
    watch.status(restored.status())
    assert went(watch) == [None]
    watch = Watch(watch.store) if restarted else watch
    watch.records(*messages)
    assert went(watch) == ["Gone: 2 coups (shoe 1, coups 2 to 3)."]
    sheet = watch.overview.table("B07")
    assert [(each["winner"], each["incidents"]) for each in sheet["coups"]] == [
        ("banker", []),
        ("player", []),
    ]
    assert [(each["title"], each["winner"], each["gone"]) for each in watch.floor["recent"]] == [
        ("Card too many", "player", True)
    ]


def test_coups_that_a_second_restore_brings_back_stand_again(watch, desk):
    watch.follow(desk.deal(COUP))
    backup, later = desk.status(), desk.deal(COUP).news()
    watch.records(*later)
    for _ in range(2):
        watch.status(backup)
        watch.now += 5
    assert listed(watch, "gone") == [(1, 2)]
    watch.records(*later)
    assert (listed(watch, "coups"), listed(watch, "gone")) == ([(1, 2), (1, 1)], [])


def test_the_recent_list_goes_by_when_things_happened_whatever_a_clock_says(watch, tmp_path):
    now, day = round(time.time() * 1000), 86_400_000
    for name, start, since in (
        ("fast", now + 400 * day, 0),
        ("slow", day, 0),
        ("old", now - 9 * day, 9 * day),
    ):
        with Desk(tmp_path / name, table=name, time=start) as table:
            messages = table.deal(f"{NATURAL} 5H").news()
            table.wait(since)
            watch.status(table.status())
            watch.records(*messages, table=name)
    assert [each["table"] for each in watch.floor["recent"]] == ["slow", "fast", "old"]


def test_past_the_most_that_a_status_lists_open_misdeals_are_still_counted(watch, desk, monkeypatch):
    monkeypatch.setattr(play, "MOST_MISDEALS", 4)
    watch.follow(desk.deal("9S ? KD 3C END " * 6))
    assert [each["coup"] for each in watch.floor["misdeals"]] == [1, 2, 5, 6]
    assert watch.floor["tables"][0]["unlisted"] == 2


@pytest.mark.parametrize("face_down", [False, True])
def test_nothing_that_the_pit_serves_has_a_card_of_an_unclosed_coup_or_a_burned_or_surplus_one(
    watch, tmp_path, face_down
):
    def served():
        return set(
            CARD.findall(json.dumps([watch.floor, watch.overview.table("B07"), watch.overview.recent()]))
        )

    with Desk(tmp_path / "journal.db", Rules(face_down=face_down, burn=1)) as desk:
        watch.follow(
            desk.deal("SHOE BURN:7C 9S 2H KD").rule("correct", 1, 1, place="P1", card="8S", reason="An 8S")
        )
        watch.follow(desk.deal("3C 5H"))
        assert (len(watch.floor["recent"]), served()) == (2, set())
        watch.follow(desk.deal("END"))
        assert served() - {"9S"} == {"8S", "2H", "KD", "3C"}
