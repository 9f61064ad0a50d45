"""A supervisor's rulings. Each names one coup, edits that coup alone, and is refused if it makes no sense now."""

from typing import assert_never

from controller.game import events as ev
from controller.game.cards import Card
from controller.game.coup import Draw, Status
from controller.game.inputs import Action, Ruling
from controller.game.misdeals.finding import Cause
from controller.game.play.attention import attention
from controller.game.play.burns import burn_card
from controller.game.play.by_hand import hand_back, take_over
from controller.game.play.clearing import table_clear
from controller.game.play.coup import Coup
from controller.game.play.results import void
from controller.game.play.shoe import new_shoe
from controller.game.play.state import State
from controller.game.play.turn import Refused, Turn
from controller.game.rulings.amendments import (
    CANNOT_BE_COMPARED,
    can_reopen,
    close_by_ruling,
    insert,
    key_in,
    reopen,
    set_card,
    settle_as,
)
from controller.game.trust import Signal

_STANDING = {
    Status.NEXT: "not begun",
    Status.OPEN: "being dealt",
    Status.HELD: "held",
    Status.SETTLED: "settled",
    Status.VOID: "void",
}
_CHANGE_A_RESULT = (Action.VOID, Action.CORRECT, Action.KEY_IN)
KEY_SWITCH = "key switch"


def rule(turn: Turn, ruling: Ruling, key_switch: bool = False) -> None:
    coup = insert(turn, ruling) if ruling.action is Action.INSERT else _named(turn, ruling)
    _check_second_supervisor(turn.state, coup, ruling)
    before, earlier = coup.summary(), turn.state
    match ruling.action:
        case Action.ACCEPT:
            _accept(turn, coup)
        case Action.VOID:
            _void(turn, coup, seen=ruling.seq is not None)
        case Action.ENTER | Action.CORRECT:
            set_card(turn, coup, ruling)
        case Action.KEY_IN | Action.INSERT:
            key_in(turn, coup, ruling)
        case Action.BURN:
            _burn(turn, coup, ruling.card, again=ruling.again or ruling.seq is not None)
        case Action.FREE_HAND:
            _free_hand(turn, coup)
        case Action.NEW_SHOE:
            _new_shoe(turn, coup)
        case Action.CLEAR:
            _clear(turn, coup)
        case Action.BY_HAND | Action.BY_READER:
            _switch(turn, coup, by_hand=ruling.action is Action.BY_HAND)
        case Action.NOTE:
            pass
        case _:
            assert_never(ruling.action)
    _check_copies(earlier, turn.state, coup, ruling)
    after = _as_left(turn, coup).summary()
    turn.emit(
        ev.Ruled(
            coup.shoe,
            coup.number,
            ruling.action,
            ruling.by,
            ruling.reason,
            before,
            after,
            key_switch,
            round=coup.round,
            proof=ruling.proof,
            second=ruling.second,
        )
    )
    if ruling.table_clear:
        table_clear(turn)


def turn_key(turn: Turn, action: Action, unseen: bool) -> None:
    """The key switch rules on the coup that the displays name. It can be refused only by a remark."""
    state = turn.state
    coup = next(iter(attention(state)), state.coup)
    stuck = coup.status is Status.OPEN and (coup.flags or not state.live)
    trial = Turn(state)
    try:
        if unseen:
            raise Refused("The table changed as the key was turned. Look, and turn it again.")
        if state.shoe.unshuffled and not coup.holds and action is Action.ACCEPT:
            action = Action.CLEAR
        elif not coup.holds and not stuck:
            raise Refused("No coup waits for a ruling.")
        if state.coup.remark:
            trial.emit(ev.Remarked(""))
        rule(
            trial,
            Ruling(action, coup.shoe, coup.number, KEY_SWITCH, KEY_SWITCH, proof="key"),
            key_switch=True,
        )
    except Refused as refusal:
        turn.emit(ev.Remarked(f"Key switch: {refusal}"))
    else:
        for event in trial.finish()[1]:
            turn.emit(event)


