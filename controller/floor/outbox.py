"""A journal as a chain of messages. The same journal gives the same messages, wherever the reading starts."""

import json
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from controller.floor.messages import Json, Link
from controller.floor.play import Play
from controller.floor.reading import CLOSES
from controller.game.cards import UNSEEN
from controller.game.coup import Status
from controller.game.events import ShoeOpened
from controller.game.inputs import Salvaged
from controller.game.play.coup import Coup
from controller.game.play.state import State
from controller.journal.entry import Damaged, Entry, making_sense
from controller.journal.records import record_of, stamped
from controller.journal.store import BATCH, LAST, Journal
from controller.journal.survey import MISSING, Fault, survey
from controller.problem import Problem

SEALED = "Sealed until the coup is closed."
REASON_SEALED = "The reason stays on the table until the shoe has ended."
MOST_UNSEALED = 8  # in one message; any more go with the next


class Letter(NamedTuple):
    link: Link
    payload: str


class Replaced(Problem):
    """The journal no longer holds the last entry that was read from it."""


class Outbox:
    """It has the journal open for a few statements at a time, never between two calls."""

    def __init__(self, path: Path, table: str, first: int) -> None:
        """`first` is an entry that opens a shoe, or the journal's first."""
        self.play = Play()
        self.head: Link | None = None
        self.behind = True
        self.begins = 0
        self.left_out: list[str] = []
        self._path, self._table, self._first = path, table, first
        self._last: Entry | None = None
        self._sealed: list[Json] = []  # whole, and waiting for their coup to close
        self._reasons: list[Json] = []  # rulings, waiting for the shoe to end
        self._ended: list[Json] = []  # those of the last shoe
        self._recovered = False  # the last entry was a recovery, so this is its note

    @classmethod
    def at(cls, path: Path, table: str, seq: int, with_ages: bool = False) -> Self:
        """Makes an outbox that reads entry `seq` next, and knows the record before it, if there is one.

        With `with_ages`, it reads back far enough to know when each coup that is still held went wrong.
        """
        with suppress(OSError):  # Journal.read will explain it
            if not path.exists():
                raise Problem(
                    f"There is no journal at {path} yet. If the table is running, check journal.path."
                )
            if not path.stat().st_size:  # a new table locks its file before it writes to it
                raise _not_begun(path)
        before, known = seq, 0
        while True:
            with Journal.read(path) as journal:
                if not journal.where_shoes_open(1):
                    raise _not_begun(path)
                earliest = journal.first_seq()
                sql = (
                    "SELECT seq FROM entries WHERE opens IS NOT NULL AND +seq < ? ORDER BY opens DESC LIMIT 1"
                )
                ((start,),) = journal.query(sql, before) or [(earliest,)]
                if with_ages and (held := _shoes_held_at(journal, start)):
                    start = journal.stretch(min(held)).first
            outbox, before = cls(path, table, start), start
            while outbox.behind:
                outbox.read(seq - 1)
            outbox.behind = True
            known += 1  # it must know two shoes, because the last shoe's reasons are sent in this one
            if (outbox.head and known > 1) or start <= earliest:
                return outbox

    def read(self, last: int = LAST) -> list[Letter]:
        """The messages of the next few hundred entries. It goes past damage, and notes that in `left_out`."""
        known = self._last
        with Journal.read(self._path) as journal:
            with suppress(Damaged):
                if known and journal.select("WHERE seq = ?", known.seq) != [known]:
                    raise Replaced(f"{self._path} has been replaced.")
            found = list(islice(survey(journal, known.seq + 1 if known else self._first, last), BATCH))
            self.begins = journal.first_seq()
        self.behind = len(found) == BATCH
        letters = []
        for entry in found:
            if isinstance(entry, Fault):
                self._lose_track(None if entry.fate == MISSING else str(entry))
                continue
            self._last = entry
            try:
                with making_sense(entry):
                    letters += self._letters(entry)
            except Damaged as damage:
                self._lose_track(damage.what)
        return letters

    def _lose_track(self, damage: str | None) -> None:
        """Until a shoe opens, records are sent with no knowledge of the table."""
        self.play = Play()
        if damage and damage not in self.left_out:
            self.left_out.append(damage)

    def _letters(self, entry: Entry) -> list[Letter]:
        events = self.play.read(entry)
        self.play.follow(events, entry.time)
        if entry.opens:  # a reading that starts two shoes back knows of no older ones
            self._sealed, self._reasons, self._ended = [], [], self._reasons
        records = filter(None, (record_of(event, public=True) for event in events))
        letters = [
            self._letter(
                {**stamped(record, self._table, entry), "part": part, "hash": entry.hash.hex()}, entry
            )
            for part, record in enumerate(records)
        ]
        self._recovered = bool(entry.opens) and isinstance(entry.happened(), Salvaged)
        return letters

    def _letter(self, whole: Json, entry: Entry) -> Letter:
        state = self.play.state
        whole = _masked(whole, state) | {"sealed": False}
        sent = _as_may_be_sent(whole, state.coup, entry)
        link = Link(seq=entry.seq, part=whole["part"], id=_id(sent))
        chain: Json = {"id": link.id, "previous": self.head and self.head.model_dump()}
        self.head, mid_coup = link, sent["sealed"]
        unsealed = _taken(self._ended, MOST_UNSEALED)
        if whole["type"] == "ruling" and not (whole["key_switch"] or self._recovered):
            self._reasons.append(whole | chain)
            whole, sent = _without_reason(whole), _without_reason(sent)
        if mid_coup:
            self._sealed.append(whole | chain)
        else:
            unsealed += _taken(self._sealed, MOST_UNSEALED - len(unsealed))
        more = {"unsealed": unsealed} if unsealed else {}
        return Letter(link, json.dumps(sent | chain | more, ensure_ascii=False))


