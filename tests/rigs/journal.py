"""A table dealt in shorthand through the real recorder, with no daemon and on a made-up clock."""

import sqlite3
from contextlib import closing
from pathlib import Path

from controller.daemon.inbox import Arrival
from controller.daemon.recorder import Recorder
from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.play.turn import Refused
from controller.game.trust import Trust
from controller.journal.entry import GENESIS, Entry, Stamp
from controller.journal.export import Extract
from controller.journal.store import Journal
from controller.journal.writer import Writer
from tests.rigs.game import Felt

PLAYER, BANKER, TIE = "9S 2H KD 3C END", "2D 9H 3S KC END", "8S 8H QD QC END"
MINUTE = 60_000
START = 1_735_711_200_000  # 2025-01-01 06:00 UTC


class UnsyncedWriter(Writer):
    """No test cuts this machine's power."""

    def _connect(self):
        db = super()._connect()
        db.execute("PRAGMA synchronous = OFF")
        return db


class Journalled(Felt):
    """`with Journalled(path) as table:`. Each coup begins `pace` ms later, and each input takes `tick`."""

    def __init__(self, path, rules=None, protocol="text", table="B07", time=START, pace=MINUTE, tick=0):
        self.path, self.table = Path(path), table
        self.writer = UnsyncedWriter(self.path)
        self.recorder = Recorder(self.writer)
        self.time, self.uptime, self.synced, self.pace, self.tick = time, 0, True, pace, tick
        super().__init__(rules, protocol, table)
        if self.state.trust is Trust.MISSED:  # a restart between coups
            self.clear()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.writer.close()

    @property
    def journal(self):
        return self.recorder.journal

    @property
    def seq(self):
        return self.recorder.seq

    @property
    def hash(self):
        return self.recorder.hash

    def wait(self, milliseconds):
        self.time += milliseconds
        self.uptime += milliseconds

    def hear(self, heard):
        arrivals, refusals = [], []
        for happened, raw in heard:
            self.wait(self.tick)
            arrivals.append(
                Arrival(Stamp(self.time, self.synced, 1, self.uptime), happened, raw, refusals.append)
            )
        for recorded in self.recorder.record(arrivals):
            self.events += recorded.events
        self.state = self.recorder.state
        self.writer.tidy()
        if refusals:
            raise Refused(refusals[0])
        return self

    def deal(self, *lines):
        for words in lines:
            self.wait(1000 if self.state.coup.draws else self.pace)
            super().deal(words)
        return self

    def stake(self, box, wager, amount):
        return self.put(inp.Stake((Bet(box, wager, amount),)))

    def key_in(self, shoe, coup, words, **fields):
        cards = words.split()
        return self.rule("key-in", shoe, coup, cards[0:3:2], cards[1:4:2], **fields)


def exported(path, *arguments, **options):
    with Journal.read(path) as journal:
        extract = Extract(journal, *arguments, **options)
        records = [placed.record for placed in extract.records()]
    extract.check()
    return records


def tamper(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


def rebuild(path):
    """What somebody would do who knew the format: chain the entries afresh."""
    with closing(sqlite3.connect(path)) as db, db:
        previous = GENESIS
        for entry in map(Entry._make, db.execute("SELECT * FROM entries").fetchall()):
            previous = entry.hash_after(previous)
            db.execute("UPDATE entries SET hash = ? WHERE seq = ?", (previous, entry.seq))
