"""Reads the whole journal again and again, slowly, so that damage is known long before somebody needs those entries."""

import logging
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Self

from controller.journal import upkeep
from controller.journal.entry import Damaged
from controller.journal.store import Journal
from controller.journal.survey import MISSING, Fault, survey
from controller.problem import Problem

ENTRIES, PAUSE_SECONDS = 100, 0.02  # it reads that many, then gives the table the processor
WAKE_SECONDS = 5.0  # to see if a backup has been made
LOOK_SECONDS = 60.0  # between two looks at the disk, and at least between two rounds
REST = 60  # it rests that many times as long as a round took

log = logging.getLogger(__name__)


class Patrol:
    """`with Patrol(path) as patrol:`. It must end before the writer does, which wants the file to itself."""

    def __init__(self, path: Path) -> None:
        self.warnings: dict[str, str] = {}  # by subject
        self._path, self._damage, self._look_at = path, "", 0.0
        self._checked = upkeep.Checked()
        self._stop = Event()
        self._thread = Thread(target=self._run, name="patrol")

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def _run(self) -> None:
        due = 0.0
        while self._pause(0):
            if (began := time.monotonic()) >= due:
                self._round()
                due = began + max(LOOK_SECONDS, (time.monotonic() - began) * REST)
            self._stop.wait(WAKE_SECONDS)
            if (checked := upkeep.Checked.of(self._path)) != self._checked:
                self._checked, self._look_at = checked, 0.0

    def _round(self) -> None:
        try:
            with Journal.read(self._path) as journal:
                journal.query("PRAGMA cache_size = -64")  # it reads each page once
                for count, entry in enumerate(survey(journal, journal.first_seq()), 1):
                    if isinstance(entry, Fault) and entry.fate != MISSING:
                        raise Damaged(str(entry))
                    if not count % ENTRIES and not self._pause(PAUSE_SECONDS):
                        return
            self._damage = ""
        except Damaged as damage:
            self._damage, self._look_at = damage.what, 0.0
            self._pause(0)
        except Problem:
            pass  # a disk that cannot be used is the recorder's to tell of

    def _pause(self, seconds: float) -> bool:
        """False once it must stop."""
        if time.monotonic() >= self._look_at:
            self._look_at = time.monotonic() + LOOK_SECONDS
            found = {"damage": upkeep.damage_in_words(self._damage)} if self._damage else {}
            with suppress(OSError):
                found = upkeep.warnings(self._path, time.time_ns() // 1_000_000) | found
            for subject in found.keys() - self.warnings.keys():
                log.warning("%s: %s", subject.title(), found[subject])
            self.warnings = found
        return not self._stop.wait(seconds)
