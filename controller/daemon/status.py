"""The table's latest status, for whoever asks. The loop only posts a snapshot; the asker's thread renders it."""

import json
from collections.abc import Callable, Sequence
from threading import Condition
from typing import Any, NamedTuple

from msgspec import to_builtins

from controller.daemon import clock
from controller.daemon.ports import Part
from controller.game.play.state import State
from controller.game.values import Value
from controller.game.view.show import staff, view
from controller.journal.entry import Entry, iso_time

_dumps = json.JSONEncoder(separators=(",", ":")).encode


class Snapshot(NamedTuple):
    state: State
    seq: int = 0
    journal_problem: str | None = None
    reader_problem: str | None = None
    last_frame: Entry | None = None
    bets_close_at: int | None = None  # an uptime


def plain(value: Value) -> dict[str, Any]:
    """Ready for JSON."""
    named: dict[str, Any] = to_builtins(value, enc_hook=str)  # a fraction is text
    return named


class StatusBoard:
    def __init__(
        self, name: str, displays: Sequence[Part], warnings: Callable[[], dict[str, str]] = dict
    ) -> None:
        self.snapshot = Snapshot(State())
        self._name, self._displays, self._warnings = name, displays, warnings
        self._changed = Condition()
        self._rendered: tuple[Snapshot | None, str] = (None, "")

    def post(self, snapshot: Snapshot) -> None:
        with self._changed:
            self.snapshot = snapshot
            self._changed.notify_all()

    def wait_past(self, seen: Snapshot, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.snapshot is not seen, seconds)

    def render(self, snapshot: Snapshot) -> bytes:
        """One line of JSON."""
        state = snapshot.state
        known, game = self._rendered
        if known is not snapshot:
            shown = view(state, snapshot.journal_problem is not None)
            public = plain(shown) | {"lamps": shown.lamps._asdict()}
            game = f'"view":{_dumps(public)},"staff":{_dumps(plain(staff(state)))}'
            self._rendered = (snapshot, game)
        closes = snapshot.bets_close_at
        health = {
            "name": self._name,
            "reader": "connected" if state.connected else "disconnected",
            "reader_problem": snapshot.reader_problem,
            "last_heard": iso_time(snapshot.last_frame.time) if snapshot.last_frame else None,
            "journal_problem": snapshot.journal_problem,
            "warnings": self._warnings(),
            "displays": {display.name: display.trouble for display in self._displays},
            "clock_synced": clock.synchronised(),
            "bets_close_in": None if closes is None else max(0, closes - clock.uptime()) / 1000,
            "seq": snapshot.seq,
        }
        return f'{{"ok":true,{game},"health":{_dumps(health)}}}\n'.encode()
