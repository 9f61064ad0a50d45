"""Rulings that change a coup's cards: enter an unread one, correct a misread one, key in all of them."""

from controller.game import events as ev
from controller.game.baccarat.judge import (
    LONGEST_COUP,
    SHORTEST_COUP,
    hands,
    in_deal_order,
    judge,
    place_names,
    result_of,
)
from controller.game.baccarat.tableau import Tableau
from controller.game.cards import Card, Side
from controller.game.coup import FIRST_INSERTED, Draw, Source, Status
from controller.game.inputs import Action, Ruling
from controller.game.misdeals.catalogue import Kind
from controller.game.misdeals.finding import Cause, Finding, Lie
from controller.game.misdeals.words import reason
from controller.game.past import PastCoup
from controller.game.play.checking import check_cards
from controller.game.play.closing import end_coup, give_up_surplus, underdraw
from controller.game.play.coup import Coup
from controller.game.play.flagging import hold
from controller.game.play.open_draws import set_pace
from controller.game.play.results import decide, give_result
from controller.game.play.state import State
from controller.game.play.turn import Refused, Turn
from controller.game.trust import Signal
from controller.game.values import replace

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
        raise Refused(f"{coup} is already settled with those cards.")
    if ruling.seq is None and not ruling.revision and _may_be_another_coup(coup):
        raise Refused(
            f"{coup} came just after a break, so it may be a later coup than the one you mean. Nothing was ruled. "
            "Look at `shoectl status`. If it is that coup, rule again with the --seq that it shows. "
            "To add a coup that was missed, rule `insert`."
        )
    settle_as(turn, coup, tuple(map(Draw, cards)), keyed=True)


def _may_be_another_coup(coup: Coup) -> bool:
    """A coup that went unheard has no number, so the next one takes it while the supervisor is still typing."""
    by_reader = coup.source is Source.READER and bool(coup.draws) and not coup.layout_in_doubt
    return coup.after_break and (by_reader or coup.source is Source.HAND) and coup.revision <= 1


def _rule_broken(tableau: Tableau, player: tuple[Card, ...], cards: tuple[Card, ...]) -> str:
    player_was_owed = judge(tableau, cards[:SHORTEST_COUP]).owed is Side.PLAYER
    lawful = cards[: SHORTEST_COUP + (len(player) == 3 and player_was_owed)]
    layout = judge(tableau, lawful)
    return reason(Lie(*hands(layout.sides, lawful), layout.owed))


def insert(turn: Turn, ruling: Ruling) -> Coup:
    """Makes a coup with no cards, after the one that the ruling names. It takes no other coup's number."""
    state = turn.state
    before = state.find(ruling.shoe, ruling.coup) or (Coup.restored(ruling.past) if ruling.past else None)
    at_the_start = ruling.coup == 0 and 0 < ruling.shoe <= state.shoe.number
    if not (at_the_start or (before and before.closed)):
        raise Refused(
            f"Shoe {ruling.shoe} has no closed coup {ruling.coup}. Name the coup that came before the missed one, "
            "or 0 if it was the shoe's first."
        )
    in_this_shoe = sum(coup.shoe == ruling.shoe and coup.after is not None for coup in state.coups)
    number = FIRST_INSERTED + max(in_this_shoe, ruling.inserted)
    added = PastCoup(
        ruling.shoe,
        number,
        before.rules if before else state.rules,
        Status.HELD,
        state.round_of(ruling.shoe, number),
        dealer=before.dealer if before else "",
        pack=before.pack if before else "",
        after=before.after if before and before.after is not None else ruling.coup,
    )
    turn.emit(ev.Inserted(added))
    return turn.fresh(Coup.restored(added))


