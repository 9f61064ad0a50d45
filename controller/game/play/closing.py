"""How a coup ends: by its own close, or broken off."""

from controller.game import events as ev
from controller.game.baccarat.judge import SHORTEST_COUP
from controller.game.cards import Winner, burn_value
from controller.game.coup import Status
from controller.game.misdeals.catalogue import KEEP_THE_CARD, Kind, Remedy
from controller.game.misdeals.finding import Cause
from controller.game.play.breaks import lose, note, unplaced
from controller.game.play.checking import check_cards
from controller.game.play.coup import Coup
from controller.game.play.flagging import escalate, flag, hold
from controller.game.play.results import conclude, decide
from controller.game.play.state import State
from controller.game.play.turn import Turn
from controller.game.trust import Signal, Trust

NOT_USED = "The extra card is not used after all. Set that card aside."


def close(turn: Turn, called: Winner | None = None) -> None:
    """The table's own kind of close, or a call."""
    if not turn.state.live:
        lose(turn, Cause.OUTAGE)
    state, coup = turn.state, turn.coup
    if not state.following:
        if state.trust is Trust.BURNING and state.shoe.burned:
            unplaced(turn)  # some of those burns were a coup
        put_aside(turn)
        turn.signal(Signal.CLOSE)
    elif coup.status is Status.NEXT or not coup.draws:
        close_with_no_cards(turn, repeated=called is None or _is_the_last_result(state, called))
    elif coup.awaits_verdict:
        turn.emit(ev.Remarked("The shoe has not given its result yet. Close the coup once it has."))
    elif not _waits_for_a_card(turn):
        _close_followed_coup(turn, called)


def _is_the_last_result(state: State, called: Winner) -> bool:
    latest = state.latest
    return latest is not None and called in (latest.called, latest.result and latest.result.winner)


def close_with_no_cards(turn: Turn, repeated: bool) -> None:
    """It is the last close again, or a whole coup went unheard. With anything at stake, the table does not guess."""
    coup, burned = turn.coup, turn.state.shoe.burned
    if not repeated or coup.bets or coup.draws or burned:
        lose(turn, Cause.ONLY_BURNS if burned >= SHORTEST_COUP else Cause.NO_CARDS)


def _waits_for_a_card(turn: Turn) -> bool:
    """A close that comes too early leaves the coup open, for the owed card and a second close."""
    if not turn.coup.layout.owed:
        return False
    if turn.coup.concealed:
        check_cards(turn, turn.coup)  # an earlier departure from the rules would name the misdeal
    if not turn.coup.holding and turn.state.cards_left <= 0:
        _flag_short_shoe(turn)
    if not turn.coup.holding:
        underdraw(turn)
    return not turn.coup.holding


def underdraw(turn: Turn) -> None:
    coup = turn.coup
    if coup.closed_at != len(coup.draws):
        flag(turn, coup, Kind.UNDERDRAW, Cause.CLOSED_EARLY, {"side": str(coup.layout.owed)})
    if turn.state.burns_between_coups:
        turn.emit(ev.Veiled())  # if the dealer has moved on, the next card is a burn
    turn.emit(ev.ClosedEarly())
    if not coup.concealed:
        turn.signal(Signal.ALL_DEALT)


def _close_followed_coup(turn: Turn, called: Winner | None) -> None:
    if called:
        turn.emit(ev.Called(called))
    if _came_before(turn.state):
        hold(turn, turn.coup, Kind.LOST_FRAMES, Cause.REPEAT)
    if turn.coup.whole:
        check_cards(turn, turn.coup)
    coup = turn.coup
    agreed = coup.concealed or not (coup.layout.owed or coup.held_for(Cause.CALL))
    end_coup(turn, None if agreed else Cause.CONTRADICTED)
    conclude(turn, turn.state.coups[-1])
    _use_surplus(turn, turn.state.coups[-1])


def _came_before(state: State) -> bool:
    """A reader that names places finds its own place, and would do so too in old messages that came again."""
    coup = state.coup
    if not (coup.whole and all(draw.number for draw in coup.draws)):
        return False
    if not coup.after_break:  # antennas may tell again of a coup that is still lying on them
        return not coup.concealed and coup.number > 1 and state.coups[-1].cards == coup.cards
    return coup.run in " ".join(state.recent) or any(earlier.cards == coup.cards for earlier in state.coups)


