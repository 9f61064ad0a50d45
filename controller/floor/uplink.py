"""Follows a table's journal, and publishes it. It only ever reads: nothing that it hears can reach the table."""

import logging
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, NamedTuple

from controller.daemon.client import ask
from controller.floor.broker import Broker
from controller.floor.messages import HEARTBEAT_SECONDS, Link, Status, Topic, Trouble, Wanted
from controller.floor.outbox import Letter, Outbox, Replaced
from controller.floor.play import moment
from controller.problem import Problem
from controller.settings.config import Config
from controller.settings.floor import Floor
from controller.settings.text import read_text

if TYPE_CHECKING:
    from paho.mqtt.client import MQTTMessage

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.1
SYNC_SECONDS = 1.0  # a commit changes the files at once, but can be read only when it is on the disk
REFILL = 200  # about this many records answer one request
REFILL_REST_SECONDS = 0.2


class Source(NamedTuple):
    table: str
    name: str
    journal: Path
    socket: Path
    bookmark: Path  # the last record that the broker took. Without it, all are sent again.
    time_zone: str = "UTC"

    @classmethod
    def of(cls, config: Config, journal: Path, bookmark_folder: Path) -> "Source":
        table, bookmark = config.table, bookmark_folder / f"{journal.name}.sent"
        return cls(table.id, table.name, journal, config.control.socket, bookmark, table.time_zone)


