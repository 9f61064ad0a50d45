"""What the table is not sure of.

A winner needs two certainties: which card opened the coup, and what each card was. Whatever weakens either is a
doubt. Only evidence that answers it, or a ruling made with it in view, ends one: `play/doubts.py` has the evidence.
"""

from enum import StrEnum
from typing import NamedTuple

from controller.game.cards import Card
from controller.game.misdeals.catalogue import Kind


class Cause(StrEnum):
    # One card
    UNREAD = "unread"
    COPY = "copy"  # the decks hold no more of it
    TAG = "tag"  # that very card has been out already
    TWIN = "twin"  # it may be the last card, scanned again
    # One coup
    MISDEAL = "misdeal"  # its kind says what
    VERDICT = "verdict"  # the shoe's result differs
    GAP = "gap"  # messages are missing
    SPLICE = "splice"  # its cards may be from two coups
    NOISE = "noise"  # a card that was not read may have been no card, but noise or another message
    STALL = "stall"  # the daemon was not running, so the times of its messages say nothing
    UNCLOSED = "unclosed"  # it has long been complete, or closed early, so a further card may be the next coup's first
    # The stakes
    STAKES = "stakes"  # they may have been meant for a coup that was not heard
    # The table's place in the shoe
    DEAF = "deaf"  # the reader is away, and play may have moved on
    UNHEARD = "unheard"  # a whole coup may have gone unheard: that bears on stakes and a late key-in
    MID_DEAL = "mid_deal"  # a coup's first cards may be being dealt, and some were not heard
    TAIL = "tail"  # what comes next may be the last cards of a coup
    SHORT = "short"  # the same, since the last coup was closed when it may still have been owed a card
    REST = "rest"  # the coup was ended before its shoe had finished telling of it
    ENDED = "ended"  # the coup was ended before it was over, and the dealer may be dealing on
    ECHO = "echo"  # frames were out of their order, so the last coup's may be coming again
    KEYED = "keyed"  # the coup was keyed in, and the reader may yet send it
    INTERRUPTED = "interrupted"  # what broke off the coup may have been no change of shoe
    BEGUN = "begun"  # the last coup's late cards may have been this one's first
    KEPT = "kept"  # the dealer may or may not be keeping a card for this coup
    BURN = "burn"  # the next cards may be burns
    MID_BURN = "mid_burn"  # the same, if they come at once: where the last coup ended is not known


class Doubt(NamedTuple):
    """It is quiet while evidence may still answer it. Once it has a `kind` it is a hold, and lights the lamp."""

    cause: Cause
    kind: Kind | None = None  # the misdeal that it is recorded as
    card: int | None = None  # the draw that it is about
    message: str = ""
    what: str = ""
    heard: tuple[Card | None, ...] = ()  # the last coup's cards, where the evidence needs them
