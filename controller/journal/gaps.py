"""The runs of entries that a recovery could not save. They are on record, and so are no longer damage."""

from controller.game.inputs import Salvaged
from controller.journal import index
from controller.journal.search import having, last_of, span_of
from controller.journal.store import Journal


def recorded_gaps(journal: Journal) -> dict[range, str]:
    """Each gap and its seal. The last recovery lists them all, even those of earlier recoveries."""
    if journal.format() < index.SINCE_FORMAT:
        return {}
    entry = last_of(journal, having(Salvaged), span_of(journal))
    if not (entry and isinstance(salvaged := entry.happened(), Salvaged)):
        return {}
    sealed = zip(salvaged.gaps, salvaged.seals, strict=False)
    return {range(first, last + 1): seal for (first, last), seal in sealed}


def on_record(journal: Journal, first: int, last: int) -> bool:
    return any(first in gap and last in gap for gap in recorded_gaps(journal))


def gap_among(journal: Journal, first: int, last: int) -> bool:
    return any(gap.start <= last and first < gap.stop for gap in recorded_gaps(journal))
