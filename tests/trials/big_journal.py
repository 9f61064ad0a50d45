"""`python -m tests.trials.big_journal FILE COUPS`: a journal of seeded play, for measuring its readers.

The simulated dealer's bytes go through the real codec and recorder, on a made-up clock.
That takes over a millisecond a coup, so past --fresh coups the same shoes are laid out again, renumbered and chained.
"""

import argparse
import re
import sqlite3
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.baccarat.wagers import Wager
from controller.game.events import ShoeOpened
from controller.game.play.turn import Refused
from controller.journal.entry import Entry, _hash
from controller.journal.writer import Writer
from drivers.simulated.dealer import Dealer
from tests.rigs.journal import Journalled

COUP_MS = 52_560  # 600,000 in a year
BATCH = 20_000
SHOE_NUMBER = re.compile(r'("shoe":)(\d+)')


def build(path, coups, protocol="angel-eye", seed=1, rate=0.005, boxes=0):
    """`rate` of the coups have a mistake, and a supervisor clears each hold. `boxes` are staked on every coup."""
    dealer, random = Dealer(protocol, seed, rate=rate), Random(seed)
    with Journalled(path, protocol=protocol) as table:
        for number in range(coups):
            if number % 45 == 0:
                table.put(inp.Duty(f"D-{201 + number // 45 % 6}"))
            if boxes and table.view.takes_stakes:
                wagers = random.choices((Wager.PLAYER, Wager.BANKER, Wager.TIE), (4, 5, 1), k=boxes)
                bets = (Bet(box, wager, 500 * random.randint(1, 20)) for box, wager in enumerate(wagers, 1))
                table.put(inp.Stake(tuple(bets)))
            table.wait(COUP_MS // 2 + (early := random.randrange(COUP_MS // 2)))
            for message in dealer.deal().messages:
                table.press(message.button) if message.button else table.feed(message.data)
            table.wait(COUP_MS // 2 - early)
            table.events.clear()
            if not table.state.following:
                table.clear()
            for held in table.state.waiting:
                try:
                    table.rule("accept", held.shoe, held.number)
                except Refused:
                    table.rule("void", held.shoe, held.number, reason="A card could not be established")


def lengthen(path, coups):
    """Repeats a journal's shoes, later in time, until the first change of shoe after that many coups."""
    with Writer(Path(path)) as writer:
        journal = writer.open()
        openings = (journal.opening(shoe) for shoe in journal.shoes()[1:])
        # Those that carry nothing over from the shoe before can stand in for each other.
        plain = [
            each
            for each in openings
            if any(type(event) is ShoeOpened and not event.waiting for event in each.caused())
        ]
        first, last = plain[0], plain[-1]
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute("DELETE FROM entries WHERE seq >= ?", (last.seq,))
            for table in ("kinds", "held"):
                db.execute(f"DELETE FROM {table} WHERE seq >= ?", (last.seq,))
        ((played,),) = journal.query("""SELECT count(*) FROM entries WHERE events LIKE '%"is":"opened"%'""")
        previous, batch = journal.head().hash, []
        for entry in _laps(journal, first, last):
            if played >= coups and entry[5]:
                break
            played += '"is":"opened"' in entry[-1]
            previous = _hash(previous, entry)
            batch.append(Entry(*entry, previous))
            if len(batch) == BATCH:
                writer.append(batch)
                writer.tidy()
                batch = []
        writer.append(batch)


def _laps(journal, first, last):
    for lap in count(1):
        seqs, ms, shoes = (
            lap * (getattr(last, name) - getattr(first, name)) for name in ("seq", "time", "opens")
        )
        renumbered = partial(SHOE_NUMBER.sub, lambda found, shoes=shoes: f"{found[1]}{int(found[2]) + shoes}")
        for old in journal.entries(first.seq, last.seq - 1):
            when = (old.seq + seqs, old.time + ms, old.synced, old.boot, old.uptime + ms)
            filed = (old.opens and old.opens + shoes, old.rules_on and old.rules_on + shoes)
            yield *when, *filed, old.raw, renumbered(old.input), renumbered(old.events)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("coups", type=int)
    parser.add_argument("--protocol", default="angel-eye", choices=("angel-eye", "text"))
    parser.add_argument("--boxes", type=int, default=0, help="how many boxes are staked on every coup")
    parser.add_argument("--fresh", type=int, default=60_000, help="how many of the coups are really played")
    given = parser.parse_args()
    if given.file.exists():
        parser.error(f"{given.file} exists. Name a new file.")
    build(given.file, min(given.coups, given.fresh), given.protocol, boxes=given.boxes)
    if given.coups > given.fresh:
        lengthen(given.file, given.coups)
    print(f"{given.file.stat().st_size / given.coups:.0f} bytes a coup")
