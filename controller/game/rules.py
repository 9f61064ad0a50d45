"""The house rules, as data. They are journalled, so a coup is always read under its own."""

from dataclasses import dataclass
from enum import StrEnum

from controller.game.baccarat.tableau import Tableau
from controller.game.baccarat.wagers import Limits, PayTable
from controller.game.misdeals.catalogue import Remedies


class Close(StrEnum):
    """What gives a complete coup its result."""

    READER = "reader"
    BUTTON = "button"
    TIMER = "timer"
    RULES = "rules"  # its last owed card: only for a recording that has no close in it


@dataclass(frozen=True, slots=True)
class Rules:
    decks: int = 6
    tableau: Tableau = Tableau()
    burn: int | None = None  # None: the first card is turned up, and says how many follow
    burn_marked: bool = True  # False: the reader sends the opening burn as ordinary cards
    close: Close = Close.READER
    face_down: bool = False
    quiet_seconds: float = 3.0
    stall_seconds: float = 120.0
    buzz_seconds: float = 5.0
    remedies: Remedies = Remedies()
    pays: PayTable = PayTable()
    limits: Limits = Limits()