def run_out(turn: Turn) -> None:
    """The last card is out, and the coup is owed another."""
    _flag_short_shoe(turn)
    end_coup(turn, Cause.RAN_OUT)
    _decide_latest(turn)


def _flag_short_shoe(turn: Turn) -> None:
    flag(turn, turn.coup, Kind.SHORT_SHOE, Cause.RAN_OUT, {"cards": turn.state.shoe.decks * 52})


def break_off(turn: Turn, cause: Cause) -> None:
    """Ends a coup that will get no close."""
    if not turn.state.following:
        put_aside(turn)
    if turn.coup.status is not Status.OPEN:
        return
    if turn.state.cards_left <= 0 and not turn.coup.whole:
        _flag_short_shoe(turn)
    elif turn.coup.holding or turn.coup.closed_at:  # one mistake has one record
        escalate(turn, turn.coup, Kind.INTERRUPTED, cause)
    else:
        flag(turn, turn.coup, Kind.INTERRUPTED, cause)
    end_coup(turn, cause)
    _decide_latest(turn)


def put_aside(turn: Turn) -> None:
    """The table has lost its place. A coup that has begun is held, so that the next can be dealt."""
    coup = turn.coup
    if not coup.begun:
        return
    if not coup.holding:
        unplaced(turn)
    end_held_coup(turn, Cause.UNPLACED)


def end_held_coup(turn: Turn, broken_by: Cause) -> None:
    """Closes it as it stands, even if it has no card, so that it waits among the closed coups."""
    coup = turn.coup
    if coup.status is Status.NEXT:
        turn.emit(ev.Opened(coup.shoe, coup.number))
    end_coup(turn, broken_by)
    decide(turn, turn.state.coups[-1])


def end_coup(turn: Turn, broken_by: Cause | None) -> None:
    """`broken_by`: why the dealer may not have finished with it."""
    coup = turn.coup
    may_be_burns = coup.face_down and bool(coup.holding)
    not_turned_up = broken_by not in (None, Cause.CONTRADICTED) and not coup.concealed
    only_the_kept_card = coup.carried and len(coup.draws) == 1 and not coup.concealed
    if coup.secret and not coup.veiled and (may_be_burns or not_turned_up or only_the_kept_card):
        turn.emit(ev.Veiled())
    turn.emit(ev.Closed())
    if only_the_kept_card:
        turn.emit(ev.Remarked(NOT_USED))
    if broken_by:
        note(turn, Signal.BROKEN_OFF, broken_by)
    else:
        turn.signal(Signal.CLOSE)
    if turn.state.burns_between_coups:
        turn.emit(ev.BurnOwed(turn.state.rules.burn_each_coup))


def _decide_latest(turn: Turn) -> None:
    decide(turn, turn.state.coups[-1])
    _use_surplus(turn, turn.state.coups[-1])


def give_up_surplus(turn: Turn, coup: Coup) -> None:
    """If the dealer was told to use the surplus card of that coup, he must now be told not to."""
    if not coup.concealed and coup.surplus_remedy in (Remedy.BURN_VALUE, *KEEP_THE_CARD):
        note(turn, Signal.BROKEN_OFF, Cause.KEPT_CARD)
        turn.emit(ev.Remarked(NOT_USED))


def _use_surplus(turn: Turn, coup: Coup) -> None:
    """Does with the surplus card what the dealer was told. After a hold, what he does is not known."""
    remedy = coup.surplus_remedy
    if coup.concealed or remedy not in (Remedy.BURN_VALUE, *KEEP_THE_CARD):
        return
    card = coup.draws[-1].card if coup.surplus == 1 else None
    if not (card and coup.result):
        give_up_surplus(turn, coup)
    elif remedy is Remedy.BURN_VALUE:
        turn.emit(ev.BurnOwed(turn.state.shoe.burn_owed + burn_value(card)))
    else:
        if turn.state.shoe.burn_owed:
            turn.emit(ev.BurnOwed(0))
        turn.emit(ev.Carried(card))
        if remedy is Remedy.FREE_HAND:
            turn.emit(ev.Freed())
