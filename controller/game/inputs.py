"""Everything that can happen to a table. `journal/encoding.py` gives each its stored name.

Fields are stored by name: rename none, and give a new one a default.
"""

from dataclasses import dataclass
from enum import StrEnum

from controller.game.baccarat.settlement import Bet
from controller.game.cards import Card, Side, Winner
from controller.game.coup import Verdict
from controller.game.past import PastCoup
from controller.game.rules import Rules

# From a reader that gives each card's value as it is drawn


@dataclass(frozen=True, slots=True)
class CardRead:
    card: Card | None  # None: it could not be read
    side: Side | None = None
    number: int = 0  # its number in that hand, from a reader with an antenna for each place
    tag: str = ""  # names this one physical card, from a reader whose codes are unique
    twin: bool = False  # it equals the last scan, and time cannot tell whether it is that card again
    garbled: bool = False  # it could not be understood, so it may have been any other message


@dataclass(frozen=True, slots=True)
class End:
    """The reader's close."""

    called: Winner | None = None  # the dealer's call, if it came with it


# From a shoe that names each place, and gives its own result


@dataclass(frozen=True, slots=True)
class Drawn:
    side: Side
    number: int
    card: Card | None = None  # None: its value follows as `Shown`, or it was not read


@dataclass(frozen=True, slots=True)
class Shown:
    side: Side
    number: int
    card: Card | None


@dataclass(frozen=True, slots=True)
class ShoeResult:
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Standby:
    pass


class Trouble(StrEnum):
    UNREADABLE = "unreadable card"
    OVERDRAW = "overdraw"
    RESULT_BUTTON = "result button mishandled"
    PUSHED_BACK = "card pushed back"
    CARD_CODE = "card-code setting"
    TIME_OUT = "draw time-out"
    OTHER = "unknown error"


@dataclass(frozen=True, slots=True)
class ShoeError:
    trouble: Trouble
    raised: bool


@dataclass(frozen=True, slots=True)
class StrayDrawn:
    """A card was drawn outside the coup."""


@dataclass(frozen=True, slots=True)
class StrayShown:
    """That card is disclosed, and leaves play."""

    card: Card | None


@dataclass(frozen=True, slots=True)
class StrayKept:
    """That card opens the next coup."""

    card: Card | None = None


@dataclass(frozen=True, slots=True)
class Quit:
    """The shoe has abandoned the coup, and gives no result."""


# From any reader


@dataclass(frozen=True, slots=True)
class NewShoe:
    restart: bool = False  # the reader says only that it has started


@dataclass(frozen=True, slots=True)
class Burn:
    card: Card | None
    indicator: bool = False  # the reader says that it opens a shoe
    tag: str = ""


@dataclass(frozen=True, slots=True)
class Cut:
    pass


@dataclass(frozen=True, slots=True)
class Gap:
    """Messages are missing."""


@dataclass(frozen=True, slots=True)
class Clear:
    """Table clear, as a word from the reader."""


@dataclass(frozen=True, slots=True)
class Unknown:
    """A message that is journalled and otherwise ignored."""


@dataclass(frozen=True, slots=True)
class Remark:
    """Something for the staff to read, which is no misdeal. It names no card."""

    text: str


# From the daemon


@dataclass(frozen=True, slots=True)
class Started:
    table: str
    rules: Rules
    version: str = ""  # of this software
    no_reader: bool = False
    checksum: str = ""  # of this software
    mint: str = ""  # random, and new at each start: every round's id has it


@dataclass(frozen=True, slots=True)
class Frozen:
    """The daemon has not been running, so the times and the order of what follows are not known."""


@dataclass(frozen=True, slots=True)
class Connected:
    numbered: bool  # the reader numbers its frames, so a short gap will show by itself
    recent: bool = True  # it is the first connection, or a numbered reader was away only for moments


@dataclass(frozen=True, slots=True)
class Disconnected:
    reason: str


@dataclass(frozen=True, slots=True)
class Recovered:
    """The journal can be written again. What was heard meanwhile comes just before this."""

    problem: str
    dropped: bool = False  # more was heard than could be kept
    lasted: int = 0  # ms
    after: int = 0  # the last entry before the fault


