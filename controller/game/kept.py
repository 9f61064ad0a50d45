"""A closed coup, as it is journalled when it outlives its shoe."""

from dataclasses import dataclass

from controller.game.baccarat.settlement import Bet, Payout
from controller.game.cards import Card
from controller.game.coup import Draw, Source, Status, Verdict
from controller.game.doubt import Doubt
from controller.game.misdeals.catalogue import Kind
from controller.game.rules import Rules


@dataclass(frozen=True, slots=True)
class Kept:
    """What happened to it, and nothing of how play keeps track. It is stored by field name."""

    shoe: int
    number: int
    rules: Rules
    status: Status
    draws: tuple[Draw, ...] = ()
    strays: tuple[Card | None, ...] = ()
    concealed: bool = False
    overdrawn: bool = False
    closed_at: int = 0
    verdict: Verdict | None = None
    free: bool = False
    bets: tuple[Bet, ...] = ()
    dealer: str = ""
    pack: str = ""
    flags: tuple[Kind, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    veiled: bool = False
    source: Source = Source.READER
    message: str = ""
    payouts: tuple[Payout, ...] = ()
    revision: int = 0
    after_silence: bool = False
