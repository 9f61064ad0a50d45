"""A closed coup, as it is journalled when it outlives its shoe."""

from controller.game.baccarat.settlement import Bet, Payout
from controller.game.cards import Card, Winner
from controller.game.coup import Draw, Source, Status, Verdict
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Finding
from controller.game.rules import Rules
from controller.game.values import Value


class PastCoup(Value, omit_defaults=True):
    """What happened to it, and nothing of how play keeps track."""

    shoe: int
    number: int
    rules: Rules
    status: Status
    round: str = ""
    draws: tuple[Draw, ...] = ()
    strays: tuple[Card | None, ...] = ()
    concealed: bool = False
    overdrawn: bool = False
    closed_at: int = 0
    verdict: Verdict | None = None
    called: Winner | None = None
    free: bool = False
    bets: tuple[Bet, ...] = ()
    dealer: str = ""
    pack: str = ""
    flags: tuple[Kind, ...] = ()
    holding: tuple[Finding, ...] = ()
    veiled: bool = False
    source: Source = Source.READER
    payouts: tuple[Payout, ...] = ()
    revision: int = 0
    after_break: bool = False
    after: int | None = None
