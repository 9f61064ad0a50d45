"""Journals written in shorthand, with no daemon and on a made-up clock."""

import sqlite3
from contextlib import closing, contextmanager

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.baccarat.wagers import Wager
from controller.journal import export
from controller.journal.entry import GENESIS, Entry, _hash
from controller.journal.store import Journal
from controller.journal.writer import Writer
from tests.trials.big_journal import Scribe

PLAYER, BANKER, TIE = "9S 2H KD 3C END", "2D 9H 3S KC END", "8S 8H QD QC END"
MINUTE = 60_000


class Shorthand(Scribe):
    def deal(self, *coups):
        """Each takes a minute."""
        for words in coups:
            self.wait(MINUTE)
            self.feed(words.encode() + b"\n")

    def stake(self, box, wager, amount):
        self.put(inp.Stake((Bet(box, Wager(wager), amount),)))

    def key_in(self, shoe, coup, words, **fields):
        cards = words.split()
        self.rule("key-in", shoe, coup, player=(cards[0], cards[2]), banker=(cards[1], cards[3]), **fields)


@contextmanager
def writing(path, **options):
    with Writer(path) as writer:
        table = Shorthand(writer, **options)
        yield table
        table.commit()


def exported(path, *arguments, **options):
    with Journal.read(path) as journal:
        return [placed.record for placed in export.records(journal, *arguments, **options)]


def tamper(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


def rebuild(path):
    """What somebody would do who knew the format: chain the entries afresh."""
    with closing(sqlite3.connect(path)) as db, db:
        previous = GENESIS
        for entry in map(Entry._make, db.execute("SELECT * FROM entries").fetchall()):
            previous = _hash(previous, *entry[:-1])
            db.execute("UPDATE entries SET hash = ? WHERE seq = ?", (previous, entry.seq))
