"""Write, then show: a state exists for the rest of the daemon only once its events are on the disk."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from controller.daemon import clock
from controller.daemon.inbox import Arrival
from controller.game.events import Event
from controller.game.inputs import Connected, Gap, Input, Recovered, Ruling
from controller.game.play.state import State
from controller.game.play.turn import Refused
from controller.game.step import step
from controller.journal import history
from controller.journal.entry import GENESIS, Damaged, Entry, Stamp, chained
from controller.journal.store import Journal, Unusable
from controller.journal.writer import Writer

RECENT_MS = 10_000  # no coup is dealt and paid faster, so a shorter silence cannot hide one
BACKLOG = 10_000  # inputs kept while the journal cannot be written: some twelve hours of play


class Recorded(NamedTuple):
    arrival: Arrival
    state: State
    events: list[Event]


class Recorder:
    def __init__(self, writer: Writer) -> None:
        self.state = State()
        self.seq = 0
        self.last_frame: Entry | None = None
        self.problem: str | None = None
        self.journal: Journal | None = None
        self._writer = writer
        self.hash = GENESIS
        self._backlog: list[Arrival] = []
        self._dropped = False
        self._in_doubt = 0  # how many of the backlog were in the commit that failed

    def record(self, arrivals: Sequence[Arrival]) -> list[Recorded]:
        """Judges and commits. If the disk fails, `problem` says why, and what was heard waits for `retry`."""
        if self.problem:
            self._keep(arrivals)
            return []
        try:
            return self._commit(arrivals)
        except Unusable as error:
            self.problem = str(error)
            self._keep(arrivals)
            self._in_doubt = len(self._backlog)
            return []

    def retry(self) -> list[Recorded]:
        problem = self.problem
        assert problem is not None
        try:
            seq = self.seq if self.journal else None
            self._open()
            if seq is not None and self.seq != seq:  # the commit that failed reached the disk after all
                del self._backlog[: self._in_doubt]
            self._in_doubt = len(self._backlog)
            recorded = self._commit([*self._backlog, Arrival(clock.now(), Recovered(problem, self._dropped))])
        except Unusable:
            return []
        self.problem, self._backlog, self._dropped = None, [], False
        return recorded

    def _keep(self, arrivals: Sequence[Arrival]) -> None:
        for arrival in arrivals:
            if arrival.reply:
                arrival.reply(f"{self.problem} Then see `shoectl log`, and give the command again.")
            elif len(self._backlog) < BACKLOG or (not arrival.raw and len(self._backlog) < 2 * BACKLOG):
                self._backlog.append(arrival)
            else:
                self._dropped = True

    def _open(self) -> Journal:
        journal = self._writer.open()
        head = journal.head()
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
                happened = _with_facts(arrival, state, frame, journal)
                state, events = step(state, happened)
            except (Refused, Damaged) as refusal:
                if arrival.reply:
                    arrival.reply(str(refusal))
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


def _with_facts(arrival: Arrival, state: State, frame: Entry | None, journal: Journal) -> Input:
    """Adds what the game cannot know by itself: how long a silence was, or a coup from an earlier shoe."""
    happened = arrival.happened
    match happened:
        case Connected():
            return replace(
                happened, recent=frame is None or (happened.recent and _recent(frame, arrival.stamp))
            )
        case Gap():
            return Gap(long=not _recent(frame, arrival.stamp))
        case Ruling() if happened.shoe < state.shoe.number and not state.find(happened.shoe, happened.coup):
            if journal.opening(state.shoe.number) is None:  # the journal is behind this very batch
                raise Refused("The shoe is just being changed. Give the ruling again.")
            past = history.coups_of(journal, happened.shoe).get(happened.coup)
            return replace(happened, past=past.kept() if past and past.closed else None)
    return happened


def _recent(frame: Entry | None, now: Stamp) -> bool:
    return frame is None or (frame.boot == now.boot and now.uptime - frame.uptime <= RECENT_MS)
