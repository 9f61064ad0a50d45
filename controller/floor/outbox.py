"""A journal as a chain of messages. The same journal gives the same messages, wherever the reading starts."""

import json
import re
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Self

from controller.floor.messages import Json, Link
from controller.floor.play import Play
from controller.game.coup import Status
from controller.game.events import ShoeOpened
from controller.game.play.coup import Coup
from controller.game.play.state import State
from controller.journal.entry import Damaged, Entry
from controller.journal.records import record_of, stamped
from controller.journal.store import BATCH, LAST, Journal
from controller.problem import Problem

SEALED = "Sealed until the coup is closed."
MOST_UNSEALED = 8  # in one message; any more go with the next
A_CARD = re.compile(r"\b(?:[2-9TJQKA]|10)[SHDC]\b|\b(?:[2-9tjqk]|10)[shdc]\b")  # "as" and "ah" are words


class Letter(NamedTuple):
    link: Link
    payload: str


class Replaced(Problem):
    """The journal no longer holds the last entry that was read from it."""


class Outbox:
    """It has the journal open for a few statements at a time, never between two calls."""

    def __init__(self, path: Path, table: str, first: int) -> None:
        """`first` is an entry that opens a shoe."""
        self.play = Play()
        self.head: Link | None = None
        self.behind = True
        self.begins = 0
        self._path, self._table, self._first = path, table, first
        self._last: Entry | None = None
        self._sealed: list[Json] = []  # whole, and waiting for their coup to close

    @classmethod
    def at(cls, path: Path, table: str, seq: int, with_ages: bool = False) -> Self:
        """One that will read entry `seq` next, and knows the record before it, if there is any.

        `with_ages`: it also knows when each coup that is still held went wrong.
        """
        with suppress(OSError):  # which reading it will explain
            if not path.exists():
                raise Problem(
                    f"There is no journal at {path} yet. If the table is running, check journal.path."
                )
            if not path.stat().st_size:  # a new table locks its file before it writes to it
                raise _not_begun(path)
        before = seq
        while True:
            with Journal.read(path) as journal:
                earliest = journal.select("WHERE opens IS NOT NULL ORDER BY opens LIMIT 1")
                if not earliest:
                    raise _not_begun(path)
                where = "WHERE opens IS NOT NULL AND +seq < ? ORDER BY opens DESC LIMIT 1"
                start = (journal.select(where, before) or earliest)[0]
                held = [
                    c.shoe for event in start.caused() if type(event) is ShoeOpened for c in event.waiting
                ]
                if held and with_ages:
                    start = journal.opening(min(held)) or earliest[0]
            outbox, before = cls(path, table, start.seq), start.seq
            while outbox.behind:
                outbox.read(seq - 1)
            outbox.behind = True
            if outbox.head or start == earliest[0]:
                return outbox

    def read(self, last: int = LAST) -> list[Letter]:
        """The messages of the next few hundred entries."""
        known = self._last
        with Journal.read(self._path) as journal:
            where = "WHERE seq BETWEEN ? AND ? ORDER BY seq LIMIT ?"
            entries = journal.select(where, known.seq if known else self._first, last, BATCH)
            self.begins = journal.query("SELECT min(seq) FROM entries")[0][0] or 0
        self.behind = len(entries) == BATCH
        if known and (not entries or entries.pop(0) != known):
            raise Replaced(f"{self._path} has been replaced.")
        sound = list(takewhile(self._follows, entries))
        if entries and not sound:
            raise Damaged(f"entry {entries[0].seq} does not follow the one before it")
        self.behind |= len(sound) < len(entries)
        return [letter for entry in sound for letter in self._letters(entry)]

    def _follows(self, entry: Entry) -> bool:
        if self._last and not entry.follows(self._last.hash):
            return False
        self._last = entry
        return True

    def _letters(self, entry: Entry) -> list[Letter]:
        events = entry.caused()
        self.play.follow(events, entry.time)
        state, letters = self.play.state, []
        for part, record in enumerate(filter(None, map(record_of, events))):
            whole: Json = {**stamped(record, self._table, entry), "part": part, "hash": entry.hash.hex()}
            sent = _as_may_be_sent(_masked(whole, state), state.coup)
            link = Link(seq=entry.seq, part=part, id=_id(sent))
            chain: Json = {"id": link.id, "previous": self.head and self.head.model_dump()}
            if sent["sealed"]:
                self._sealed.append(whole | {"sealed": False} | chain)
            elif self._sealed:
                chain["unsealed"] = [_masked(each, state) for each in self._sealed[:MOST_UNSEALED]]
                del self._sealed[:MOST_UNSEALED]
            letters.append(Letter(link, json.dumps(sent | chain, ensure_ascii=False)))
            self.head = link
        if entry.opens:  # a reading that starts here would not know of the others
            self._sealed = [whole for whole in self._sealed if whole["seq"] == entry.seq]
        return letters


def _not_begun(path: Path) -> Problem:
    return Problem(f"{path} has no shoe in it yet. Waiting for the table to start.")


def _begun(coup: Coup) -> bool:
    return coup.status is Status.OPEN or bool(coup.draws or coup.strays)


def _masked(whole: Json, state: State) -> Json:
    """A veiled coup stays secret once closed, but words about it may be older than the veil, or a supervisor's."""
    coup = state.find(whole["shoe"], whole["coup"])
    if not (coup and coup.veiled):
        return whole
    words = {key: A_CARD.sub("??", whole[key]) for key in ("message", "reason") if key in whole}
    hands = {
        when: whole[when] | {side: ["??"] * len(whole[when][side]) for side in ("player", "banker")}
        for when in ("before", "after")
        if when in whole
    }
    return whole | words | hands


def _as_may_be_sent(whole: Json, unclosed: Coup) -> Json:
    """The hash is sealed too: its other ingredients are few enough that a card could be found by trying each."""
    about_it = (whole["shoe"], whole["coup"]) == (unclosed.shoe, unclosed.number)
    if not (about_it or _begun(unclosed)):
        return whole | {"sealed": False}
    sent = whole | {"hash": None, "sealed": True}
    if about_it and whole["type"] == "misdeal":
        sent["message"] = SEALED
    elif about_it and whole["type"] == "ruling":
        sent["reason"] = SEALED
        for when in ("before", "after"):
            sent[when] = whole[when] | {"player": [], "banker": [], "winner": None}
    return sent


def _id(sent: Json) -> str:
    """From fields that no later release will add to, and none that is sealed."""
    return sha256("{table} {seq} {part} {time} {type} {hash}".format_map(sent).encode()).hexdigest()[:32]
