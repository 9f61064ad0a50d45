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
    status: Status = Status.NEXT
    round: str = ""  # an id that no other coup of any table has
    draws: tuple[Draw, ...] = ()
    strays: tuple[Card | None, ...] = ()  # cards that a shoe says were drawn outside the coup
    concealed: bool = False  # from a shoe that names places and gives a result; most show the values last
    overdrawn: bool = False  # the shoe has reported an overdraw
    closed_at: int = 0  # how many cards it had when it was closed too early
    verdict: Verdict | None = None
    called: Winner | None = None
    free: bool = False
    bets: tuple[Bet, ...] = ()
    dealer: str = ""
    pack: str = ""
    flags: tuple[Kind, ...] = ()  # every misdeal recorded
    holding: tuple[Finding, ...] = ()  # what waits for a supervisor
    veiled: bool = False  # secret until it has a result
    source: Source = Source.READER
    payouts: tuple[Payout, ...] = ()
    revision: int = 0
    after_break: bool = False  # a whole coup may have gone unheard just before it
    after: int | None = None  # it was inserted, and was dealt after that coup
