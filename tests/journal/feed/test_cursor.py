import shutil
from itertools import takewhile

import pytest

from controller.journal.archive import archive
from controller.journal.entry import Damaged
from controller.journal.feed.cursor import Cursor, Gone, NotAPlace
from controller.journal.store import PAGE, Journal
from tests.rigs.journal import BANKER, PLAYER, START, TIE, Journalled, tamper
from tests.trials.big_journal import build
from tests.trials.recovery import rows_by_page


def rest(cursor):
    events = cursor.read()
    while cursor.behind:
        events += cursor.read()
    return events


@pytest.fixture
def path(tmp_path):
    with Journalled(tmp_path / "journal.db") as table:
        table.deal(PLAYER, "9S 2H SHOE").rule("void", 1, 2, table_clear=True)
        table.deal("SHOE BURN:AS BURN:2C", BANKER).rule("new-shoe", 2, 2)
        table.deal(TIE).rule("void", 3, 1)
    return table.path


def test_it_resumes_after_any_event_even_one_that_ends_a_shoe_in_the_entry_that_opens_the_next(path):
    whole = rest(Cursor(path))
    opening = next(event["seq"] for event in whole if event["shoe"] == 2)
    assert {event["shoe"] for event in whole if event["seq"] == opening} == {1, 2}
    for at, event in enumerate(whole, 1):
        assert rest(Cursor(path, event["id"])) == whole[at:]


def test_a_long_journal_is_read_in_parts_and_from_any_shoe(tmp_path):
    build(path := tmp_path / "long.db", 170, "text", rate=0.1)
    whole = rest(Cursor(path))
    assert len(Cursor(path).read()) < len(whole)
    for shoe, asked in ((2, "2"), (whole[-1]["shoe"], "Present")):
        at = [(event["type"], event["shoe"]) for event in whole].index(("shoe", shoe))
        assert rest(Cursor(path, shoe=asked)) == whole[at:]


@pytest.mark.parametrize(
    "place", [{"after": ""}, {"after": "12"}, {"after": "9" * 5000}, {"shoe": "9"}, {"shoe": "²"}]
)
def test_what_is_no_place_is_refused(path, place):
    with pytest.raises(NotAPlace):
        Cursor(path, **place)


def test_an_id_from_beyond_a_restored_backup_is_refused_even_once_the_same_cards_are_dealt_again(
    path, tmp_path
):
    backup = shutil.copy(path, tmp_path / "backup.db")
    kept = rest(Cursor(path))[-1]["id"]
    with Journalled(path) as table:
        table.deal(PLAYER)
    lost = rest(following := Cursor(path))[-1]["id"]
    shutil.copy(backup, path)
    with pytest.raises(Gone, match="replaced or restored"):
        Cursor(path, lost)
    with Journalled(path, time=START + 1) as table:
        table.deal(PLAYER, BANKER)
    for attempt in (lambda: Cursor(path, lost), following.read):
        with pytest.raises(Gone, match="replaced or restored"):
            attempt()
    assert [event["winner"] for event in rest(Cursor(path, kept)) if "winner" in event] == [
        "player",
        "banker",
    ]


def test_an_archived_id_is_refused_and_later_ones_still_hold(path, tmp_path):
    whole = rest(Cursor(path))
    archive(path, tmp_path / "archive.db", 3)
    with pytest.raises(Gone, match=r"archived.*begins at shoe 3"):
        Cursor(path, whole[3]["id"])
    left = rest(Cursor(path))
    assert left == [event for event in whole if event["shoe"] == 3]
    assert rest(Cursor(path, left[0]["id"])) == left[1:]


def test_the_advice_for_any_archived_id_leads_to_each_event_once(path, tmp_path):
    whole = rest(Cursor(path))
    archive(path, copy := tmp_path / "archive.db", 2)
    with Journalled(path) as table:
        table.deal(PLAYER)
    since = rest(Cursor(path, whole[-1]["id"]))
    assert since[-1]["type"] == "coup"
    for at, event in enumerate(takewhile(lambda event: event["shoe"] == 1, whole), 1):
        with pytest.raises(Gone, match=r"archived.*then here after the last id"):
            Cursor(path, event["id"])
        assert rest(Cursor(copy, event["id"])) == whole[at:]


@pytest.mark.parametrize(
    "change",
    ["UPDATE entries SET time = 0", "UPDATE entries SET input = CAST(x'ff' AS TEXT)", "DELETE FROM entries"],
)
def test_it_gives_all_up_to_damage_and_never_steps_over_it(path, change):
    whole = rest(Cursor(path))
    with Journal.read(path) as journal:
        seq = journal.opening(2).seq + 5
    tamper(path, f"{change} WHERE seq = {seq}")
    cursor, events = Cursor(path), []
    with pytest.raises(Damaged, match="The feed stops there"):
        while cursor.behind:
            events += cursor.read()
    assert events == [event for event in whole if event["seq"] < seq]
    assert rest(Cursor(path, shoe="3")) == [event for event in whole if event["shoe"] == 3]


def test_it_resumes_before_a_page_that_is_gone_and_gives_all_up_to_it(path):
    whole, data = rest(Cursor(path)), path.read_bytes()
    with Journal.read(path) as journal:
        seq = journal.opening(2).seq + 5
    at, rows = next((at, rows) for at, rows in rows_by_page(data).items() if seq in rows)
    path.write_bytes(data[:at] + bytes(PAGE) + data[at + PAGE :])
    cursor = Cursor(path, whole[2]["id"])
    assert cursor.read() == [event for event in whole[3:] if event["seq"] < min(rows)]
    with pytest.raises(Damaged, match=f"entry {min(rows)} .*cannot be read"):
        cursor.read()
