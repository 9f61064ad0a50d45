"""What may be staked, and at what odds."""

from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from controller.game.baccarat.judge import Result
from controller.game.cards import Winner
from controller.game.values import Value


class Wager(StrEnum):
    """The keys that are built in. A house's own wagers have others."""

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


class Facts(NamedTuple):
    """All that a wager may turn on. The names are the config's, and are stored in journals."""

    winner: Winner
    natural: bool
    margin: int
    cards: int
    player_total: int
    banker_total: int
    player_cards: int
    banker_cards: int
    player_pair: bool
    banker_pair: bool
    player_suited: bool
    banker_suited: bool

    @classmethod
    def of(cls, result: Result) -> "Facts":
        player, banker = result.player, result.banker
        return cls(
            winner=result.winner,
            natural=result.natural,
            margin=abs(result.player_total - result.banker_total),
            cards=len(player) + len(banker),
            player_total=result.player_total,
            banker_total=result.banker_total,
            player_cards=len(player),
            banker_cards=len(banker),
            player_pair=result.player_pair,
            banker_pair=result.banker_pair,
            player_suited=player[0][1] == player[1][1],
            banker_suited=banker[0][1] == banker[1][1],
        )


class Condition(Value):
    fact: str  # a field of `Facts`
    among: tuple[bool | int | str, ...]  # the values with which it holds


class Line(Value):
    """Of a pay table."""

    odds: Fraction  # to 1; 0 is a push
    when: tuple[Condition, ...]

    @classmethod
    def of(cls, odds: Fraction | int, **conditions: Any) -> "Line":
        """Each condition is a value or a tuple of them. The order that they come in makes no difference."""
        when = [
            Condition(fact, tuple(sorted(set(among))) if isinstance(among, tuple) else (among,))
            for fact, among in conditions.items()
        ]
        return cls(Fraction(odds), tuple(sorted(when, key=lambda each: Facts._fields.index(each.fact))))

    @property
    def conditions(self) -> dict[str, tuple[bool | int | str, ...]]:
        return {condition.fact: condition.among for condition in self.when}

    def holds(self, facts: Facts) -> bool:
        for condition in self.when:  # noqa: SIM110 - `all` takes twice as long, on the way to the lamp
            if getattr(facts, condition.fact) not in condition.among:
                return False
        return True


class SideWager(Value):
    key: str
    name: str
    lines: tuple[Line, ...]

    def line_paid(self, facts: Facts) -> int | None:
        """The index of the first line that holds. With none, the wager loses."""
        for index, line in enumerate(self.lines):
            if line.holds(facts):
                return index
        return None


class PayTable(Value, dict=True):
    """Odds are "to 1". A built-in side wager at 0 is not offered."""

    variant: Variant = Variant.STANDARD
    commission: Fraction = Fraction(1, 20)  # in the standard variant
    tie: int = 8
    pairs: int = 0
    dragon_7: int = 0
    panda_8: int = 0
    commission_step: int = 1  # commission is rounded up to a multiple of this, in minor units
    wagers: tuple[SideWager, ...] = ()  # the house's own

    @cached_property
    def less_commission(self) -> Fraction:
        """What even money comes to."""
        return 1 - self.commission

    @cached_property
    def side_wagers(self) -> tuple[SideWager, ...]:
        """Every wager on offer but Player and Banker."""
        lines = {
            Wager.TIE: Line.of(self.tie, winner=Winner.TIE),
            Wager.PLAYER_PAIR: Line.of(self.pairs, player_pair=True),
            Wager.BANKER_PAIR: Line.of(self.pairs, banker_pair=True),
            Wager.DRAGON_7: Line.of(self.dragon_7, winner=Winner.BANKER, banker_total=7, banker_cards=3),
            Wager.PANDA_8: Line.of(self.panda_8, winner=Winner.PLAYER, player_total=8, player_cards=3),
        }
        built_in = (SideWager(key, name_of(key), (line,)) for key, line in lines.items() if line.odds)
        return (*built_in, *self.wagers)


def name_of(key: str) -> str:
    """What a wager is called if the house has not named it."""
    return key.replace("_", " ").capitalize()


class Limits(Value):
    """Stakes for one box and wager, in minor units. Tie counts as a side wager."""

    boxes: int = 14
    minimum: int = 100
    maximum: int = 1_000_000
    side_minimum: int = 100
    side_maximum: int = 100_000
    currency: str = ""
    decimals: int = 2
