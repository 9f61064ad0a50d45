"""What inputs cause. The table's state is the fold of these, so a later release never re-judges the past.

The journal stores each by its class name and field order: rename nothing, and add fields last, with a default.
"""

from dataclasses import dataclass
from fractions import Fraction

from controller.game.baccarat.judge import Result
from controller.game.baccarat.settlement import Bet, Payout
from controller.game.cards import Card, Side
from controller.game.coup import Draw, Summary, Verdict
from controller.game.doubt import Cause
from controller.game.inputs import Action
from controller.game.kept import Kept
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.rules import Rules

# The table and its shoe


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
    waiting: tuple[Kept, ...] = ()
    previous: str = ""  # the cards seen from the last shoe
    buzzing: bool = False


@dataclass(frozen=True, slots=True)
class ShoeAnnounced:
    """The shoe is known to be at its start."""


@dataclass(frozen=True, slots=True)
class Configured:
    table: str
    rules: Rules


@dataclass(frozen=True, slots=True)
class DutySet:
    dealer: str
    pack: str
    next_pack: str = ""  # for the next shoe


@dataclass(frozen=True, slots=True)
class Commissioned:
    by: str
    passed: bool


@dataclass(frozen=True, slots=True)
class Linked:
    connected: bool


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
class Doubted:
    """The table is unsure of its place in the shoe. The doubt passes to the next coup that the reader opens."""

    cause: Cause
    heard: tuple[Card | None, ...] = ()


@dataclass(frozen=True, slots=True)
class Answered:
    """Evidence has ended those doubts of the table's."""

    causes: tuple[Cause, ...]


@dataclass(frozen=True, slots=True)
class Handed:
    """From now on cards come by hand, or from the reader again."""

    on: bool
    no_reader: bool = False


@dataclass(frozen=True, slots=True)
class Restarted:
    """The reader restarted, and the shoe goes on unless a burn follows."""


@dataclass(frozen=True, slots=True)
class Tagged:
    tag: str


@dataclass(frozen=True, slots=True)
class StakeRefused:
    shoe: int
    coup: int
    bets: tuple[Bet, ...]
    reason: str


# The current coup


@dataclass(frozen=True, slots=True)
class Staked:
    bets: tuple[Bet, ...]  # all that now stand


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
    by_reader: bool = True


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

    message: str


@dataclass(frozen=True, slots=True)
class Told:
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Suspected:
    """A quiet doubt about the open coup."""

    cause: Cause


@dataclass(frozen=True, slots=True)
class Veiled:
    """Its cards may be burns, or were never turned up: they are secret until it has a result."""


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
    kind: Kind
    remedy: Remedy
    message: str
    closed: bool  # the coup was closed, so the cards in the message may leave the table
    dealer: str = ""
    cause: Cause = Cause.MISDEAL
    card: int | None = None
    what: str = ""  # the message's first matter alone


@dataclass(frozen=True, slots=True)
class Escalated:
    """A misdeal that is already on record now needs a supervisor."""

    shoe: int
    coup: int
    kind: Kind
    message: str
    cause: Cause = Cause.MISDEAL
    card: int | None = None
    what: str = ""  # the message's first matter alone


@dataclass(frozen=True, slots=True)
class Held:
    """A coup is closed, and has no winner."""

    shoe: int
    coup: int
    kinds: tuple[Kind, ...]
    player: tuple[str, ...]
    banker: tuple[str, ...]
    dealer: str = ""
    pack: str = ""
    message: str = ""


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


@dataclass(frozen=True, slots=True)
class Recalled:
    """A coup of an earlier shoe is brought back to be ruled on."""

    past: Kept


@dataclass(frozen=True, slots=True)
class Edited:
    shoe: int
    coup: int
    draws: tuple[Draw, ...]
    holds: tuple[Kind, ...]  # the kinds that still hold it
    cured: tuple[int, ...] = ()  # less these of its doubts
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


TableEvent = (
    ShoeOpened | ShoeAnnounced | Configured | DutySet | Linked | Dimmed | Silenced | Burned | BurnOwed
    | Disclosed | CutShown | AlarmCleared | Doubted | Answered | StakeRefused | Carried | Opened | Closed | Reopened
    | Recalled | Ruled | Handed | Restarted | Tagged | Commissioned
)  # fmt: skip
CurrentCoupEvent = (
    Staked
    | Freed
    | Dealt
    | Revealed
    | Strayed
    | Overdrawn
    | Told
    | Suspected
    | Veiled
    | Remarked
    | ClosedEarly
)
NumberedCoupEvent = Misdeal | Escalated | Held | Settled | Voided | Edited | TakenBack
Event = TableEvent | CurrentCoupEvent | NumberedCoupEvent
