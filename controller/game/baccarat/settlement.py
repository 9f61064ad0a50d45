"""What each wager returns. Money is integer minor units and exact fractions."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import assert_never

from msgspec.structs import astuple

from controller.game.baccarat.judge import Result
from controller.game.baccarat.wagers import Facts, PayTable, Variant, Wager
from controller.game.cards import Winner
from controller.game.values import Value

WIN, PUSH, LOSS = Fraction(1), Fraction(0), Fraction(-1)


class Bet(Value, order=True):
    box: int
    wager: str
    stake: int

    @property
    def spot(self) -> tuple[int, str]:
        return self.box, self.wager


class Payout(Value):
    box: int
    wager: str
    stake: int
    net: int  # what the box gains, after commission; negative for a loss
    commission: int
    change: int  # `net` less what an earlier revision of this coup paid


class SideWin(Value):
    wager: str
    line: int  # its index in that wager's lines
    odds: Fraction


def offered(pays: PayTable) -> dict[str, Fraction]:
    """The wagers of this table, each with its highest odds to 1."""
    sides = {wager.key: max(line.odds for line in wager.lines) for wager in pays.side_wagers}
    return {Wager.PLAYER: WIN, Wager.BANKER: WIN, **sides}


def settle(pays: PayTable, result: Result, free: bool = False) -> dict[str, Fraction]:
    """The net return for each unit staked. A free hand settles no wager."""
    if free:
        return dict.fromkeys(offered(pays), PUSH)
    facts = Facts.of(result)
    returns = main_returns(pays, facts)
    for wager in pays.side_wagers:
        paid = wager.line_paid(facts)
        returns[wager.key] = LOSS if paid is None else wager.lines[paid].odds
    return returns


def side_wins(pays: PayTable, result: Result, free: bool = False) -> tuple[SideWin, ...]:
    """The side wagers that this result pays. A push is no win."""
    facts = Facts.of(result)
    return tuple(
        SideWin(wager.key, paid, wager.lines[paid].odds)
        for wager in pays.side_wagers
        if not free and (paid := wager.line_paid(facts)) is not None and wager.lines[paid].odds
    )


def main_returns(pays: PayTable, facts: Facts) -> dict[str, Fraction]:
    match facts.winner:
        case Winner.PLAYER:
            return {Wager.PLAYER: WIN, Wager.BANKER: LOSS}
        case Winner.BANKER:
            return {Wager.PLAYER: LOSS, Wager.BANKER: _banker_wins(pays, facts)}
        case Winner.TIE:
            return {Wager.PLAYER: PUSH, Wager.BANKER: PUSH}
        case _:
            assert_never(facts.winner)


def _banker_wins(pays: PayTable, facts: Facts) -> Fraction:
    match pays.variant:
        case Variant.STANDARD:
            return pays.less_commission
        case Variant.NO_COMMISSION:
            return Fraction(1, 2) if facts.banker_total == 6 else WIN
        case Variant.EZ:
            return PUSH if facts.banker_total == 7 and facts.banker_cards == 3 else WIN
        case _:
            assert_never(pays.variant)


def pay(
    pays: PayTable, bets: Sequence[Bet], returns: Mapping[str, Fraction], earlier: Sequence[Payout] = ()
) -> tuple[Payout, ...]:
    """Each box's payout, rounded down to the minor unit. A wager not in `returns` gets its stake back."""
    paid = {(payout.box, payout.wager): payout.net for payout in earlier}
    payouts = []
    for box, wager, stake in map(astuple, bets):
        rate = returns.get(wager, PUSH)
        charged = wager == Wager.BANKER and rate > 0 and pays.variant is Variant.STANDARD
        commission = _commission(pays, stake) if charged else 0
        net = stake - commission if charged else floor(stake * rate)
        payouts.append(Payout(box, wager, stake, net, commission, net - paid.get((box, wager), 0)))
    return tuple(payouts)


def _commission(pays: PayTable, stake: int) -> int:
    """Rounded up to a chip, but never more than was won."""
    return min(stake, ceil(stake * pays.commission / pays.commission_step) * pays.commission_step)
