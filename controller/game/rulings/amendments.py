"""Rulings that change a coup's cards: enter an unread one, correct a misread one, key in all of them."""

from controller.game import events as ev
from controller.game.baccarat.judge import (
    LONGEST_COUP,
    SHORTEST_COUP,
    in_deal_order,
    judge,
    place_names,
    result_of,
)
from controller.game.baccarat.tableau import Tableau
from controller.game.cards import Card, Side
from controller.game.coup import Draw, Status
from controller.game.inputs import Action, Ruling
from controller.game.misdeals.catalogue import Kind
from controller.game.play.checking import check_cards
from controller.game.play.closing import decide, give_result, underdraw
from controller.game.play.coup import Coup
from controller.game.play.flagging import hold
from controller.game.play.reasons import cards_and_rule, name_of, reason, standing
from controller.game.play.state import State
from controller.game.play.turn import Refused, Turn


def key_in(turn: Turn, coup: Coup, player: tuple[Card, ...], banker: tuple[Card, ...]) -> None:
    if len(player) not in (2, 3) or len(banker) not in (2, 3):
        raise Refused("Give two or three cards for Player, and two or three for Banker.")
    cards = in_deal_order(player, banker)
    result = result_of(coup.rules.tableau, cards)
    if result is None or (result.player, result.banker) != (player, banker):
        raise Refused(
            f"Those hands break the drawing rules. {_rule_broken(coup.rules.tableau, player, cards)}"
        )
    if result == coup.result:
        raise Refused(f"{name_of(coup)} is already settled with those cards.")
    settle_as(turn, coup, tuple(map(Draw, cards)))


def _rule_broken(tableau: Tableau, player: tuple[Card, ...], cards: tuple[Card, ...]) -> str:
    first_four = cards[:SHORTEST_COUP]
    player_drew, player_was_owed = len(player) == 3, judge(tableau, first_four).owed is Side.PLAYER
    return reason(tableau, cards[:5] if player_drew and player_was_owed else first_four)


def set_card(turn: Turn, coup: Coup, ruling: Ruling) -> None:
    if coup.status in (Status.NEXT, Status.VOID):
        raise Refused(f"{name_of(coup)} is {standing(coup)}. To give it cards, key in the whole coup.")
    if ruling.card is None:
        raise Refused("Give the card, such as 7H.")
    index = _unread_at(coup, ruling.place) if ruling.action is Action.ENTER else _at(coup, ruling.place)
    old = coup.draws[index]
    known_to_all = not coup.secret and index < len(coup.layout.sides)  # or a refusal would tell its value
    if old.card == ruling.card and known_to_all:
        raise Refused(f"That card is already {ruling.card}.")
    draws = (*coup.draws[:index], old._replace(card=ruling.card), *coup.draws[index + 1 :])
    edited = coup._replace(draws=draws)
    if coup.status is Status.SETTLED:
        if not edited.layout.complete or edited.layout.sides != coup.layout.sides:
            raise Refused("With that card the rules call for other draws. Key in the whole coup, or void it.")
        settle_as(turn, coup, draws)
    else:
        holds = tuple(kind for kind in coup.holds if not _cures(turn.state, kind, coup, edited, index))
        turn.emit(ev.Edited(coup.shoe, coup.number, draws, holds))
        _judge_again(turn, turn.fresh(coup))


def _cures(state: State, kind: Kind, coup: Coup, edited: Coup, index: int) -> bool:
    old = coup.draws[index].card
    match kind:
        case Kind.UNREADABLE:
            still_to_be_shown = coup.concealed and not coup.closed
            return not edited.unread or still_to_be_shown
        case Kind.IMPOSSIBLE_CARD if old and old != edited.draws[index].card:
            copies = state.all_out.count(old)
            return copies > coup.rules.decks or coup.shoe != state.shoe.number
        case Kind.RESULT_MISMATCH:
            return bool(coup.disagreement) and not edited.disagreement
    return False


def _judge_again(turn: Turn, coup: Coup) -> None:
    if not coup.closed:
        if not coup.concealed:
            check_cards(turn, coup)
        return
    if coup.layout.owed:
        check_cards(turn, coup)
        coup = turn.fresh(coup)
    if coup.layout.owed and not coup.holds:
        if can_reopen(turn.state, coup):
            turn.emit(ev.Reopened())
            underdraw(turn)
            if not turn.coup.holds:
                return
            turn.emit(ev.Closed())
        else:
            hold(turn, coup, Kind.UNDERDRAW, "With that card, another was owed.", cards_and_rule(coup))
    decide(turn, turn.fresh(coup))


def _at(coup: Coup, place: str) -> int:
    """Which draw a place names: by the rules as far as they go, and then by the reader's word."""
    sides = list(coup.layout.sides)
    for draw in coup.draws[len(sides) : LONGEST_COUP]:
        if draw.side is None:
            break
        sides.append(draw.side)
    names = place_names(sides)
    if place not in names:
        raise Refused(f"Give the card's place: one of {', '.join(names) or 'P1'}.")
    return names.index(place)


def _unread_at(coup: Coup, place: str) -> int:
    if not (coup.unread and coup.holds):
        raise Refused(f"{name_of(coup)} has no unread card. To change a card, correct it.")
    if not place and len(coup.unread) > 1:
        raise Refused("Several cards are not known. Say which place this one has, such as P2.")
    index = _at(coup, place) if place else coup.unread[0]
    if index not in coup.unread:
        raise Refused(f"{place} was read. To change it, correct it.")
    return index


def settle_as(turn: Turn, coup: Coup, draws: tuple[Draw, ...]) -> None:
    close_by_ruling(turn, coup, draws)
    coup = turn.fresh(coup)
    result = result_of(coup.rules.tableau, coup.cards)
    assert result is not None
    give_result(turn, coup, result)


def close_by_ruling(turn: Turn, coup: Coup, draws: tuple[Draw, ...]) -> None:
    """Leaves the coup closed, with these cards and nothing holding it."""
    if coup.status is Status.NEXT:
        turn.emit(ev.Opened(coup.shoe, coup.number))
    turn.emit(ev.Edited(coup.shoe, coup.number, draws, ()))
    if not coup.closed:
        turn.emit(ev.Closed())
        if coup.awaits_verdict:
            turn.emit(ev.Skipping())


def can_reopen(state: State, coup: Coup) -> bool:
    """The next card out of the shoe is still this coup's, and nothing has been done about the next coup."""
    following = state.coup
    untouched = not (
        following.bets or following.draws or following.flags or following.free or state.shoe.burn_owed
    )
    next_card_is_its_own = coup is state.latest and not state.drawn_since_close and state.cards_left > 0
    return untouched and next_card_is_its_own and not coup.concealed
