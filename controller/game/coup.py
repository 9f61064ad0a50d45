"""What inputs and events say of a coup. The coup in play is in `play/coup.py`."""

from enum import StrEnum

from controller.game.cards import Card, Side, Winner
from controller.game.values import Value


class Status(StrEnum):
    NEXT = "next"  # no card drawn yet; stakes are open
    OPEN = "open"
    HELD = "held"  # closed with no winner, until a supervisor rules
    SETTLED = "settled"
    VOID = "void"


class Source(StrEnum):
    """Where a coup's cards came from."""

    READER = "reader"
    HAND = "hand"
    KEY_IN = "key-in"


class Betting(StrEnum):
    OPEN = "open"
    CLOSED = "closed"


FIRST_INSERTED = 1001  # a shoe's inserted coups count from here, clear of those that were dealt

Place = tuple[Side, int]
PLACES: list[Place] = [(side, number) for number in (1, 2, 3) for side in Side]  # in the order of the deal
TURN: dict[tuple[Side | None, int], int] = {place: index for index, place in enumerate(PLACES)}


def round_id(mint: str, shoe: int, number: int) -> str:
    """Formats 1 and 2 had no mint, and there the table's id stands for one."""
    return f"{mint}-{shoe}-{number}"


def order_of_play(number: int, after: int | None) -> tuple[int, int]:
    """Sorts a shoe's coups, inserted ones among them."""
    return (number, 0) if after is None else (after, number)


class Draw(Value, omit_defaults=True):
    card: Card | None  # None: face down, or unread
    side: Side | None = None  # the hand that the reader says it went to
    number: int = 0  # its number in that hand, from a reader that names places

    @property
    def place(self) -> tuple[Side | None, int]:
        return self.side, self.number


class Verdict(Value, omit_defaults=True):
    """A shoe's own result. It is compared with ours, never taken on trust."""

    winner: Winner | None
    player_pair: bool
    banker_pair: bool
    on_six: bool = False


class Summary(Value):
    """A coup as a ruling found it or left it."""

    status: Status
    player: tuple[str, ...]
    banker: tuple[str, ...]
    winner: Winner | None
