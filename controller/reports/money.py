"""Amounts, as a person reads them."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from controller.game.rules import Rules


class Currency(NamedTuple):
    sign: str
    decimals: int

    @classmethod
    def of(cls, rules: Rules) -> "Currency":
        return cls(rules.limits.currency, rules.limits.decimals)


def money(minor: int | Fraction, currency: Currency) -> str:
    amount = Decimal(f"{round(minor)}e-{currency.decimals}")
    return f"{amount:,f} {currency.sign}".rstrip()
