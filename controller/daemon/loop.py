"""The table loop: take what has arrived, record it, show it."""

import logging
import time
from collections.abc import Callable, Sequence

from controller.daemon import clock
from controller.daemon.inbox import Arrival, Inbox
from controller.daemon.notify import Notifier
from controller.daemon.ports import DisplayPort, LampPort
from controller.daemon.recorder import Recorded, Recorder
from controller.daemon.status import Snapshot, StatusBoard
from controller.game.events import Closed, Opened
from controller.game.inputs import Connected, Disconnected, Elapsed, Recovered, Started, Timer
from controller.game.play.timers import Wait, waits
from controller.game.view.show import lamps, view
from controller.journal.records import record_of
from controller.journal.writer import Writer
from controller.reports.lines import line_of

RETRY_SECONDS = 1.0

log = logging.getLogger(__name__)


class Loop:
    def __init__(
        self,
        inbox: Inbox,
        writer: Writer,
        lamp_port: LampPort,
        displays: Sequence[DisplayPort],
        status: StatusBoard,
    ) -> None:
        self._inbox, self._writer, self._lamps, self._displays = inbox, writer, lamp_port, displays
        self._status = status
        self._recorder = Recorder(writer)
        self._systemd = Notifier()
        self._timers: dict[Timer, tuple[Wait, float]] = {}
        self._retry_at: float | None = None
        self._reader_problem: str | None = None

    def start(self, started: Started) -> None:
        """Resumes from the journal, and shows where the table stands."""
        self._show(self._recorder.record([Arrival(clock.now(), started)]))

    def run(self, listen: Callable[[bytes], None]) -> None:
        """Until the inbox closes. `listen` starts the reader, given the last frame that is on record."""
        recorder = self._recorder
        self._systemd.send("READY=1")
        while recorder.problem and not self._inbox.closed:
            self._turn()
        listen(recorder.last_frame.raw if recorder.last_frame else b"")
        while not self._inbox.closed:
            self._turn()
        self._systemd.send("STOPPING=1")
        self._show(recorder.record(self._inbox.take(0)))

    def _turn(self) -> None:
        deadlines = [self._systemd.feed_at, self._retry_at, *(at for _, at in self._timers.values())]
        first = min((at for at in deadlines if at is not None), default=None)
        if arrivals := self._inbox.take(None if first is None else max(0, first - time.monotonic())):
            self._show(self._recorder.record(arrivals))

        now = time.monotonic()
        if self._retry_at is not None and now >= self._retry_at:
            self._retry_at = now + RETRY_SECONDS
            if recorded := self._recorder.retry():
                self._show(recorded, overtaken=False)
        elif due := [timer for timer, (_, at) in self._timers.items() if now >= at]:
            del self._timers[due[0]]
            self._show(self._recorder.record([Arrival(clock.now(), Elapsed(due[0]))]))
        self._systemd.feed(now)

    def _show(self, recorded: Sequence[Recorded], overtaken: bool = True) -> None:
        """`overtaken`: a result that the same commit has already moved past still gets its moment on the lamps."""
        state, problem = self._recorder.state, self._recorder.problem
        for each in recorded[:-1] if overtaken else ():
            if any(type(event) in (Opened, Closed) for event in each.events):
                self._lamps.show(lamps(each.state))
        self._lamps.show(lamps(state, problem is not None))

        if self._displays:
            shown = view(state, problem is not None)
            for display in self._displays:
                display.show(shown)
        self._tell(recorded)
        self._status.post(
            Snapshot(state, self._recorder.seq, problem, self._reader_problem, self._recorder.last_frame)
        )
        for each in recorded:
            if each.arrival.reply:
                each.arrival.reply(each.events)
        self._set_timers()
        self._writer.tidy()

    def _tell(self, recorded: Sequence[Recorded]) -> None:
        if self._recorder.problem and self._retry_at is None:
            self._announce(logging.ERROR, f"Journal fault. {self._recorder.problem}")
        for arrival, _, events in recorded:
            match arrival.happened:
                case Connected():
                    self._reader_problem = None
                    self._announce(logging.INFO, "Reader connected.")
                case Disconnected(reason):
                    self._reader_problem = reason
                    self._announce(logging.WARNING, f"Reader fault. {reason}")
                case Recovered():
                    self._announce(logging.WARNING, "The journal can be written again.")
            for record in filter(None, map(record_of, events)):
                log.log(logging.INFO if record["type"] == "coup" else logging.WARNING, "%s", line_of(record))

    def _announce(self, level: int, news: str) -> None:
        log.log(level, "%s", news)
        self._systemd.send(f"STATUS={news}")

    def _set_timers(self) -> None:
        now = time.monotonic()
        if self._recorder.problem:
            self._timers, self._retry_at = {}, self._retry_at or now + RETRY_SECONDS
            return
        running, self._retry_at = self._timers, None
        self._timers = {
            timer: running[timer]
            if timer in running and running[timer][0] == wait
            else (wait, now + wait.seconds)
            for timer, wait in waits(self._recorder.state).items()
        }
