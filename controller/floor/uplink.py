"""Follows a table's journal, and publishes it. It only reads, so nothing that it hears can reach the table."""

import logging
import secrets
import time
from contextlib import suppress
from pathlib import Path
from threading import Event

from controller.daemon.client import ask
from controller.floor.broker import Broker
from controller.floor.messages import HEARTBEAT_SECONDS, Json, Link, Status, Topic, Trouble, Wanted
from controller.floor.outbox import Letter, Outbox, Replaced
from controller.floor.play import moment
from controller.journal.feed.bell import Bell
from controller.problem import Problem
from controller.settings.config import Config
from controller.settings.text import read_text

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.1
REFILL = 200  # about this many records answer one request
REFILL_REST_SECONDS = 0.2


class Uplink:
    def __init__(self, config: Config, journal: Path, bookmark_folder: Path, stop: Event) -> None:
        self._table, self._socket = config.table, config.control.socket
        self._journal, self._stop = journal, stop
        self._run = secrets.token_hex(16)
        self._broker = Broker(config.floor, f"shoectl-{config.table.id}-{self._run[:8]}", stop)
        self._bookmark = bookmark_folder / f"{journal.name}.sent"
        self._sent = self._read_bookmark()  # the last record that the broker has taken
        self._sending: list[Letter] = []
        self._outbox: Outbox | None = None
        self._wanted: Wanted | None = None
        self._look_at = self._refill_at = 0.0
        self._problems: dict[str, str] = {}

    def run(self) -> None:
        table = self._table.id
        will = Status(table=table, uplink=self._run, online=False).model_dump_json(exclude_defaults=True)
        with Bell(self._journal) as self._bell:
            topics = [Topic.WANTED.of(table)]
            self._broker.keep_up(topics, self._hear, self._work, (Topic.STATUS.of(table), will))

    def _hear(self, topic: str, payload: bytes, retained: bool) -> None:
        with suppress(ValueError):
            self._wanted = Wanted.model_validate_json(payload[:1024])

    def _work(self) -> None:
        self._publish(Topic.RECORDS, self._sending)  # the last connection may have lost them
        told, beat_at, was_live = None, 0.0, None
        while not self._stop.is_set():
            now = time.monotonic()
            beat = now >= beat_at
            looked = not self._broker.unacknowledged and self._send(now)
            if looked or beat:
                live = self._outbox and self._outbox.play.state.live
                if beat or live != was_live:  # it does not trouble the daemon at each card
                    beat_at, was_live, health = now + HEARTBEAT_SECONDS, live, self._health()
                status = self._status(health)
                if beat or status != told:
                    told = status
                    payload = status.model_copy(update={"time": moment(_now())}).model_dump_json()
                    # At QoS 0 it does not wait behind records, and an old one is never sent again.
                    self._broker.publish(Topic.STATUS.of(status.table), payload, qos=0, retain=True)
            hurry = self._outbox and self._outbox.behind and not self._broker.unacknowledged
            self._broker.wait(0 if hurry else LOOK_SECONDS)

    def _send(self, now: float) -> bool:
        """Call it when the broker has taken all that was sent. True if it looked at the journal."""
        if self._sending:
            self._sent, self._sending = self._sending[-1].link, []
            self._write_bookmark(self._sent)
        behind = self._outbox and self._outbox.behind
        if not (self._bell.rang() or now >= self._look_at or behind or self._wanted):
            return False
        self._look_at = now + self._bell.patience
        try:
            self._sending = self._read()
            self._publish(Topic.RECORDS, self._sending)
            if self._wanted and now >= self._refill_at:
                wanted, self._wanted, self._refill_at = self._wanted, None, now + REFILL_REST_SECONDS
                self._refill(wanted.after)
            if self._outbox and not self._outbox.behind:
                self._note("journal", "")
                if left_out := "; ".join(self._outbox.left_out):
                    self._note("damage", f"The journal is damaged, and these were not sent: {left_out}.")
        except Replaced:
            self._outbox = None
        except Problem as problem:
            self._outbox = self._wanted = None
            self._note("journal", str(problem))
        return True

    def _read(self) -> list[Letter]:
        if self._outbox:
            return self._outbox.read()
        path, table, sent = self._journal, self._table.id, self._sent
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
        """It stops at the head, or the pit would have records that are ahead of the table's status."""
        head = self._outbox and self._outbox.head
        if not head or (after and after.place >= head.place):
            return
        outbox = Outbox.at(self._journal, self._table.id, after.seq if after else 0)
        letters: list[Letter] = []
        while outbox.behind and len(letters) < REFILL:
            letters += [each for each in outbox.read(head.seq) if not after or each.link.place > after.place]
        self._publish(Topic.REFILL, letters)

    def _publish(self, topic: Topic, letters: list[Letter]) -> None:
        for letter in letters:
            self._broker.publish(topic.of(self._table.id), letter.payload, qos=1)

    def _health(self) -> Json:
        """The fields of a `Status` that only the daemon knows."""
        try:
            status = ask(self._socket, {"command": "status"})
        except Problem:
            return {"trouble": Trouble.STOPPED, "warnings": ()}
        faults = tuple(name for name, trouble in status["health"]["displays"].items() if trouble)
        warnings = tuple(status["health"]["warnings"])
        return {"trouble": status["view"]["fault"], "faults": faults, "warnings": warnings}

    def _status(self, health: Json) -> Status:
        table, outbox = self._table, self._outbox
        known = {"table": table.id, "name": table.name, "uplink": self._run, "online": True}
        if not outbox or outbox.behind:
            trouble = Trouble.UNREADABLE if self._problems.get("journal") else Trouble.CATCHING_UP
            return Status.model_validate(known | {"trouble": trouble})
        more: Json = {"time_zone": table.time_zone, "begins": outbox.begins, "head": outbox.head}
        if outbox.left_out and "damage" not in health["warnings"]:
            more["warnings"] = ("damage", *health["warnings"])
        return Status.model_validate(known | health | more | outbox.play.summary(_now()))

    def _read_bookmark(self) -> Link | None:
        try:
            return Link.model_validate_json(read_text(self._bookmark))
        except FileNotFoundError:
            return None
        except (OSError, ValueError, Problem):
            log.warning("%s is damaged or unreadable. Sending every record again.", self._bookmark)
            return None

    def _write_bookmark(self, link: Link) -> None:
        """With no sync, to spare the SD card. If it is lost, records are only sent again."""
        path, fresh = self._bookmark, Path(f"{self._bookmark}.new")
        try:
            fresh.write_text(link.model_dump_json())
            fresh.replace(path)
            self._note("bookmark", "")
        except OSError as error:
            self._note("bookmark", f"Cannot write {path}: {error.strerror}. A restart will resend records.")

    def _note(self, about: str, problem: str) -> None:
        if problem and problem != self._problems.get(about):
            log.warning("%s", problem)
        self._problems[about] = problem


def _now() -> int:
    return time.time_ns() // 1_000_000
