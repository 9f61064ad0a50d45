"""What inputs cause. The table's state is the fold of these, so a later release never re-judges the past.

`journal/encoding.py` gives each its stored name. Fields are stored by name: rename none, and give a new one a default.
"""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from controller.game.baccarat.judge import Result
from controller.game.baccarat.settlement import Bet, Payout
from controller.game.baccarat.wagers import Limits
from controller.game.cards import Card, Side, Winner
from controller.game.coup import Draw, Summary, Verdict
from controller.game.inputs import Action
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Cause, Finding
from controller.game.past import PastCoup
from controller.game.rules import Rules
from controller.game.trust import Trust

# The table and its shoe


class Shift(NamedTuple):
    """Since the dealer came on duty."""

    coups: int = 0
    misdeals: int = 0


@dataclass(frozen=True, slots=True)
class ShoeOpened:
    """Carries all that outlives a shoe, so that recovery can start here."""

    shoe: int
    table: str
    rules: Rules
    connected: bool = False
    dealer: str = ""
    pack: str = ""
    bets: tuple[Bet, ...] = ()
    waiting: tuple[PastCoup, ...] = ()
    previous: str = ""  # the cards seen from the last shoe
    buzzing: bool = False
    trust: Trust = Trust.BETWEEN
    numbered: bool = False
    no_reader: bool = False
    lost_by: Cause | None = None
    alarm: Finding | None = None  # the unshuffled alarm, if no supervisor has seen it
    mint: str = ""
    round: str = ""  # of its first coup, if stakes stand on that already
    shift: Shift = Shift()


@dataclass(frozen=True, slots=True)
class Minted:
    """From now on, each round's id has this in it."""

    mint: str


@dataclass(frozen=True, slots=True)
class ShoeAnnounced:
    """The shoe is known to be at its start."""


@dataclass(frozen=True, slots=True)
class Configured:
    table: str
    rules: Rules


@dataclass(frozen=True, slots=True)
class LimitsSet:
    """It follows the `Configured` that puts them in force."""

    limits: Limits
    by: str


class CoupName(NamedTuple):
    shoe: int
    coup: int


class Handover(NamedTuple):
    """What a dealer leaves behind."""

    outgoing: str
    shift: Shift
    holds: tuple[CoupName, ...]


@dataclass(frozen=True, slots=True)
class DutySet:
    dealer: str
    pack: str
    next_pack: str = ""  # for the next shoe
    handover: Handover | None = None  # if the dealer changes


@dataclass(frozen=True, slots=True)
class Commissioned:
    by: str
    passed: bool


@dataclass(frozen=True, slots=True)
class Linked:
    connected: bool
    numbered: bool = False


@dataclass(frozen=True, slots=True)
class Dimmed:
    """The last result may no longer be the one on the felt."""


@dataclass(frozen=True, slots=True)
class Silenced:
    pass


@dataclass(frozen=True, slots=True)
class Burned:
    card: Card | None


@dataclass(frozen=True, slots=True)
class Unburned:
    """The last burn was typed by mistake."""


@dataclass(frozen=True, slots=True)
class BurnOwed:
    cards: int


@dataclass(frozen=True, slots=True)
class Disclosed:
    """A card drawn outside the coup was turned up."""

    card: Card


@dataclass(frozen=True, slots=True)
class CutShown:
    last_coup: int


@dataclass(frozen=True, slots=True)
class AlarmCleared:
    pass


@dataclass(frozen=True, slots=True)
class Trusted:
    """The trust module's state, as an input has left it."""

    trust: Trust


@dataclass(frozen=True, slots=True)
class PlaceLost:
    cause: Cause


@dataclass(frozen=True, slots=True)
class Handed:
    """From now on cards come by hand, or from the reader again."""

    on: bool
    no_reader: bool = False
    to_type: int = 0  # how many cards the felt has, if the reader had not given all their values


@dataclass(frozen=True, slots=True)
class Restarted:
    """The reader restarted, and the shoe goes on unless a burn follows."""


@dataclass(frozen=True, slots=True)
class Tagged:
    tag: str


class Late(StrEnum):
    FIRST_CARD = "first_card"
    BETS_CLOSED = "bets_closed"
    SHOE_ENDED = "shoe_ended"
    NOT_FOLLOWING = "not_following"


@dataclass(frozen=True, slots=True)
class StakeRefused:
    shoe: int
    coup: int
    bets: tuple[Bet, ...]
    why: Late
    round: str = ""


# The current coup


@dataclass(frozen=True, slots=True)
class Staked:
    bets: tuple[Bet, ...]  # all that now stand


@dataclass(frozen=True, slots=True)
class BetsOpened:
    pass


@dataclass(frozen=True, slots=True)
class BetsClosed:
    pass


@dataclass(frozen=True, slots=True)
class Freed:
    pass


