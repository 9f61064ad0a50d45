"""What the table shows. Every output is a function of one of these, and has no memory of its own.

A `View` is public. `Staff` adds what is for the dealer and the supervisor. Neither holds a face-down, surplus or
burned card.
"""

from enum import StrEnum
from typing import NamedTuple

from controller.game.baccarat.judge import Result
from controller.game.baccarat.roads import Score
from controller.game.baccarat.settlement import Bet, Payout, SideWin
from controller.game.baccarat.wagers import Limits, PayTable
from controller.game.cards import Side, Winner
from controller.game.coup import Betting, Status
from controller.game.inputs import Action
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.values import Value


class Light(StrEnum):
    OFF = "off"
    ON = "on"
    BLINK = "blink"


class Lamps(NamedTuple):
    player: Light = Light.OFF
    banker: Light = Light.OFF
    tie: Light = Light.OFF
    card_to_player: Light = Light.OFF
    card_to_banker: Light = Light.OFF
    misdeal: Light = Light.OFF  # on for a misdeal; blinking for a fault, or for a lost place
    buzzer: Light = Light.OFF


class Fault(StrEnum):
    READER = "reader"
    JOURNAL = "journal"


class Phase(StrEnum):
    WAITING = "waiting"  # for the first card, with nothing to show
    BURN = "burn"
    DEALING = "dealing"
    RESULT = "result"
    VOID = "void"
    HOLD = "hold"  # the coup on the felt needs a supervisor


class View(Value):
    table: str = ""
    shoe: int = 1
    coup: int = 1  # the coup on the felt, or the next if the felt is clear
    phase: Phase = Phase.WAITING
    player: tuple[str, ...] = ()  # "??" for a card that is face down or unread
    banker: tuple[str, ...] = ()
    player_total: int | None = None
    banker_total: int | None = None
    winner: Winner | None = None
    owed: Side | None = None
    free_hand: bool = False
    last_coup: int | None = None  # set once the cut card is out
    misdeal: Kind | None = None  # why the misdeal lamp is on
    misdeal_coup: int | None = None  # the coup that this is about, on which the key switch would rule
    fault: Fault | None = None
    prompt: str = ""  # the dealer's next step: ASCII, and wraps into two lines of 16
    lamps: Lamps = Lamps()
    scores: tuple[Score, ...] = ()
    pays: PayTable = PayTable()
    limits: Limits = Limits()
    next_coup: int = 1  # the coup being dealt, or else the one being bet on
    next_free: bool = False  # that is a free hand
    burn_due: bool = False
    by_hand: bool = False
    troubled: bool = False  # the coup on the felt is itself held or misdealt, and has no result
    side_wins: tuple[SideWin, ...] = ()
    following: bool = True  # False: the table has lost its place, and shows no card and no winner
    awaits_call: bool = False  # the dealer has yet to call, so his own displays give no total
    round: str = ""  # of `coup`
    next_round: str = ""  # of `next_coup`
    takes_stakes: bool = False
    betting: Betting | None = None  # where the house opens and closes bets
    betting_seconds: float = 0.0  # how long they stay open, if a countdown closes them
    shoe_is_over: bool = False

    @property
    def dealers_totals(self) -> tuple[int | None, int | None]:
        """His call must come from the felt."""
        return (None, None) if self.awaits_call else (self.player_total, self.banker_total)


class Hold(Value):
    """A coup that waits for a supervisor."""

    shoe: int
    coup: int
    status: Status
    revision: int
    kinds: tuple[Kind, ...]
    remedy: Remedy  # the house rule for the first of them
    message: str
    player: tuple[str, ...]
    banker: tuple[str, ...]
    messages: tuple[str, ...]  # what went wrong, one for each finding
    accepting: str  # what accepting it would do; empty if it cannot be accepted
    advice: str  # what a supervisor does about the first of them
    accepted: Result | None  # what accepting it would settle
    actions: tuple[Action, ...]  # the rulings that make sense


class Staff(Value):
    message: str  # what happened and what to do, in full
    current_coup: int  # the coup being dealt, or the next: what a burn, free hand or new shoe must name
    holds: tuple[Hold, ...]  # the one that the key switch would rule on comes first
    unshuffled: bool
    partial: bool  # the shoe's burn was not seen
    cards_out: int
    dealer: str
    pack: str
    bets: tuple[Bet, ...]  # on the current coup
    payouts: tuple[Payout, ...]  # of the last closed coup
    remarks: tuple[str, ...]  # what `message` says beside the holds
    next_pack: str
    no_reader: bool
    can_take_back: bool
    second_supervisor: bool  # one alone cannot change a settled result
