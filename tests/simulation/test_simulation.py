"""A seeded slice of each run of the simulation."""

import pytest

from controller.game.trust import MOVES, Signal, Trust
from tests.simulation import scripts
from tests.simulation.runs import run, story_of
from tests.simulation.script import parse
from tests.simulation.shrink import shrink
from tests.simulation.table import play

EVERY_TABLE = len(scripts.TABLES)


def test_clean_coups_raise_nothing():
    def first_rounds(seed):
        script = scripts.clean(seed)
        return script._replace(rounds=script.rounds[:15])

    totals = run("clean", first_rounds, range(EVERY_TABLE))
    assert totals["settled"] == totals["coups"] == 15 * EVERY_TABLE
    assert not (totals["breaches"] or totals["misdeals"] or totals["held"])


def test_pairs_of_faults():
    totals = run("pairs", scripts.pair, range(150))
    assert totals["held"] and not totals["breaches"]


def test_faults_combined():
    totals = run("combined", scripts.combined, range(2 * EVERY_TABLE))
    assert totals["held"] and totals["settled"] > totals["coups"] / 2 and not totals["breaches"]


def test_on_a_table_that_misses_breaks_it_prints_a_short_script_that_replays(monkeypatch):
    for state in (Trust.BETWEEN, Trust.DEALING, Trust.SQUEEZE):
        monkeypatch.delitem(MOVES[state], Signal.BREAK)
    played = ((script, play(script)[1]) for script in map(scripts.combined, range(500)))
    script, breach = next(each for each in played if each[1])
    script = shrink(script, breach.rule)
    story, again = story_of(parse(str(script)))
    assert story == story_of(script)[0]
    assert again.rule == breach.rule and len(script.rounds) <= 4
    assert f"play '{script}'" in story


@pytest.mark.parametrize(
    "script",
    [
        "seed=1174 reader=angel-eye-2 close=button / 6: / 7: / 8: shoe repeat=8@card1",
        "seed=11078 reader=angel-eye-2 / 1: shoe drop=10@burn2 / 2: / 3: repeat=8@burned",
        "seed=21064 reader=angel-eye-2 close=timer staff=cli / 1: new-rules=1300@card6 / 2: / 3: shoe repeat=8@card6",
        "seed=25301 reader=angel-eye-2 close=timer / 1: / 2: shoe / 3: repeat=8",
        "seed=130 reader=angel-eye-2 close=timer / 9: hasty outage=45000@burned / 10: stake=1",
        "seed=36595 close=button burn=unmarked / 5: shoe / 8: / 9: close-early=1@card4 stall=45000@card3"
        " / 11: hasty close-early=1@card3",
        "seed=47873 reader=angel-eye close=button / 2: stake=1 hasty kill=8000@card2 / 3: hasty",
    ],
)
def test_a_script_that_once_broke_a_rule(script):
    story, breach = story_of(parse(script))
    assert breach is None, story
