"""A journal that is dealt into by hand, with no daemon."""

import json

from controller.floor.messages import Status
from controller.floor.outbox import Outbox
from controller.floor.play import moment
from controller.journal.records import record_of, stamped
from controller.journal.store import Journal
from controller.journal.writer import Writer
from tests.trials.big_journal import START, Scribe

NATURAL = "9S 2H KD 3C"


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


class Desk(Scribe):
    def __init__(self, path, rules=None, protocol="text", table="B07", time=START):
        super().__init__(Writer(path), rules, protocol, table, time)
        self.path, self.table = path, table
        self.commit()
        self.outbox = Outbox.at(path, table, 0)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.writer.close()

    def deal(self, words):
        for word in words.split():
            self.wait(1000)
            self.feed(word.encode() + b"\n")
        return self

    def news(self):
        """The messages since it was last asked."""
        self.commit()
        return [json.loads(letter.payload) for letter in letters(self.outbox)]

    def status(self, uplink="a" * 32):
        """As of the last `news`."""
        outbox = self.outbox
        return Status(
            table=self.table, uplink=uplink, online=True, time=moment(self.time), head=outbox.head,
            begins=outbox.begins, **outbox.play.summary(self.time),
        )  # fmt: skip
