"""The whole-table simulation. With no command it runs everything. See docs/simulation.md."""

import argparse
import sys
from functools import partial
from statistics import mean

from tests.simulation import scripts
from tests.simulation.faults import KINDS
from tests.simulation.runs import run, story_of
from tests.simulation.script import parse
from tests.simulation.table import play

EVERYTHING = ("clean", "pairs", "combined", "surplus", "holds")


def _numbers(asked, count):
    return range(asked.first, asked.first + (asked.count or max(1, count - asked.first)))


def clean(asked):
    totals = run("clean", scripts.clean, _numbers(asked, 2000))
    return not (totals["breaches"] or totals["misdeals"] or totals["held"])


def pairs(asked):
    numbers = _numbers(asked, scripts.count_pairs(asked.every_card)[not asked.first_pass])
    return not run("pairs", partial(scripts.pair, every_card=asked.every_card), numbers)["breaches"]


def combined(asked):
    return not run("combined", scripts.combined, _numbers(asked, 1_000_000 // scripts.ROUNDS))["breaches"]


def surplus(asked):
    return not run("surplus", scripts.surplus, _numbers(asked, 20_000))["breaches"]


def holds(asked):
    """The share of single faults after which a supervisor had to rule. A fault that is a ruling is left out."""
    shares = []
    for kind in (kind for kind in KINDS if not kind.startswith("rule-")):
        runs = [play(scripts.single(kind, seed, asked.readers)) for seed in _numbers(asked, 60)]
        shares.append(mean(counted["rulings"] > 0 for counted, _ in runs))
        print(f"{kind:16}{shares[-1]:6.0%}, {sum(bool(breach) for _, breach in runs)} breaches", flush=True)
    print(f"{'mean':16}{mean(shares):6.0%}")
    return True


def main():
    parser = argparse.ArgumentParser("python -m tests.simulation", description=__doc__)
    parser.add_argument("command", nargs="?", choices=(*EVERYTHING, "play"))
    parser.add_argument("script", nargs="?", type=parse, help="for play: as a breach prints it")
    parser.add_argument(
        "--first", type=int, default=0, help="the first seed, to split a run or take it up again"
    )
    parser.add_argument("--first-pass", action="store_true", help="for pairs: each on one table, not on all")
    parser.add_argument("--count", type=int, help="how many seeds")
    parser.add_argument(
        "--every-card", action="store_true", help="for pairs: each act is a position of its own"
    )
    parser.add_argument(
        "--readers", nargs="+", choices=scripts.READERS, default=scripts.READERS, help="for holds"
    )
    asked = parser.parse_args()
    if asked.command == "play":
        story, breach = story_of(asked.script or parser.error("Give the script, in quotes."))
        print(story)
        return breach is None
    passed = [globals()[command](asked) for command in ([asked.command] if asked.command else EVERYTHING)]
    return all(passed)


if __name__ == "__main__":
    sys.exit(not main())
