"""Rulings that change a coup's cards: enter an unread one, correct a misread one, key in all of them."""

from collections import Counter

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
from controller.game.coup import Draw, Source, Status
from controller.game.doubt import Cause, Doubt
from controller.game.inputs import Action, Ruling
from controller.game.misdeals.catalogue import Kind
from controller.game.play.checking import check_cards
from controller.game.play.closing import close_coup, decide, give_result, underdraw, use_surplus
from controller.game.play.coup import Coup
from controller.game.play.doubts import doubt_place
from controller.game.play.flagging import hold
from controller.game.play.reasons import cards_and_rule, name_of, reason, standing
from controller.game.play.state import State
from controller.game.play.turn import Refused, Turn

CANNOT_BE_COMPARED = "may hold burned cards, so they cannot be compared. Key it in, or void it."


def key_in(turn: Turn, coup: Coup, ruling: Ruling) -> None:
    player, banker = ruling.player, ruling.banker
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
    if ruling.seq is None and not ruling.revision and _may_be_another_coup(coup, cards):
        raise Refused(
            f"What the table has for {name_of(coup).lower()} may be another coup than the one you mean. Nothing "
            "was ruled. Look at `shoectl status`; if it is that coup, rule again with the --seq that it shows."
        )
    settle_as(turn, coup, tuple(map(Draw, cards)), keyed=True)
    if not (coup.closed or turn.state.by_hand):
        turn.emit(ev.Doubted(Cause.KEYED, cards))


def _may_be_another_coup(coup: Coup, keyed: tuple[Card, ...]) -> bool:
    """A coup that went unheard has no number, so the next one takes it while the supervisor is still typing."""
    heard, in_play = Counter(filter(None, coup.cards)), coup.status is Status.OPEN
    unheard = (coup.after_silence or Kind.LOST_FRAMES in coup.flags) and coup.revision <= 1
    if coup.source is Source.HAND or not (in_play or unheard or coup.source is Source.KEY_IN):
        return False
    if not heard:
        return in_play and coup.after_silence and Kind.STALLED not in coup.flags
    shared, most = (heard & Counter(keyed)).total(), min(heard.total(), len(keyed))
    return shared < most if in_play and not coup.holds else 2 * shared < most


def _rule_broken(tableau: Tableau, player: tuple[Card, ...], cards: tuple[Card, ...]) -> str:
    first_four = cards[:SHORTEST_COUP]
    player_drew, player_was_owed = len(player) == 3, judge(tableau, first_four).owed is Side.PLAYER
    return reason(tableau, cards[:5] if player_drew and player_was_owed else first_four)


def set_card(turn: Turn, coup: Coup, ruling: Ruling) -> None:
    if coup.status in (Status.NEXT, Status.VOID):
        raise Refused(f"{name_of(coup)} is {standing(coup)}. To give it cards, key in the whole coup.")
    if ruling.card is None:
        raise Refused("Give the card, such as 7H.")
    if coup.veiled and len(coup.draws) > 1:
        raise Refused(f"{name_of(coup)} {CANNOT_BE_COMPARED}")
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
        cured = tuple(at for at, d in enumerate(coup.doubts) if _cures(turn.state, d, coup, edited, index))
        turn.emit(ev.Edited(coup.shoe, coup.number, draws, coup.holds, cured))
        if _may_be_no_card(coup, edited, index):
            what = "The reader may have given a card too many. Compare every card with the felt."
            hold(turn, turn.fresh(coup), Kind.LOST_FRAMES, what, cause=Cause.TWIN, card=index + 1)
        _judge_again(turn, turn.fresh(coup))


def _may_be_no_card(coup: Coup, edited: Coup, index: int) -> bool:
    """It may have been noise, or a failed first scan of the next card. Only the cards on a screen were compared."""
    shown = 0 if coup.secret else len(coup.layout.sides)
    if coup.concealed or shown == len(coup.draws):
        return False
    same_as_the_next = edited.cards[index + 1 : index + 2] == [edited.cards[index]]
    return coup.doubted(Cause.NOISE) or (same_as_the_next and index + 1 >= shown)


def _cures(state: State, doubt: Doubt, coup: Coup, edited: Coup, index: int) -> bool:
    """A card that is given answers only the doubts that were about it."""
    old, new = coup.draws[index].card, edited.draws[index].card
    match doubt.kind:
        case Kind.UNREADABLE if doubt.card is not None:
            return doubt.card not in edited.unread and index in coup.unread
        case Kind.UNREADABLE if doubt.cause is not Cause.BURN and old is None:
            return not edited.unread or (coup.shows_last and not coup.closed)
        case Kind.IMPOSSIBLE_CARD if old and old != new:
            if doubt.card == index:
                return True
            about = coup.cards[doubt.card] if doubt.card is not None and doubt.card < len(coup.draws) else old
            one_too_many = coup.shoe == state.shoe.number and state.all_out.count(old) == state.shoe.decks + 1
            others = (card for card in edited.cards if card and card != old and doubt.card is None)
            still = any(
                state.all_out.count(card) > state.shoe.decks for card in others
            )  # format 1 names no card
            return doubt.cause is not Cause.TAG and about == old and one_too_many and not still
        case Kind.RESULT_MISMATCH if doubt.cause is Cause.VERDICT:
            return not edited.disagreement
    return False


def _judge_again(turn: Turn, coup: Coup) -> None:
    if not coup.closed:
        if not coup.shows_last:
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
            close_coup(turn, signalled=True)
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


def settle_as(turn: Turn, coup: Coup, draws: tuple[Draw, ...], keyed: bool = False) -> None:
    close_by_ruling(turn, coup, draws, keyed)
    coup = turn.fresh(coup)
    result = result_of(coup.rules.tableau, coup.cards)
    assert result is not None
    give_result(turn, coup, result)


def close_by_ruling(turn: Turn, coup: Coup, draws: tuple[Draw, ...], keyed: bool = False) -> None:
    """Leaves the coup closed, with these cards and no doubt. What the reader may yet send of it is the table's."""
    if coup.status is Status.NEXT:
        if turn.state.shoe.burn_owed or turn.state.burns_between_coups:
            doubt_place(turn, Cause.BURN)  # whether a burn is still to come is not known
        turn.emit(ev.Opened(coup.shoe, coup.number, by_reader=False))
    if not coup.closed:
        close_coup(turn)
        use_surplus(turn, coup, as_told=False)
        if coup.awaits_verdict:
            doubt_place(turn, Cause.REST)
    turn.emit(ev.Edited(coup.shoe, coup.number, draws, (), keyed=keyed))


def can_reopen(state: State, coup: Coup) -> bool:
    """The next card out of the shoe is still this coup's, and nothing has been done about the next coup."""
    following = state.coup
    untouched = not (
        following.bets or following.draws or following.flags or following.free or state.shoe.burn_owed
    )
    next_card_is_its_own = coup is state.latest and not state.drawn_since_close and state.cards_left > 0
    return untouched and next_card_is_its_own and not coup.concealed
