"""Finding the few entries of a kind among millions, in statements short enough not to hold the table up.

An entry that is damaged is passed over. The survey is what names it.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from controller.game.events import Held
from controller.journal import index
from controller.journal.chain import checked
from controller.journal.entry import Damaged, Entry
from controller.journal.store import Journal

STRIDE = 20_000  # entries that one statement looks through

Kinds = frozenset[type]


def having(*kinds: type) -> Kinds:
    """An entry's input, or one of its events, is of one of these classes.

    Unless all are in `index.KINDS`, each entry is read in turn. That suits only what comes in every coup.
    """
    return frozenset(kinds)


def backwards(journal: Journal, kinds: Kinds, before: int) -> Iterator[Entry]:
    return find(journal, kinds, range(journal.first_seq(), before), step=-1)


def first_of(journal: Journal, kinds: Kinds, span: range) -> Entry | None:
    return next(find(journal, kinds, span), None)


def last_of(journal: Journal, kinds: Kinds, span: range) -> Entry | None:
    return next(find(journal, kinds, span, step=-1), None)


def first_with(journal: Journal, *kinds: type, after: int = 0) -> Entry | None:
    span = span_of(journal)
    return first_of(journal, having(*kinds), range(max(span.start, after + 1), span.stop))


def shoes_with_holds(journal: Journal) -> set[int]:
    """All that have a closed coup with no result, and perhaps others."""
    span, unfiled = span_of(journal), index.unfiled(journal)
    older = find(journal, having(Held), range(span.start, min(unfiled + 1, span.stop)))
    shoes = {event.shoe for entry in older for event in entry.caused() if isinstance(event, Held)}
    if unfiled < span.stop:
        shoes.update(shoe for (shoe,) in journal.query("SELECT DISTINCT shoe FROM held"))
    return shoes


def span_of(journal: Journal, shoe: int | None = None) -> range:
    """The numbers of the entries that the journal now holds, or of those made while a shoe was in play."""
    try:
        last = journal.last_seq()
    except Damaged:  # no shoe is as long as a stride
        last = STRIDE
        with suppress(Damaged):
            last += max(journal.where_shoes_open(1), default=0)
    if shoe is None:
        return range(journal.first_seq(), last + 1) if last else range(0)
    stretch = journal.stretch(shoe)
    return range(stretch.first, min(stretch.last, last + 1)) if shoe in stretch.shoes else range(0)


def find(journal: Journal, kinds: Kinds, span: range, step: int = 1) -> Iterator[Entry]:
    """With a `step` of -1, newest first. It looks no further than it is asked to."""
    for first in span[::STRIDE][::step]:
        stride = range(first, min(first + STRIDE, span.stop))
        try:
            likely: Iterable[int] = sorted(_likely(journal, kinds, stride))[::step]
        except Damaged:
            likely = stride[::step]
        for seq in likely:
            with suppress(Damaged):
                for entry in journal.select("WHERE seq = ?", seq):
                    if not kinds.isdisjoint(map(type, (entry.happened(), *entry.caused()))):
                        yield checked(journal, entry)


def _likely(journal: Journal, kinds: Kinds, stride: range) -> set[int]:
    if not kinds <= index.KINDS.keys():
        among = "entries WHERE 1"
    elif stride.start > (unfiled := index.unfiled(journal)):
        among = f"kinds WHERE kind IN ({', '.join(repr(index.KINDS[kind]) for kind in kinds)})"
    elif stride.stop > unfiled + 1:
        older, newer = range(stride.start, unfiled + 1), range(unfiled + 1, stride.stop)
        return _likely(journal, kinds, older) | _likely(journal, kinds, newer)
    else:  # formats 1 and 2, whose text will never change, gave each name as the first item of a list
        columns = {index.KINDS[kind]: "input" if kind in index.INPUTS else "events" for kind in kinds}
        named = " OR ".join(f"""instr({column}, '["{name}"')""" for name, column in columns.items())
        among = f"entries WHERE ({named})"
    rows = journal.query(f"SELECT seq FROM {among} AND seq >= ? AND seq < ?", stride.start, stride.stop)
    return {seq for (seq,) in rows if isinstance(seq, int)}
