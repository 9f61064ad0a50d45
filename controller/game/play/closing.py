"""How a coup ends: settled, held or void."""

from controller.game import events as ev
from controller.game.baccarat.judge import SHORTEST_COUP, Result, result_of
from controller.game.baccarat.settlement import pay, settle
from controller.game.cards import burn_value
from controller.game.coup import Status
from controller.game.doubt import Cause
from controller.game.misdeals.catalogue import KEEP_THE_CARD, Kind, Remedy
from controller.game.play.checking import check_cards
from controller.game.play.coup import Coup
from controller.game.play.doubts import TAIL, after_ending, answer, doubt_place, weigh
from controller.game.play.flagging import escalate, flag, hold
from controller.game.play.life import may_win
from controller.game.play.reasons import cards_and_rule, cards_of
from controller.game.play.turn import Turn
from controller.game.rules import Close

# A void that cancels cards which may have been seen keeps the lamp on until a supervisor confirms it.
CONFIRMED_VOIDS = frozenset({Kind.INTERRUPTED, Kind.UNDERDRAW})
CONFIRM_VOID = "The coup is void. Call the supervisor to confirm that, or to key in the cards."


def signal_close(turn: Turn) -> None:
    """The close signal, on an open coup."""
    if turn.coup.layout.owed:
        if len(turn.coup.draws) < SHORTEST_COUP and turn.coup.may_be_a_tail:
            hold(turn, turn.coup, Kind.LOST_FRAMES, TAIL, cards_of(turn.coup), cause=Cause.TAIL)
        if turn.coup.concealed:
            check_cards(turn, turn.coup)  # an earlier departure from the rules would name the misdeal
        if not turn.coup.holds and turn.state.cards_left <= 0:
            flag_short_shoe(turn)
        if not turn.coup.holds:
            underdraw(turn)
        if not turn.coup.holds:
            return  # it waits for that card, and a second close
    close_and_decide(turn, signalled=True)


def underdraw(turn: Turn) -> None:
    coup = turn.coup
    if coup.closed_at != len(coup.draws):
        what = "a card" if coup.secret else f"{str(coup.layout.owed).title()}'s card"
        flag(turn, coup, Kind.UNDERDRAW, f"The coup was closed without {what}.", cards_and_rule(coup))
    if turn.state.burns_between_coups:
        turn.emit(ev.Veiled())  # if the dealer has moved on, the next card is a burn
    turn.emit(ev.ClosedEarly())


def flag_short_shoe(turn: Turn) -> None:
    what = f"All {turn.state.rules.decks * 52} cards are out, too few to finish the coup."
    void = turn.coup.rules.remedies[Kind.SHORT_SHOE] is Remedy.VOID
    then = "The coup is void. Change the shoe." if void else ""
    flag(turn, turn.coup, Kind.SHORT_SHOE, what, cards_of(turn.coup), then=then)


def abandon(turn: Turn, why: str) -> None:
    """Ends an open coup that will get no close."""
    coup = turn.coup
    if coup.status is not Status.OPEN:
        return
    if _ends_as_it_stands(coup):
        close_and_decide(turn)
    elif coup.doubted(Cause.GAP):
        hold(turn, coup, Kind.LOST_FRAMES, "Part of the coup never arrived.", cards_of(coup))
        close_and_decide(turn)
    elif turn.state.cards_left <= 0 and not coup.whole:
        flag_short_shoe(turn)
        close_and_decide(turn)
    elif coup.closed_at and not coup.whole:
        close_coup(turn)
        what = f"{why} without the card that was owed."
        escalate(turn, turn.fresh(coup), Kind.UNDERDRAW, what, then=CONFIRM_VOID)
        void(turn, turn.fresh(coup), Kind.UNDERDRAW, confirm=Kind.UNDERDRAW)
    else:
        interrupt(turn, why)
    closed = turn.fresh(coup)
    broken_off = Kind.INTERRUPTED in closed.flags or not (coup.whole or Kind.SHORT_SHOE in closed.flags)
    if broken_off and not coup.concealed:
        doubt_place(turn, Cause.INTERRUPTED)


