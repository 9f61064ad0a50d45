"""A journalled table with its uplink's outbox."""

import json

from controller.floor.messages import Status
from controller.floor.outbox import Outbox
from controller.floor.play import moment
from controller.journal.records import record_of, stamped
from controller.journal.store import Journal
from tests.rigs.journal import START, Journalled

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


class Desk(Journalled):
    def __init__(self, path, rules=None, protocol="text", table="B07", time=START):
        super().__init__(path, rules, protocol, table, time)
        self.outbox = Outbox.at(path, table, 0)

    def deal(self, words):
        for word in words.split():
            self.wait(1000)
            self.feed(word.encode() + b"\n")
        return self

    def news(self):
        """The messages since it was last asked."""
        return [json.loads(letter.payload) for letter in letters(self.outbox)]

    def status(self, uplink="a" * 32):
        """As of the last `news`."""
        outbox = self.outbox
        return Status(
            table=self.table, uplink=uplink, online=True, time=moment(self.time), head=outbox.head,
            begins=outbox.begins, **outbox.play.summary(self.time),
        )  # fmt: skip
