"""The pit's file: every table's records, each once, with its chain head, last status and alarms."""

import fcntl
import json
import os
import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

from controller.floor.layout import COUP, SHOE, TYPE, bring_up_to_date
from controller.floor.messages import Link, Status
from controller.floor.reading import CLOSES, INCIDENTS, TYPES, Received
from controller.problem import Problem

KEY = "table_id, seq, part, id"
ONE = "table_id = ? AND seq = ? AND part = ? AND id = ?"
EVERY = f"records LEFT JOIN gone USING ({KEY})"  # `alarm` is null for a record of the present history
BY_COUP = f"records INDEXED BY coups LEFT JOIN gone USING ({KEY})"
ALARMS = """SELECT number, table_id "table", kind, message, raised since, went, acknowledged_by "by", acknowledged"""


class Lost(NamedTuple):
    """The part of a lost history that its journal had archived."""

    alarm: int  # that told of the loss
    after: tuple[int, int]  # the place where it parts from the present history
    before: int  # the entry


class Store:
    """A head is committed with its records. If a crash loses some, the pit sees a gap and asks for them again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        fix = "Give pit.store a file of its own, in a folder that this user may write."
        try:
            self._lock = os.open(path, os.O_RDWR | os.O_CREAT, 0o640)
        except OSError as error:
            raise Problem(f"Cannot open {path}: {error.strerror}. {fix}") from None
        self._db = sqlite3.connect(path, check_same_thread=False, timeout=0.1)
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            bring_up_to_date(self._db)
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        except (BlockingIOError, sqlite3.Error) as error:
            self.__exit__()
            cause = error if isinstance(error, sqlite3.Error) else "another pit has it open"
            raise Problem(f"Cannot use {path}: {cause}. {fix}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()
        os.close(self._lock)

    def _all(self, sql: str, *values: object) -> list[Any]:
        return self._db.execute(sql, values).fetchall()

    def commit(self) -> None:
        self._db.commit()

    def rollback(self) -> None:
        self._db.rollback()

    def head(self, table: str) -> Link | None:
        rows = self._all("SELECT link FROM heads WHERE table_id = ? AND link IS NOT NULL", table)
        return Link.model_validate_json(rows[0][0]) if rows else None

    def set_head(self, table: str, link: Link | None) -> None:
        self._all("REPLACE INTO heads VALUES (?, ?)", table, link and link.model_dump_json())

    def has(self, table: str, link: Link) -> bool:
        """True if the record is in any of the table's histories."""
        return bool(self._all(f"SELECT 1 FROM records WHERE {ONE}", table, link.seq, link.part, link.id))

    def stands(self, table: str, link: Link) -> bool:
        """True if the record is in the table's present history."""
        sql = f"SELECT 1 FROM {EVERY} WHERE {ONE} AND alarm IS NULL"
        return bool(self._all(sql, table, link.seq, link.part, link.id))

    def add(self, record: dict[str, Any], at: float) -> None:
        """Only a sealed record is ever replaced."""
        key = [record[name] for name in ("table", "seq", "part", "id")]
        self._all(
            f"INSERT INTO records VALUES (?, ?, ?, ?, ?) ON CONFLICT ({KEY}) "
            "DO UPDATE SET record = excluded.record WHERE json_extract(record, '$.sealed')",
            *key,
            json.dumps(record, separators=(",", ":")),
        )
        self._all(f"DELETE FROM gone WHERE {ONE}", *key)
        if record["type"] in INCIDENTS:
            self._all("INSERT OR IGNORE INTO incidents VALUES (?, ?, ?, ?, ?)", *key, at)

    def coup_of(self, table: str, link: Link) -> tuple[object, object]:
        rows = self._all(
            f"SELECT {SHOE}, {COUP} FROM records WHERE {ONE}", table, link.seq, link.part, link.id
        )
        return rows[0] if rows else (None, None)

    def mark_gone(self, table: str, after: tuple[int, int], alarm: int) -> dict[tuple[int, int], bool]:
        """Marks the records after that place. Gives their coups, and whether each still has a close."""
        self._all(
            f"INSERT OR IGNORE INTO gone SELECT {KEY}, ? FROM records WHERE table_id = ? AND (seq, part) > (?, ?)",
            *(alarm, table, *after),
        )
        where = f"table_id = ? AND alarm = ? AND {TYPE} IN {TYPES}"
        theirs = (
            f"SELECT DISTINCT {SHOE} shoe, {COUP} coup FROM gone JOIN records USING ({KEY}) WHERE {where}"
        )
        close = (
            f"SELECT 1 FROM {BY_COUP} WHERE table_id = ? AND {SHOE} = shoe AND {COUP} = coup "
            f"AND alarm IS NULL AND {TYPE} IN {CLOSES}"
        )
        rows = self._all(f"SELECT shoe, coup, EXISTS ({close}) FROM ({theirs})", table, table, alarm)
        return {(shoe, coup): bool(closed) for shoe, coup, closed in rows}

    def lost_before(self, table: str, seq: int, shoe: object, first: str | None = None) -> Lost | None:
        """Finds the lost history, if any, that leads up to a journal which begins at that entry and in that shoe.

        The proof is that it has `first`, the id of the journal's first record. Without that proof, the latest
        lost history must end in the shoe before, and the present history must not.
        """
        records = f"{EVERY} WHERE table_id = ? AND alarm IS ?"

        def next_shoe(alarm: int | None) -> object:
            sql = f"SELECT (SELECT {SHOE} + 1 FROM {records} AND seq < ? ORDER BY seq DESC LIMIT 1)"
            return self._all(sql, table, alarm, seq)[0][0]

        ((latest, alarm),) = self._all(
            "SELECT max(alarm), max(alarm) FILTER (WHERE id = ?) FROM gone WHERE table_id = ?", first, table
        )
        if not (alarm or (latest and next_shoe(latest) == shoe != next_shoe(None))):
            return None
        previous = ", ".join(
            f"coalesce(json_extract(record, '$.previous.{key}'), 0)" for key in ("seq", "part")
        )
        (after,) = self._all(
            f"SELECT {previous} FROM {records} ORDER BY seq, part LIMIT 1", table, alarm or latest
        )
        return Lost(alarm or latest, after, seq)

    def bring_back(self, table: str, lost: Lost) -> None:
        self._all(
            "DELETE FROM gone WHERE table_id = ? AND alarm = ? AND seq < ?", table, lost.alarm, lost.before
        )

    def coup(self, table: str, shoe: int, coup: int, gone: int | None = None) -> list[Received]:
        """Its records in order: of the present history, or of the one that alarm `gone` told of."""
        rows = self._all(
            f"SELECT record FROM {BY_COUP} "
            f"WHERE table_id = ? AND {SHOE} = ? AND {COUP} = ? AND alarm IS ? AND {TYPE} IN {TYPES} ORDER BY seq, part",
            *(table, shoe, coup, gone),
        )
        return [record for (text,) in rows if (record := Received.stored(text))]

    def ruled_on(self, table: str, shoe: int, coups: range) -> set[int]:
        where = f"table_id = ? AND {SHOE} = ? AND {COUP} >= ? AND {COUP} < ? AND {TYPE} = 'ruling'"
        sql = f"SELECT {COUP} FROM records INDEXED BY coups WHERE {where}"
        return {coup for (coup,) in self._all(sql, table, shoe, coups.start, coups.stop)}

    def latest_coups(self, table: str, most: int, *, gone: bool) -> list[tuple[int, int, int | None]]:
        """The coups of the latest records, latest first, as arguments for `coup`."""
        source, which = f"gone CROSS JOIN records USING ({KEY})", ""
        if not gone:
            source, which = EVERY, "AND alarm IS NULL"
            if (head := self.head(table)) and not self.unexplained(table):
                which += f" AND seq <= {head.seq}"  # a whole lost journal may lie beyond
        return self._all(
            f"SELECT DISTINCT {SHOE}, {COUP}, alarm FROM {source} WHERE table_id = ? {which} AND {TYPE} IN {TYPES} "
            "ORDER BY seq DESC, part DESC LIMIT ?",
            *(table, most),
        )

    def incidents(self, most: int) -> list[tuple[Received, int | None]]:
        """The whole floor's, latest first, each with the alarm if it is gone."""
        rows = self._all(
            f"SELECT record, alarm FROM incidents CROSS JOIN records USING ({KEY}) LEFT JOIN gone USING ({KEY}) "
            "ORDER BY at DESC, seq DESC, part DESC LIMIT ?",
            most,
        )
        return [(record, alarm) for text, alarm in rows if (record := Received.stored(text))]

    def statuses(self) -> list[tuple[Status, float]]:
        rows = self._all("SELECT status, heard FROM statuses")
        return [(Status.model_validate_json(status), heard) for status, heard in rows]

    def set_status(self, status: Status, heard: float) -> None:
        self._all("REPLACE INTO statuses VALUES (?, ?, ?)", status.table, status.model_dump_json(), heard)

    def forget_status(self, table: str) -> None:
        self._all("DELETE FROM statuses WHERE table_id = ?", table)

    def raise_alarm(self, table: str, kind: str, message: str, now: float, went: str | None) -> None:
        """`went` is None if `explain` is to give it."""
        sql = "INSERT INTO alarms (table_id, kind, message, raised, went) VALUES (?, ?, ?, ?, ?)"
        self._all(sql, table, kind, message, now, went)

    def is_up(self, table: str, kind: str) -> bool:
        sql = "SELECT 1 FROM alarms WHERE table_id = ? AND kind = ? AND acknowledged_by IS NULL"
        return bool(self._all(sql, table, kind))

    def unexplained(self, table: str) -> int | None:
        """The latest alarm that does not yet say what went."""
        ((number,),) = self._all("SELECT max(number) FROM alarms WHERE table_id = ? AND went IS NULL", table)
        return int(number) if number else None

    def explain(self, table: str, went: str) -> None:
        self._all("UPDATE alarms SET went = ? WHERE table_id = ? AND went IS NULL", went, table)

    def open_alarms(self) -> list[dict[str, Any]]:
        return self._alarms("INDEXED BY open_alarms WHERE acknowledged_by IS NULL ORDER BY number")

    def acknowledged_alarms(self, most: int, table: str | None) -> list[dict[str, Any]]:
        where = "acknowledged_by IS NOT NULL AND table_id = coalesce(?, table_id)"
        return self._alarms(f"WHERE {where} ORDER BY number DESC LIMIT ?", table, most)

    def _alarms(self, which: str, *values: object) -> list[dict[str, Any]]:
        rows = self._db.execute(f"{ALARMS} FROM alarms {which}", values)
        return [dict(sqlite3.Row(rows, row)) for row in rows]

    def acknowledge(self, number: int, by: str) -> None:
        self._all(
            "UPDATE alarms SET acknowledged_by = ?, acknowledged = ? WHERE number = ? AND acknowledged_by IS NULL",
            by,
            datetime.now(UTC).isoformat(timespec="seconds"),
            number,
        )