@dataclass(frozen=True, slots=True)
class Carried:
    """The last coup's surplus card leaves that coup, and opens this one."""

    card: Card | None


@dataclass(frozen=True, slots=True)
class Opened:
    shoe: int
    coup: int
    concealed: bool = False


@dataclass(frozen=True, slots=True)
class Dealt:
    card: Card | None
    side: Side | None = None
    number: int = 0
    by_hand: bool = False


@dataclass(frozen=True, slots=True)
class Revealed:
    index: int
    card: Card


@dataclass(frozen=True, slots=True)
class Strayed:
    pass


@dataclass(frozen=True, slots=True)
class Overdrawn:
    """The shoe reports an overdraw, which only its cards can explain."""


@dataclass(frozen=True, slots=True)
class Told:
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Called:
    winner: Winner


@dataclass(frozen=True, slots=True)
class Veiled:
    """Its cards may be burns, or were never turned up: they are secret until it has a result."""

    until_close: bool = False  # or only until it is closed


@dataclass(frozen=True, slots=True)
class Remarked:
    remark: str


@dataclass(frozen=True, slots=True)
class ClosedEarly:
    pass


@dataclass(frozen=True, slots=True)
class Closed:
    pass


@dataclass(frozen=True, slots=True)
class Reopened:
    """A ruling left the latest coup owing a card."""


# Any coup, by its number


@dataclass(frozen=True, slots=True)
class Misdeal:
    shoe: int
    coup: int
    finding: Finding
    dealer: str = ""
    round: str = ""


@dataclass(frozen=True, slots=True)
class Escalated:
    """A misdeal that is already on record now needs a supervisor."""

    shoe: int
    coup: int
    finding: Finding


@dataclass(frozen=True, slots=True)
class Held:
    """A coup is closed, and has no winner."""

    shoe: int
    coup: int
    findings: tuple[Finding, ...]
    player: tuple[str, ...]
    banker: tuple[str, ...]
    dealer: str = ""
    pack: str = ""
    round: str = ""


@dataclass(frozen=True, slots=True)
class Settled:
    shoe: int
    coup: int
    revision: int
    result: Result
    returns: dict[str, Fraction]
    payouts: tuple[Payout, ...] = ()
    dealer: str = ""
    pack: str = ""
    free: bool = False
    source: str = ""  # these two are empty in format 1
    rules: str = ""  # their fingerprint
    called: Winner | None = None
    round: str = ""
    after: int | None = None  # of an inserted coup: the one that it was dealt after


@dataclass(frozen=True, slots=True)
class Voided:
    shoe: int
    coup: int
    revision: int
    reason: str  # a kind of misdeal, or "ruling"
    confirm: Kind | None = None  # it waits for a supervisor to confirm it
    payouts: tuple[Payout, ...] = ()
    dealer: str = ""
    pack: str = ""
    round: str = ""


@dataclass(frozen=True, slots=True)
class Recalled:
    """A coup of an earlier shoe is brought back to be ruled on."""

    past: PastCoup


@dataclass(frozen=True, slots=True)
class Inserted:
    """A coup that was never heard is added, with no cards yet."""

    past: PastCoup


@dataclass(frozen=True, slots=True)
class SetAside:
    """The dealer says that he has burned the surplus card."""

    shoe: int
    coup: int


@dataclass(frozen=True, slots=True)
class Edited:
    shoe: int
    coup: int
    draws: tuple[Draw, ...]
    holds: tuple[Kind, ...]  # the kinds that still hold it
    cured: tuple[int, ...] = ()  # less these of the findings that hold it
    keyed: bool = False


@dataclass(frozen=True, slots=True)
class TakenBack:
    """The last card that was typed."""

    shoe: int
    coup: int
    dealer: str = ""


@dataclass(frozen=True, slots=True)
class Ruled:
    shoe: int
    coup: int
    action: Action
    by: str
    reason: str
    before: Summary
    after: Summary
    key_switch: bool = False
    round: str = ""
    proof: str = ""
    second: str = ""


TableEvent = (
    ShoeOpened | ShoeAnnounced | Configured | DutySet | Linked | Dimmed | Silenced | Burned | BurnOwed
    | Disclosed | CutShown | AlarmCleared | Trusted | PlaceLost | StakeRefused | Carried | Opened | Closed | Reopened
    | Recalled | Ruled | Handed | Restarted | Tagged | Commissioned | Minted | LimitsSet | Unburned | Inserted
)  # fmt: skip
CurrentCoupEvent = (
    Staked
    | Freed
    | Dealt
    | Revealed
    | Strayed
    | Overdrawn
    | Told
    | Called
    | BetsOpened
    | BetsClosed
    | Veiled
    | Remarked
    | ClosedEarly
)
NumberedCoupEvent = Misdeal | Escalated | Held | Settled | Voided | Edited | TakenBack | SetAside
Event = TableEvent | CurrentCoupEvent | NumberedCoupEvent
