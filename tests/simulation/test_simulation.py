"""A seeded slice of each run of the simulation."""

import pytest

from tests.simulation import scripts
from tests.simulation.runs import run, story_of
from tests.simulation.script import parse
from tests.simulation.shrink import shrink
from tests.simulation.teeth import TEETH, pull, undone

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


def test_without_a_fix_it_fails_and_prints_a_short_script_that_replays():
    tooth = "a reconnect shows the place"
    _, script, breach = pull(tooth, most=150)
    with undone(tooth):
        script = shrink(script, breach.rule)
        story, again = story_of(parse(str(script)))
        assert story == story_of(script)[0]
    assert again.rule == breach.rule and len(script.rounds) <= 4
    assert f"play '{script}'" in story


@pytest.mark.parametrize("tooth", TEETH)
def test_each_tooth_still_names_something_in_the_product(tooth):
    with undone(tooth):
        _, breach = story_of(parse("seed=1 / 1: shoe stake / 2: outage=3000@card2"))
    assert breach is None or breach.__cause__ is None
