"""Reading entries with their hashes checked, from anywhere in the journal."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from controller.journal.entry import GENESIS, Damaged, Entry, entries_named
from controller.journal.store import Journal


def checked(journal: Journal, entry: Entry) -> Entry:
    """One entry by itself. Damage to the one before it, which may be another shoe's, is not held against it."""
    previous = stored_hash(journal, entry.seq - 1)
    if not entry.well_formed or not (previous is None or entry.follows(previous) or mended(journal, entry)):
        raise Damaged(f"entry {entry.seq} was changed", journal.path)
    return entry


def following(journal: Journal, previous: Entry, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Those that come straight after `previous`."""
    for entry in entries:
        if entry.seq > previous.seq + 1:
            raise Damaged(f"{entries_named(previous.seq + 1, entry.seq - 1)} removed", journal.path)
        if not (entry.well_formed and entry.follows(previous.hash)):
            raise Damaged(f"entry {previous.seq + 1} was changed", journal.path)
        yield (previous := entry)


def stored_hash(journal: Journal, seq: int) -> bytes | None:
    try:
        for (stored,) in journal.query("SELECT CAST(hash AS BLOB) FROM entries WHERE seq = ?", seq):
            return bytes(stored or b"")
        last, hashed = journal.archived() or (0, GENESIS)
    except Damaged:
        return None
    return hashed if seq == last else None


def mended(journal: Journal, entry: Entry) -> bool:
    """It follows the hash that the entry before it ought to have."""
    earlier = stored_hash(journal, entry.seq - 2)
    with suppress(Damaged):
        return earlier is not None and any(
            isinstance(before.raw, bytes) and entry.follows(before.hash_after(earlier))
            for before in journal.select("WHERE seq = ?", entry.seq - 1)
        )
    return False
