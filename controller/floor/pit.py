"""What the pit makes of each message. It has no network of its own, and is for one thread at a time.

A record is stored only if it follows the table's head. One from further on shows a gap, and is dropped to come
again in its turn. One that fits neither way shows that the table's history has changed.
"""

import json
import logging
import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from controller.floor.messages import (
    HEARTBEAT_SECONDS,
    LARGEST,
    RECORD,
    Envelope,
    Link,
    Status,
    Topic,
    Trouble,
    Wanted,
)
from controller.floor.store import Store
from controller.game.baccarat.wagers import Wager
from controller.game.misdeals.catalogue import Kind

log = logging.getLogger(__name__)

MOST_TABLES = 2000
SILENCE_SECONDS = 3 * HEARTBEAT_SECONDS
SETTLE_SECONDS = 0.3  # a status may overtake its records
PATIENCE_SECONDS = 3.0
ASKS_AT_ONCE = 4
TYPES = ("coup", "void", "held", "misdeal", "ruling", "late_stake")


@dataclass
class Watched:
    status: Status | None = None  # the last that told of its play
    trouble: Trouble | None = None
    online_until: float = 0.0
    behind: bool = False
    ask_at: float = 0.0
    shorter_since: float = math.inf
    twins_until: float = 0.0
    uplinks: list[str] = field(default_factory=list)  # the last few to speak for it
    misdeals: list[dict[str, Any]] = field(default_factory=list)


