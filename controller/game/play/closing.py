"""How a coup ends: settled, held or void."""

from controller.game import events as ev
from controller.game.baccarat.judge import Result, result_of
from controller.game.baccarat.settlement import pay, settle
from controller.game.cards import burn_value
from controller.game.coup import Status
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.play.checking import LAYOUT_IN_DOUBT, check_cards
from controller.game.play.coup import Coup
from controller.game.play.flagging import escalate, flag, hold
from controller.game.play.reasons import cards_and_rule, cards_of
from controller.game.play.turn import Turn
from controller.game.rules import Close

# A void that cancels cards which may have been seen keeps the lamp on until a supervisor confirms it.
CONFIRMED_VOIDS = frozenset({Kind.INTERRUPTED, Kind.UNDERDRAW})
CONFIRM_VOID = "The coup is void. Call the supervisor to confirm that, or to key in the cards."


def signal_close(turn: Turn) -> None:
    """The close signal, on an open coup."""
    if turn.coup.layout.owed:
        if turn.coup.concealed:
            check_cards(turn, turn.coup)  # an earlier departure from the rules would name the misdeal
        if not turn.coup.holds and turn.state.cards_left <= 0:
            flag_short_shoe(turn)
        if not turn.coup.holds:
            underdraw(turn)
        if not turn.coup.holds:
            return  # it waits for that card, and a second close
    close_and_decide(turn)


def underdraw(turn: Turn) -> None:
    coup = turn.coup
    if coup.closed_at != len(coup.draws):
        what = "a card" if coup.secret else f"{str(coup.layout.owed).title()}'s card"
        flag(turn, coup, Kind.UNDERDRAW, f"The coup was closed without {what}.", cards_and_rule(coup))
    turn.emit(ev.ClosedEarly())


def flag_short_shoe(turn: Turn) -> None:
    what = f"All {turn.state.rules.decks * 52} cards are out, too few to finish the coup."
    void = turn.coup.rules.remedies[Kind.SHORT_SHOE] is Remedy.VOID
    then = "The coup is void. Change the shoe." if void else ""
    flag(turn, turn.coup, Kind.SHORT_SHOE, what, cards_of(turn.coup), then=then)


def abandon(turn: Turn, cause: str) -> None:
    """Ends an open coup that will get no close."""
    coup = turn.coup
    if coup.status is not Status.OPEN:
        return
    if _ends_as_it_stands(coup):
        close_and_decide(turn)
    elif Kind.LOST_FRAMES in coup.flags:
        hold(turn, coup, Kind.LOST_FRAMES, "Part of the coup never arrived.", cards_of(coup))
        close_and_decide(turn)
    elif turn.state.cards_left <= 0 and not coup.whole:
        flag_short_shoe(turn)
        close_and_decide(turn)
    elif coup.closed_at and not coup.whole:
        turn.emit(ev.Closed())
        what = f"{cause} without the card that was owed."
        escalate(turn, turn.fresh(coup), Kind.UNDERDRAW, what, then=CONFIRM_VOID)
        void(turn, turn.fresh(coup), Kind.UNDERDRAW, confirm=Kind.UNDERDRAW)
    else:
        then = CONFIRM_VOID if coup.rules.remedies[Kind.INTERRUPTED] is Remedy.VOID else ""
        flag(turn, coup, Kind.INTERRUPTED, f"{cause} in mid-coup.", cards_of(coup), then=then)
        close_and_decide(turn)


def _ends_as_it_stands(coup: Coup) -> bool:
    """That its close never came is no new mistake."""
    if coup.holds:
        plainly_short = coup.layout.owed or (coup.concealed and not any(coup.cards))
        return not plainly_short or not LAYOUT_IN_DOUBT.isdisjoint(coup.holds)
    close_was_due = (
        Kind.LOST_FRAMES in coup.flags or coup.verdict is not None or coup.rules.close is Close.TIMER
    )
    return coup.whole and close_was_due


def close_and_decide(turn: Turn) -> None:
    """Closes the open coup, and gives it a result if it can have one."""
    turn.emit(ev.Closed())
    decide(turn, turn.state.coups[-1])
    coup = turn.state.coups[-1]
    if coup.surplus_remedy and coup.result:
        _use_surplus(turn, coup)


def decide(turn: Turn, coup: Coup) -> None:
    """Settles a closed coup, unless something holds it."""
    result = result_of(coup.rules.tableau, coup.cards)
    if result is None and not coup.holds:
        lost = Kind.LOST_FRAMES in coup.flags
        kind, what = (Kind.LOST_FRAMES, "never arrived") if lost else (Kind.UNREADABLE, "was never shown")
        hold(turn, coup, kind, f"The value of a card {what}.", cards_of(coup))
    elif result:
        check_cards(turn, coup)
    coup = turn.fresh(coup)
    if result and not coup.holds:
        give_result(turn, coup, result)
    elif cause := next((k for k in coup.holds if coup.rules.remedies[k] is Remedy.VOID), None):
        void(turn, coup, cause, confirm=cause if cause in CONFIRMED_VOIDS else None)
    else:
        named = (coup.shoe, coup.number)
        turn.emit(ev.Held(*named, coup.holds, *coup.hands(), coup.dealer, coup.pack, coup.message))


def give_result(turn: Turn, coup: Coup, result: Result) -> None:
    returns = settle(coup.rules.pays, result, coup.free)
    payouts = pay(coup.rules.pays, coup.bets, returns, coup.payouts)
    turn.emit(
        ev.Settled(
            coup.shoe,
            coup.number,
            revision=coup.revision + 1,
            result=result,
            returns=returns,
            payouts=payouts,
            dealer=coup.dealer,
            pack=coup.pack,
            free=coup.free,
        )
    )


def void(turn: Turn, coup: Coup, reason: str, confirm: Kind | None = None) -> None:
    payouts = pay(coup.rules.pays, coup.bets, {}, coup.payouts)
    turn.emit(
        ev.Voided(
            coup.shoe,
            coup.number,
            revision=coup.revision + 1,
            reason=reason,
            confirm=confirm,
            payouts=payouts,
            dealer=coup.dealer,
            pack=coup.pack,
        )
    )


def _use_surplus(turn: Turn, coup: Coup) -> None:
    """Does with the surplus card what the dealer was told."""
    card = coup.draws[-1].card
    if card is None or len(coup.draws) != len(coup.layout.sides) + 1:
        return
    match coup.surplus_remedy:
        case Remedy.BURN_VALUE:
            turn.emit(ev.BurnOwed(burn_value(card)))
        case Remedy.NEXT_COUP:
            turn.emit(ev.Carried(card))
        case Remedy.FREE_HAND:
            turn.emit(ev.Carried(card))
            turn.emit(ev.Freed())
