"""One entry of the journal: an input, what it caused, and its link in the hash chain."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from controller.game.events import Event, Ruled, ShoeOpened
from controller.game.inputs import Input
from controller.journal.encoding import decode_events, decode_input, encode
from controller.problem import Problem

GENESIS = bytes(32)  # the hash before the first entry
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_UNDECODABLE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
_STORED_AS = {
    (int, int, int, int, int, opens, rules_on, bytes, str, str, bytes)
    for opens in (int, type(None))
    for rules_on in (int, type(None))
}


class Damaged(Problem):
    status = 1

    def __init__(self, what: str, path: Path | None = None, advice: str = "") -> None:
        self.what = what
        super().__init__(f"The journal is damaged: {what}.\n{advice or way_out(path)}")


def way_out(path: Path | None) -> str:
    """What to do about a journal that no table will start on."""
    return (
        f"The files of {path or 'the journal'} have not been changed, and are evidence: delete none, and open none "
        "with another program. To play again, stop the table and run: sudo shoectl recover --by NAME"
    )


def listed(faults: Sequence[str]) -> str:
    return faults[0] if len(faults) == 1 else "".join(f"\n- {fault}" for fault in faults)


def entries_named(first: int, last: int) -> str:
    return f"entry {first} was" if first == last else f"entry {first} to entry {last} were"


class Stamp(NamedTuple):
    """When an input arrived. Order never depends on it."""

    time: int  # ms since 1970, UTC
    synced: bool  # the clock had been set from a time server
    boot: int  # names the machine's boot
    uptime: int  # ms since that boot; it never jumps


class Entry(NamedTuple):
    """A row, as stored."""

    seq: int
    time: int
    synced: int
    boot: int
    uptime: int
    opens: int | None  # the shoe that it opens
    rules_on: int | None  # the shoe that its ruling names
    raw: bytes
    input: str
    events: str
    hash: bytes

    def happened(self) -> Input:
        try:
            return decode_input(self.input)
        except _UNDECODABLE:
            raise Damaged(f"the input of entry {self.seq} cannot be read") from None

    def caused(self) -> list[Event]:
        try:
            return decode_events(self.events)
        except _UNDECODABLE:
            raise Damaged(f"the events of entry {self.seq} cannot be read") from None

    @property
    def well_formed(self) -> bool:
        """SQLite lets any column hold any type, and the hash cannot tell 1 from "1"."""
        return tuple(map(type, self)) in _STORED_AS

    @property
    def legible(self) -> bool:
        try:
            self.happened(), self.caused()
        except Damaged:
            return False
        return self.well_formed

    def hash_after(self, previous: bytes) -> bytes:
        return _hash(previous, self)

    def bridges(self, previous: bytes, seal: str) -> bool:
        """Across a gap. A recovery's own entry follows the last that it saved, and any other has a seal."""
        return self.hash_after(previous).hex() in (seal, self.hash.hex())

    def follows(self, previous: bytes) -> bool:
        """Its hash is the one that its fields and the hash before it give."""
        return isinstance(self.raw, bytes) and self.hash == _hash(previous, self)


class making_sense:
    """Around the fold of stored events. A good hash does not prove that a table wrote them."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error and isinstance(error, (AssertionError, *_UNDECODABLE)):
            raise Damaged(f"entry {self._entry.seq} makes no sense where it stands") from None


def _hash(previous: bytes, columns: tuple[Any, ...]) -> bytes:
    seq, time, synced, boot, uptime, opens, rules_on, raw, happened, events = columns[:10]
    shoes = f"{'' if opens is None else opens},{'' if rules_on is None else rules_on}"
    text = f"{seq},{time},{synced},{boot},{uptime},{shoes},{raw.hex()}\n{happened}\n{events}"
    return sha256(previous + text.encode()).digest()


class Content(NamedTuple):
    """The columns that an input and its events fill, wherever in the chain they come to stand."""

    opens: int | None
    rules_on: int | None
    input: str
    events: str

    @classmethod
    def of(cls, happened: Input, events: Sequence[Event]) -> "Content":
        opens = rules_on = None
        for event in events:
            if type(event) is ShoeOpened:
                opens = event.shoe
            elif type(event) is Ruled:
                rules_on = event.shoe
        return cls(opens, rules_on, encode(happened), encode(events))


def chained(seq: int, previous: bytes, stamp: Stamp, raw: bytes, content: Content) -> Entry:
    opens, rules_on, happened, events = content
    time, synced, boot, uptime = stamp
    stored = (seq, time, int(synced), boot, uptime, opens, rules_on, raw, happened, events)
    return Entry._make((*stored, _hash(previous, stored)))


def iso_time(milliseconds: int) -> str:
    return (
        (EPOCH + timedelta(milliseconds=milliseconds))
        .isoformat(timespec="milliseconds")
        .replace("+00:00", "Z")
    )
