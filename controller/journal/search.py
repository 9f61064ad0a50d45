"""Finding the few entries of a kind among millions, in statements short enough not to hold the table up."""

from collections.abc import Iterator

from controller.game.inputs import Input
from controller.journal.chain import checked
from controller.journal.entry import Entry
from controller.journal.period import ALWAYS, Period
from controller.journal.store import Journal

STRIDE = 20_000  # entries that one statement looks through


def having(*kinds: type) -> str:
    """The condition that an entry's input, or one of its events, is of one of these classes.

    A person's text cannot pass for one, since its quotes are stored escaped.
    """
    columns = {kind.__name__: "input" if issubclass(kind, Input) else "events" for kind in kinds}
    return " OR ".join(f"""instr({column}, '["{name}"')""" for name, column in columns.items())


def forwards(journal: Journal, condition: str, span: range, period: Period = ALWAYS) -> Iterator[Entry]:
    where = f"WHERE seq >= ? AND seq < ? AND time >= ? AND time < ? AND ({condition}) ORDER BY seq"
    for first in span[::STRIDE]:
        for entry in journal.select(where, first, min(first + STRIDE, span.stop), *period):
            yield checked(journal, entry)


def backwards(journal: Journal, condition: str, before: int) -> Iterator[Entry]:
    """Looks no further than it is asked to."""
    oldest = span_of(journal).start
    while entry := last_of(journal, condition, range(oldest, before)):
        yield entry
        before = entry.seq


def first_of(journal: Journal, condition: str, span: range) -> Entry | None:
    return _one(journal, condition, span, newest=False)


def last_of(journal: Journal, condition: str, span: range) -> Entry | None:
    return _one(journal, condition, span, newest=True)


def first_with(journal: Journal, *kinds: type, after: int = 0) -> Entry | None:
    """The first entry past that number that has one of those classes. Its hash is not checked."""
    return next(
        iter(journal.select(f"WHERE seq > ? AND ({having(*kinds)}) ORDER BY seq LIMIT 1", after)), None
    )


def _one(journal: Journal, condition: str, span: range, newest: bool) -> Entry | None:
    where = f"WHERE seq >= ? AND seq < ? AND ({condition}) ORDER BY seq {'DESC' * newest} LIMIT 1"
    for first in span[::STRIDE][:: -1 if newest else 1]:
        for entry in journal.select(where, first, min(first + STRIDE, span.stop)):
            return checked(journal, entry)
    return None


def span_of(journal: Journal, shoe: int | None = None) -> range:
    """The numbers of the entries that the journal now holds, or of those made while a shoe was in play."""
    ends = "SELECT (SELECT min(seq) FROM entries), (SELECT max(seq) FROM entries)"
    ((first, last),) = journal.query(ends)
    if first is None or shoe is None:
        return range(0) if first is None else range(first, last + 1)
    opening, following = journal.opening(shoe), journal.opening(shoe + 1)
    return range(opening.seq, following.seq if following else last + 1) if opening else range(0)