def _named(turn: Turn, ruling: Ruling) -> Coup:
    coup = turn.state.find(ruling.shoe, ruling.coup)
    if coup is None and ruling.past:
        turn.emit(ev.Recalled(ruling.past))
        coup = turn.state.find(ruling.shoe, ruling.coup)
    if coup is None:
        now = str(turn.coup).lower()
        raise Refused(f"There is no shoe {ruling.shoe} coup {ruling.coup}. The table is at {now}.")
    if ruling.revision is not None and ruling.revision != coup.revision:
        raise Refused(f"{coup} has been decided since you looked. Look at it again.")
    return coup


def _check_second_supervisor(state: State, coup: Coup, ruling: Ruling) -> None:
    if ruling.second and ruling.second == ruling.by:
        raise Refused("The second supervisor must be another person.")
    decided = coup.status is Status.SETTLED or (coup.status is Status.VOID and not coup.holding)
    if state.rules.second_supervisor and decided and ruling.action in _CHANGE_A_RESULT and not ruling.second:
        raise Refused(f"{coup} is decided. In this house, a second supervisor must agree to change it.")


def _check_copies(earlier: State, later: State, coup: Coup, ruling: Ruling) -> None:
    """A typed card is counted like one that was read. Of an earlier shoe, only the coup itself is at hand."""

    def copies(state: State, card: Card) -> int:
        if coup.shoe == state.shoe.number:
            return state.all_out.count(card)
        return (state.find(coup.shoe, coup.number) or coup).cards.count(card)

    decks = later.shoe.decks if coup.shoe == later.shoe.number else coup.rules.decks
    for card in filter(None, (ruling.card, *ruling.player, *ruling.banker)):
        if copies(later, card) > max(decks, copies(earlier, card)):
            raise Refused(
                f"That would be one more {card} than the shoe holds. Check the card; then correct the "
                "coup that misread one, rule a new shoe if it was changed, or void this coup."
            )


def _as_left(turn: Turn, coup: Coup) -> Coup:
    """A ruling that changes the shoe leaves behind every coup that does not wait."""
    return turn.state.find(coup.shoe, coup.number) or coup


def _accept(turn: Turn, coup: Coup) -> None:
    """The cards stand as recorded, in their order out of the shoe."""
    face_down = coup.concealed and not any(coup.cards) and turn.state.following
    nothing_shown = coup.status is Status.NEXT or (not coup.closed and (face_down or not coup.draws))
    if not coup.holding and not (coup.status is Status.OPEN and coup.whole):
        raise Refused(f"{coup} is {_STANDING[coup.status]}: there is nothing to accept.")
    if coup.status is Status.VOID or nothing_shown:
        turn.emit(ev.Edited(coup.shoe, coup.number, coup.draws, ()))
    elif coup.veiled or (coup.face_down and coup.holding and not coup.closed):
        raise Refused(f"{coup} {CANNOT_BE_COMPARED}")
    elif coup.whole:
        settle_as(turn, coup, coup.draws)
    elif not coup.closed and not turn.state.following:
        raise Refused(
            f"{coup} cannot be dealt on, because the table has lost its place. Key it in, or void it."
        )
    elif coup.unread:
        raise Refused(f"{coup} has a card of unknown value. Enter it, key in the coup, or void it.")
    elif coup.status is Status.OPEN and not coup.concealed:
        _deal_on(turn, coup)
    elif coup.status is Status.OPEN and coup.open_draws and coup.awaits_verdict:
        turn.emit(ev.Edited(coup.shoe, coup.number, coup.draws, ()))
    elif can_reopen(turn.state, coup):
        _deal_on(turn, coup)
        reopen(turn)
        turn.emit(ev.ClosedEarly())
    else:
        raise Refused(f"{coup} is short of cards, and play has moved on. Key in the coup, or void it.")


def _deal_on(turn: Turn, coup: Coup) -> None:
    """Lifts the holds, and forgets where the cards were put."""
    turn.emit(ev.Edited(coup.shoe, coup.number, tuple(map(Draw, coup.cards)), ()))


