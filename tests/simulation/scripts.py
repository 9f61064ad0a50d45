"""The scripts of each kind of run. Each is a function of its number alone."""

from functools import cache
from itertools import combinations_with_replacement, product
from random import Random

from tests.simulation.faults import KINDS, fitting
from tests.simulation.links import LINKS
from tests.simulation.script import Fault, Round, Script, Setup, Spot
from tests.simulation.wires import WIRES

READERS = list(WIRES)
TABLES = [
    (reader, close)
    for reader in READERS
    for close in ("call", "reader", "button", "timer")
    if (reader, close) not in (("bee-tek", "reader"), ("hand", "timer"))  # it has no close; he types one
    and not (close == "call" and WIRES[reader].numbered)  # the shoe is its own second witness
]
STAFF = ("console", "cli", "key", "console+console", "console+cli", "console+key")
STAGES = ((Spot.bets, Spot.card1), (Spot.card2, Spot.card6), (Spot.show1, Spot.paid))  # of a round
ROUNDS = 16


def _setup(random, seed, reader, close):
    always_marks = WIRES[reader].numbered or reader == "hand"
    link = random.choice(list(LINKS)) if WIRES[reader].protocol == "text" else "lines"
    return Setup(
        seed,
        reader,
        close,
        link,
        burn=random.choice(("none", "marked") if always_marks else ("none", "marked", "unmarked", "three")),
        each_coup=int(random.random() < 0.1),
        decks=random.choice((8, 8, 8, 8, 2, 1)),
        reveal=random.choice(("immediate", "immediate", "on-close")),
        overdraw=random.choice(("burn", "burn", "next-coup", "next-coup", "free-hand", "burn-value", "hold")),
        house=random.choice(("usual", "usual", "usual", "holding", "voiding", "easy")),
        game=random.choice(("standard", "standard", "own")),
        scans=int(WIRES[reader].protocol == "text" and link != "tags" and random.random() < 0.4),
        feed=int(random.random() < 0.1),
        staff=random.choice(STAFF),
    )


def _habits(random, shoe=0.1, hasty=0.6):
    habits = [Fault("stake", size=random.randrange(2))] if random.random() < 0.5 else []
    return habits + [
        Fault(kind) for kind, share in (("shoe", shoe), ("hasty", hasty)) if random.random() < share
    ]


def _fault(random, kind, spots=None):
    return Fault(kind, random.choice(spots or KINDS[kind].spots), random.choice(KINDS[kind].sizes))


def _round(random, number, faults, **shares):
    if any(Spot.shoe <= fault.spot <= Spot.burn2 for fault in faults):
        shares["shoe"] = 1
    return Round(number, (*_habits(random, **shares), *faults))


def combined(seed):
    """Faults come in bursts, from a few kinds that differ with the seed, so that rare meetings are common."""
    random = Random(seed)
    setup = _setup(random, seed, *TABLES[seed % len(TABLES)])
    kinds = random.sample(fitting(setup), random.choice((2, 3, 5, 8, 12)))
    counts = random.choices((0, 1, 2, 3, 4), (9, 5, 4, 1.5, 0.5), k=ROUNDS)
    rounds = [[_fault(random, random.choice(kinds)) for _ in range(count)] for count in counts]
    return Script(setup, tuple(_round(random, number, faults) for number, faults in enumerate(rounds, 1)))


def surplus(seed):
    """The same, in houses that use a surplus card, with one in every second round. Most breaches have been there."""
    random = Random(seed)
    setup = _setup(random, seed, *TABLES[seed % len(TABLES)])
    setup = setup._replace(overdraw=random.choice(("next-coup", "free-hand", "burn-value")))
    kinds = random.sample(fitting(setup), random.choice((2, 3, 5, 8)))
    rounds = [[_fault(random, random.choice(kinds)) for _ in range(random.randrange(3))] for _ in range(8)]
    for faults in rounds[::2] if "overdraw" in fitting(setup) else ():
        faults[1:] = [_fault(random, "overdraw")]
    return Script(setup, tuple(_round(random, number, faults) for number, faults in enumerate(rounds, 1)))


def clean(seed):
    random = Random(seed)
    setup = _setup(random, seed, *TABLES[seed % len(TABLES)])
    return Script(setup, tuple(_round(random, n, [], shoe=0.5 if n == 1 else 0.01) for n in range(1, 101)))


def _able(random, seed, table, kinds):
    """A setup on which those faults can be made."""
    while True:
        setup = _setup(random, seed, *table)
        if all(KINDS[kind].fits(setup) for kind in kinds):
            return setup


@cache
def kinds_at(table):
    random = Random(0)
    found = {kind for _ in range(300) for kind in fitting(_setup(random, 0, *table))}
    return [kind for kind in KINDS if kind in found]


@cache
def _pairs(every_card):
    """Two faults, each at a position: a stage of one of three rounds, or with `every_card` each of its acts.

    Returns them on every table that can have both, and how many make the first pass. That has every two positions
    on some table, and every two kinds on every table.
    """
    random, stages = Random(0), [(spot, spot) for spot in Spot] if every_card else STAGES
    first_pass, rest = [], []
    for kinds in combinations_with_replacement(KINDS, 2):
        tables = [table for table in TABLES if set(kinds) <= set(kinds_at(table))]
        if not tables or set(kinds) == {"twin", "misread"}:  # a pack of one deck has no twins
            continue
        ones, others = (_positions(kind, stages) for kind in kinds)
        placed = [(one, other) for one in ones for other in others if kinds[0] != kinds[1] or one <= other]
        random.shuffle(tables)
        random.shuffle(placed)
        chosen = {(at % len(tables), at % len(placed)) for at in range(max(len(tables), len(placed)))}
        for at in product(range(len(tables)), range(len(placed))):
            (first_pass if at in chosen else rest).append((tables[at[0]], *placed[at[1]]))
    random.shuffle(first_pass)  # so that any slice is a fair one
    random.shuffle(rest)
    return first_pass + rest, len(first_pass)


def _positions(kind, stages):
    spots = [[spot for spot in KINDS[kind].spots if first <= spot <= last] for first, last in stages]
    return [(kind, number, some) for number in (1, 2, 3) for some in spots if some]


def count_pairs(every_card=False):
    """Those of the first pass, and all of them."""
    pairs, first_pass = _pairs(every_card)
    return first_pass, len(pairs)


def pair(index, every_card=False):
    """Past the last pair it begins again, with other sizes, cards, house rules and supervisors."""
    random, pairs = Random(index), _pairs(every_card)[0]
    table, *placed = pairs[index % len(pairs)]
    setup = _able(random, index, table, [kind for kind, _, _ in placed])
    setup = setup._replace(feed=setup.feed * (index % 10 == 0))  # it doubles the time of so short a run
    rounds = {n: [_fault(random, kind, spots) for kind, at, spots in placed if at == n] for n in (1, 2, 3)}
    return Script(setup, tuple(_round(random, number, faults) for number, faults in rounds.items()))


def single(kind, seed, readers=READERS):
    """One fault in the second of three coups, under the default remedies, with a dealer who deals on."""
    random = Random(seed)
    tables = [table for table in TABLES if table[0] in readers and kind in kinds_at(table)]
    setup = _able(random, seed, tables[seed % len(tables)], [kind])
    setup = setup._replace(house="usual", overdraw="burn", each_coup=0, feed=0)
    rounds = {1: [], 2: [_fault(random, kind)], 3: []}
    return Script(
        setup, tuple(_round(random, n, faults, shoe=n == 1, hasty=0.5) for n, faults in rounds.items())
    )