@dataclass(frozen=True, slots=True)
class Salvaged:
    """`shoectl recover` has rebuilt the journal. The table goes on in a shoe whose number it has never used."""

    by: str
    shoe: int
    table: str
    rules: Rules
    gaps: tuple[tuple[int, ...], ...] = ()  # the first and last entry of each run that the journal lacks
    seals: tuple[str, ...] = ()  # for each: a hash of the entries on either side, since the chain has none
    account: tuple[str, ...] = ()  # for a person: what is missing, and where the evidence is
    mint: str = ""
    shoe_is_whole: bool = False  # nothing was lost of the shoe that was in play


class Timer(StrEnum):
    PAUSE = "pause"  # the trust module's patience has run out
    AWAY = "away"  # a reader that numbers its frames has been away too long
    QUIET = "quiet"  # closes a complete coup
    UNFINISHED = "unfinished"
    BETTING = "betting"
    BUZZER = "buzzer"


@dataclass(frozen=True, slots=True)
class Elapsed:
    timer: Timer


# From people


class Button(StrEnum):
    RESULT = "result"
    NEW_SHOE = "new_shoe"
    CUT_CARD = "cut_card"
    SILENCE = "silence"
    PLAYER = "player"  # the three calls
    BANKER = "banker"
    TIE = "tie"
    CLEAR = "clear"
    BETS_OPEN = "bets_open"
    BETS_CLOSED = "bets_closed"
    ACCEPT = "accept"  # the two ways of the supervisor's key switch
    VOID = "void"


@dataclass(frozen=True, slots=True)
class Pressed:
    button: Button
    unseen: bool = False  # the table changed between the displays and the press
    seq: int | None = None  # Table clear: the view that its maker saw; the daemon has checked it


class Action(StrEnum):
    ACCEPT = "accept"
    VOID = "void"
    ENTER = "enter"
    CORRECT = "correct"
    KEY_IN = "key-in"
    INSERT = "insert"
    BURN = "burn"
    FREE_HAND = "free-hand"
    NEW_SHOE = "new-shoe"
    CLEAR = "clear"  # the unshuffled alarm
    BY_HAND = "by-hand"
    BY_READER = "by-reader"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Ruling:
    action: Action
    shoe: int
    coup: int
    by: str
    reason: str
    card: Card | None = None  # enter, correct, burn
    place: str = ""  # enter, correct: "P1" to "B3"
    player: tuple[Card, ...] = ()  # key-in, insert
    banker: tuple[Card, ...] = ()
    revision: int | None = None  # if given, the coup must not have been ruled past it
    past: PastCoup | None = None  # the daemon supplies a coup of an earlier shoe
    seq: int | None = None  # the view that its maker saw; the daemon has checked that the coup is still so
    again: bool = False  # burn: it is no repeat of the last one
    table_clear: bool = False
    proof: str = ""  # how the daemon knows that it is `by`: "pin", "key" or "unix:USER"
    second: str = ""  # the supervisor who agrees
    inserted: int = 0  # insert: the daemon supplies how many coups an earlier shoe has had added


@dataclass(frozen=True, slots=True)
class Typed:
    """One word of a deal by hand: "9S", "P:9S", "?", "BURN:9S", "END", "END:P", "CUT", "SHOE" or "UNDO"."""

    word: str
    by: str = ""
    seq: int | None = None  # as for a ruling


@dataclass(frozen=True, slots=True)
class Stake:
    """Sets stakes on the next coup; a stake of 0 takes one back."""

    bets: tuple[Bet, ...]
    shoe: int | None = None
    coup: int | None = None
    round: str = ""


@dataclass(frozen=True, slots=True)
class SetLimits:
    by: str
    minimum: int
    maximum: int
    side_minimum: int
    side_maximum: int


@dataclass(frozen=True, slots=True)
class Duty:
    dealer: str | None = None  # None: unchanged
    pack: str | None = None


@dataclass(frozen=True, slots=True)
class Commission:
    """A technician has tested the stopped table. It passed if there are no failures."""

    by: str
    cards_only: bool
    failures: tuple[str, ...]
    checksum: str  # of this software


OpenReading = CardRead | End
ConcealedReading = (
    Drawn | Shown | ShoeResult | Standby | ShoeError | StrayDrawn | StrayShown | StrayKept | Quit
)
Reading = OpenReading | ConcealedReading | NewShoe | Burn | Cut | Gap | Clear | Unknown | Remark
Command = Ruling | Stake | SetLimits | Duty | Typed | Commission
FromTheDaemon = Started | Frozen | Connected | Disconnected | Recovered | Salvaged | Elapsed
Input = Reading | Command | Pressed | FromTheDaemon

Heard = tuple[Input, bytes]
"""An input, and the bytes that it came as (empty if it came from no wire)."""
