"""What the table has found wrong, as facts. `words.py` makes sentences of them when they are read."""

from enum import StrEnum

from msgspec import field

from controller.game.cards import Side
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.values import Value


class Cause(StrEnum):
    """The journal stores these names, so rename none."""

    # Breaks
    OUTAGE = "outage"
    RESTART = "restart"
    FREEZE = "freeze"
    GAP = "gap"
    NOISE = "noise"
    TWIN = "twin"
    PAUSE = "pause"
    LATE_CARD = "late_card"
    NO_FIRST_CARD = "no_first_card"
    OUT_OF_TURN = "out_of_turn"
    NO_CARDS = "no_cards"
    ONLY_BURNS = "only_burns"
    CONTRADICTED = "contradicted"
    KEPT_CARD = "kept_card"
    BETS_AGAIN = "bets_again"
    HANDED_BACK = "handed_back"
    OPENING_BURN = "opening_burn"
    # What ends a coup before its own close
    NEW_SHOE = "new_shoe"
    SHOE_RESTART = "shoe_restart"
    NEW_COUP = "new_coup"
    QUIT = "quit"
    CLEARED = "cleared"
    RULING = "ruling"
    RAN_OUT = "ran_out"
    # What a break leaves for a supervisor
    UNPLACED = "unplaced"
    STAKES = "stakes"
    REPEAT = "repeat"
    # The referee's
    UNREAD = "unread"
    COPY = "copy"
    TAG = "tag"
    VERDICT = "verdict"
    ON_SIX = "on_six"
    CALL = "call"
    TWO_VALUES = "two_values"
    MISPLACED = "misplaced"
    PLACE_TAKEN = "place_taken"
    SURPLUS = "surplus"
    SURPLUS_CARDS = "surplus_cards"
    SURPLUS_OUT_OF_ORDER = "surplus_out_of_order"
    SURPLUS_AGAIN = "surplus_again"
    SURPLUS_REPORTED = "surplus_reported"
    DRAWN_AFTER_CLOSE = "drawn_after_close"
    BURNED_BEFORE_CLOSE = "burned_before_close"
    BURNED_IN_COUP = "burned_in_coup"
    CLOSED_EARLY = "closed_early"
    COUP_SINCE_CLOSE = "coup_since_close"
    OWED_AFTER_ALL = "owed_after_all"
    BURN_COUNT = "burn_count"
    PAST_CUT = "past_cut"
    UNFINISHED = "unfinished"
    NEW_DECK_ORDER = "new_deck_order"
    RUN_IN_SHOE = "run_in_shoe"
    RUN_IN_RECENT_SHOE = "run_in_recent_shoe"
    UNDER_ALARM = "under_alarm"
    # Formats 1 and 2 stored sentences. Its facts are `message` and `what`.
    WORDED = "worded"


Details = dict[str, int | str]


class Lie(Value, omit_defaults=True):
    """The cards as they lay, and the hand that was owed the next."""

    player: tuple[str, ...]
    banker: tuple[str, ...]
    owed: Side | None = None


class Finding(Value, omit_defaults=True):
    coup: int
    kind: Kind
    cause: Cause
    remedy: Remedy
    draw: int | None = None  # the card that it is about, counted from 0
    facts: Details = field(default_factory=dict)
    lie: Lie | None = None  # never of cards that are secret
    private: bool = False  # its facts are for the staff alone
    beside_hold: bool = False  # the coup was held already

    def __hash__(self) -> int:
        return hash(self.subject)

    @property
    def subject(self) -> object:
        """A coup is held once for each, so that a flapping line cannot pile them up."""
        return self.kind, self.cause, self.draw, self.facts.get("was")
