"""Stakes from a bet-sensing system. They lock at the close of bets, or at a coup's first card."""

from controller.game import events as ev
from controller.game import trust
from controller.game.baccarat.settlement import Bet, offered
from controller.game.baccarat.wagers import Wager
from controller.game.coup import Betting, Status
from controller.game.inputs import SetLimits, Stake
from controller.game.misdeals.finding import Cause
from controller.game.play.breaks import heed, lose
from controller.game.play.coup import Coup
from controller.game.play.state import State
from controller.game.play.turn import Refused, Turn
from controller.game.values import replace

_WHY_LATE = {
    ev.Late.FIRST_CARD: "Too late: stakes on shoe {shoe} coup {coup} locked at its first card.",
    ev.Late.BETS_CLOSED: "Too late: bets on shoe {shoe} coup {coup} are closed.",
    ev.Late.SHOE_ENDED: "Too late: shoe {shoe} has ended.",
    ev.Late.NOT_FOLLOWING: "No stake is taken while the table cannot follow the cards.",
}


def why_refused(refused: ev.StakeRefused) -> str:
    return _WHY_LATE[refused.why].format(shoe=refused.shoe, coup=refused.coup)


def locked(state: State) -> ev.Late | None:
    """Why the current coup takes no stake."""
    coup = state.coup
    if coup.status is not Status.NEXT:
        return ev.Late.FIRST_CARD
    if coup.betting is Betting.CLOSED:
        return ev.Late.BETS_CLOSED
    follows = state.live and state.trust in trust.TAKES_STAKES and not coup.begun
    return None if follows else ev.Late.NOT_FOLLOWING


def open_bets(turn: Turn) -> None:
    coup = turn.coup
    again = coup.status is Status.NEXT and coup.betting is Betting.CLOSED and bool(coup.bets)
    if again:
        lose(turn, Cause.BETS_AGAIN)  # the coup that they were closed for may have gone unheard
    elif turn.state.following:
        heed(turn, trust.Signal.BETS_OPEN, Cause.NEW_COUP)
    if again or (turn.state.following and coup.status is Status.NEXT and coup.betting is not Betting.OPEN):
        turn.emit(ev.BetsOpened())


def close_bets(turn: Turn) -> None:
    if turn.state.following:
        heed(turn, trust.Signal.BETS_CLOSED, Cause.NEW_COUP)
    if turn.coup.status is Status.NEXT and turn.coup.betting is not Betting.CLOSED:
        turn.emit(ev.BetsClosed())


def set_limits(turn: Turn, asked: SetLimits) -> None:
    state, coup = turn.state, turn.coup
    if coup.status is not Status.NEXT or coup.bets:
        raise Refused(
            f"Limits change between coups, with no stakes standing. Set them after coup {coup.number}."
        )
    limits = replace(
        state.rules.limits,
        minimum=asked.minimum,
        maximum=asked.maximum,
        side_minimum=asked.side_minimum,
        side_maximum=asked.side_maximum,
    )
    configured = state.rules.configured_limits or state.rules.limits
    turn.emit(ev.Configured(state.table, replace(state.rules, limits=limits, configured_limits=configured)))
    turn.emit(ev.LimitsSet(limits, asked.by))


def stake(turn: Turn, asked: Stake) -> None:
    """All of the stakes are taken, or none. A late one is journalled, since somebody may claim it."""
    coup = turn.coup
    shoe, number = _named(turn.state, asked)
    if (shoe, number) > (coup.shoe, coup.number):
        raise Refused(f"Stakes are taken for shoe {coup.shoe} coup {coup.number} only, not for a later coup.")
    if shoe < coup.shoe:
        late: ev.Late | None = ev.Late.SHOE_ENDED
    else:
        late = ev.Late.FIRST_CARD if number < coup.number else locked(turn.state)
    if late:
        meant = turn.state.find(shoe, number)
        turn.emit(ev.StakeRefused(shoe, number, asked.bets, late, meant.round if meant else asked.round))
        return
    if len({bet.spot for bet in asked.bets}) < len(asked.bets):
        raise Refused("One box has the same wager twice. Send its whole stake once.")
    for bet in asked.bets:
        _check(coup, bet)
    standing = {bet.spot: bet for bet in (*coup.bets, *asked.bets)}
    turn.emit(ev.Staked(tuple(sorted(bet for bet in standing.values() if bet.stake))))


def _named(state: State, asked: Stake) -> tuple[int, int]:
    if asked.shoe and not asked.coup:
        raise Refused("Name the coup as well as the shoe, or neither.")
    meant = state.coup
    if asked.round:
        found = next((coup for coup in (meant, *state.coups) if coup.round == asked.round), None)
        if found is None or (asked.shoe or found.shoe, asked.coup or found.number) != (
            found.shoe,
            found.number,
        ):
            raise Refused(f"That round takes no stakes. The table is at round {meant.round}.")
        meant = found
    return asked.shoe or meant.shoe, asked.coup or meant.number


def _check(coup: Coup, bet: Bet) -> None:
    if bet.stake == 0:
        return
    limits, wagers = coup.rules.limits, offered(coup.rules.pays)
    if coup.free:
        raise Refused(f"Coup {coup.number} is a free hand, and takes no stakes.")
    if not 1 <= bet.box <= limits.boxes:
        raise Refused(f"There is no box {bet.box}. This table has boxes 1 to {limits.boxes}.")
    if bet.wager not in wagers:
        raise Refused(f"This table does not offer {bet.wager}. It offers {', '.join(wagers)}.")
    main = bet.wager in (Wager.PLAYER, Wager.BANKER)
    low, high = (limits.minimum, limits.maximum) if main else (limits.side_minimum, limits.side_maximum)
    if not low <= bet.stake <= high:
        raise Refused(
            f"Box {bet.box}: a stake on {bet.wager} is {low} to {high} minor units, not {bet.stake}."
        )
