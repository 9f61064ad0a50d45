import csv
import io
import os

import pytest

from controller.game import inputs as inp
from controller.game.baccarat.wagers import PayTable, Variant
from controller.game.rules import Rules
from controller.journal.period import Calendar
from controller.reports.spreadsheet import write_csv
from tests.rigs.journal import PLAYER, Journalled, exported
from tests.rigs.processes import shoectl

MISREAD = [
    "=1+1", "+39 055", "-2", "@SUM(A1)", "＝1+1", '"=1"', "'quoted", "#N/A", "TRUE",
    "007", "1-2", "3/4", "12:30", "1E5", "1.10", "5%", "MAR-1", "1 Dec", "123456789012345678",
]  # fmt: skip
PLAIN = [
    "S-104",
    "104",
    "3rd card misread, says the camera",
    "Mario",
    "May",
    "Жанна 李",
    'said "no"',
    "a - b",
]


def rows(path, decimal_comma=False):
    out = io.StringIO(newline="")
    write_csv(exported(path), out, Calendar(), decimal_comma)
    text = io.StringIO(out.getvalue().removeprefix("\ufeff"), newline="")
    return list(csv.DictReader(text, delimiter=";" if decimal_comma else ","))


def ruled_with(path, texts):
    with Journalled(path) as table:
        for text in texts:
            table.put(inp.Duty(text, text))
            table.deal(PLAYER)
            table.rule("void", table.state.shoe.number, 1, by=text, reason=text)
            table.deal("SHOE")
    return path


def test_what_a_person_typed_stays_text(tmp_path):
    found = rows(ruled_with(tmp_path / "journal.db", MISREAD + PLAIN))
    wanted = [f"'{text}" for text in MISREAD] + PLAIN
    for kind, column in (("void", "dealer"), ("void", "pack"), ("ruling", "by"), ("ruling", "reason")):
        assert [row[column] for row in found if row["type"] == kind] == wanted


def test_a_spreadsheet_that_splits_at_the_other_separator_finds_no_formula_either(tmp_path):
    path = ruled_with(tmp_path / "journal.db", ["a;=1+1,=2+2"])
    assert rows(path)[-1]["reason"] == "a;'=1+1,=2+2"
    assert rows(path, decimal_comma=True)[-1]["reason"] == "a;=1+1,'=2+2"


@pytest.mark.parametrize(("decimal_comma", "half"), [(False, "0.5"), (True, "0,5")])
def test_a_half_is_a_number_and_not_the_second_of_january(tmp_path, decimal_comma, half):
    with Journalled(tmp_path / "journal.db", rules=Rules(pays=PayTable(Variant.NO_COMMISSION))) as table:
        table.stake(1, "banker", 1000)
        table.stake(2, "player", 200)
        table.deal("KS 6H 5D KC KH END")
    (row,) = rows(tmp_path / "journal.db", decimal_comma)
    assert (row["settlement_banker"], row["settlement_player"], row["player"]) == (half, "-1", "KS 5D KH")
    assert (row["staked"], row["table_win"], row["commission"]) == ("1200", "-300", "0")
    assert row["payouts"] == "box 1 banker 1000 net 500 | box 2 player 200 net -200"


def test_it_is_marked_utf_8_with_crlf_whatever_the_locale(tmp_path):
    path = ruled_with(tmp_path / "journal.db", ["Жанна"])
    latin = os.environ | {"PYTHONIOENCODING": "latin-1"}
    data = shoectl("export", "--journal", path, "--format", "csv", text=False, env=latin).stdout
    assert data.startswith(b"\xef\xbb\xbftype,")
    assert data.count(b"\r\n") == data.count(b"\n") == 3
    assert "Жанна".encode() in data
