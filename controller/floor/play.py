"""A table's play as the floor may see it: results, pace and open misdeals, and never a card."""

from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from controller.floor.messages import MOST_MISDEALS, OpenMisdeal
from controller.game import events as ev
from controller.game.coup import Status
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.finding import Finding
from controller.game.play.attention import attention
from controller.journal.walk import Walk

RESULTS = 12
PACE_MS = 15 * 60_000  # how far back the pace looks

Key = tuple[int, int, Kind]


class Play(Walk):
    def __init__(self) -> None:
        super().__init__()
        self._closes: deque[int] = deque(maxlen=20)
        self._raised: dict[Key, int] = {}  # when each misdeal that may still be open was found
        self._passing: dict[Key, Remedy] = {}  # those that play has not yet moved on from
        self._alarm: Key | None = None

    def follow(self, events: Sequence[ev.Event], time: int) -> None:
        for _, event in self.through(events):
            match event:
                case ev.Misdeal(shoe, coup, Finding(kind=kind, remedy=remedy)):
                    self._raised[shoe, coup, kind], self._passing[shoe, coup, kind] = time, remedy
                    self._alarm = (shoe, coup, kind) if remedy is Remedy.ALARM else self._alarm
                case ev.Escalated(shoe, coup, Finding(kind=kind)):
                    self._raised.setdefault((shoe, coup, kind), time)
                case ev.Closed():
                    self._closes.append(time)
                    self._passing = {
                        key: remedy
                        for key, remedy in self._passing.items()
                        if key[2] is not Kind.STALLED and remedy is not Remedy.WAIT
                    }
                case ev.Opened(shoe, coup):
                    self._passing = {k: r for k, r in self._passing.items() if k[:2] == (shoe, coup)}
                case ev.Ruled(shoe, coup):
                    self._passing = {k: r for k, r in self._passing.items() if k[:2] != (shoe, coup)}
                case ev.ShoeOpened():
                    self._raised = {key: self._raised.get(key, time) for key in self._held() | self._passing}

    def _held(self) -> dict[Key, Remedy]:
        held = {
            (coup.shoe, coup.number, kind): Remedy.VOID if coup.status is Status.VOID else Remedy.HOLD
            for coup in attention(self.state)
            for kind in coup.holds
        }
        return ({self._alarm: Remedy.ALARM} if self._alarm and self.state.shoe.unshuffled else {}) | held

    def summary(self, now: int) -> dict[str, Any]:
        """Fields of a `Status`."""
        state, held = self.state, self._held()
        misdeals = [
            OpenMisdeal(
                shoe=key[0], coup=key[1], kind=key[2], remedy=remedy, needs_ruling=key in held,
                since=moment(self._raised.get(key, now)),
            )
            for key, remedy in (self._passing | held).items()
        ]  # fmt: skip
        misdeals.sort(key=lambda misdeal: misdeal.since)
        unlisted = max(0, len(misdeals) - MOST_MISDEALS)
        del misdeals[MOST_MISDEALS // 2 : -MOST_MISDEALS // 2]  # the oldest and the newest stay
        closes = [time for time in self._closes if 0 <= now - time <= PACE_MS]
        span = max(closes) - min(closes) if closes else 0
        coups = [coup for coup in state.coups[-RESULTS:] if coup.shoe == state.shoe.number]
        return {
            "shoe": state.coup.shoe,
            "coup": state.coup.number,
            "pace": round((len(closes) - 1) * 3_600_000 / span) if span else 0,
            "results": tuple(coup.result.winner if coup.result else None for coup in coups),
            "misdeals": tuple(misdeals),
            "unlisted": unlisted,
            "rules": state.rules.fingerprint,
            "by_hand": state.by_hand,
            "following": state.following,
        }


def moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
