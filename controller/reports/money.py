"""Amounts, as a person reads them."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from controller.game.rules import Rules

SIGNS_IN_FRONT = tuple("$£¥￥₩₱₹₺฿")  # HK$ and MOP$ too. `money.js` has the same


class Currency(NamedTuple):
    sign: str
    decimals: int

    @classmethod
    def of(cls, rules: Rules) -> "Currency":
        return cls(rules.limits.currency, rules.limits.decimals)


def money(minor: int | Fraction, currency: Currency) -> str:
    amount = Decimal(f"{round(minor)}e-{currency.decimals}")
    if currency.sign.endswith(SIGNS_IN_FRONT):
        return f"{'-' if amount < 0 else ''}{currency.sign}{amount.copy_abs():,f}"
    return f"{amount:,f} {currency.sign}".rstrip()
