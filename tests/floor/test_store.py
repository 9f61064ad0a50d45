"""`store_1.db` was written by the first release's pit, from its own uplink's messages. Never make it again.

B07 has an overdraw, a held coup, a corrected one, and a sealed misdeal. B08's journal was restored after its first
coup; that alarm was acknowledged, and a second is open.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from controller.floor import layout
from controller.floor.store import Store
from controller.problem import Problem
from tests.rigs.desk import NATURAL, Desk, Watch

COLUMNS = {
    "records": "*",
    "heads": "*",
    "statuses": "*",
    "alarms": "number, table_id, kind, message, raised, acknowledged_by, acknowledged",
}


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("store_1.db"), tmp_path))


def rows(path):
    with closing(sqlite3.connect(path)) as db:
        return {
            name: db.execute(f"SELECT {columns} FROM {name}").fetchall() for name, columns in COLUMNS.items()
        }


def test_the_first_releases_store_opens_whole_and_all_of_it_is_shown(path):
    before = rows(path)
    for _ in range(2):
        with Store(path) as store:
            watch = Watch(store)
            floor, b07, b08 = watch.floor, watch.overview.table("B07"), watch.overview.table("B08")
        assert rows(path) == before
        assert [(each["coup"], each["player"]) for each in floor["misdeals"]] == [(3, ("9S", "KD")), (4, ())]
        assert [each["outcome"] for each in b07["coups"]] == ["Not closed", "Held", "Player wins", "Tie"]
        assert [each["type"] for each in floor["recent"]] == ["misdeal", "ruling", "misdeal", "misdeal"]
        assert list(map(bool, floor["tables"][0]["ruled"])) == [True, False, False]
        assert [(each["coup"], each["winner"]) for each in b08["coups"]] == [(2, "banker"), (1, "player")]
        assert [(each["coup"], each["winner"]) for each in b08["gone"]] == [(3, "player"), (2, "player")]
        assert [each["kind"] for each in floor["alarms"]] == ["twins"]
        assert [(each["kind"], each["by"]) for each in floor["acknowledged"]] == [("history", "S-104")]


def test_an_upgrade_that_fails_leaves_the_store_to_be_upgraded_again(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(layout, "SECOND", layout.SECOND + "INSERT INTO nowhere VALUES (1);")
        with pytest.raises(Problem, match="nowhere"):
            Store(path)
    with Store(path) as store:
        assert len(Watch(store).floor["recent"]) == 4


def shape(value):
    return {key: type(each) for key, each in value.items() if each is not None}


def test_todays_messages_have_every_field_that_the_first_releases_had(path, tmp_path):
    with Desk(tmp_path / "journal.db") as desk:
        desk.deal(f"{NATURAL} END 9S ? KD 3C END").rule("correct", 1, 1, place="B1", card="6H")
        desk.rule("void", 1, 2).deal(f"SHOE {NATURAL} END 8S ? KH 3D END")  # which unseals the rulings
        today = {
            record["type"]: record for sent in desk.news() for record in (sent, *sent.get("unsealed", ()))
        }
        status = desk.status().model_dump(mode="json")
    for *_, text in rows(path)["records"]:
        old = json.loads(text) | {"previous": None}
        assert shape(old).items() <= shape(today[old["type"]]).items()
    old = json.loads(rows(path)["statuses"][0][1])
    assert shape(old).items() <= shape(status).items()
    assert shape(old["misdeals"][0]).items() <= shape(status["misdeals"][0]).items()
