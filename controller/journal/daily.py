"""The daily backup: a verified copy in the backups' folder, its head, and no more than so many older copies."""

import re
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from controller.journal import index
from controller.journal.backup import Files, back_up
from controller.journal.drafts import sync
from controller.journal.entry import iso_time
from controller.journal.store import Journal, Progress, Unusable
from controller.journal.upkeep import Checked, room_for
from controller.journal.verify import Diverged, Head, Verified, check_kept
from controller.problem import Problem

SPARE = 100 * 10**6  # bytes that a copy must leave for play, on the journal's own disk
DAMAGED = "-damaged"  # ends the name of a copy that lacks something
_COPY = re.compile(rf"(.+)-\d{{4}}-\d\d-\d\dT\d{{6}}\.\d{{3}}Z({DAMAGED})?\.db")


class Shelf(NamedTuple):
    """One table's copies. Several tables may share the folder."""

    folder: Path
    table: str
    most: int = 1  # copies to keep

    def copies(self) -> list[Path]:
        """Oldest first."""
        return sorted(file for file in self.folder.glob("*.db") if _table_of(file) == self.table)

    def newest(self) -> list[Path]:
        """The last whole copy, and the last copy if that is another."""
        whole = [copy for copy in self.copies() if not copy.stem.endswith(DAMAGED)]
        return sorted({*whole[-1:], *self.copies()[-1:]})

    @property
    def heads(self) -> Path:
        return self.folder / f"{self.table}-heads.txt"

    def last_head(self) -> Head | None:
        with suppress(OSError, ValueError, IndexError, Problem):
            return Head.parse(self.heads.read_text().split()[-1])
        return None


def _table_of(copy: Path) -> str | None:
    return name[1] if (name := _COPY.fullmatch(copy.name)) else None


def tables_in(folder: Path) -> set[str]:
    return set(filter(None, map(_table_of, folder.glob("*.db"))))


def back_up_daily(
    path: Path, shelf: Shelf, now: int, files: Callable[[], Files], progress: Progress | None
) -> tuple[Path, Verified]:
    """It notes beside the journal how it went, even if it fails."""
    before = Checked.of(path)
    with Journal.read(path, cut_short=True) as journal:
        try:
            target, found = _copy(journal, shelf, now, files(), progress)
        except (Problem, OSError) as error:
            with suppress(OSError):
                before._replace(failure=f"The last try failed: {error}").keep(path)
            raise
        if not found.faults:
            with suppress(sqlite3.Error):  # it only makes searches quicker, and is tried again tomorrow
                index.file_older(journal, found.kinds, found.held)
    damage = next(iter(found.faults), "")
    Checked(now, room_for(path), before.good if damage else now, damage).keep(path)
    return target, found


def _copy(
    journal: Journal, shelf: Shelf, now: int, files: Files, progress: Progress | None
) -> tuple[Path, Verified]:
    if not shelf.folder.parent.is_dir():
        raise Problem(f"There is no folder {shelf.folder.parent}. Mount the disk, or set journal.backups.")
    shelf.folder.mkdir(0o750, exist_ok=True)
    for cut_off in shelf.folder.glob(f".{shelf.table}-????-??-??T*.partial"):
        shutil.rmtree(cut_off)
    _make_room(shelf, journal.path)
    target, kept = shelf.folder / f"{shelf.table}-{iso_time(now).replace(':', '')}.db", shelf.last_head()
    found = back_up(journal, target, progress, files, kept)
    if kept and not found.faults and kept.seq >= found.start.seq and not found.lacks(kept.seq):
        try:
            check_kept(found, kept)
        except Diverged:
            found.faults.append(f"it no longer holds entry {kept.seq} as the last backup does")
    if found.faults:
        target = target.rename(target.with_stem(target.stem + DAMAGED))
    with shelf.heads.open("a") as heads:
        heads.write(f"{target.name} {found.head}\n")
    sync(shelf.heads)
    # A damaged copy never replaces a whole one. The new copy stays, even if a wrong clock made it look old.
    others, keep = [copy for copy in reversed(shelf.copies()) if copy != target], shelf.most - 1
    if found.faults:
        others, keep = [copy for copy in others if copy.stem.endswith(DAMAGED)], 1
    for copy in others[keep:]:
        copy.unlink()
    sync(shelf.folder)
    return target, found


def _make_room(shelf: Shelf, journal: Path) -> None:
    """Deletes older copies until a new one fits, but never the newest."""
    shared = shelf.folder.stat().st_dev == journal.stat().st_dev
    needed = journal.stat().st_size + (SPARE if shared else 0)
    older = [copy for copy in shelf.copies() if copy not in shelf.newest()]
    if shutil.disk_usage(shelf.folder).free + sum(copy.stat().st_size for copy in older) < needed:
        raise Unusable(
            f"{shelf.folder} has no room for a copy, which needs {needed // 10**6:,} MB. "
            "Free some space, or set journal.backups to a folder on a larger disk."
        )
    while older and shutil.disk_usage(shelf.folder).free < needed:
        older.pop(0).unlink()
