"""What the pit does with each message. It has no network of its own, and is for one thread at a time.

Each record names the one before it. The last record that the pit has of a table is that table's head.

- A record that follows the head is stored.
- A record from further on shows a gap. The pit drops it, and asks for all after the head.
- Any other new record shows that the table's history has changed. The pit raises an alarm, and goes back to the
  last record that both histories share. Once it knows where they part, it marks its later records as gone.

A second table with the same id looks like a changed history. So the pit decides nothing while two uplinks may be up.
"""

import json
import logging
import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic_core import from_json

from controller.floor.messages import LARGEST, Envelope, Json, Link, Status, Topic, Wanted
from controller.floor.reading import TYPES, Received
from controller.floor.speakers import SILENCE_SECONDS, Speakers
from controller.floor.store import Lost, Store
from controller.floor.telling import coups_gone

log = logging.getLogger(__name__)

MOST_TABLES = 2000
SETTLE_SECONDS = 0.3  # a status may overtake its records
PATIENCE_SECONDS = 3.0
ASKS_AT_ONCE = 4
KEEP_SECONDS = 60  # even an unchanged status is stored this often, so that a restart knows when it was heard

ALARMS = {
    "twins": "Two tables claim this id. Nothing is stored for either until one stops. Give each its own table.id.",
    "history": "Its history has changed: its journal no longer has entry {} as the pit received it. "
    "It may have been restored or replaced. The pit keeps both histories.",
    "archived": "Its journal now begins after entry {}, the last that the pit has. "
    "Any records between that and entry {} are only in the table's archive.",
}


@dataclass
class Watched:
    status: Status | None = None  # the last that told of its play
    heard: float = 0.0  # when that came
    spoke: float = 0.0  # when its uplink was last heard
    slow: float = 0.0  # how far its clock is behind the pit's
    trouble: str | None = None
    online_until: float = 0.0
    behind: bool = False  # the pit lacks some of its records
    ask_at: float = 0.0
    shorter_since: float = math.inf  # since when its status has named a head before the pit's
    speakers: Speakers = field(default_factory=Speakers)


