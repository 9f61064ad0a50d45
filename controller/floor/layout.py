"""The tables of the pit's file. Each version only adds to the last, and changes no stored record."""

import json
import sqlite3

from controller.floor.reading import INCIDENTS

APPLICATION_ID = 0x53504954  # "SPIT"
SHOE, COUP, TYPE = (f"json_extract(record, '$.{key}')" for key in ("shoe", "coup", "type"))

FIRST = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
CREATE TABLE records (
    table_id TEXT NOT NULL, seq INTEGER NOT NULL, part INTEGER NOT NULL, id TEXT NOT NULL,
    record TEXT NOT NULL, -- JSON
    UNIQUE (table_id, seq, part, id)
);
CREATE TABLE heads (table_id TEXT PRIMARY KEY, link TEXT);
CREATE TABLE statuses (table_id TEXT PRIMARY KEY, status TEXT NOT NULL, heard REAL NOT NULL);
CREATE TABLE alarms (
    number INTEGER PRIMARY KEY, table_id TEXT NOT NULL, kind TEXT NOT NULL, message TEXT NOT NULL,
    raised REAL NOT NULL, acknowledged_by TEXT, acknowledged TEXT
);
CREATE UNIQUE INDEX open_alarms ON alarms (table_id, kind) WHERE acknowledged_by IS NULL;
COMMIT;
"""
SECOND = f"""
BEGIN;
PRAGMA user_version = 2;
CREATE INDEX coups ON records (table_id, {SHOE}, {COUP});

-- Records that their table's journal no longer has, and the alarm that said so.
CREATE TABLE gone (
    table_id TEXT NOT NULL, seq INTEGER NOT NULL, part INTEGER NOT NULL, id TEXT NOT NULL, alarm INTEGER NOT NULL,
    PRIMARY KEY (table_id, seq, part, id)
) WITHOUT ROWID;

-- Records for the floor's recent list, and when each happened by the pit's clock.
CREATE TABLE incidents (
    table_id TEXT NOT NULL, seq INTEGER NOT NULL, part INTEGER NOT NULL, id TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (table_id, seq, part, id)
) WITHOUT ROWID;
INSERT INTO incidents
SELECT table_id, seq, part, id,
    86400 * (min(coalesce(julianday(json_extract(record, '$.time')), 0), julianday()) - julianday('1970-01-01'))
FROM records WHERE {TYPE} IN {INCIDENTS};
CREATE INDEX latest ON incidents (at, seq, part);

ALTER TABLE alarms ADD COLUMN went TEXT DEFAULT ''; -- which coups it cost; null until that is known
CREATE INDEX unexplained ON alarms (table_id) WHERE went IS NULL;
DROP INDEX open_alarms;
CREATE INDEX open_alarms ON alarms (table_id, kind) WHERE acknowledged_by IS NULL;
"""


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """Whole or not at all."""
    if db.execute("PRAGMA page_count").fetchall() == [(0,)]:
        db.executescript(FIRST)
    if db.execute("PRAGMA application_id").fetchall() != [(APPLICATION_ID,)]:
        raise sqlite3.DatabaseError("it is not a pit's store")
    if db.execute("PRAGMA user_version").fetchall() == [(1,)]:
        db.executescript(SECOND)
        changes = "SELECT table_id, max(number) FROM alarms WHERE kind = 'history' GROUP BY table_id"
        for table, alarm in db.execute(changes).fetchall():
            _part_histories(db, table, alarm)
        db.commit()


def _part_histories(db: sqlite3.Connection, table: str, alarm: int) -> None:
    """Version 1 kept a table's histories unmarked. The present one is the chain that ends at its head."""
    (head,) = db.execute("SELECT max(link) FROM heads WHERE table_id = ?", (table,)).fetchone()
    link, gone = json.loads(head or "null"), []
    (begins,) = db.execute(
        "SELECT max(json_extract(status, '$.begins')) FROM statuses WHERE table_id = ?", (table,)
    ).fetchone()  # what lies before it was archived
    rows = db.execute(
        "SELECT seq, part, id, json_extract(record, '$.previous') FROM records WHERE table_id = ? "
        "ORDER BY seq DESC, part DESC",
        (table,),
    )
    for seq, part, name, previous in rows:
        if link and name == link["id"]:
            link = json.loads(previous or "null")
        elif seq >= (begins or 0):
            gone.append((table, seq, part, name, alarm))
    db.executemany("INSERT INTO gone VALUES (?, ?, ?, ?, ?)", gone)
