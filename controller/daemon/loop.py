"""The table loop: take what has arrived, record it, show it."""

import logging
from collections.abc import Callable, Sequence
from itertools import groupby

from controller.daemon import clock
from controller.daemon.inbox import Arrival, Inbox
from controller.daemon.notify import Notifier
from controller.daemon.ports import DisplayPort, LampPort
from controller.daemon.pulse import FROZEN_MS
from controller.daemon.recorder import Recorded, Recorder
from controller.daemon.status import Snapshot, StatusBoard
from controller.game.events import Closed, Opened
from controller.game.inputs import Connected, Disconnected, Frozen, Recovered, Started, Timer
from controller.game.view.show import lamps, view
from controller.journal.entry import Stamp
from controller.journal.records import record_of
from controller.journal.writer import Writer
from controller.reports.lines import line_of

RETRY_MS = 1000
TICK_MS = 900  # an idle loop wakes this often, for the watchdog

log = logging.getLogger(__name__)


class Loop:
    """`turn` is all of it, and is told the time. `run` gives it the machine's."""

    def __init__(
        self,
        writer: Writer,
        lamp_port: LampPort,
        displays: Sequence[DisplayPort],
        status: StatusBoard,
        lock_shoe: Callable[[bool], None],
    ) -> None:
        self.recorder = Recorder(writer)
        self.due = 0  # the uptime, in ms, at which it wants its next turn
        self._writer, self._lamps, self._displays, self._status = writer, lamp_port, displays, status
        self._lock_shoe = lock_shoe
        self._systemd = Notifier()
        self._retry_at: int | None = None
        self._reader_problem: str | None = None

    def start(self, started: Started, now: Stamp) -> None:
        """Resumes from the journal, and shows where the table stands."""
        self._show(self.recorder.record([Arrival(now, started)]), now)
        self._plan(now)

    def run(self, inbox: Inbox, listen: Callable[[bytes], None], beat: Callable[[], None]) -> None:
        """Until the inbox closes. `listen` starts the reader, given the last frame that is on record."""
        self._systemd.send("READY=1")
        inbox.watch_for_freezes()
        self._plan(clock.now())
        while self.recorder.problem and not inbox.closed:
            self._wait_and_turn(inbox, beat)
        listen(self.recorder.last_frame.raw if self.recorder.last_frame else b"")
        while not inbox.closed:
            self._wait_and_turn(inbox, beat)
        self._systemd.send("STOPPING=1")
        self._show(self.recorder.record(inbox.take(0)[0]), clock.now())
        self.recorder.finish(clock.now())

    def _wait_and_turn(self, inbox: Inbox, beat: Callable[[], None]) -> None:
        beat()  # for the watchdog
        seconds = (self.due - clock.uptime()) / 1000
        self.turn(*inbox.take(max(0, seconds)))

    def turn(self, arrivals: Sequence[Arrival], now: Stamp) -> None:
        """`arrivals` are all that had come by `now`."""
        recorder = self.recorder
        if now.uptime - self.due > FROZEN_MS and not recorder.problem:  # it has waited for the disk
            arrivals = [*recorder.unseen_prompts(arrivals[0].stamp if arrivals else now), *arrivals]
        if arrivals:
            self._show(recorder.record(arrivals), now)
        if self._retry_at is not None:
            if now.uptime >= self._retry_at:
                self._retry_at = now.uptime + RETRY_MS
                if recorded := recorder.retry(now):
                    self._show(recorded, now, overtaken=False)
        elif recorder.timers.elapsed_by(now):
            self._show(recorder.elapse(now), now)
        self._plan(now)

    def _plan(self, now: Stamp) -> None:
        due = self._retry_at or self.recorder.timers.due or now.uptime + TICK_MS
        self.due = max(now.uptime, min(due, now.uptime + TICK_MS))

    def _show(self, recorded: Sequence[Recorded], now: Stamp, overtaken: bool = True) -> None:
        """`overtaken`: a result that the same commit has already moved past still gets its moment on the lamps."""
        recorder = self.recorder
        state, problem = recorder.state, recorder.problem
        for each in recorded[:-1] if overtaken else ():
            if any(type(event) in (Opened, Closed) for event in each.events):
                self._lamps.show(lamps(each.state))
        self._lamps.show(lamps(state, problem is not None))

        if self._displays:
            shown = view(state, problem is not None)
            for display in self._displays:
                display.show(shown)
        held = state.coup.holds or (state.latest and state.latest.holds)
        self._lock_shoe(bool(held) and not state.by_hand)
        recorder.circumstances.shown(state, recorder.seq, now)
        self._tell(recorded)
        bets_close_at = recorder.timers.due_of(Timer.BETTING)
        self._status.post(
            Snapshot(state, recorder.seq, problem, self._reader_problem, recorder.last_frame, bets_close_at)
        )
        for reply, together in groupby(recorded, lambda each: each.arrival.reply):
            if reply:
                reply([event for each in together for event in each.events])
        self._retry_at = (self._retry_at or now.uptime + RETRY_MS) if problem else None
        self._writer.tidy()
        recorder.look_ahead()

    def _tell(self, recorded: Sequence[Recorded]) -> None:
        if self.recorder.problem and self._retry_at is None:
            self._announce(logging.ERROR, f"Journal fault. {self.recorder.problem}")
        for arrival, _, events in recorded:
            match arrival.happened:
                case Connected() if not self.recorder.state.no_reader:
                    self._reader_problem = None
                    self._announce(logging.INFO, "Reader connected.")
                case Disconnected(reason):
                    self._reader_problem = reason
                    self._announce(logging.WARNING, f"Reader fault. {reason}")
                case Frozen():
                    log.warning("The controller was frozen for a moment. Check the machine's load.")
                case Recovered():
                    self._announce(logging.WARNING, "The journal can be written again.")
            if log.isEnabledFor(logging.WARNING):
                for record in filter(None, map(record_of, events)):
                    level = logging.INFO if record["type"] == "coup" else logging.WARNING
                    log.log(level, "%s", line_of(record))

    def _announce(self, level: int, news: str) -> None:
        log.log(level, "%s", news)
        self._systemd.send(f"STATUS={news}")
