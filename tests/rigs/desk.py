"""A journalled table with its uplink's outbox, and a pit that hears it with no broker between."""

import json
import re
import sqlite3
from contextlib import closing
from itertools import islice
from random import Random

from controller.floor.messages import Status
from controller.floor.outbox import Outbox
from controller.floor.overview import Overview
from controller.floor.pit import Pit
from controller.floor.play import moment
from controller.journal.archive import archive
from controller.journal.records import record_of, stamped
from controller.journal.store import Journal
from tests.rigs.floor import bare
from tests.rigs.journal import START, Journalled

NATURAL = "9S 2H KD 3C"
CARD = re.compile(r"(?<![\w:.-])[2-9TJQKA][SHDC]\b")


def naturals(count, seed=0):
    """So many coups that Player wins, out of one shuffled shoe, so that they raise no alarm."""
    shoe = [rank + suit for rank in "A23456789TJQK" for suit in "SHDC"] * 6
    Random(seed).shuffle(shoe)
    places = [[card for card in shoe if card[0] in ranks] for ranks in ("89", "A23", "TJ", "QK")]
    return "".join(f"{' '.join(cards)} END " for cards in islice(zip(*places, strict=False), count))


def journal_records(path, table):
    """Every record, as it was appended."""
    with Journal.read(path) as journal:
        records = [
            stamped(record, table, entry)
            for entry in journal.entries()
            for record in filter(None, map(record_of, entry.caused()))
        ]
    return json.loads(json.dumps(records))


def letters(outbox):
    read = outbox.read()
    while outbox.behind:
        read += outbox.read()
    return read


class Desk(Journalled):
    def __init__(self, path, rules=None, protocol="text", table="B07", time=START):
        super().__init__(path, rules, protocol, table, time)
        self.outbox = Outbox.at(path, table, 0)

    def deal(self, words):
        for word in words.split():
            self.wait(1000)
            self.feed(word.encode() + b"\n")
        return self

    def from_the_start(self):
        """Its next `news` has every record."""
        self.outbox = Outbox.at(self.path, self.table, 0)
        return self

    def archive_before(self, shoe):
        if shoe != self.journal.shoes()[0]:
            archive(self.path, self.path.with_name(f"{self.path.stem}-before-{shoe}.db"), shoe)
        self.from_the_start()

    def news(self):
        """The messages since it was last asked."""
        return [json.loads(letter.payload) for letter in letters(self.outbox)]

    def status(self, uplink="a" * 32, **more):
        """As of the last `news`."""
        outbox = self.outbox
        known = {"time": moment(self.time), "head": outbox.head, "begins": outbox.begins}
        play = outbox.play.summary(self.time)
        return Status(table=self.table, uplink=uplink, online=True, **known | play | more)


class Watch:
    """Its clock is turned by hand."""

    def __init__(self, store):
        self.store, self.now = store, 100.0
        self.pit = Pit(store, lambda: self.now)
        self.overview = Overview(self.pit, store)

    def records(self, *messages, table="B07"):
        for message in messages:
            self.pit.hear(f"shoectl/v1/{table}/records", json.dumps(message).encode())

    def status(self, status, retained=False):
        self.pit.hear(f"shoectl/v1/{status.table}/status", status.model_dump_json().encode(), retained)

    def follow(self, desk):
        self.records(*desk.news(), table=desk.table)
        self.status(desk.status())

    def asks(self, wait=1):
        self.now += wait
        return [(json.loads(payload)["after"] or {}).get("id") for _, payload in self.pit.asks()]

    @property
    def stored(self):
        self.store.commit()
        with closing(sqlite3.connect(self.store.path)) as db:
            return [bare(json.loads(text)) for (text,) in db.execute("SELECT record FROM records")]

    @property
    def floor(self):
        return self.overview.floor()

    @property
    def alarms(self):
        return [alarm["kind"] for alarm in self.floor["alarms"]]

    @property
    def online(self):
        return [table["online"] for table in self.floor["tables"]]