def interrupt(turn: Turn, why: str) -> None:
    coup = turn.coup
    then = CONFIRM_VOID if coup.rules.remedies[Kind.INTERRUPTED] is Remedy.VOID else ""
    flag(turn, coup, Kind.INTERRUPTED, f"{why} in mid-coup.", cards_of(coup), then=then)
    close_and_decide(turn)


def _ends_as_it_stands(coup: Coup) -> bool:
    """That its close never came is no new mistake."""
    if coup.holds:
        plainly_short = coup.layout.owed or (coup.shows_last and not any(coup.cards))
        return not plainly_short or coup.layout_in_doubt
    close_was_due = coup.doubted(Cause.GAP) or coup.verdict is not None or coup.rules.close is Close.TIMER
    return coup.whole and close_was_due and not coup.veiled


def close_and_decide(turn: Turn, signalled: bool = False) -> None:
    """Closes the open coup, and gives it a result if it can have one."""
    if turn.coup.doubts:
        weigh(turn)
    close_coup(turn, signalled)
    decide(turn, turn.state.coups[-1])
    use_surplus(turn, turn.state.coups[-1], as_told=not turn.state.doubted(Cause.STALL))
    closed = turn.state.coups[-1]
    if closed.concealed and closed.result and turn.state.doubted(Cause.MID_DEAL):
        turn.emit(ev.Dimmed())  # after a long gap, what closed it may have been a later coup's


def close_coup(turn: Turn, signalled: bool = False) -> None:
    """`signalled`: by its own close, and not by a ruling or by whatever came next."""
    coup = turn.coup
    if coup.secret and not (signalled or coup.concealed):
        turn.emit(ev.Veiled())  # nobody has turned its cards up
    if signalled and turn.state.doubts and not coup.concealed:
        answer(turn, Cause.MID_DEAL)
    turn.emit(ev.Closed())
    after_ending(turn, coup, signalled)
    if turn.state.burns_between_coups:
        turn.emit(ev.BurnOwed(turn.state.rules.burn_each_coup))


def decide(turn: Turn, coup: Coup) -> None:
    """Settles a closed coup, unless something holds it."""
    result = result_of(coup.rules.tableau, coup.cards)
    if result is None and not coup.holds:
        lost = Kind.LOST_FRAMES in coup.flags
        kind, what = (Kind.LOST_FRAMES, "never arrived") if lost else (Kind.UNREADABLE, "was never shown")
        cause = Cause.MISDEAL if lost else Cause.UNREAD
        hold(turn, coup, kind, f"The value of a card {what}.", cards_of(coup), cause=cause)
    elif result:
        check_cards(turn, coup)
    coup = turn.fresh(coup)
    if result and may_win(coup):
        give_result(turn, coup, result)
    elif grounds := next((k for k in coup.holds if coup.rules.remedies[k] is Remedy.VOID), None):
        void(turn, coup, grounds, confirm=grounds if grounds in CONFIRMED_VOIDS else None)
    else:
        named = (coup.shoe, coup.number)
        turn.emit(ev.Held(*named, coup.holds, *coup.hands(), coup.dealer, coup.pack, coup.message))


def give_result(turn: Turn, coup: Coup, result: Result) -> None:
    assert may_win(coup)
    if turn.state.doubts and coup is turn.state.latest:
        answer(turn, Cause.SHORT)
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
            source=coup.source,
            rules=coup.rules.fingerprint,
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


def use_surplus(turn: Turn, coup: Coup, as_told: bool) -> None:
    """Does with the surplus card what the dealer was told. After a hold or a stall, that is not known."""
    remedy = coup.surplus_remedy
    if coup.concealed or remedy not in (Remedy.BURN_VALUE, *KEEP_THE_CARD):
        return
    card = coup.draws[-1].card if coup.surplus == 1 else None
    if not (as_told and card and coup.result):
        doubt_place(turn, Cause.BURN if remedy is Remedy.BURN_VALUE else Cause.KEPT)
    elif remedy is Remedy.BURN_VALUE:
        turn.emit(ev.BurnOwed(turn.state.shoe.burn_owed + burn_value(card)))
    else:
        if turn.state.shoe.burn_owed:
            turn.emit(ev.BurnOwed(0))
        turn.emit(ev.Carried(card))
        if remedy is Remedy.FREE_HAND:
            turn.emit(ev.Freed())
