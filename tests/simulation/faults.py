"""Every fault: where it can come, how large, and on which tables. What is not here is in docs/simulation.md."""

from collections.abc import Callable
from typing import NamedTuple

from tests.simulation.script import Spot
from tests.simulation.wires import WIRES

ANYWHERE = tuple(Spot)
BURN = (Spot.burn1, Spot.burn2)
CARDS = tuple(spot for spot in Spot if Spot.card1 <= spot <= Spot.card6)
MID_COUP = CARDS[1:]
SPELLS = (400, 1300, 3000, 8000, 14_000, 25_000, 45_000)  # ms: from less than a card to more than a coup
DOWN = SPELLS[1:]
CHOICES = tuple(range(0, 200, 3))


class Kind(NamedTuple):
    spots: tuple = ANYWHERE
    sizes: tuple = (0,)
    fits: Callable = lambda setup: True


def _shoe(setup):
    return WIRES[setup.reader].numbered


def _wired(setup):
    return setup.reader != "hand"


def _marked(setup):
    return setup.burn in ("none", "marked")


def _dealer_closes(setup):
    return setup.close in ("call", "button") or (setup.close == "reader" and not _shoe(setup))


HABITS = {"hasty", "shoe", "stake"}  # no faults: he heeds no hold; a new shoe; a stake (1: it names its coup)

DEALER = {
    "overdraw": Kind((Spot.close,)),
    "close-early": Kind(
        MID_COUP, (0, 1), lambda s: _dealer_closes(s) and not _shoe(s)
    ),  # 1: and clears the felt
    "no-close": Kind((Spot.close,), fits=lambda s: _dealer_closes(s) and not _shoe(s)),
    "close-twice": Kind((Spot.close,), fits=_dealer_closes),
    "wrong-side": Kind(CARDS, fits=lambda s: s.reader == "labelled"),
    "unread": Kind(BURN + CARDS),
    "misread": Kind(CARDS, (1, 2), lambda s: s.decks == 1 and not _shoe(s)),  # so many cards
    "twin": Kind(MID_COUP, fits=lambda s: s.decks > 2),  # the same face twice running
    "double-scan": Kind(BURN + CARDS, fits=lambda s: s.scans),
    "wrong-result": Kind((Spot.close,), fits=lambda s: _shoe(s) or s.close == "call"),
    "miscount": Kind((Spot.burn2,), fits=lambda s: s.burn == "marked"),
    "burn": Kind((Spot.bets, *MID_COUP), fits=_marked),  # one marked burn that nobody asked for
    "pause": Kind(MID_COUP, (7000, 130_000)),
    "give-up": Kind(MID_COUP),  # the shoe is changed in mid-coup, or made to quit
    "false-shoe": Kind((Spot.bets, *MID_COUP, Spot.close)),  # a new shoe is announced, and play goes on
    "restart": Kind((Spot.bets, *MID_COUP, Spot.show3, Spot.close), fits=_shoe),
}
LINE = {
    "drop": Kind(sizes=(1, 1, 2, 3, 5, 8, 10, 12), fits=_shoe),  # frames
    "repeat": Kind(sizes=(1, 2, 5, 6, 7, 8), fits=_shoe),
    "delay": Kind(fits=_wired),
    "split": Kind(sizes=CHOICES, fits=_wired),
    "garble": Kind(sizes=CHOICES, fits=_wired),
    "noise": Kind(sizes=(0, 1), fits=_wired),  # 1: with a line end
    "break": Kind(sizes=CHOICES, fits=_wired),  # an outage that ends in mid-message
}
MACHINE = {
    "outage": Kind(sizes=SPELLS, fits=_wired),
    "stall": Kind(sizes=SPELLS),  # the whole process, as by SIGSTOP
    "slow-disk": Kind(sizes=SPELLS),  # the loop alone
    "full-disk": Kind(sizes=SPELLS),
    "lying-disk": Kind(sizes=SPELLS),  # the commit that fails has reached the disk
    "kill": Kind(sizes=DOWN),
    "reboot": Kind(sizes=DOWN[2:]),
    "new-rules": Kind(sizes=DOWN),  # a restart with another config
}
PEOPLE = {
    "late-stake": Kind(ANYWHERE[1:], (0, 1)),
    "rule-burn": Kind((Spot.bets,)),  # these are begun by every supervisor at once
    "rule-free-hand": Kind((Spot.bets,)),
    "rule-by-hand": Kind((Spot.bets,), fits=_wired),  # or by-reader, if the cards come by hand
    "rule-void": Kind((*MID_COUP, Spot.close)),
}
KINDS = DEALER | LINE | MACHINE | PEOPLE


def fitting(setup):
    return [name for name, kind in KINDS.items() if kind.fits(setup)]
