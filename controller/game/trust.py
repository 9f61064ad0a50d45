"""Whether the table is following the deal.

The hard part of refereeing is to know which card opened the coup. The cards cannot say, because a run that is shifted
by one often looks like a whole coup. So this module sees no card. The table follows the deal until a break, and then it
has lost its place. Only the reader's own first card, or a person who confirms a clear felt, finds the place again.
A pause can lose the place. It never finds it.

`tests/explorer` visits every state of a table that runs on `MOVES`, and shows that no guard here can be left out.
"""

from enum import StrEnum


class Trust(StrEnum):
    # Following
    BETWEEN = "between"  # no card of the next coup has been drawn
    NO_MORE_BETS = "no_more_bets"  # the same, and its first card is due
    DEALING = "dealing"  # the next card is due at once
    SQUEEZE = "squeeze"  # the next card, or the shoe's result, may take any time
    COMPLETE = "complete"  # only the close is to come
    STALE = "stale"  # the same, for so long that a card would be the next coup's
    # Dealt by hand: a person sees the felt, so nothing is a break
    BY_HAND = "by_hand"
    STIRRED = "stirred"  # a card may have left the shoe since the last close
    # Not following
    BURNING = "burning"  # an opening burn that the reader sends like cards
    MISSED = "missed"  # the break came between coups, and no card has come since
    LOST = "lost"
    ENDED = "ended"  # the table has ended a coup that the dealer may still be dealing


class Signal(StrEnum):
    CARD = "card"
    SAME_CARD = "same_card"  # an antenna tells of a card that it has told of already
    MAY_WAIT = "may_wait"  # the referee, after a card: a pause now is a squeeze
    ALL_DEALT = "all_dealt"  # the referee: no card is owed, or the dealer says that none is
    CLOSE = "close"  # the coup's own close
    BROKEN_OFF = "broken_off"  # anything else has ended the coup
    BREAK = "break"
    PAUSE = "pause"  # nothing has come for this state's `PATIENCE`
    SHOE_BEGINS = "shoe_begins"  # a shoe names its first card, or its opening burn
    FIRST_ANTENNA = "first_antenna"  # an antenna may also tell again of a card that is still lying there
    CLEAR = "clear"
    UNMARKED_BURN = "unmarked_burn"
    BETS_CLOSED = "bets_closed"
    BETS_OPEN = "bets_open"
    BY_HAND = "by_hand"
    BY_READER = "by_reader"


Row = dict[Signal, Trust]

_ALWAYS: Row = {
    Signal.BROKEN_OFF: Trust.ENDED,
    Signal.UNMARKED_BURN: Trust.BURNING,
    Signal.BY_HAND: Trust.STIRRED,
}
_BEFORE_A_COUP: Row = {
    **_ALWAYS,
    Signal.CARD: Trust.DEALING,
    Signal.BREAK: Trust.MISSED,
    Signal.BY_HAND: Trust.BY_HAND,
}
_IN_A_COUP: Row = {
    **_ALWAYS,
    Signal.CARD: Trust.DEALING,
    Signal.ALL_DEALT: Trust.COMPLETE,
    Signal.CLOSE: Trust.BETWEEN,
    Signal.BREAK: Trust.LOST,
}
_PLAY_HAS_MOVED_ON: Row = dict.fromkeys(
    (Signal.CARD, Signal.SAME_CARD, Signal.BETS_OPEN, Signal.BETS_CLOSED), Trust.LOST
)
_A_COUP_MAY_HAVE_BEGUN: Row = dict.fromkeys((Signal.CARD, Signal.BREAK, Signal.BROKEN_OFF), Trust.STIRRED)
_SEARCHING: Row = {**_ALWAYS, Signal.CLEAR: Trust.BETWEEN, Signal.SHOE_BEGINS: Trust.BETWEEN}

MOVES: dict[Trust, Row] = {  # a signal that a row does not name changes nothing
    Trust.BETWEEN: {**_BEFORE_A_COUP, Signal.BETS_CLOSED: Trust.NO_MORE_BETS},
    Trust.NO_MORE_BETS: {**_BEFORE_A_COUP, Signal.BETS_OPEN: Trust.BETWEEN, Signal.PAUSE: Trust.MISSED},
    Trust.DEALING: {**_IN_A_COUP, Signal.MAY_WAIT: Trust.SQUEEZE, Signal.PAUSE: Trust.LOST},
    Trust.SQUEEZE: {**_IN_A_COUP},
    Trust.COMPLETE: {**_IN_A_COUP, Signal.PAUSE: Trust.STALE},
    Trust.STALE: {**_IN_A_COUP, **_PLAY_HAS_MOVED_ON, Signal.ALL_DEALT: Trust.STALE},
    Trust.BY_HAND: {**_A_COUP_MAY_HAVE_BEGUN, Signal.BY_READER: Trust.BETWEEN},
    Trust.STIRRED: {Signal.CLOSE: Trust.BY_HAND, Signal.BY_READER: Trust.LOST},
    Trust.BURNING: {**_SEARCHING, Signal.CLOSE: Trust.LOST},
    Trust.MISSED: {**_SEARCHING, Signal.FIRST_ANTENNA: Trust.BETWEEN, Signal.CARD: Trust.LOST},
    Trust.LOST: {**_SEARCHING},
    Trust.ENDED: {**_SEARCHING, Signal.CARD: Trust.LOST, Signal.CLOSE: Trust.LOST, Signal.BREAK: Trust.LOST},
}

PAUSE_SECONDS = 10  # no coup begins sooner after the last, so a shorter pause cannot hide the start of one
PATIENCE = {Trust.NO_MORE_BETS: 30, Trust.DEALING: PAUSE_SECONDS, Trust.COMPLETE: PAUSE_SECONDS}

BY_HAND = {Trust.BY_HAND, Trust.STIRRED}
# Only in these may a card join a coup or be shown, a close give a result, or a winner be lit.
FOLLOWING = BY_HAND | {
    Trust.BETWEEN,
    Trust.NO_MORE_BETS,
    Trust.DEALING,
    Trust.SQUEEZE,
    Trust.COMPLETE,
    Trust.STALE,
}
TAKES_STAKES = BY_HAND | {Trust.BETWEEN}


def after(trust: Trust, signal: Signal) -> Trust:
    return MOVES[trust].get(signal, trust)