class Pit:
    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self.dropped: Counter[str] = Counter()
        self.unknown = 0  # how many stored records have a word that only a newer table knows
        self._store, self._clock = store, clock
        self.tables = {status.table: Watched(status, heard, heard) for status, heard in store.statuses()}
        for table in self.tables.values():
            if table.status:
                table.speakers.may_be_up(table.status.uplink, clock())
        self.news = set(self.tables)  # tables with a new status or record; whoever shows them clears it

    def online(self, table: Watched) -> bool:
        return self._clock() < table.online_until

    def hear(self, topic: str, payload: bytes, retained: bool = False) -> None:
        *_, name, kind = topic.split("/")
        if len(payload) > LARGEST:
            return self._drop("oversized", topic)
        if name not in self.tables and len(self.tables) >= MOST_TABLES:
            return self._drop("too_many_tables", topic)
        if kind == Topic.STATUS and not payload:  # how MQTT takes a retained message away
            self.tables.pop(name, None)
            self.news.add(name)
            return self._store.forget_status(name)
        try:
            message = (Status if kind == Topic.STATUS else Envelope).model_validate_json(payload)
            records = [] if isinstance(message, Status) else _records(payload)
            familiar = [_familiar(record) for record in records]
        except ValueError:
            return self._drop("malformed", topic)
        if any(table != name for table in (message.table, *(record["table"] for record in records))):
            return self._drop("malformed", topic)
        if name not in self.tables:
            self.tables[name] = Watched()
            self.news.add(name)
        if isinstance(message, Status):
            return self._status(self.tables[name], message, retained)
        return self._record(self.tables[name], message, records, familiar[0])

    def _drop(self, why: str, topic: str) -> None:
        self.dropped[why] += 1
        if math.log10(self.dropped[why]).is_integer():
            log.warning("Dropped a message on %.100r: %s, %d so far.", topic, why, self.dropped[why])

    def _record(self, table: Watched, envelope: Envelope, records: list[Json], familiar: bool) -> None:
        if self._clock() < table.speakers.twins_until:
            return
        store, name, link, previous = self._store, envelope.table, envelope.link, envelope.previous
        head, begins = store.head(name), table.status.begins if table.status else 0
        shoe, coup = records[0].get("shoe"), records[0].get("coup")
        if head and previous != head and not _beyond(previous, head):
            old = not _beyond(link, head)
            if (old and store.has(name, link)) or self._may_be_a_twins(name, table):
                return
            afresh = shoe == 1 and begins <= head.seq  # an archive would have taken the first shoe away
            if previous or old or afresh or store.lost_before(name, link.seq, shoe, link.id):
                self._changed(name, head, previous)
                return
            had = store.coup_of(name, head)
            went = (
                f"The pit may lack coups between shoe {had[0]}, coup {had[1]} and shoe {shoe}, coup {coup}."
            )
            self._alarm(name, "archived", head.seq, link.seq, went=went)
            head = None
        if previous != head:
            self._set_behind(table, True)
            return
        if (alarm := store.unexplained(name)) and not store.stands(name, link):
            returned = None if head else store.lost_before(name, link.seq, shoe, link.id)
            self._parted(name, alarm, head, begins if begins <= link.seq else 0, returned)
        # When it happened, by the pit's clock. The recent list must not miss a table whose own clock is slow.
        at = min(envelope.time.timestamp() + table.slow, time.time())
        for record in records:
            store.add(record, at)
        store.set_head(name, link)
        self.news.add(name)
        self.unknown += not familiar
        table.ask_at = self._clock() + SETTLE_SECONDS
        table.behind = _beyond(table.status.head if table.status else None, link)

    def _may_be_a_twins(self, name: str, table: Watched) -> bool:
        """A record does not name its uplink, but the next status does. If it was no twin's, the pit asks again."""
        count, claimed = table.speakers.count(self._clock()), table.status.head if table.status else None
        return count > 1 or (count == 1 and claimed is not None and self._store.stands(name, claimed))

    def _status(self, table: Watched, status: Status, retained: bool) -> None:
        now, name = self._clock(), status.table
        if not status.online:
            if table.speakers.leave(status.uplink):
                table.online_until = 0.0
            return
        table.online_until, table.trouble = now + SILENCE_SECONDS, status.trouble
        table.speakers.may_be_up(status.uplink, now)
        if not retained:
            table.spoke = time.time()
            if status.time:
                table.slow = table.spoke - status.time.timestamp()
            if table.speakers.hear(status.uplink, now) and not self._store.is_up(name, "twins"):
                self._alarm(name, "twins")
        if status.trouble and not status.shoe:
            return  # its uplink has not read the journal yet
        if retained and table.status and status.time and status.time <= (table.status.time or status.time):
            self._set_behind(table, _beyond(status.head, self._store.head(name)))
            return  # the pit has heard this, or later news
        same = table.status and vars(status) | {"time": None} == vars(table.status) | {"time": None}
        if not same or table.spoke - table.heard > KEEP_SECONDS:
            table.status, table.heard = status, time.time()
            self.news.add(name)
            self._store.set_status(status, table.heard)
        if not retained and now >= table.speakers.twins_until and table.speakers.count(now) == 1:
            self._compare(table, status, now)
        else:
            table.shorter_since = math.inf
        self._set_behind(table, _beyond(status.head, self._store.head(name)))

    def _compare(self, table: Watched, status: Status, now: float) -> None:
        """Finds a journal that ends short of what the pit has."""
        name, head = status.table, self._store.head(status.table)
        archived = head and not status.head and status.begins > head.seq
        returned = None if status.head else self._store.lost_before(name, status.begins, status.shoe)
        if not head or _beyond(status.head, head) or status.head == head or (archived and not returned):
            table.shorter_since = math.inf
        else:
            table.shorter_since = min(table.shorter_since, now)  # one such status may only be late
            strange = status.head and not self._store.has(name, status.head)
            if strange or now - table.shorter_since >= PATIENCE_SECONDS:
                self._changed(name, head, status.head)
        if (alarm := self._store.unexplained(name)) and status.head == self._store.head(name):
            self._parted(name, alarm, status.head, status.begins, returned)

    def _set_behind(self, table: Watched, behind: bool) -> None:
        if behind and not table.behind:
            table.ask_at = self._clock() + SETTLE_SECONDS
        table.behind = behind

    def _changed(self, name: str, head: Link, theirs: Link | None) -> None:
        """`theirs` is a record that the table's journal has now."""
        self._alarm(name, "history", head.seq, went=None)
        self._store.set_head(name, theirs if theirs and self._store.stands(name, theirs) else None)
        table = self.tables[name]
        table.behind, table.ask_at, table.shorter_since = True, self._clock() + SETTLE_SECONDS, math.inf

    def _parted(self, name: str, alarm: int, shared: Link | None, begins: int, returned: Lost | None) -> None:
        """Marks the records after `shared` as gone. Those before entry `begins` were archived, so they stay.

        `returned` is given if a lost journal was put back. Its archived records then stand again.
        """
        after = returned.after if returned else shared.place if shared else (begins, -1)
        went = coups_gone(self._store.mark_gone(name, after, alarm))
        if returned:
            self._store.bring_back(name, returned)
        self._store.explain(name, went)
        self.news.add(name)
        log.warning("Alarm, table %s: %s", name, went)

    def _alarm(self, name: str, kind: str, *entries: int, went: str | None = "") -> None:
        message = ALARMS[kind].format(*entries)
        self._store.raise_alarm(name, kind, message, time.time(), went)
        log.warning("Alarm, table %s: %s", name, message)

    def asks(self) -> list[tuple[str, str]]:
        """Topics and payloads to publish now: a few tables at a time, so that refills leave room for news."""
        now = self._clock()
        due = sorted(
            (table.ask_at, name)
            for name, table in self.tables.items()
            if table.behind and max(table.ask_at, table.speakers.twins_until) <= now < table.online_until
        )[:ASKS_AT_ONCE]
        for _, name in due:
            self.tables[name].ask_at = now + PATIENCE_SECONDS
        return [
            (Topic.WANTED.of(name), Wanted(after=self._store.head(name)).model_dump_json()) for _, name in due
        ]


def _beyond(link: Link | None, head: Link | None) -> bool:
    return link is not None and (head is None or link.place > head.place)


def _records(payload: bytes) -> list[Json]:
    """The message's own record, and any that it unseals."""
    record = from_json(payload, allow_inf_nan=False)
    return [record, *record.pop("unsealed", ())]


def _familiar(record: Json) -> bool:
    """False if a newer table has put a word in it that this pit lacks. Raises ValueError if it is no record."""
    text = json.dumps(record, allow_nan=False)
    if isinstance(record.get("type"), str) and record["type"] not in TYPES:
        return False
    return Received.model_validate_json(text).familiar