def set_card(turn: Turn, coup: Coup, ruling: Ruling) -> None:
    if coup.status in (Status.NEXT, Status.VOID):
        raise Refused(f"{coup} has no cards that stand. To give it cards, key in the whole coup.")
    if ruling.card is None:
        raise Refused("Give the card, such as 7H.")
    if coup.veiled and len(coup.draws) > 1:
        raise Refused(f"{coup} {CANNOT_BE_COMPARED}")
    index = _unread_at(coup, ruling.place) if ruling.action is Action.ENTER else _at(coup, ruling.place)
    old = coup.draws[index]
    known_to_all = not coup.secret and index < len(coup.layout.sides)  # or a refusal would tell its value
    if old.card == ruling.card and known_to_all:
        raise Refused(f"That card is already {ruling.card}.")
    draws = (*coup.draws[:index], replace(old, card=ruling.card), *coup.draws[index + 1 :])
    edited = replace(coup, draws=draws)
    if coup.status is Status.SETTLED:
        if not edited.layout.complete or edited.layout.sides != coup.layout.sides:
            raise Refused("With that card the rules call for other draws. Key in the whole coup, or void it.")
        settle_as(turn, coup, draws)
    else:
        cured = tuple(
            at for at, each in enumerate(coup.holding) if _cures(turn.state, each, coup, edited, index)
        )
        turn.emit(ev.Edited(coup.shoe, coup.number, draws, coup.holds, cured))
        _judge_again(turn, turn.fresh(coup))


def _cures(state: State, finding: Finding, coup: Coup, edited: Coup, index: int) -> bool:
    """A card that is given lifts only the holds that were about it."""
    old, new = coup.draws[index].card, edited.draws[index].card
    match finding.cause:
        case Cause.UNREAD if finding.draw is not None:
            return finding.draw not in edited.unread and index in coup.unread
        case Cause.UNREAD if old is None:
            return not edited.unread or (coup.shows_last and not coup.closed)
        case Cause.COPY | Cause.TAG if old and old != new and finding.draw == index:
            return True
        case Cause.COPY if (
            old and old != new and coup.shoe == state.shoe.number
        ):  # its other copy was misread
            too_many = {card for card in coup.cards if card and state.all_out.count(card) > state.shoe.decks}
            about = too_many if finding.draw is None else set(coup.cards[finding.draw : finding.draw + 1])
            return about == {old} and state.all_out.count(old) == state.shoe.decks + 1
        case Cause.VERDICT | Cause.ON_SIX | Cause.CALL if finding.kind is Kind.RESULT_MISMATCH:
            return not edited.disagreement
    return False


def _judge_again(turn: Turn, coup: Coup) -> None:
    if not coup.closed:
        if not coup.shows_last:
            check_cards(turn, coup)
        if not coup.concealed:
            set_pace(turn)
        return
    if coup.layout.owed:
        check_cards(turn, coup)
        coup = turn.fresh(coup)
    if coup.layout.owed and not coup.holds:
        if can_reopen(turn.state, coup):
            reopen(turn)
            underdraw(turn)
            if not turn.coup.holds:
                return
            end_coup(turn, Cause.CONTRADICTED)
        else:
            hold(turn, coup, Kind.UNDERDRAW, Cause.OWED_AFTER_ALL)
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
        raise Refused(f"{coup} has no unread card. To change a card, correct it.")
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
    """Leaves the coup closed, with these cards and no hold. The dealer may be dealing on, so that is a break."""
    if coup.status is Status.NEXT:
        turn.emit(ev.Opened(coup.shoe, coup.number))
    if not coup.closed:
        end_coup(turn, Cause.RULING)
        give_up_surplus(turn, coup)
    turn.emit(ev.Edited(coup.shoe, coup.number, draws, (), keyed=keyed))


def reopen(turn: Turn) -> None:
    """It is as if the coup had just been closed too early."""
    turn.emit(ev.Reopened())
    if not turn.state.by_hand:
        turn.signal(Signal.CARD)
        turn.signal(Signal.ALL_DEALT)


def can_reopen(state: State, coup: Coup) -> bool:
    """The next card out of the shoe is still this coup's, and nothing has been done about the next coup."""
    following = state.coup
    untouched = not (
        following.bets or following.draws or following.flags or following.free or state.shoe.burn_owed
    )
    next_card_is_its_own = coup is state.latest and not state.drawn_since_close and state.cards_left > 0
    return untouched and next_card_is_its_own and state.following and not coup.concealed
