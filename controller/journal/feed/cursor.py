"""A place in the feed, which reads on from there."""

import re
from itertools import islice
from pathlib import Path

from controller.journal.entry import Damaged, Entry, making_sense
from controller.journal.feed.kinds import FeedEvent
from controller.journal.feed.telling import tell
from controller.journal.gaps import gap_among, on_record
from controller.journal.store import BATCH, Journal
from controller.journal.survey import MISSING, Fault, survey
from controller.journal.tail import check_tail
from controller.journal.walk import Walk
from controller.problem import Problem

PRESENT = "present"
_AT_DAMAGE = (
    "The feed stops there. `shoectl verify` names all the damage. "
    "Read that shoe from a backup, and start the feed again from the next shoe."
)


class NotAPlace(Problem):
    """What was given is no id, or no shoe."""


class Gone(Problem):
    """The journal does not hold that event, so reading on could leave a gap."""


class Cursor:
    """It has the journal open only during a call, and reads one shoe to find its place."""

    def __init__(self, path: Path, after: str | None = None, shoe: str | None = None) -> None:
        """Just after the event with that id; or else at that shoe's opening; or else at the journal's start."""
        self.behind = True  # `read` may have more at once
        self._path, self._walk = path, Walk()  # a new walk tells nothing until a shoe opens
        self._next = 0  # the entry to read next
        self._last: Entry | None = None
        self._unread: list[FeedEvent] = []
        self._tail_checked = False
        with Journal.read(path) as journal:
            try:
                if after is not None:
                    self._find(journal, after.strip().lower())
                elif shoe is not None:
                    seq = _opening(journal, shoe.strip().lower())
                    self._unread, self._next = self._replay(journal, seq, seq), seq + 1
            except Damaged as damage:
                raise Damaged(damage.what, advice=_AT_DAMAGE) from None

    def read(self) -> list[FeedEvent]:
        """The events of the next few hundred entries. Damage is raised once all before it has been given."""
        events, self._unread = self._unread, []
        with Journal.read(self._path) as journal:
            try:
                more = self._read_into(events, journal)
            except Damaged as damage:
                if not events:
                    raise Damaged(damage.what, advice=_AT_DAMAGE) from None
                more = True
            if not (more or events or self._tail_checked):
                check_tail(journal)
                self._tail_checked = True
        self.behind = more or not self._tail_checked
        return events

    def _read_into(self, events: list[FeedEvent], journal: Journal) -> bool:
        """True if there may be more."""
        found = list(islice(survey(journal, self._next or journal.first_seq()), BATCH))
        # Checked after those are read, so that no archive can make a gap in between.
        if (last := self._last) and journal.select("WHERE seq = ?", last.seq) != [last]:
            if not on_record(journal, last.seq, last.seq):
                raise _gone(journal, last.seq, "The last event read")
            self._last, self._walk = None, Walk()
        for entry in found:
            if isinstance(entry, Entry):
                events += tell(self._walk, entry)
                self._last, self._next = entry, entry.seq + 1
            elif entry.fate == MISSING:  # a recovery has left a gap, and the rest of that shoe cannot be told
                self._walk, self._next = Walk(), entry.last + 1
            else:
                raise Damaged(str(entry))
        return len(found) == BATCH

    def _find(self, journal: Journal, wanted: str) -> None:
        if not (parts := re.fullmatch(r"([0-9]{1,18})-[0-9a-f]{16}", wanted)):
            raise NotAPlace("That is not an event's id. Give the `id` of the last event handled, in full.")
        seq = int(parts[1])
        self._next = seq + 1
        if gap_among(journal, _opening_up_to(journal, seq), seq):
            return
        # The entry that opens a shoe may first have ended the last one's coup, which takes that shoe to tell.
        for upto in (seq, seq - 1) if journal.select("WHERE seq = ?", seq) else ():
            events = self._replay(journal, _opening_up_to(journal, upto), seq)
            if wanted in (ids := [event["id"] for event in events]):
                self._unread = events[ids.index(wanted) + 1 :]
                return
        raise _gone(journal, seq, f"Event {wanted}")

    def _replay(self, journal: Journal, first: int, last: int) -> list[FeedEvent]:
        """Gives the events of the last of these entries."""
        self._walk = Walk()
        for entry in survey(journal, first, last):
            if isinstance(entry, Fault):
                raise Damaged(str(entry))
            if entry.seq == last:
                self._last = entry
                return tell(self._walk, entry)
            with making_sense(entry):
                self._walk.past(self._walk.read(entry))
        return []


def _opening_up_to(journal: Journal, seq: int) -> int:
    sql = "SELECT seq FROM entries WHERE opens IS NOT NULL AND +seq <= ? ORDER BY opens DESC LIMIT 1"
    found = journal.query(sql, seq)
    return int(found[0][0]) if found else journal.first_seq()


def _opening(journal: Journal, shoe: str) -> int:
    shoes = journal.shoes()
    number = shoes.stop - 1 if shoe == PRESENT else int(shoe) if re.fullmatch("[0-9]{1,9}", shoe) else 0
    if opening := journal.opening(number):
        return opening.seq
    fix = f"Give one from {shoes[0]} to {shoes[-1]}, or `{PRESENT}`." if shoes else "Start the table first."
    raise NotAPlace(f"The journal has no such shoe. {fix}")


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
