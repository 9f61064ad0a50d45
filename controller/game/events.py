"""What inputs cause. The table's state is the fold of these, so a later release never re-judges the past."""

from enum import StrEnum
from fractions import Fraction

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
from controller.game.values import Stored, Value

# The table and its shoe


class Shift(Value):
    """Since the dealer came on duty."""

    coups: int = 0
    misdeals: int = 0


class Lasting(Stored, kw_only=True):
    """The part of the table's state that a new shoe leaves as it is."""

    table: str = ""
    rules: Rules = Rules()  # the newest; a coup keeps those it opened under
    connected: bool = False
    numbered: bool = False  # the reader numbers its frames
    no_reader: bool = False
    dealer: str = ""
    shift: Shift = Shift()
    buzzing: bool = False
    trust: Trust = Trust.BETWEEN
    lost_by: Cause | None = None  # the last break, until a coup has been dealt in order since
    mint: str = ""


class ShoeOpened(Lasting, tag="shoe_opened"):
    """Carries all that outlives a shoe, so that recovery can start here."""

    shoe: int
    pack: str = ""
    bets: tuple[Bet, ...] = ()
    waiting: tuple[PastCoup, ...] = ()
    previous: str = ""  # the cards seen from the last shoe
    alarm: Finding | None = None  # the unshuffled alarm, if no supervisor has seen it
    round: str = ""  # of its first coup, if stakes stand on that already


class Minted(Stored, tag="minted"):
    """From now on, each round's id has this in it."""

    mint: str


class ShoeAnnounced(Stored, tag="shoe_announced"):
    """The shoe is known to be at its start."""


class Configured(Stored, tag="configured"):
    table: str
    rules: Rules


class LimitsSet(Stored, tag="limits_set"):
    """It follows the `Configured` that puts them in force."""

    limits: Limits
    by: str


class CoupName(Value):
    shoe: int
    coup: int


class Handover(Value):
    """What a dealer leaves behind."""

    outgoing: str
    shift: Shift
    holds: tuple[CoupName, ...]


class DutySet(Stored, tag="duty_set"):
    dealer: str
    pack: str
    next_pack: str = ""  # for the next shoe
    handover: Handover | None = None  # if the dealer changes


class Commissioned(Stored, tag="commissioned"):
    by: str
    passed: bool


class Linked(Stored, tag="linked"):
    connected: bool
    numbered: bool = False


class Dimmed(Stored, tag="dimmed"):
    """The last result may no longer be the one on the felt."""


class Silenced(Stored, tag="silenced"):
    pass


class Burned(Stored, tag="burned"):
    card: Card | None
    by_hand: bool = False


class Unburned(Stored, tag="unburned"):
    """The last burn was typed by mistake."""


class BurnOwed(Stored, tag="burn_owed"):
    cards: int


class Disclosed(Stored, tag="disclosed"):
    """A card drawn outside the coup was turned up."""

    card: Card


class CutShown(Stored, tag="cut_shown"):
    last_coup: int


class AlarmCleared(Stored, tag="alarm_cleared"):
    pass


class Trusted(Stored, tag="trusted"):
    """The trust module's state, as an input has left it."""

    trust: Trust


class PlaceLost(Stored, tag="place_lost"):
    cause: Cause


class Handed(Stored, tag="handed"):
    """From now on cards come by hand, or from the reader again."""

    on: bool
    no_reader: bool = False
    to_type: int = 0  # how many cards the felt has, if the reader had not given all their values


class Restarted(Stored, tag="restarted"):
    """The reader restarted, and the shoe goes on unless a burn follows."""


class Tagged(Stored, tag="tagged"):
    tag: str


class Late(StrEnum):
    FIRST_CARD = "first_card"
    BETS_CLOSED = "bets_closed"
    SHOE_ENDED = "shoe_ended"
    NOT_FOLLOWING = "not_following"


class StakeRefused(Stored, tag="stake_refused"):
    shoe: int
    coup: int
    bets: tuple[Bet, ...]
    why: Late
    round: str = ""


# The current coup


class Staked(Stored, tag="staked"):
    bets: tuple[Bet, ...]  # all that now stand


class BetsOpened(Stored, tag="bets_opened"):
    pass


class BetsClosed(Stored, tag="bets_closed"):
    pass


class Freed(Stored, tag="freed"):
    pass


class Carried(Stored, tag="carried"):
    """The last coup's surplus card leaves that coup, and opens this one."""

    card: Card | None


class Forgotten(Stored, tag="forgotten"):
    """That card is no longer counted, because the dealer will type it again."""


class Dropped(Stored, tag="dropped"):
    """That card is not used after all."""


class Opened(Stored, tag="opened"):
    shoe: int
    coup: int
    concealed: bool = False


class Dealt(Stored, tag="dealt"):
    card: Card | None
    side: Side | None = None
    number: int = 0
    by_hand: bool = False


class Revealed(Stored, tag="revealed"):
    index: int
    card: Card


class Strayed(Stored, tag="strayed"):
    pass


class Overdrawn(Stored, tag="overdrawn"):
    """The shoe reports an overdraw, which only its cards can explain."""


class Told(Stored, tag="told"):
    verdict: Verdict


class Called(Stored, tag="called"):
    winner: Winner


class Veiled(Stored, tag="veiled"):
    """Its cards may be burns, or were never turned up: they are secret until it has a result."""

    until_close: bool = False  # or only until it is closed


class Remarked(Stored, tag="remarked"):
    remark: str


class ClosedEarly(Stored, tag="closed_early"):
    pass


class Closed(Stored, tag="closed"):
    pass


class Reopened(Stored, tag="reopened"):
    """A ruling left the latest coup owing a card."""


# Any coup, by its number


class OfACoup(Stored):
    shoe: int
    coup: int


class Misdeal(OfACoup, tag="misdeal"):
    finding: Finding
    dealer: str = ""
    round: str = ""


class Escalated(OfACoup, tag="escalated"):
    """A misdeal that is already on record now needs a supervisor."""

    finding: Finding


class Held(OfACoup, tag="held"):
    """A coup is closed, and has no winner."""

    findings: tuple[Finding, ...]
    player: tuple[str, ...]
    banker: tuple[str, ...]
    dealer: str = ""
    pack: str = ""
    round: str = ""


class Settled(OfACoup, tag="settled"):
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


class Voided(OfACoup, tag="voided"):
    revision: int
    reason: str  # a kind of misdeal, or "ruling"
    confirm: Kind | None = None  # it waits for a supervisor to confirm it
    payouts: tuple[Payout, ...] = ()
    dealer: str = ""
    pack: str = ""
    round: str = ""


class Recalled(Stored, tag="recalled"):
    """A coup of an earlier shoe is brought back to be ruled on."""

    past: PastCoup


class Inserted(Stored, tag="inserted"):
    """A coup that was never heard is added, with no cards yet."""

    past: PastCoup


class SetAside(OfACoup, tag="set_aside"):
    """The dealer says that he has burned the surplus card."""


class Edited(OfACoup, tag="edited"):
    draws: tuple[Draw, ...]
    holds: tuple[Kind, ...]  # the kinds that still hold it
    cured: tuple[int, ...] = ()  # less these of the findings that hold it
    keyed: bool = False


class TakenBack(OfACoup, tag="taken_back"):
    """The last card that was typed."""

    dealer: str = ""


class Ruled(OfACoup, tag="ruled"):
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
    | Forgotten
    | Dropped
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
