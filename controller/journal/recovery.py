"""Rebuilding a journal that is damaged, emptied or lost, from what is left of it and from backups.

Each entry that is saved keeps its number, its bytes and its hash. One rename puts the new journal in place, and until
then the old files are not changed.
"""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from controller.game.inputs import Action, Input, Ruling, Salvaged
from controller.game.play.state import State
from controller.game.rules import Rules
from controller.game.step import step
from controller.game.values import replace
from controller.journal import drafts, index, losses
from controller.journal.entry import GENESIS, Content, Damaged, Entry, Stamp, chained
from controller.journal.gaps import recorded_gaps
from controller.journal.history import resume
from controller.journal.recount import Recount
from controller.journal.salvage import Remains, sound_entries
from controller.journal.store import Journal, Progress, Unusable, beside
from controller.journal.survey import survey
from controller.journal.tail import Mark
from controller.journal.verify import Head, Verified, check_seal, verify
from controller.journal.walk import passages_among
from controller.journal.writer import INSERT, PRIVATE, InUse, check_files
from controller.problem import Problem

# systemd starts a failing table again and again, and each has the lock briefly.
LOCK_TRIES, LOCK_SECONDS = 30, 0.1
IN_THE_NOTE = 3  # lines of the account


class Order(NamedTuple):
    by: str
    table: str
    rules: Rules
    now: Stamp
    backups: Sequence[Path] = ()
    next_shoe: int | None = None
    proof: str = ""
    mint: str = ""


def recover(path: Path, order: Order, progress: Progress | None = None) -> Salvaged | None:
    """None if the journal is sound, and neither a backup nor the order has anything to add."""
    path = path.resolve()
    with _claimed(path) as lock:
        drafts.drop_side_files_in_evidence(path)  # the last step of a recovery that was killed
        sound = _if_sound(path, os.pread(lock, 72, 0), progress)
        as_ordered = sound if sound and order.next_shoe in (None, max(sound.openings)) else None
        if as_ordered and not order.backups:
            return None
        # A table that started on a blank card has begun a history of its own, with nothing in it.
        blank = bool(order.backups and sound and not sound.results and not sound.recoveries)
        try:
            with drafts.draft_for(path) as draft:
                rescue = Rescue(path, order, own=not blank)
                rescue.write(draft)
                if as_ordered and rescue.adds_nothing_to(as_ordered):
                    return None
                salvaged = rescue.finish(draft)
                with Journal.read(draft) as rebuilt:
                    verify(rebuilt, None, progress)
                drafts.put_in_place(draft, path)
        except sqlite3.Error as error:
            raise Unusable(
                f"Cannot write the new journal in {path.parent}: {error}. Nothing was changed. "
                "It needs as much free space as the old one takes."
            ) from None
    return salvaged


@contextmanager
def _claimed(path: Path) -> Iterator[int]:
    """An empty file stands in for a journal that is lost, so that no table begins a new one meanwhile."""
    path.parent.mkdir(0o750, exist_ok=True)
    if lost := not path.exists():
        path.touch(PRIVATE)
    with ExitStack() as stack:
        for tries_left in reversed(range(LOCK_TRIES)):
            try:
                lock = stack.enter_context(drafts.locked(path))
                break
            except InUse:
                if not tries_left:
                    raise InUse("The table is running. Stop it first: sudo systemctl stop shoectl") from None
                time.sleep(LOCK_SECONDS)
        beside(path, "new").unlink(missing_ok=True)
        try:
            yield lock
        finally:
            if lost and not path.stat().st_size:
                path.unlink()


def _if_sound(path: Path, header: bytes, progress: Progress | None) -> Verified | None:
    with suppress(Problem):
        check_files(path, header)
        with Journal.read(path) as journal:
            verified = verify(journal, None, progress)
            resume(journal)
        if verified.openings and Mark.of(path).seq <= verified.head.seq:
            return verified
    return None


