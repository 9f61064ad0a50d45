"""The house rules, as data. They are journalled, so a coup is always read under its own."""

from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from hashlib import sha256

from msgspec.structs import fields

from controller.game.baccarat.tableau import Tableau
from controller.game.baccarat.wagers import Condition, Limits, PayTable
from controller.game.misdeals.catalogue import Remedies, Remedy
from controller.game.values import Value, replace


class Close(StrEnum):
    """What gives a complete coup its result."""

    CALL = "call"  # the dealer says who won
    READER = "reader"
    BUTTON = "button"
    TIMER = "timer"
    RULES = "rules"  # its last owed card: only for a recording that has no close in it


class Rules(Value, dict=True):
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
    burn_each_coup: int = 0
    restart_opens_shoe: bool = True
    hold_unnamed_surplus: bool = False  # a reader that names no hand cannot say which card is the surplus one
    betting_seconds: float = 0.0  # from `bets_open` to `bets_closed`; 0 is no countdown
    second_supervisor: bool = False  # one alone cannot change a settled result
    configured_limits: Limits | None = None  # the config's, while `limits` are those set at the table

    @cached_property
    def fingerprint(self) -> str:
        """Equal rules give an equal one, on any table and in any release."""
        spelled = _spelled(replace(self, configured_limits=None))
        return "r" + sha256(spelled.encode()).hexdigest()[:11]  # the letter keeps a spreadsheet off it


_UNSPELLED = Remedies(interrupted=Remedy.VOID)  # the first release's defaults: fingerprints must not change


def _spelled(value: object) -> str:
    """Leaves out whatever is at its default, so that a release may add a setting."""
    if isinstance(value, Condition):
        return _spelled((value.fact, value.among))
    if isinstance(value, Value):
        usual = {each.name: each.default for each in fields(value)} | {"remedies": _UNSPELLED}
        given = {
            each.name: v for each in fields(value) if (v := getattr(value, each.name)) != usual[each.name]
        }
    elif isinstance(value, Remedies):
        given = {kind: remedy for kind, remedy in value.items() if remedy is not _UNSPELLED[kind]}
    elif isinstance(value, tuple):
        return f"[{','.join(map(_spelled, value))}]"
    else:
        return repr(str(Fraction(str(value)) if isinstance(value, float) else value))
    return "{" + ",".join(f"{name}:{_spelled(given[name])}" for name in sorted(given)) + "}"
