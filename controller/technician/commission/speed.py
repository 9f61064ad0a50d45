"""Times this machine, in a folder that is removed again. It is beside the journal, so the disk is the same."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from controller.daemon import clock
from controller.daemon.inbox import Arrival
from controller.daemon.recorder import Recorder
from controller.game.cards import POINTS
from controller.game.inputs import CardRead, Connected, Started
from controller.game.rules import Close, Rules
from controller.game.view.picture import Lamps, Light
from controller.game.view.show import lamps
from controller.journal.writer import Writer
from controller.problem import Problem
from controller.technician.finding import Finding, fail, ok
from drivers.panel.lamps import LampBank

SLOWEST_MS = 1000
USUAL_MS = 100  # a dealer notices a lamp that is later than this


def check_speed(journal: Path, bank: LampBank) -> Iterator[Finding]:
    with TemporaryDirectory(prefix="commission-", dir=journal.parent) as folder:
        yield _judged("disk", "A sync", list(_syncs(Path(folder, "sync"))))
        yield _judged("speed", "Card to lamp", list(_cards_to_lamps(Path(folder, "journal.db"), bank)))


def _syncs(path: Path) -> Iterator[float]:
    with path.open("wb", buffering=0) as file:
        for _ in POINTS:
            began = time.perf_counter()
            file.write(bytes(1024))
            os.fdatasync(file.fileno())
            yield time.perf_counter() - began


def _cards_to_lamps(path: Path, bank: LampBank) -> Iterator[float]:
    """Each card of a deck is judged, journalled and shown, as in play. The buzzer stays off."""
    with Writer(path) as writer:
        recorder = Recorder(writer)
        start = (Started("commission", Rules(close=Close.RULES, burn=0)), Connected(numbered=True))
        recorder.record([Arrival(clock.now(), happened) for happened in start])
        for card in Random(0).sample(list(POINTS), len(POINTS)):
            began = time.perf_counter()
            recorder.record([Arrival(clock.now(), CardRead(card))])
            bank.show(lamps(recorder.state)._replace(buzzer=Light.OFF))
            yield time.perf_counter() - began
    bank.show(Lamps())
    if recorder.problem:
        raise Problem(recorder.problem)


def _judged(subject: str, what: str, seconds: list[float]) -> Finding:
    usual, slowest = 1000 * median(seconds), 1000 * max(seconds)
    words = f"{what} takes {usual:.1f} ms (median of {len(seconds)}). The slowest took {slowest:.1f} ms."
    if usual <= USUAL_MS and slowest <= SLOWEST_MS:
        return ok(subject, words)
    return fail(subject, f"{words} The limits are {USUAL_MS} ms and {SLOWEST_MS} ms. Use a faster SD card.")