def _void(turn: Turn, coup: Coup, seen: bool) -> None:
    if coup.status is Status.VOID and not coup.holds:
        raise Refused(f"{coup} is already void.")
    if (
        coup.status is Status.NEXT
        and turn.state.following
        and turn.state.live
        and not (coup.holds or coup.draws or seen)
    ):
        raise Refused(f"{coup} has not begun. If the reader has missed it, rule with the --seq of `status`.")
    close_by_ruling(turn, coup, coup.draws)
    if coup.status is not Status.VOID:
        void(turn, turn.fresh(coup), "ruling")


def _burn(turn: Turn, coup: Coup, card: Card | None, again: bool) -> None:
    """A card that is given has bypassed the reader; otherwise the next card through the reader is the burn."""
    if card and coup is turn.coup and coup.begun and coup.cards == [card] and not coup.concealed:
        _burn_a_lone_card(turn, coup, card)
        return
    _require_next(turn, coup, "A card is burned")
    shoe = turn.state.shoe
    if not again and shoe.burn_ruled == coup.number and (card is None or shoe.out.endswith(card)):
        raise Refused(
            f"That burn has been ruled already, before coup {coup.number}. For a second one, add --again."
        )
    if shoe.burn_owed and card is None:
        raise Refused("The next card is to be burned already.")
    if coup.carried and card is None:
        raise Refused(
            f"A kept card opens coup {coup.number}, so the next card is its second. Burn after that coup."
        )
    if card:
        burn_card(turn, card)
        return
    turn.emit(ev.BurnOwed(1))
    if (latest := turn.state.latest) and not latest.result:
        turn.emit(ev.Dimmed())  # or the display would go on telling of that coup, and not of the burn


def _burn_a_lone_card(turn: Turn, coup: Coup, card: Card) -> None:
    """It was drawn by mistake, and began no coup. The stakes stay locked."""
    lifted = () if coup.held_for(Cause.UNPLACED) else coup.breaks
    turn.emit(ev.Edited(coup.shoe, coup.number, (), coup.holds, lifted))
    turn.emit(ev.Burned(card))
    turn.signal(Signal.CLOSE)


def _free_hand(turn: Turn, coup: Coup) -> None:
    _require_next(turn, coup, "A free hand is declared")
    if coup.free:
        raise Refused(f"{coup} is already a free hand.")
    turn.emit(ev.Freed())


def _new_shoe(turn: Turn, coup: Coup) -> None:
    state = turn.state
    if coup is not state.coup and coup is not state.latest:
        raise Refused(f"Play has moved on to {str(state.coup).lower()}. Name that coup.")
    if state.shoe.announced and not state.cards_out and state.coup.number == 1:
        hint = " To lift the alarm, rule `clear`." if state.shoe.unshuffled else ""
        raise Refused(f"Shoe {coup.shoe} is new already.{hint}")
    new_shoe(turn, Cause.NEW_SHOE)


def _switch(turn: Turn, coup: Coup, by_hand: bool) -> None:
    state = turn.state
    if coup is not state.coup:
        raise Refused(f"The table is at {str(state.coup).lower()}. Name that coup.")
    if state.no_reader:
        raise Refused(
            "This table has no reader, so it is always dealt by hand. To give it one, set reader.protocol."
        )
    if state.by_hand == by_hand:
        raise Refused(f"The cards come {'by hand' if by_hand else 'from the reader'} already.")
    if by_hand:
        take_over(turn)
    else:
        _require_next(turn, coup, "The reader takes over")
        hand_back(turn)


def _clear(turn: Turn, coup: Coup) -> None:
    if not turn.state.shoe.unshuffled or coup.shoe != turn.coup.shoe:
        raise Refused(f"Shoe {coup.shoe} has no unshuffled alarm to clear.")
    turn.emit(ev.AlarmCleared())


def _require_next(turn: Turn, coup: Coup, what: str) -> None:
    if coup.status is not Status.NEXT:
        now = turn.coup
        hint = f"Name coup {now.number}." if now.status is Status.NEXT else f"Finish coup {now.number} first."
        raise Refused(f"{what} before a coup's first card, and {str(coup).lower()} has begun. {hint}")
