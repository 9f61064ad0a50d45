"""What needs a person before it stops the table: a backup that is overdue, a disk that fills, damage."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from controller.journal.entry import iso_time
from controller.journal.store import PAGE, Journal, beside
from controller.problem import Problem
from controller.saving import save

DAY_MS = 86_400_000
OVERDUE_MS = DAY_MS * 3 // 2
LOW_ROOM = 500 * 10**6  # bytes
NOTICE_DAYS = 14


class Checked(NamedTuple):
    """What the daily backup last found. It is kept beside the journal, since the backups' disk may be away."""

    time: int = 0
    room: int = 0
    good: int = 0  # when the last backup of a sound journal was made
    damage: str = ""
    failure: str = ""

    @classmethod
    def of(cls, journal: Path) -> Self:
        with suppress(OSError, ValueError, TypeError):
            found = cls(**json.loads(beside(journal, "checked").read_bytes()))
            if list(map(type, found)) == list(map(type, cls())):
                return found
        return cls()

    def keep(self, journal: Path) -> None:
        owner = journal.stat()
        data = json.dumps(self._asdict()).encode()
        save(beside(journal, "checked"), data, 0o640, owners=(owner.st_uid, owner.st_gid))


def room_for(journal: Path) -> int:
    """Bytes that it can still grow by. Archiving frees pages inside the file."""
    room = shutil.disk_usage(journal.parent).free
    with suppress(Problem), Journal.read(journal) as opened:
        room += opened.query("PRAGMA freelist_count")[0][0] * PAGE
    return room


def warnings(journal: Path, now: int) -> dict[str, str]:
    """By subject: "damage", "backup" or "disk"."""
    checked = Checked.of(journal)
    found = {
        "damage": checked.damage and damage_in_words(checked.damage),
        "backup": _overdue(journal, checked, now),
        "disk": _filling(room_for(journal), checked, now),
    }
    return {subject: words for subject, words in found.items() if words}


def damage_in_words(fault: str) -> str:
    return f"The journal is damaged: {fault}. Run `shoectl verify`."


def _overdue(journal: Path, checked: Checked, now: int) -> str:
    since = checked.good
    if not since:
        since = now
        with suppress(Problem), Journal.read(journal) as opened:
            for (first,) in opened.query("SELECT CAST(time AS INTEGER) FROM entries ORDER BY seq LIMIT 1"):
                since = first or now
    if now - since <= OVERDUE_MS and not checked.failure:
        return ""
    last = f"The last good one is from {iso_time(since)}." if checked.good else "There is no daily backup."
    return f"{last} {checked.failure or 'Run `sudo systemctl start shoectl-backup`.'}"


def _filling(room: int, checked: Checked, now: int) -> str:
    daily = (checked.room - room) * DAY_MS // max(DAY_MS, now - checked.time)
    fix = "Free some space, or archive old shoes with `shoectl backup FILE --drop-before SHOE`."
    if room < daily * NOTICE_DAYS:
        return f"{room // 10**6:,} MB are left, which at this rate last {room // daily} days. {fix}"
    return f"Only {room // 10**6:,} MB are left. {fix}" if room < LOW_ROOM else ""
