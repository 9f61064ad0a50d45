"""Write, then show: a state exists for the rest of the daemon only once its events are on the disk."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from controller.daemon import clock
from controller.daemon.facts import Facts
from controller.daemon.inbox import Arrival
from controller.game.events import Event
from controller.game.inputs import Button, Pressed, Recovered, Stalled, Started
from controller.game.play.state import State
from controller.game.play.turn import Refused
from controller.game.step import step
from controller.journal import history
from controller.journal.entry import GENESIS, Damaged, Entry, Stamp, chained, iso_time
from controller.journal.store import Journal, Unusable
from controller.journal.writer import Writer
from controller.problem import Problem

KEY_TURNS = (Pressed(Button.ACCEPT), Pressed(Button.VOID))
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
        self.facts = Facts()
        self.seq = 0
        self.last_frame: Entry | None = None
        self.problem: str | None = None
        self.journal: Journal | None = None
        self._writer = writer
        self.hash = GENESIS
        self._backlog: list[Arrival] = []
        self._dropped = False
        self._in_doubt = 0  # how many of the backlog were in the commit that failed
        self._fault_began = self._fault_after = 0  # its uptime, and the last entry before it

    def record(self, arrivals: Sequence[Arrival]) -> list[Recorded]:
        """Judges and commits, each command by itself. If the disk fails, what was heard waits for `retry`."""
        recorded = []
        for _, together in groupby(arrivals, lambda arrival: arrival.reply):
            recorded += self._record(list(together))
        return recorded

    def _record(self, arrivals: Sequence[Arrival]) -> list[Recorded]:
        if self.problem:
            self._keep(arrivals)
            return []
        try:
            return self._commit(arrivals)
        except Unusable as error:
            self.problem = str(error)
            self._fault_began, self._fault_after = arrivals[0].stamp.uptime, self.seq
            self._keep(arrivals)
            self._in_doubt = len(self._backlog)
            return []

    def retry(self, now: Stamp | None = None) -> list[Recorded]:
        problem, now = self.problem, now or clock.now()
        assert problem is not None
        try:
            seq = self.seq if self.journal else None
            self._open()
            if seq is not None and self.seq != seq:  # the commit that failed reached the disk after all
                del self._backlog[: self._in_doubt]
            self._in_doubt = len(self._backlog)
            heard = self.seq and not all(isinstance(each.happened, Started) for each in self._backlog)
            untimed = [Arrival(now, Stalled())] if heard else []  # no timer ran meanwhile
            recovered = Recovered(problem, self._dropped, now.uptime - self._fault_began, self._fault_after)
            recorded = self._commit([*untimed, *self._backlog, Arrival(now, recovered)])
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
        if reply := arrivals[0].reply:
            reply(f"{self.problem} Then see `shoectl log`, and give the command again.")
            return
        for arrival in arrivals:
            if arrival.happened in KEY_TURNS:
                continue  # the displays show the fault, and name no coup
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
        self.journal = journal
        return journal

    def _commit(self, arrivals: Sequence[Arrival]) -> list[Recorded]:
        journal = self.journal or self._open()
        state, seq, previous, frame = self.state, self.seq, self.hash, self.last_frame
        recorded, entries = [], []
        for arrival in arrivals:
            try:
                happened = self.facts.added(arrival, state, frame, journal)
                state, events = step(state, happened)
            except (Refused, Damaged) as refusal:
                if arrival.reply:
                    arrival.reply(str(refusal))
                    return []
                continue
            seq += 1
            entry = chained(seq, previous, arrival.stamp, happened, arrival.raw, events)
            previous, frame = entry.hash, entry if entry.raw else frame
            entries.append(entry)
            recorded.append(Recorded(arrival, state, events))
        if entries:
            self._writer.append(entries)
        self.state, self.seq, self.hash, self.last_frame = state, seq, previous, frame
        return recorded
