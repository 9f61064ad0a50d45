"""Stakes from a bet-sensing system. They lock at a coup's first card."""

from controller.game import events as ev
from controller.game.baccarat.settlement import Bet, offered
from controller.game.baccarat.wagers import Wager
from controller.game.coup import Status
from controller.game.inputs import Stake
from controller.game.play.coup import Coup
from controller.game.play.turn import Refused, Turn


def stake(turn: Turn, asked: Stake) -> None:
    """All of the stakes are taken, or none. A late one is journalled, since somebody may claim it."""
    coup = turn.coup
    if asked.shoe and not asked.coup:
        raise Refused("Name the coup as well as the shoe, or neither.")
    named = (asked.shoe or coup.shoe, asked.coup or coup.number)
    if named > (coup.shoe, coup.number):
        raise Refused(f"Stakes are taken for shoe {coup.shoe} coup {coup.number} only, not for a later coup.")
    if named < (coup.shoe, coup.number) or coup.status is not Status.NEXT:
        why = f"Too late: stakes on shoe {named[0]} coup {named[1]} locked at its first card."
        if named[0] < coup.shoe:
            why = f"Too late: shoe {named[0]} has ended."
        turn.emit(ev.StakeRefused(*named, asked.bets, why))
        return
    if len({bet.spot for bet in asked.bets}) < len(asked.bets):
        raise Refused("One box has the same wager twice. Send its whole stake once.")
    for bet in asked.bets:
        _check(coup, bet)
    standing = {bet.spot: bet for bet in (*coup.bets, *asked.bets)}
    turn.emit(ev.Staked(tuple(sorted(bet for bet in standing.values() if bet.stake))))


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