class Rescue:
    """Builds the new journal. `own`: take entries from the files at `path` too, and not only from backups."""

    def __init__(self, path: Path, order: Order, own: bool) -> None:
        self.head, self._saved = Head(0, GENESIS), 0
        self._path, self._order, self._own = path, order, own
        self._mark = Mark.of(path) if own else Mark()
        self._seals: dict[range, str] = {}
        self._new_gaps: list[range] = []
        self._old_seals: dict[range, str] = {}
        with suppress(Problem), Journal.read(path, cut_short=True) as journal:
            self._old_seals = recorded_gaps(journal)

    def write(self, draft: Path) -> None:
        with ExitStack() as files:
            sources = [Remains(self._path, files)] if self._own else []
            for backup in self._order.backups:
                sources.append(remains := Remains(backup, files))
                if next(remains.rows(), None) is None:
                    raise Problem(f"{backup} holds no journal. Nothing was changed. Name another backup.")
            self.head = max((each.archived for each in sources if each.archived), default=self.head)
            sound = sound_entries(sources, self.head, self._mark.seq)
            self._saved = drafts.write_draft(draft, self.head, self._verifiable(sound))

    def adds_nothing_to(self, sound: Verified) -> bool:
        if self._own:
            return self._saved <= sound.entries
        return self.head.seq <= 1 or self.head == sound.head

    def _verifiable(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Keeps the entries that `verify` will pass, and notes the gaps between them."""
        recount = Recount()
        for entry in entries:
            gap = range(self.head.seq + 1, entry.seq)
            try:
                if gap:
                    check_seal(entry, self.head, self._old_seals)
                    recount.lose_track()
                recount.take(entry, entry.caused())
            except Damaged:
                continue
            if gap:
                self._seals[gap] = entry.hash_after(self.head.hash).hex()
                if gap not in self._old_seals and not entry.follows(self.head.hash):
                    self._new_gaps.append(gap)
            self.head = Head(entry.seq, entry.hash)
            yield entry

    def finish(self, draft: Path) -> Salvaged:
        """Sets the evidence aside, and adds the entries that tell of the recovery."""
        order, seq = self._order, self.head.seq
        reach = losses.reach_of(self._path, seq) if self._own else losses.Reach()
        with Journal.read(draft) as journal:
            head, state = journal.head(), _last_state(journal)
            account = [losses.gap_in_words(journal, gap) for gap in self._new_gaps]
            opening = max(journal.openings().values(), default=0)
            if reach.seq != seq or not head:
                account.append(losses.end_in_words(journal, head))
        from_backups_alone = order.backups and not (self._own and self._path.stat().st_size)
        if from_backups_alone and state.table not in ("", order.table):
            raise Problem(
                f"That backup is table {state.table}'s, and this is table {order.table}. Nothing was changed. "
                "Name this table's backup, or correct table.id."
            )
        elapsed = order.now.time - head.time if head else -1
        shoe = self._next_shoe(max(state.shoe.number, self._mark.shoe), reach, elapsed)
        following = losses.unused_seq(seq, max(0, elapsed)) if reach.seq is None else reach.seq + 1
        shoe_is_whole = reach.seq == seq and opening > 0 and all(gap.stop <= opening for gap in self._seals)
        if shoe_is_whole and (state.coup.begun or state.coup.bets):
            account.append(f"{state.coup} was open, and is now held for a supervisor.")
        elif state.coup.draws and not self._new_gaps:
            account.append(f"{state.coup} was open, and has no result here. Look in the pit or on the video.")
        if state.waiting and not shoe_is_whole:
            account.append("A coup that is held here may have had a ruling in the entries that were lost.")
        account = account or ["Every entry was saved."]
        told = f"The journal was recovered. {' '.join(account[:IN_THE_NOTE])}"
        account += [f"The backup {backup} was read." for backup in order.backups]
        if evidence := drafts.keep_as_evidence(self._path):
            account.append(f"The old files are in {evidence}.")
        if following > seq + 1:
            self._seals[range(seq + 1, following)] = ""
        gaps, seals = tuple((gap.start, gap.stop - 1) for gap in self._seals), tuple(self._seals.values())
        salvaged = Salvaged(
            order.by, shoe, order.table, order.rules, gaps, seals, tuple(account), order.mint, shoe_is_whole
        )
        inputs: list[Input] = [salvaged, Ruling(Action.NOTE, shoe, 1, order.by, told, proof=order.proof)]
        with drafts.drafting(draft) as db:
            for seq, happened in enumerate(inputs, following):
                state, events = step(state, happened)
                entry = chained(seq, self.head.hash, order.now, b"", Content.of(happened, events))
                db.execute(INSERT, entry)
                index.file(db, entry, entry.caused())
                self.head = Head(seq, entry.hash)
        return salvaged

    def _next_shoe(self, used: int, reach: losses.Reach, elapsed: int) -> int:
        used, given = max(used, reach.shoe or 0), self._order.next_shoe
        if given is not None and given <= used:
            raise Problem(f"The table has used shoe {used}. Nothing was changed. Give a higher --next-shoe.")
        if given or reach.shoe:
            return given or used + 1
        if elapsed < 0:
            why = "This machine's clock is behind the journal" if self.head.seq else "No entry could be saved"
            raise Problem(
                f"{why}, so nothing says which shoes the table has used. Nothing was changed. Give a backup with "
                "--from, or give --next-shoe a number that is higher than any in the pit or the house's records."
            )
        return losses.unused_shoe(used, elapsed)


def _last_state(journal: Journal) -> State:
    """The table after the last saved entry, with the coups that still wait for a ruling."""
    state = State()
    for shoe, seq in list(journal.openings().items())[-1:]:
        with suppress(Damaged):
            for passage in passages_among(shoe, survey(journal, seq)):
                state = passage.after
                if passage.over:  # past a gap, where only the index follows a ruling on an earlier shoe
                    held = journal.query("SELECT shoe, coup FROM held")
                    waiting = tuple(coup for coup in state.waiting if (coup.shoe, coup.number) in held)
                    state = replace(state, waiting=waiting)
    return state
