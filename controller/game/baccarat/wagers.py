"""What may be staked, and at what odds."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction


class Wager(StrEnum):
    PLAYER = "player"
    BANKER = "banker"
    TIE = "tie"
    PLAYER_PAIR = "player_pair"
    BANKER_PAIR = "banker_pair"
    DRAGON_7 = "dragon_7"
    PANDA_8 = "panda_8"


class Variant(StrEnum):
    STANDARD = "standard"
    NO_COMMISSION = "no-commission"
    EZ = "ez"


@dataclass(frozen=True, slots=True)
class PayTable:
    """Odds are "to 1". A side wager at 0 is not offered."""

    variant: Variant = Variant.STANDARD
    commission: Fraction = Fraction(1, 20)  # in the standard variant
    tie: int = 8
    pairs: int = 0
    dragon_7: int = 0
    panda_8: int = 0


@dataclass(frozen=True, slots=True)
class Limits:
    """Stakes for one box and wager, in minor units. Tie counts as a side wager."""

    boxes: int = 14
    minimum: int = 100
    maximum: int = 1_000_000
    side_minimum: int = 100
    side_maximum: int = 100_000
    currency: str = ""
    decimals: int = 2
