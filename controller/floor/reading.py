"""A record as the pit reads it. It may be an old stored one that lacks a field, or a newer table's with a new word."""

from typing import Self

from pydantic import AwareDatetime, BaseModel, ConfigDict

from controller.floor.messages import Count
from controller.game.cards import Winner
from controller.game.coup import Status
from controller.game.inputs import Action
from controller.game.misdeals.catalogue import Kind

CLOSES, INCIDENTS = ("coup", "void", "held"), ("misdeal", "ruling", "late_stake")
TYPES = CLOSES + INCIDENTS


class Hands(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    status: str = ""
    player: tuple[str, ...] = ()
    banker: tuple[str, ...] = ()
    winner: str | None = None


class Received(Hands):
    """The fields of all of `TYPES` that the page uses."""

    type: str
    table: str
    id: str
    shoe: Count
    coup: Count
    time: AwareDatetime
    clock_synced: bool = True
    sealed: bool = False
    dealer: str = ""
    source: str = ""
    free_hand: bool = False
    kind: str = ""
    kinds: tuple[str, ...] = ()
    remedy: str = ""
    message: str = ""
    action: str = ""
    by: str = ""
    reason: str = ""
    key_switch: bool = False
    before: Hands = Hands()
    after: Hands = Hands()

    @classmethod
    def stored(cls, text: str) -> Self | None:
        """None for one that an earlier release let in, and that this one cannot read."""
        try:
            return cls.model_validate_json(text)
        except ValueError:
            return None

    @property
    def familiar(self) -> bool:
        """It has no word that only a newer table knows."""
        words = ((self.kind, Kind), (self.action, Action), (self.winner, Winner), (self.after.status, Status))
        return all(word in list(known) for word, known in words if word)
