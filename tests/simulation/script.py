"""What a run is made of: a table, and the faults of each round. It is written and read as one line of text.

    seed=7 close=timer burn=unmarked / 1: shoe stake / 2: hasty outage=3000@card2 / 3:

A round is what lies between two closes: bets, any change of shoe, and one coup.
"""

import re
from enum import IntEnum
from typing import NamedTuple

Spot = IntEnum(
    "Spot",
    "bets shoe burn1 burn2 burned card1 card2 card3 card4 card5 card6 show1 show3 close press paid",
    start=0,
)
"""A fault comes just before that act of the dealer's, or before the next if the round has no such act."""


class Setup(NamedTuple):
    seed: int = 0
    reader: str = "text"
    close: str = "reader"
    link: str = "lines"  # of a text reader: see links.py
    burn: str = "none"  # or marked, unmarked (both by the first card's value), or three (unmarked)
    each_coup: int = 0
    decks: int = 8
    reveal: str = "immediate"
    overdraw: str = "burn"
    house: str = "usual"  # its other remedies
    game: str = "standard"  # or own: the house's own tableau, wagers and commission
    scans: int = 0  # 1: the scanner may send a scan twice, and `double_scan_seconds` is set
    feed: int = 0  # 1: the journal is on real files, and the event feed is checked too
    staff: str = "console"  # one or two of console, cli and key, joined by +


class Fault(NamedTuple):
    kind: str
    spot: Spot = Spot.bets
    size: int = 0  # milliseconds, or a count, or a choice: see faults.py

    def __str__(self):
        return (
            self.kind + (f"={self.size}" if self.size else "") + (f"@{self.spot.name}" if self.spot else "")
        )


class Round(NamedTuple):
    number: int  # seeds its cards and its pace, so that it is the same when other rounds are left out
    faults: tuple[Fault, ...] = ()


class Script(NamedTuple):
    setup: Setup
    rounds: tuple[Round, ...]

    def __str__(self):
        chosen = zip(Setup._fields, self.setup, Setup(seed=None), strict=True)
        setup = " ".join(f"{name}={value}" for name, value, usual in chosen if value != usual)
        return " / ".join([setup, *(" ".join([f"{n}:", *map(str, faults)]) for n, faults in self.rounds)])


def parse(text):
    head, *rounds = text.split("/")
    chosen = dict(word.split("=") for word in head.split())
    setup = Setup(**{name: int(value) if value.isdigit() else value for name, value in chosen.items()})
    return Script(setup, tuple(map(_round, rounds)))


def _round(text):
    number, _, faults = text.partition(":")
    found = re.findall(r"([a-z-]+)(?:=(\d+))?(?:@(\w+))?", faults)
    return Round(
        int(number), tuple(Fault(kind, Spot[at or "bets"], int(size or 0)) for kind, size, at in found)
    )
