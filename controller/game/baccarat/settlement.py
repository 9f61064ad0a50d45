"""What each wager returns. Money is integer minor units and exact fractions."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import floor
from typing import NamedTuple, assert_never

from controller.game.baccarat.judge import Result
from controller.game.baccarat.wagers import PayTable, Variant, Wager
from controller.game.cards import Winner

WIN, PUSH, LOSS = Fraction(1), Fraction(0), Fraction(-1)


class Bet(NamedTuple):
    box: int
    wager: str
    stake: int

    @property
    def spot(self) -> tuple[int, str]:
        return self.box, self.wager


class Payout(NamedTuple):
    box: int
    wager: str
    stake: int
    net: int  # what the box gains, after commission; negative for a loss
    commission: int
    change: int  # `net` less what an earlier revision of this coup paid


def offered(pays: PayTable) -> dict[Wager, int]:
    """The wagers of this table, each with its odds to 1."""
    odds = {
        Wager.PLAYER: 1,
        Wager.BANKER: 1,
        Wager.TIE: pays.tie,
        Wager.PLAYER_PAIR: pays.pairs,
        Wager.BANKER_PAIR: pays.pairs,
        Wager.DRAGON_7: pays.dragon_7,
        Wager.PANDA_8: pays.panda_8,
    }
    return {wager: to_one for wager, to_one in odds.items() if to_one}


def settle(pays: PayTable, result: Result, free: bool = False) -> dict[str, Fraction]:
    """The net return for each unit staked. A free hand settles no wager."""
    return {
        wager: PUSH if free else _returns(wager, to_one, pays, result)
        for wager, to_one in offered(pays).items()
    }


def _returns(wager: Wager, to_one: int, pays: PayTable, result: Result) -> Fraction:
    match wager:
        case Wager.PLAYER | Wager.BANKER if result.winner is Winner.TIE:
            return PUSH
        case Wager.PLAYER:
            return WIN if result.winner is Winner.PLAYER else LOSS
        case Wager.BANKER:
            return _banker_wins(pays, result) if result.winner is Winner.BANKER else LOSS
        case Wager.TIE:
            won = result.winner is Winner.TIE
        case Wager.PLAYER_PAIR:
            won = result.player_pair
        case Wager.BANKER_PAIR:
            won = result.banker_pair
        case Wager.DRAGON_7:
            won = _dragon_7(result)
        case Wager.PANDA_8:
            won = result.winner is Winner.PLAYER and len(result.player) == 3 and result.player_total == 8
        case _:
            assert_never(wager)
    return Fraction(to_one) if won else LOSS


def _banker_wins(pays: PayTable, result: Result) -> Fraction:
    match pays.variant:
        case Variant.STANDARD:
            return WIN - pays.commission
        case Variant.NO_COMMISSION:
            return Fraction(1, 2) if result.banker_total == 6 else WIN
        case Variant.EZ:
            return PUSH if _dragon_7(result) else WIN
        case _:
            assert_never(pays.variant)


def _dragon_7(result: Result) -> bool:
    return result.winner is Winner.BANKER and len(result.banker) == 3 and result.banker_total == 7


def pay(
    pays: PayTable, bets: Sequence[Bet], returns: Mapping[str, Fraction], earlier: Sequence[Payout] = ()
) -> tuple[Payout, ...]:
    """Each box's payout, rounded down to the minor unit. A wager not in `returns` gets its stake back."""
    paid = {(payout.box, payout.wager): payout.net for payout in earlier}
    payouts = []
    for box, wager, stake in bets:
        rate = returns.get(wager, PUSH)
        net = floor(stake * rate)
        charged = wager == Wager.BANKER and rate > 0 and pays.variant is Variant.STANDARD
        commission = stake - net if charged else 0
        payouts.append(Payout(box, wager, stake, net, commission, net - paid.get((box, wager), 0)))
    return tuple(payouts)