def _taken(waiting: list[Json], most: int) -> list[Json]:
    taken, waiting[:most] = waiting[:most], []
    return taken


def _shoes_held_at(journal: Journal, opening: int) -> list[int]:
    with suppress(Damaged):
        for entry in journal.select("WHERE seq = ?", opening):
            return [c.shoe for event in entry.caused() if type(event) is ShoeOpened for c in event.waiting]
    return []


def _not_begun(path: Path) -> Problem:
    return Problem(f"{path} has no shoe in it yet. Waiting for the table to start.")


def _begun(coup: Coup) -> bool:
    return coup.status is Status.OPEN or bool(coup.draws or coup.strays)


def _masked(whole: Json, state: State) -> Json:
    """Format 1 stored the cards of a secret coup in its rulings. If the state is lost, any coup may be secret."""
    coup = state.find(whole["shoe"], whole["coup"])
    if whole["type"] != "ruling" or (state.shoe.number and not (coup and coup.veiled)):
        return whole
    return whole | {
        when: whole[when] | {side: [UNSEEN] * len(whole[when][side]) for side in ("player", "banker")}
        for when in ("before", "after")
    }


def _without_reason(ruling: Json) -> Json:
    """A reason is free text, so it may name any card."""
    return ruling | {"reason": REASON_SEALED, "hash": None, "sealed": True}


def _as_may_be_sent(whole: Json, unclosed: Coup, entry: Entry) -> Json:
    """The hash is sealed too, because somebody could find a card by hashing each of the 52 in turn."""
    about_it = (whole["shoe"], whole["coup"]) == (unclosed.shoe, unclosed.number)
    if not unclosed.shoe:  # which coup is open is not known, and only a close says that none is
        about_it = whole["type"] not in CLOSES or entry.rules_on is not None
    if not (about_it or _begun(unclosed)):
        return whole
    sent = whole | {"hash": None, "sealed": True}
    if about_it and whole["type"] == "misdeal":
        sent["message"] = SEALED
    elif about_it and whole["type"] == "ruling":
        sent["reason"] = SEALED
        for when in ("before", "after"):
            sent[when] = whole[when] | {"player": [], "banker": [], "winner": None}
    return sent


def _id(sent: Json) -> str:
    """It is made only of fields that no later release will change, and of nothing that is sealed."""
    return sha256("{table} {seq} {part} {time} {type} {hash}".format_map(sent).encode()).hexdigest()[:32]