class Pit:
    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self.dropped: Counter[str] = Counter()
        self.unknown = 0  # records that were kept, though a newer table put words in them that this pit lacks
        self._store, self._clock = store, clock
        self._tables: dict[str, Watched] = {}
        for status, heard in store.statuses():
            self._show(self._tables.setdefault(status.table, Watched()), status, heard)

    def hear(self, topic: str, payload: bytes, retained: bool = False) -> None:
        *_, name, kind = topic.split("/")
        if len(payload) > LARGEST:
            return self._drop("oversized", topic)
        if name not in self._tables and len(self._tables) >= MOST_TABLES:
            return self._drop("too_many_tables", topic)
        if kind == Topic.STATUS and not payload:  # how MQTT takes a retained message away
            self._tables.pop(name, None)
            return self._store.forget_status(name)
        try:
            message = (Status if kind == Topic.STATUS else Envelope).model_validate_json(payload)
            records = [] if isinstance(message, Status) else _records(payload)
        except ValueError:
            return self._drop("malformed", topic)
        if any(table != name for table in (message.table, *(record["table"] for record in records))):
            return self._drop("malformed", topic)
        table = self._tables.setdefault(name, Watched())
        if isinstance(message, Status):
            return self._status(table, message, retained)
        return self._record(table, message, records)

    def _drop(self, why: str, topic: str) -> None:
        self.dropped[why] += 1
        if math.log10(self.dropped[why]).is_integer():
            log.warning("Dropped a message on %.100r: %s, %d so far.", topic, why, self.dropped[why])

    def _record(self, table: Watched, envelope: Envelope, records: list[dict[str, Any]]) -> None:
        if self._clock() < table.twins_until:
            return
        name, link, previous = envelope.table, envelope.link, envelope.previous
        head = self._store.head(name)
        if head and previous != head:
            if link.place <= head.place:
                if not self._store.has(name, link):
                    self._changed(name, head)
                return
            if previous is None:
                self._alarm(
                    name, "archived", f"Its journal now begins after entry {head.seq}, the last that the pit has. "
                    f"Any records between that and entry {link.seq} are only in the table's archive.",
                )  # fmt: skip
                head = None
            elif previous.place <= head.place:
                self._changed(name, head)
                return
        if previous != head:
            self._set_behind(table, True)
            return
        for record in records:
            self._store.add(record)
        self.unknown += not _known(records[0])
        self._store.set_head(name, link)
        table.ask_at = self._clock() + SETTLE_SECONDS
        table.behind = _beyond(table.status.head if table.status else None, link)

    def _status(self, table: Watched, status: Status, retained: bool) -> None:
        now, name = self._clock(), status.table
        if not status.online:
            if table.uplinks[-1:] in ([], [status.uplink]):  # not the late will of an earlier run
                table.online_until = 0.0
            return
        table.online_until, table.trouble = now + SILENCE_SECONDS, status.trouble
        if not retained and table.uplinks[-1:] != [status.uplink]:
            if status.uplink in table.uplinks:
                table.twins_until = now + SILENCE_SECONDS
                self._alarm(
                    name, "twins", "Two tables claim this id. Nothing is stored for either until one stops. "
                    "Give each its own table.id.",
                )  # fmt: skip
            table.uplinks = [*table.uplinks[-7:], status.uplink]
        if status.trouble in (Trouble.UNREADABLE, Trouble.CATCHING_UP):
            return
        if retained and table.status and status.time and status.time <= (table.status.time or status.time):
            self._set_behind(table, _beyond(status.head, self._store.head(name)))
            return  # the pit has heard this, or later news
        if not table.status or vars(status) | {"time": None} != vars(table.status) | {"time": None}:
            self._show(table, status, heard := time.time())
            self._store.set_status(status, heard)
        head = self._store.head(name)
        self._set_behind(table, _beyond(status.head, head))
        archived = head and not status.head and status.begins > head.seq
        if retained or not head or table.behind or status.head == head or archived or now < table.twins_until:
            table.shorter_since = math.inf
            return
        table.shorter_since = min(table.shorter_since, now)  # once might be a message overtaken
        if now - table.shorter_since >= PATIENCE_SECONDS or (
            status.head and not self._store.has(name, status.head)
        ):
            self._changed(name, head)

    def _show(self, table: Watched, status: Status, heard: float) -> None:
        """Ages are by the table's own clock, which may be set wrong."""
        offset = heard - status.time.timestamp() if status.time else 0
        table.status = status
        table.misdeals = [
            misdeal.model_dump(mode="json")
            | {"table": status.table, "since": misdeal.since.timestamp() + offset}
            for misdeal in status.misdeals
        ]

    def _set_behind(self, table: Watched, behind: bool) -> None:
        if behind and not table.behind:
            table.ask_at = self._clock() + SETTLE_SECONDS
        table.behind = behind

    def _changed(self, name: str, head: Link) -> None:
        self._alarm(
            name, "history", f"Its history has changed: its journal no longer has entry {head.seq} as the pit "
            "received it. It may have been restored or replaced. The pit keeps both histories.",
        )  # fmt: skip
        self._store.set_head(name, None)
        table = self._tables[name]
        table.behind, table.ask_at, table.shorter_since = True, self._clock() + SETTLE_SECONDS, math.inf

    def _alarm(self, name: str, kind: str, message: str) -> None:
        if self._store.raise_alarm(name, kind, message, time.time()):
            log.warning("Alarm, table %s: %s", name, message)

    def asks(self) -> list[tuple[str, str]]:
        """Topics and payloads to publish now: a few tables at a time, so that refills leave room for news."""
        now = self._clock()
        due = sorted(
            (table.ask_at, name)
            for name, table in self._tables.items()
            if table.behind and max(table.ask_at, table.twins_until) <= now < table.online_until
        )[:ASKS_AT_ONCE]
        for _, name in due:
            self._tables[name].ask_at = now + PATIENCE_SECONDS
        return [
            (Topic.WANTED.of(name), Wanted(after=self._store.head(name)).model_dump_json()) for _, name in due
        ]

    def floor(self) -> dict[str, Any]:
        """For the page."""
        now, tables = self._clock(), []
        for name, table in self._tables.items():
            status = table.status or Status.model_construct()
            tables.append(
                {
                    "table": name,
                    "online": now < table.online_until,
                    "trouble": table.trouble,
                    "behind": table.behind,
                    **{key: getattr(status, key) for key in ("name", "shoe", "coup", "pace", "results")},
                }
            )
        misdeals = [misdeal for table in self._tables.values() for misdeal in table.misdeals]
        return {
            "now": int(time.time()),
            "alarms": self._store.alarms(),
            "misdeals": sorted(misdeals, key=lambda misdeal: (not misdeal["needs_ruling"], misdeal["since"])),
            "tables": tables,
            "dropped": dict(self.dropped),
            "unknown": self.unknown,
        }


def _beyond(link: Link | None, head: Link | None) -> bool:
    return link is not None and (head is None or link.place > head.place)


def _records(payload: bytes) -> list[dict[str, Any]]:
    """The message's own record, and any that it unseals."""
    record = from_json(payload, allow_inf_nan=False)
    records = [record, *record.pop("unsealed", ())]
    for each in records:
        text = json.dumps(each, allow_nan=False)
        if not isinstance(each.get("type"), str) or each["type"] in TYPES:
            RECORD.validate_json(text, strict=True)
    return records


def _known(record: dict[str, Any]) -> bool:
    if record["type"] == "coup":
        return set(record["settlement"]) <= set(Wager)
    return record["kind"] in set(Kind) if record["type"] == "misdeal" else record["type"] in TYPES
