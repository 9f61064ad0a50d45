import pytest

from controller.cli.shared import assembly
from controller.daemon.inbox import Inbox
from controller.problem import Problem
from controller.settings.load import load

PERFECT_PAIR = "wagers.w.pays = [{ player_pair = true, player_suited = true, odds = 25 }]"


def start(folder, decks):
    config = folder / "table.toml"
    config.write_text(f'gpio.backend = "mock"\nreader.port = "none"\nrules.decks = {decks}\n{PERFECT_PAIR}')
    with assembly.assemble(load(config), Inbox()):
        pass


def test_a_table_does_not_start_once_its_new_rules_leave_a_pay_line_out_of_reach(tmp_path):
    start(tmp_path, decks=8)
    before = (tmp_path / "journal.db").read_bytes()
    for _ in range(2):
        with pytest.raises(Problem, match=r"wagers\.w: .*no coup from 1 deck"):
            start(tmp_path, decks=1)
    assert (tmp_path / "journal.db").read_bytes() == before


def test_wagers_that_a_table_has_played_by_are_not_checked_again(tmp_path, monkeypatch):
    checked = []
    monkeypatch.setattr("controller.reports.wagers.refuse_dead_lines", checked.append)
    for decks in (8, 8, 6, 6, 8):
        start(tmp_path, decks)
    assert [rules.decks for rules in checked] == [8, 6, 8]
