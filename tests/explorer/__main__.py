"""Prints the states of each kind of table, and the shortest counterexample for each weakened guard."""

import sys
from concurrent.futures import ProcessPoolExecutor

from tests.explorer.guards import GUARDS
from tests.explorer.houses import HOUSES, MORE_HOUSES
from tests.explorer.search import explore, explore_weakened


def _weakened(number):
    return explore_weakened(GUARDS[number])


def main():
    with ProcessPoolExecutor() as pool:
        sound = list(pool.map(explore, HOUSES + MORE_HOUSES))
        weakened = list(pool.map(_weakened, range(len(GUARDS))))
    for house, found in zip(HOUSES + MORE_HOUSES, sound, strict=True):
        print(f"{house}: {found}")
    print(f"In all: {sum(found.states for found in sound):,} states\n")
    for guard, found in zip(GUARDS, weakened, strict=True):
        print(f"If {guard.weakness} ({guard.house}):\n  {found}")
    return any(found.broken for found in sound) or not all(found.broken for found in weakened)


if __name__ == "__main__":
    sys.exit(main())