class Uplink:
    def __init__(self, source: Source, floor: Floor, stop: Event) -> None:
        self._source, self._stop = source, stop
        self._run = secrets.token_hex(16)
        self._broker = Broker(floor, f"shoectl-{source.table}-{self._run[:8]}", stop)
        self._outbox: Outbox | None = None
        self._sending: list[Letter] = []
        self._sent = self._read_bookmark()
        self._wanted: Wanted | None = None
        self._files: list[tuple[int, int, int]] = []
        self._look_until = self._refill_at = 0.0
        self._problems: dict[str, str] = {}

    def run(self) -> None:
        table = self._source.table
        will = Status(table=table, uplink=self._run, online=False).model_dump_json(exclude_defaults=True)
        self._broker.keep_up([Topic.WANTED.of(table)], self._hear, self._work, (Topic.STATUS.of(table), will))

    def _hear(self, message: "MQTTMessage") -> None:
        with suppress(ValueError):
            self._wanted = Wanted.model_validate_json(message.payload[:1024])

    def _work(self) -> None:
        self._publish(Topic.RECORDS, self._sending)  # what the last connection left in doubt
        told: object = None
        health: dict[str, Any] = {}
        beat_at, connected = 0.0, None
        while not self._stop.is_set():
            now = time.monotonic()
            beat = now >= beat_at
            read = not self._broker.unacknowledged and self._send(now, beat)
            if read or beat:
                linked = self._outbox and self._outbox.play.state.live
                if beat or linked != connected:
                    beat_at, connected, health = now + HEARTBEAT_SECONDS, linked, self._health()
                status = self._status(health)
                if beat or status != told:
                    told = status
                    payload = status.model_copy(update={"time": moment(_now())}).model_dump_json()
                    # At QoS 0 it need not queue behind records, and is never sent again once stale.
                    self._broker.publish(Topic.STATUS.of(status.table), payload, qos=0, retain=True)
            hurry = read and self._outbox and self._outbox.behind and not self._broker.unacknowledged
            self._broker.wait(0 if hurry else LOOK_SECONDS)

    def _send(self, now: float, beat: bool) -> bool:
        """Called when the broker has taken all that was sent. True if it looked at the journal."""
        if self._sending:
            self._sent, self._sending = self._sending[-1].link, []
            self._write_bookmark(self._sent)
        if (files := self._stat()) != self._files:
            self._files, self._look_until = files, now + SYNC_SECONDS
        if not (beat or self._wanted or now < self._look_until or (self._outbox and self._outbox.behind)):
            return False
        try:
            self._sending = self._read()
            self._publish(Topic.RECORDS, self._sending)
            if self._wanted and now >= self._refill_at:
                wanted, self._wanted, self._refill_at = self._wanted, None, now + REFILL_REST_SECONDS
                self._refill(wanted.after)
            if self._outbox and not self._outbox.behind:
                self._note("journal", "")
                left_out = "; ".join(self._outbox.left_out)
                self._note(
                    "damage", left_out and f"The journal is damaged, and these were not sent: {left_out}."
                )
        except Replaced:
            self._outbox, self._look_until = None, now + SYNC_SECONDS
        except Problem as problem:
            self._outbox, self._wanted, self._look_until = None, None, 0.0
            self._note("journal", str(problem))
        return True

    def _stat(self) -> list[tuple[int, int, int]]:
        files = []
        for suffix in ("", "-wal"):
            with suppress(OSError):
                stat = Path(f"{os.path.realpath(self._source.journal)}{suffix}").stat()
                files.append((stat.st_ino, stat.st_size, stat.st_mtime_ns))
        return files

    def _read(self) -> list[Letter]:
        if self._outbox:
            return self._outbox.read()
        path, table, sent = self._source.journal, self._source.table, self._sent
        self._outbox = Outbox.at(path, table, sent.seq if sent else 0, with_ages=True)
        letters = self._outbox.read()
        if sent is None:
            return letters
        links = [letter.link for letter in letters]
        if sent in links:
            return letters[links.index(sent) + 1 :]
        log.warning("%s no longer holds the last record that was sent. Sending all that it has.", path)
        self._outbox = self._sent = None
        return self._read()

    def _refill(self, after: Link | None) -> None:
        """Never past the head, or the pit would hear of a status that is behind its records."""
        head = self._outbox and self._outbox.head
        if not head or (after and after.place >= head.place):
            return
        outbox = Outbox.at(self._source.journal, self._source.table, after.seq if after else 0)
        letters: list[Letter] = []
        while outbox.behind and len(letters) < REFILL:
            letters += [each for each in outbox.read(head.seq) if not after or each.link.place > after.place]
        self._publish(Topic.REFILL, letters)

    def _publish(self, topic: Topic, letters: list[Letter]) -> None:
        for letter in letters:
            self._broker.publish(topic.of(self._source.table), letter.payload, qos=1)

    def _health(self) -> dict[str, Any]:
        """The fields of a `Status` that only the daemon knows."""
        try:
            status = ask(self._source.socket, {"command": "status"})
        except Problem:
            return {"trouble": Trouble.STOPPED}
        fault, parts = status["view"]["fault"], status["health"]["displays"]
        faults = tuple(name for name, trouble in parts.items() if trouble)
        if fault and fault not in list(Trouble):
            fault, faults = None, (fault, *faults)
        return {"trouble": fault, "faults": faults, "warnings": tuple(status["health"].get("warnings", ()))}

    def _status(self, health: dict[str, Any]) -> Status:
        source, outbox = self._source, self._outbox
        known = {"table": source.table, "name": source.name, "uplink": self._run, "online": True}
        if not outbox or outbox.behind:
            trouble = Trouble.UNREADABLE if self._problems.get("journal") else Trouble.CATCHING_UP
            return Status.model_validate(known | {"trouble": trouble})
        more = {"time_zone": source.time_zone, "begins": outbox.begins, "head": outbox.head}
        if outbox.left_out:
            health = health | {"warnings": tuple(dict.fromkeys(("damage", *health.get("warnings", ()))))}
        return Status.model_validate(known | health | more | outbox.play.summary(_now()))

    def _read_bookmark(self) -> Link | None:
        try:
            return Link.model_validate_json(read_text(self._source.bookmark))
        except FileNotFoundError:
            return None
        except (OSError, ValueError, Problem):
            log.warning("%s is damaged or unreadable. Sending every record again.", self._source.bookmark)
            return None

    def _write_bookmark(self, link: Link) -> None:
        path = self._source.bookmark
        fresh = path.with_name(f"{path.name}.new")
        try:
            fresh.write_text(link.model_dump_json())
            fresh.replace(path)
            self._note("bookmark", "")
        except OSError as error:
            self._note(
                "bookmark", f"Cannot write {path}: {error.strerror}. A restart will send records again."
            )

    def _note(self, about: str, problem: str) -> None:
        if problem and problem != self._problems.get(about):
            log.warning("%s", problem)
        self._problems[about] = problem


def _now() -> int:
    return time.time_ns() // 1_000_000
