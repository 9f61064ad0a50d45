"""Write, then show: a state exists for the rest of the daemon only once its events are on the disk."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from controller.daemon import clock
from controller.daemon.circumstances import Circumstances
from controller.daemon.foresight import Foresight
from controller.daemon.inbox import Arrival
from controller.daemon.timers import Timers
from controller.game.events import Event
from controller.game.inputs import Button, Frozen, Pressed, Recovered, Started
from controller.game.play.state import State
from controller.game.play.turn import Refused
from controller.game.step import step
from controller.journal import history
from controller.journal.entry import GENESIS, Damaged, Entry, Stamp, chained, iso_time
from controller.journal.store import Journal, Unusable
from controller.journal.writer import Writer
from controller.problem import Problem

NEED_A_DISPLAY = (Pressed(Button.ACCEPT), Pressed(Button.VOID), Pressed(Button.CLEAR))
BACKLOG = 10_000  # inputs kept while the journal cannot be written: some twelve hours of play


class Recorded(NamedTuple):
    arrival: Arrival
    state: State
    events: list[Event]


class Lost(Problem):
    status = 1


class Recorder:
    def __init__(self, writer: Writer) -> None:
        self.state = State()
        self.circumstances = Circumstances()
        self.timers = Timers({})
        self._foresight = Foresight(self.state)
        self.seq = 0
        self.last_frame: Entry | None = None
        self.problem: str | None = None
        self.journal: Journal | None = None
        self._writer = writer
        self.hash = GENESIS
        self._backlog: list[Arrival] = []
        self._dropped = False
        self._in_doubt = 0  # how many of the backlog were in the commit that failed
        self._timers_in_doubt = self.timers  # as that commit would have left them
        self._fault_began = self._fault_after = 0  # its uptime, and the last entry before it

    def record(self, arrivals: Sequence[Arrival]) -> list[Recorded]:
        """Judges and commits, each command by itself. If the disk fails, what was heard waits for `retry`."""
        recorded = []
        for reply, group in groupby(arrivals, lambda arrival: arrival.reply):
            together = list(group)
            if reply:  # its refusal must not undo a timer
                recorded += self.elapse(together[0].stamp)
            recorded += self._record(together, together[0].stamp)
        return recorded

    def look_ahead(self) -> None:
        """Call it after the lamps, not before."""
        if self._foresight.state is not self.state:
            self._foresight = Foresight(self.state)

    def elapse(self, now: Stamp) -> list[Recorded]:
        return self._record([], now) if self.timers.elapsed_by(now) else []

    def _record(self, arrivals: Sequence[Arrival], now: Stamp) -> list[Recorded]:
        if self.problem:
            self._keep(arrivals)
            return []
        try:
            return self._commit(arrivals, now)
        except Unusable as error:
            self.problem = str(error)
            self._fault_began, self._fault_after = now.uptime, self.seq
            self._keep(arrivals)
            self._in_doubt = len(self._backlog)
            self._keep(self.unseen_prompts(now))
            return []

    def unseen_prompts(self, now: Stamp) -> list[Arrival]:
        """The displays stand still. If the dealer needs them to know what a card is for, that is a freeze."""
        return [Arrival(now, Frozen())] if self.state.needs_the_display else []

    def retry(self, now: Stamp | None = None) -> list[Recorded]:
        problem, now = self.problem, now or clock.now()
        assert problem is not None
        try:
            seq = self.seq if self.journal else None
            self._open()
            if seq is not None and self.seq != seq:  # the commit that failed reached the disk after all
                self.timers = self._timers_in_doubt
                waiting = self._backlog[self._in_doubt :]
                self._backlog = [*self.unseen_prompts(waiting[0].stamp if waiting else now), *waiting]
            self._in_doubt = len(self._backlog)
            recovered = Recovered(problem, self._dropped, now.uptime - self._fault_began, self._fault_after)
            recorded = self._commit([*self._backlog, Arrival(now, recovered)], now)
        except Unusable:
            return []
        self.problem, self._backlog, self._dropped = None, [], False
        return recorded

    def finish(self, now: Stamp) -> None:
        """At a stop: one last try to write what is waiting. Raises `Lost` if that fails."""
        if not self.problem or self.retry(now):
            return
        if all(isinstance(each.happened, Started) for each in self._backlog):
            return
        state, coups = self.state, dict[str, None]()
        for arrival in self._backlog if state.shoe.number else ():
            with suppress(Refused):
                before, (state, _) = state.coup, step(state, arrival.happened)
                if before.draws or state.coup.draws:
                    coup = before if before.draws else state.coup
                    coups[f"shoe {coup.shoe} coup {coup.number}"] = None
        named = list(coups)
        which = " to ".join(dict.fromkeys(named[:1] + named[-1:])) or "no coup"
        raise Lost(
            f"{self.problem}\nThe table has stopped, and what it heard from {iso_time(self._backlog[0].stamp.time)} "
            f"on is lost. That touches {which}{', and perhaps later coups' if self._dropped else ''}. "
            "No result of it was shown. Have a supervisor enter it from the cards or the video."
        )

    def _keep(self, arrivals: Sequence[Arrival]) -> None:
        if arrivals and (reply := arrivals[0].reply):
            reply(f"{self.problem} Then see `shoectl log`, and give the command again.")
            return
        for arrival in arrivals:
            if arrival.happened in NEED_A_DISPLAY:
                continue  # they show only the fault
            if len(self._backlog) < BACKLOG or (not arrival.raw and len(self._backlog) < 2 * BACKLOG):
                self._backlog.append(arrival)
            else:
                self._dropped = True

    def _open(self) -> Journal:
        journal = self._writer.open()
        head = journal.head()
        if head is None or head.hash != self.hash:
            self.state, self.last_frame = history.resume(journal), history.last_frame(journal)
        self.seq, self.hash = (head.seq, head.hash) if head else (0, GENESIS)
        if not self.journal and head:
            self.circumstances.last_ran(head, self.state)
        self.journal = journal
        return journal

    def _commit(self, arrivals: Sequence[Arrival], now: Stamp) -> list[Recorded]:
        """A timer that had elapsed when an input came goes before it. With no inputs, they elapse up to `now`."""
        journal = self.journal or self._open()
        state, timers, seq, previous, frame = self.state, self.timers, self.seq, self.hash, self.last_frame
        recorded, entries, waiting = [], [], deque(arrivals)
        while waiting or (not arrivals and timers.elapsed_by(now)):
            arrival = timers.elapsed_by(waiting[0].stamp if waiting else now) or waiting.popleft()
            try:
                happened = self.circumstances.added(arrival, state, seq + 1, journal)
                state, events, content = self._foresight.judge(state, happened)
            except (Refused, Damaged) as refusal:
                if arrival.reply:
                    arrival.reply(str(refusal))
                    return []
                continue
            seq, timers = seq + 1, timers.following(state, arrival)
            entry = chained(seq, previous, arrival.stamp, arrival.raw, content)
            previous, frame = entry.hash, entry if entry.raw else frame
            entries.append(entry)
            recorded.append(Recorded(arrival, state, events))
        self._timers_in_doubt = timers
        if entries:
            self._writer.append(entries)
        self.state, self.timers, self.seq, self.hash, self.last_frame = state, timers, seq, previous, frame
        return recorded
