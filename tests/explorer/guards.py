"""Each guard of the game, weakened in turn. If the explorer cannot tell, the guard is idle or the explorer is blind."""

from collections.abc import Callable
from typing import NamedTuple
from unittest.mock import patch

from controller.game import trust
from controller.game.misdeals.finding import Cause
from controller.game.play import breaks, closing, coup
from controller.game.trust import MOVES, Signal, Trust
from tests.explorer.houses import House

BUTTON, CALL = House("order", "button"), House("order", "call")
BETTING = House("order", "reader", betting=True)
BY_HAND = House("order", "button", by_hand=True)
KEEPS_BY_HAND = BY_HAND._replace(keeps=True)
UNMARKED = House("order", "button", burns="unmarked")
ANGEL_EYE = House("concealed", "reader", burns="marked")
ANTENNAS = House("antennas", "button")
FOLLOWING = trust.FOLLOWING - trust.BY_HAND
IN_A_COUP = (Trust.DEALING, Trust.SQUEEZE, Trust.COMPLETE, Trust.STALE)


class Guard(NamedTuple):
    weakness: str
    house: House
    weakened: Callable  # gives a context, inside which the game has this weakness


def moves(weakness, house, states, signals, to=None):
    """In these states, these signals lead `to` another state, or do nothing."""
    rows = {state: {**MOVES[state], **dict.fromkeys(signals, to or state)} for state in states}
    return Guard(weakness, house, lambda: patch.dict(MOVES, rows))


def never_held(weakness, house, cause):
    hold = breaks.hold

    def all_but_that(turn, held, kind, why):
        if why is not cause:
            hold(turn, held, kind, why)

    return Guard(weakness, house, lambda: patch.object(breaks, "hold", all_but_that))


GUARDS = (
    moves("a break between coups is ignored", BUTTON, [Trust.BETWEEN, Trust.NO_MORE_BETS], [Signal.BREAK]),
    moves("a break in a coup is ignored", BUTTON, IN_A_COUP, [Signal.BREAK]),
    moves("the first four cards may take any time", BUTTON, [Trust.DEALING], [Signal.PAUSE]),
    moves("a close may take any time", BUTTON, [Trust.COMPLETE], [Signal.PAUSE]),
    moves("a late card joins the coup", BUTTON, [Trust.STALE], [Signal.CARD], Trust.DEALING),
    moves("an antenna may repeat itself at any time", ANTENNAS, [Trust.STALE], [Signal.SAME_CARD]),
    moves(
        "bets may open over an unclosed coup", BETTING, [Trust.STALE], [Signal.BETS_OPEN, Signal.BETS_CLOSED]
    ),
    moves("no card need follow the close of bets", BETTING, [Trust.NO_MORE_BETS], [Signal.PAUSE]),
    moves(
        "a coup that is broken off counts as closed", BUTTON, FOLLOWING, [Signal.BROKEN_OFF], Trust.BETWEEN
    ),
    moves("an unmarked burn is followed like a coup", UNMARKED, FOLLOWING, [Signal.UNMARKED_BURN]),
    moves("a close ends an unmarked burn", UNMARKED, [Trust.BURNING], [Signal.CLOSE], Trust.BETWEEN),
    moves("a close finds the place", BUTTON, [Trust.LOST], [Signal.CLOSE], Trust.BETWEEN),
    moves("a card finds the place", BUTTON, [Trust.MISSED], [Signal.CARD], Trust.DEALING),
    moves(
        "the first antenna always finds the place",
        ANTENNAS,
        [Trust.LOST, Trust.ENDED],
        [Signal.FIRST_ANTENNA],
        Trust.BETWEEN,
    ),
    moves("the reader takes over in mid-coup", BY_HAND, [Trust.STIRRED], [Signal.BY_READER], Trust.BETWEEN),
    moves(
        "a shoe never finds its place",
        ANGEL_EYE,
        [Trust.MISSED, Trust.LOST, Trust.ENDED],
        [Signal.SHOE_BEGINS, Signal.CLEAR],
    ),
    moves("a squeeze is a pause like any other", BUTTON, [Trust.DEALING], [Signal.MAY_WAIT]),
    Guard(
        "stakes are taken while the place is lost",
        BUTTON,
        lambda: patch.object(trust, "TAKES_STAKES", set(Trust)),
    ),
    never_held("stakes stand through a break", BUTTON, Cause.STAKES),
    moves("by hand, a void leaves the felt clear", KEEPS_BY_HAND, [Trust.BY_HAND], [Signal.BROKEN_OFF]),
    Guard("the call is not checked", CALL, lambda: patch.object(coup, "disagreement", lambda *_: None)),
    Guard(
        "a close counts while the reader is away",
        House("concealed", "button"),
        lambda: patch.object(closing, "lose", lambda *_: None),
    ),
    Guard(
        "cards that may be burns are shown",
        CALL._replace(burns="marked"),
        lambda: patch.object(coup.Coup, "secret", False),
    ),
)
