"""What a closed coup comes to: settled, held or void."""

from controller.game import events as ev
from controller.game.baccarat.judge import Result, result_of
from controller.game.baccarat.settlement import pay, settle
from controller.game.misdeals.catalogue import Kind, Remedy
from controller.game.misdeals.finding import Cause
from controller.game.play.checking import check_cards
from controller.game.play.coup import Coup
from controller.game.play.flagging import hold
from controller.game.play.turn import Turn

# A void that cancels cards which may have been seen keeps the lamp on until a supervisor confirms it.
CONFIRMED_VOIDS = frozenset({Kind.INTERRUPTED, Kind.UNDERDRAW})


def decide(turn: Turn, coup: Coup) -> None:
    """Checks a closed coup, and settles it unless something holds it."""
    if coup.whole:
        check_cards(turn, coup)
    conclude(turn, turn.fresh(coup))


def conclude(turn: Turn, coup: Coup) -> None:
    """The same, for one whose cards have just been checked."""
    result = result_of(coup.rules.tableau, coup.cards)
    if not (result or coup.holding):
        hold(turn, coup, Kind.UNREADABLE, Cause.UNREAD)
        coup = turn.fresh(coup)
    if result and not coup.holding:
        give_result(turn, coup, result)
    elif grounds := next((kind for kind in coup.holds if coup.rules.remedies[kind] is Remedy.VOID), None):
        void(turn, coup, grounds, confirm=grounds if grounds in CONFIRMED_VOIDS else None)
    else:
        player, banker = coup.hands()
        turn.emit(
            ev.Held(coup.shoe, coup.number, coup.holding, player, banker, coup.dealer, coup.pack, coup.round)
        )


def give_result(turn: Turn, coup: Coup, result: Result) -> None:
    assert coup.closed and not coup.holding
    returns = settle(coup.rules.pays, result, coup.free)
    turn.emit(
        ev.Settled(
            coup.shoe,
            coup.number,
            revision=coup.revision + 1,
            result=result,
            returns=returns,
            payouts=pay(coup.rules.pays, coup.bets, returns, coup.payouts),
            dealer=coup.dealer,
            pack=coup.pack,
            free=coup.free,
            source=coup.source,
            rules=coup.rules.fingerprint,
            called=coup.verdict.winner if coup.verdict and not coup.called else coup.called,
            round=coup.round,
            after=coup.after,
        )
    )


def void(turn: Turn, coup: Coup, reason: str, confirm: Kind | None = None) -> None:
    turn.emit(
        ev.Voided(
            coup.shoe,
            coup.number,
            revision=coup.revision + 1,
            reason=reason,
            confirm=confirm,
            payouts=pay(coup.rules.pays, coup.bets, {}, coup.payouts),
            dealer=coup.dealer,
            pack=coup.pack,
            round=coup.round,
        )
    )
