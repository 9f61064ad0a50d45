"""Two small tables that say where the rare entries are, so that no reader need look through millions.

The hash chain does not cover them. They only point at entries, and `verify` works them out again.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import closing

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.coup import Status
from controller.journal.entry import Entry
from controller.journal.store import LAST, Journal

SINCE_FORMAT = 3
TABLES = (
    "CREATE TABLE kinds (kind TEXT, seq INTEGER, PRIMARY KEY (kind, seq)) WITHOUT ROWID",
    "CREATE TABLE held (shoe INTEGER, coup INTEGER, seq INTEGER, PRIMARY KEY (shoe, coup)) WITHOUT ROWID",
)
OLDER = "Older"  # the entries up to this row's were stored by a release that kept no such tables

# These names are stored, so a class that is renamed keeps its name here. Formats 1 and 2 used the same ones.
INPUTS: dict[type, str] = {
    inp.Started: "Started",
    inp.Connected: "Connected",
    inp.Disconnected: "Disconnected",
    inp.Recovered: "Recovered",
    inp.Salvaged: "Salvaged",
    inp.Commission: "Commission",
}
EVENTS: dict[type, str] = {
    ev.ShoeOpened: "ShoeOpened",
    ev.Configured: "Configured",
    ev.Handed: "Handed",
    ev.TakenBack: "TakenBack",
    ev.Held: "Held",
    ev.PlaceLost: "PlaceLost",
    ev.DutySet: "DutySet",
    ev.LimitsSet: "LimitsSet",
    ev.Inserted: "Inserted",
}
KINDS = INPUTS | EVENTS


def create(db: sqlite3.Connection) -> None:
    for table in TABLES:
        db.execute(table)


def add_to_older_journal(db: sqlite3.Connection) -> None:
    """Its entries are not read, so that the table starts at once. The daily backup files them."""
    create(db)
    db.execute("INSERT INTO kinds SELECT ?, coalesce(max(seq), 0) FROM entries", (OLDER,))


def file(db: sqlite3.Connection, entry: Entry, events: Sequence[ev.Event]) -> None:
    for each in events if entry.raw else (entry.happened(), *events):  # none of `INPUTS` is the reader's
        if kind := KINDS.get(type(each)):
            db.execute("REPLACE INTO kinds VALUES (?, ?)", (kind, entry.seq))
        if type(each) is ev.Held:
            db.execute("REPLACE INTO held VALUES (?, ?, ?)", (each.shoe, each.coup, entry.seq))
        elif type(each) is ev.Ruled and each.after.status is not Status.HELD:  # nothing else ends a hold
            db.execute("DELETE FROM held WHERE shoe = ? AND coup = ?", (each.shoe, each.coup))


def drop(db: sqlite3.Connection, last: int, keep_from: int) -> None:
    for kind in KINDS.values():
        db.execute("DELETE FROM kinds WHERE kind = ? AND seq <= ?", (kind, last))
    db.execute("DELETE FROM held WHERE shoe < ?", (keep_from,))


def file_older(journal: Journal, kinds: list[tuple[str, int]], held: list[tuple[int, int, int]]) -> None:
    """Takes the rows that `verify` has worked out for the whole journal."""
    if 0 < (last := unfiled(journal)) < LAST:
        with closing(sqlite3.connect(journal.path)) as db, db:
            db.executemany("REPLACE INTO kinds VALUES (?, ?)", (row for row in kinds if row[-1] <= last))
            db.executemany(
                "INSERT OR IGNORE INTO held VALUES (?, ?, ?)", (row for row in held if row[-1] <= last)
            )
            db.execute("DELETE FROM kinds WHERE kind = ?", (OLDER,))


def unfiled(journal: Journal) -> int:
    """The last entry that the tables know nothing of."""
    if journal.format() < SINCE_FORMAT:
        return LAST
    return int(journal.query("SELECT max(seq) FROM kinds WHERE kind = ?", OLDER)[0][0] or 0)
