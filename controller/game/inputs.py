"""Everything that can happen to a table."""

from enum import StrEnum

from controller.game.baccarat.settlement import Bet
from controller.game.cards import Card, Side, Winner
from controller.game.coup import Verdict
from controller.game.past import PastCoup
from controller.game.rules import Rules
from controller.game.values import Stored

# From a reader that gives each card's value as it is drawn


class CardRead(Stored, tag="card_read"):
    card: Card | None  # None: it could not be read
    side: Side | None = None
    number: int = 0  # its number in that hand, from a reader with an antenna for each place
    tag: str = ""  # names this one physical card, from a reader whose codes are unique
    twin: bool = False  # it equals the last scan, and time cannot tell whether it is that card again
    garbled: bool = False  # it could not be understood, so it may have been any other message


class End(Stored, tag="end"):
    """The reader's close."""

    called: Winner | None = None  # the dealer's call, if it came with it


# From a shoe that names each place, and gives its own result


class Drawn(Stored, tag="drawn"):
    side: Side
    number: int
    card: Card | None = None  # None: its value follows as `Shown`, or it was not read


class Shown(Stored, tag="shown"):
    side: Side
    number: int
    card: Card | None


class ShoeResult(Stored, tag="shoe_result"):
    verdict: Verdict


class Standby(Stored, tag="standby"):
    pass


class Trouble(StrEnum):
    UNREADABLE = "unreadable card"
    OVERDRAW = "overdraw"
    RESULT_BUTTON = "result button mishandled"
    PUSHED_BACK = "card pushed back"
    CARD_CODE = "card-code setting"
    TIME_OUT = "draw time-out"
    OTHER = "unknown error"


class ShoeError(Stored, tag="shoe_error"):
    trouble: Trouble
    raised: bool


class StrayDrawn(Stored, tag="stray_drawn"):
    """A card was drawn outside the coup."""


class StrayShown(Stored, tag="stray_shown"):
    """That card is disclosed, and leaves play."""

    card: Card | None


class StrayKept(Stored, tag="stray_kept"):
    """That card opens the next coup."""

    card: Card | None = None


class Quit(Stored, tag="quit"):
    """The shoe has abandoned the coup, and gives no result."""


# From any reader


class NewShoe(Stored, tag="new_shoe"):
    restart: bool = False  # the reader says only that it has started


class Burn(Stored, tag="burn"):
    card: Card | None
    indicator: bool = False  # the reader says that it opens a shoe
    tag: str = ""


class Cut(Stored, tag="cut"):
    pass


class Gap(Stored, tag="gap"):
    """Messages are missing."""


class Clear(Stored, tag="clear"):
    """Table clear, as a word from the reader."""


class Unknown(Stored, tag="unknown"):
    """A message that is journalled and otherwise ignored."""


class Remark(Stored, tag="remark"):
    """Something for the staff to read, which is no misdeal. It names no card."""

    text: str


# From the daemon


class Started(Stored, tag="started"):
    table: str
    rules: Rules
    version: str = ""  # of this software
    no_reader: bool = False
    checksum: str = ""  # of this software
    mint: str = ""  # random, and new at each start: every round's id has it


class Frozen(Stored, tag="frozen"):
    """The daemon has not been running, so the times and the order of what follows are not known."""


class Connected(Stored, tag="connected"):
    numbered: bool  # the reader numbers its frames, so a short gap will show by itself
    recent: bool = True  # it is the first connection, or a numbered reader was away only for moments


class Disconnected(Stored, tag="disconnected"):
    reason: str


class Recovered(Stored, tag="recovered"):
    """The journal can be written again. What was heard meanwhile comes just before this."""

    problem: str
    dropped: bool = False  # more was heard than could be kept
    lasted: int = 0  # ms
    after: int = 0  # the last entry before the fault


class Salvaged(Stored, tag="salvaged"):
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


class Elapsed(Stored, tag="elapsed"):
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


class Pressed(Stored, tag="pressed"):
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


class Ruling(Stored, tag="ruling"):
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


class Typed(Stored, tag="typed"):
    """One word of a deal by hand: "9S", "P:9S", "?", "BURN:9S", "END", "END:P", "CUT", "SHOE" or "UNDO"."""

    word: str
    by: str = ""
    seq: int | None = None  # as for a ruling


class Stake(Stored, tag="stake"):
    """Sets stakes on the next coup; a stake of 0 takes one back."""

    bets: tuple[Bet, ...]
    shoe: int | None = None
    coup: int | None = None
    round: str = ""


class SetLimits(Stored, tag="set_limits"):
    by: str
    minimum: int
    maximum: int
    side_minimum: int
    side_maximum: int


class Duty(Stored, tag="duty"):
    dealer: str | None = None  # None: unchanged
    pack: str | None = None


class Commission(Stored, tag="commission"):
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
