"""Damages each page and file of a journal in turn, and kills `recover` at each step: `python -m tests.trials.recovery`.

With a number, it tries only one page and one step in so many.
"""

import os
import shutil
import sys
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from controller.game.rules import Rules
from controller.journal.backup import back_up
from controller.journal.entry import Stamp
from controller.journal.recovery import Order, recover
from controller.journal.store import PAGE, Journal
from controller.journal.verify import verify_file
from controller.problem import Problem
from drivers.simulated.dealer import Dealer
from drivers.simulated.house import USUAL
from tests.rigs.journal import MINUTE, Journalled, exported

RULES = Rules(decks=1)
COUPS, BACKED_UP = 20, 9
LEAF, MOST_ON_A_LEAF, LEAST_ON_A_LEAF = 0x0D, PAGE - 35, (PAGE - 12) * 32 // 255 - 23
STEPS = {"open", "os.rename", "os.link", "os.remove", "os.chmod", "os.chown", "os.mkdir", "sqlite3.connect"}


class Bench:
    """A table that was stopped after three shoes, and a backup from its second."""

    def __init__(self, folder):
        self.sound, self.work, self.backup = folder / "sound", folder / "work", folder / "backup.db"
        self.path = self.work / "journal.db"
        self.sound.mkdir()
        dealer = Dealer("text", seed=1, house=USUAL._replace(decks=1, close="reader"))
        with Journalled(self.sound / "journal.db", RULES) as table:
            for number in range(COUPS):
                table.wait(MINUTE)
                table.feed(dealer.deal().data)
                if number + 1 == BACKED_UP:
                    back_up(table.journal, self.backup)
        self.now, self.shoe = Stamp(table.time + MINUTE, True, 2, 0), table.state.shoe.number
        self.coups = coups(self.sound / "journal.db")
        self.bytes = (self.sound / "journal.db").read_bytes()
        self.rows = rows_by_page(self.bytes)
        assert len(self.coups) == COUPS

    def lay(self, data):
        shutil.rmtree(self.work, ignore_errors=True)
        shutil.copytree(self.sound, self.work)
        self.path.unlink()
        if data is not None:
            self.path.write_bytes(data)

    def recover(self, backups=()):
        return recover(self.path, Order("T-12", "B07", RULES, self.now, backups, mint="fresh"))

    def check(self, may_lack, what):
        """`may_lack`: the entries that the damage took."""
        found = coups(self.path)
        assert all(found.count(coup) == 1 and coup in self.coups for coup in found), what
        assert [coup for coup in self.coups if coup not in found and coup["seq"] not in may_lack] == [], what
        verified = verify_file(self.path)
        assert verified.recoveries or found == self.coups, what
        with Journalled(self.path, RULES, time=self.now.time) as table:
            assert table.state.shoe.number > self.shoe or not verified.recoveries, what


def coups(path):
    return [record for record in exported(path) if record["type"] == "coup"]


def _varint(page, at):
    value = 0
    while page[at] & 0x80:
        value, at = value << 7 | page[at] & 0x7F, at + 1
    return value << 7 | page[at], at + 1


def rows_by_page(data):
    """Each page's offset, and the rows that lie on it. Read by SQLite's file format, and not by the product."""
    rows = {at: set() for at in range(0, len(data), PAGE)}
    for at in rows:
        page = data[at : at + PAGE]
        for pointer in range(8, 8 + 2 * int.from_bytes(page[3:5]), 2) if page[0] == LEAF else ():
            size, cell = _varint(page, int.from_bytes(page[pointer : pointer + 2]))
            row, cell = _varint(page, cell)
            rows[at].add(row)
            here = LEAST_ON_A_LEAF + (size - LEAST_ON_A_LEAF) % (PAGE - 4)
            cell += here if here <= MOST_ON_A_LEAF else LEAST_ON_A_LEAF
            overflow = int.from_bytes(page[cell : cell + 4]) if size > MOST_ON_A_LEAF else 0
            while overflow:
                rows[start := (overflow - 1) * PAGE].add(row)
                overflow = int.from_bytes(data[start : start + 4])
    return rows


def damage_each_page(bench, stride, done):
    random = Random(0)
    for at in range(0, len(bench.bytes), PAGE * stride):
        for kind, spoiled in (("zeroed", bytes(PAGE)), ("garbled", random.randbytes(PAGE))):
            bench.lay(bench.bytes[:at] + spoiled + bench.bytes[at + PAGE :])
            with suppress(Problem):
                verify_file(bench.path)
                assert coups(bench.path) == bench.coups, f"page at {at}, {kind}, was called intact"
            bench.recover()
            bench.check(bench.rows[at], f"page at {at}, {kind}")
            done["pages"] += 1


def damage_each_file(bench, done):
    with Journal.read(bench.backup) as backup:
        after_the_backup = range(backup.last_seq() + 1, 10**6)
    half = bench.bytes[: len(bench.bytes) // 2]
    for kind, data in {"lost": None, "emptied": b"", "cut short": half, "text": b"no journal" * 99}.items():
        for blank_card in (False, True):
            bench.lay(data)
            if blank_card:
                for side_file in bench.work.glob("journal.db-*"):
                    side_file.unlink()
            bench.recover([bench.backup])
            bench.check(after_the_backup, kind)
            done["files"] += 1


def _dies_at(step, bench):
    steps = count(1)
    if not (child := os.fork()):
        sys.addaudithook(lambda event, _: event in STEPS and next(steps) == step and os._exit(9))
        try:
            bench.recover([bench.backup])
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


def kill_at_each_step(bench, stride, done):
    at = next(at for at in range(len(bench.bytes) - 4 * PAGE, 0, -PAGE) if bench.rows[at])
    damaged = bench.bytes[:at] + bytes(PAGE) + bench.bytes[at + PAGE :]
    for step in count(1, stride):
        bench.lay(damaged)
        if not _dies_at(step, bench):
            return
        bench.recover([bench.backup])
        assert any(kept.read_bytes() == damaged for kept in bench.work.glob("damaged.*/journal.db")), step
        bench.check(bench.rows[at], f"killed at step {step}")
        done["kills"] += 1


def main(stride=1):
    done = Counter()
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        damage_each_page(bench, stride, done)
        damage_each_file(bench, done)
        kill_at_each_step(bench, stride, done)
    print(", ".join(f"{number} {kind}" for kind, number in done.items()) + ": no sound coup was lost.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
