"""A place in the feed, which reads on from there."""

import re
from itertools import chain
from pathlib import Path

from controller.journal.chain import checked, following
from controller.journal.entry import Damaged, Entry, entries_named, making_sense
from controller.journal.feed.kinds import FeedEvent
from controller.journal.feed.telling import tell
from controller.journal.gaps import gap_among, on_record
from controller.journal.store import BATCH, Journal
from controller.journal.tail import check_tail
from controller.journal.walk import Walk
from controller.problem import Problem

PRESENT = "present"


class NotAPlace(Problem):
    """What was given is no id, or no shoe."""


class Gone(Problem):
    """The journal does not hold that event, so reading on could leave a gap."""


class Cursor:
    """It has the journal open only during a call, and reads one shoe to find its place."""

    def __init__(self, path: Path, after: str | None = None, shoe: str | None = None) -> None:
        """Just after the event with that id; or else at that shoe's opening; or else at the journal's start."""
        self.behind = True  # `read` may have more at once
        self._path, self._walk = path, Walk()
        self._last: Entry | None = None
        self._passed = 0  # while `_last` is None, it goes on at the first shoe that opens after this entry
        self._unread: list[FeedEvent] = []
        self._tail_checked = False
        with Journal.read(path) as journal:
            try:
                if after is not None:
                    self._find(journal, after.strip().lower())
                elif shoe is not None:
                    self._unread = self._begin(journal, _opening(journal, shoe.strip().lower()))
            except Damaged as damage:
                raise _explained(damage) from None

    def read(self) -> list[FeedEvent]:
        """The events of the next few hundred entries. Damage is raised once all before it has been given."""
        events, self._unread = self._unread, []
        with Journal.read(self._path) as journal:
            try:
                fresh = self._read_into(events, journal)
            except Damaged as damage:
                if not events:
                    raise _explained(damage) from None
                fresh = BATCH
            if not (fresh or events or self._tail_checked):
                check_tail(journal)
                self._tail_checked = True
        self.behind = fresh == BATCH or not self._tail_checked
        return events

    def _read_into(self, events: list[FeedEvent], journal: Journal) -> int:
        """Gives the number of entries read."""
        if self._last is None:
            due = max(self._passed + 1, journal.first_seq())
            if not (first := journal.select("WHERE seq >= ? ORDER BY seq LIMIT 1", due)):
                return 0
            if first[0].seq > due and not on_record(journal, due, first[0].seq - 1):
                raise Damaged(f"{entries_named(due, first[0].seq - 1)} removed")
            events += self._begin(journal, first[0])
        assert self._last
        where = "WHERE seq >= ? ORDER BY seq LIMIT ?"
        try:
            entries = journal.select(where, self._last.seq, BATCH + 1)
            fresh = len(entries) - 1
        except Damaged:  # somewhere among them: go up to it one by one
            entries, fresh = journal.select(where, self._last.seq, 2), BATCH
        seq = self._last.seq
        if entries[:1] != [self._last]:
            if on_record(journal, seq, seq):
                return self._pass(seq)
            raise _gone(journal, self._last.seq, "The last event read")
        try:
            for entry in following(journal, self._last, entries[1:]):
                events += tell(self._walk, entry)
                self._last, seq = entry, entry.seq
        except Damaged:
            if not on_record(journal, seq + 1, seq + 1):
                raise
            return self._pass(seq)
        return fresh

    def _pass(self, seq: int) -> int:
        """A recovery has left a gap, and the rest of that shoe cannot be told."""
        self._last, self._passed, self._walk = None, seq, Walk()
        return BATCH

    def _begin(self, journal: Journal, opening: Entry) -> list[FeedEvent]:
        events = tell(self._walk, checked(journal, opening))
        self._last = opening
        return events

    def _find(self, journal: Journal, wanted: str) -> None:
        if not (parts := re.fullmatch(r"([0-9]{1,18})-[0-9a-f]{16}", wanted)):
            raise NotAPlace("That is not an event's id. Give the `id` of the last event handled, in full.")
        seq = int(parts[1])
        opened = journal.query("SELECT max(seq) FROM entries WHERE opens IS NOT NULL AND +seq <= ?", seq)
        if gap_among(journal, opened[0][0] or journal.first_seq(), seq):
            self._pass(seq)
            return
        # The entry that opens a shoe may first have ended the last one's coup, which takes that shoe to tell.
        for upto in (seq, seq - 1) if journal.select("WHERE seq = ?", seq) else ():
            where = "WHERE opens IS NOT NULL AND +seq <= ? ORDER BY opens DESC LIMIT 1"
            for opening in journal.select(where, upto):
                events = self._replay(journal, opening, seq)
                if wanted in (ids := [event["id"] for event in events]):
                    self._unread = events[ids.index(wanted) + 1 :]
                    return
        raise _gone(journal, seq, f"Event {wanted}")

    def _replay(self, journal: Journal, opening: Entry, seq: int) -> list[FeedEvent]:
        self._walk = Walk()
        later = following(journal, checked(journal, opening), journal.entries(opening.seq + 1, seq))
        for entry in chain([opening], later):
            self._last = entry
            if entry.seq == seq:
                return tell(self._walk, entry)
            with making_sense(entry):
                self._walk.past(self._walk.read(entry))
        return []


def _opening(journal: Journal, shoe: str) -> Entry:
    shoes = journal.shoes()
    number = shoes.stop - 1 if shoe == PRESENT else int(shoe) if re.fullmatch("[0-9]{1,9}", shoe) else 0
    if opening := journal.opening(number):
        return opening
    choice = (
        f"Give one from {shoes[0]} to {shoes[-1]}, or `{PRESENT}`." if shoes else "Start the table first."
    )
    raise NotAPlace(f"The journal has no such shoe. {choice}")


def _gone(journal: Journal, seq: int, what: str) -> Gone:
    # The first entry that is kept may have ended a coup of the last shoe that was dropped.
    if (archived := journal.archived()) and seq <= archived[0] + 1:
        return Gone(
            f"{what} has been archived, and this journal begins at shoe {journal.shoes().start}. "
            "Read on from it in the archive, with --journal; then here after the last id that the archive gave."
        )
    return Gone(
        f"{what} is not in this journal, which has been replaced or restored, or is another table's. "
        "Compare what you hold with `shoectl export`, then start again without an id."
    )


def _explained(damage: Damaged) -> Damaged:
    advice = (
        "The feed stops there. `shoectl verify` names all the damage. "
        "Read that shoe from a backup, and start the feed again from the next shoe."
    )
    return Damaged(damage.what, advice=advice)
