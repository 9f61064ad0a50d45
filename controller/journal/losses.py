"""What a rebuilt journal lacks: how far the old one went, and the same in words."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from controller.game import events as ev
from controller.journal.entry import Entry, entries_named, iso_time
from controller.journal.search import backwards, find, having, span_of
from controller.journal.store import Journal
from controller.journal.tail import Mark, lost_tail
from controller.problem import Problem

SPARE_SHOES, SHOE_MS = 100, 10 * 60_000  # a real shoe lasts about an hour
SPARE_ENTRIES, MONTH_MS = 1_000_000, 30 * 86_400_000  # a busy table makes some 25,000 entries a day
_CLOSES = having(ev.Settled, ev.Voided, ev.Held)


class Reach(NamedTuple):
    """The last entry and the last shoe that the old journal had. None if nothing says."""

    seq: int | None = None
    shoe: int | None = None


def reach_of(path: Path, saved: int) -> Reach:
    """`saved` is the last entry that could be saved."""
    mark = Mark.of(path)
    if mark.stopped and mark.seq >= saved:
        return Reach(mark.seq, mark.shoe)
    with suppress(Problem), Journal.read(path, cut_short=True) as journal:
        witnessed = mark.seq or journal.query("PRAGMA journal_mode") != [("wal",)]
        if witnessed and mark.seq <= saved == journal.last_seq() and not lost_tail(journal):
            with suppress(Problem):
                return Reach(saved, journal.shoes().stop - 1)
            return Reach(saved)
    return Reach()


def unused_seq(saved: int, elapsed: int) -> int:
    """A number that the table cannot have reached in `elapsed` ms. So no lost event's id is used again."""
    return (saved // SPARE_ENTRIES + 2 + elapsed // MONTH_MS) * SPARE_ENTRIES + 1


def unused_shoe(used: int, elapsed: int) -> int:
    return used + SPARE_SHOES + elapsed // SHOE_MS


def gap_in_words(journal: Journal, gap: range) -> str:
    after = _first_close(backwards(journal, _CLOSES, gap.start))
    before = _first_close(find(journal, _CLOSES, range(gap.stop, span_of(journal).stop)))
    sides = [f"{word} {close}" for word, close in (("after", after), ("before", before)) if close]
    named = entries_named(gap.start, gap.stop - 1).capitalize()
    where = f": {' and '.join(sides)}" if sides else ""
    return f"{named} lost, with any coup or ruling there{where}."


def end_in_words(journal: Journal, head: Entry | None) -> str:
    if head is None:
        return "No entry could be saved."
    close = _first_close(backwards(journal, _CLOSES, head.seq + 1))
    last = f" The last coup that was saved is {close}." if close else ""
    return f"Whatever came after entry {head.seq}, at {iso_time(head.time)}, was lost.{last}"


def _first_close(entries: Iterable[Entry]) -> str | None:
    for event in (event for entry in entries for event in entry.caused()):
        if isinstance(event, ev.Held) or (isinstance(event, ev.Settled | ev.Voided) and event.revision == 1):
            return f"shoe {event.shoe} coup {event.coup}"
    return None
