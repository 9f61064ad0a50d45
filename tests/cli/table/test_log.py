import re

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.game import inputs as inp
from tests.rigs.journal import Journalled
from tests.rigs.processes import shoectl


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Shoe 1 has a corrected coup and a held one; then come 12 shoes of two coups, by another dealer."""
    folder = tmp_path_factory.mktemp("log")
    (folder / "table.toml").write_text('[table]\ntime_zone = "Europe/Rome"\n')
    with Journalled(folder / "journal.db", time=1_800_000_000_000, pace=0, tick=1000) as table:
        table.put(inp.Duty("D-7")).deal("9S 8H KD KC END 9D ? KS 3C END 9H 2D KH 3D END")
        table.rule("correct", 1, 1, card="7S", place="P1").put(inp.Duty("D-8"))
        table.deal("SHOE 9S 2H KD 3C END 4S 9H KS QC END " * 12)

    def run(*options):
        return CliRunner().invoke(build("log"), ["log", "-c", str(folder / "table.toml"), *options])

    return run


def coups(done):
    assert done.exit_code == 0, done.output
    return list(dict.fromkeys(re.findall(r"Shoe (\d+) coup (\d+)", done.stdout)))


def test_the_last_twenty_coups_oldest_first(log):
    shown = coups(log())
    assert (len(shown), shown[0], shown[-1]) == (20, ("4", "1"), ("13", "2"))


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("-n 3", "12/2 13/1 13/2"),
        ("--shoe 1", "1/1 1/2 1/3"),
        ("--shoe 1 --last 1", "1/3"),
        ("--misdeals", "1/1 1/2"),
        ("--held", "1/2"),
        ("--dealer d-7", "1/1 1/2 1/3"),
        ("--to 2027-01-15T09:00:14", "1/1 1/2"),
        ("--day 2027-01-16", ""),
    ],
)
def test_filters(log, options, shown):
    assert " ".join(map("/".join, coups(log(*options.split())))) == shown


def test_a_coup_is_shown_as_finally_ruled_in_house_time_with_its_ruling(log):
    assert log("--shoe", "1").stdout.splitlines()[1:3] == [
        "2027-01-15 09:00:08  Shoe 1 coup 1: Banker wins. Player 7S KD (7), Banker 8H KC (8). Corrected.",
        '2027-01-15 09:00:19  Shoe 1 coup 1: Ruling "correct" by S-104: test',
    ]


def test_a_config_from_a_pipe_names_the_journal(tmp_path):
    with Journalled(journal := tmp_path / "elsewhere.db") as table:
        table.deal("9S 2H KD 3C END")
    assert "Player wins" in shoectl("log", "-c", "/dev/stdin", input=f"journal.path = '{journal}'").stdout
