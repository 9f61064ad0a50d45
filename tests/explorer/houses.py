"""The kinds of table that are explored, and the two coups that are dealt on them."""

from typing import NamedTuple

from controller.game.misdeals.catalogue import Remedies
from controller.game.rules import Close, Rules

FOUR, TEN, BURN = "4S", "KS", "9H"
PLACES = ("P1", "B1", "P2", "B2", "P3")


class Deal(NamedTuple):
    cards: tuple
    winner: str
    pairs: str

    @property
    def hands(self):
        return (*self.cards[0:4:2], *self.cards[4:]), self.cards[1:4:2]


# Shifted by one card, a run of the first is a natural for the other side. The second has a card to squeeze.
DEALS = (Deal((FOUR, TEN, FOUR, TEN), "player", "pp bp"), Deal((TEN, FOUR, TEN, TEN, TEN), "banker", "pp"))


class House(NamedTuple):
    reader: str  # order, antennas, concealed or open
    close: str
    burns: str = ""  # marked or unmarked
    keeps: bool = False
    by_hand: bool = False
    betting: bool = False

    def __str__(self):
        more = [f"{self.burns} burns"] * bool(self.burns) + [
            name for name in self._fields[3:] if getattr(self, name)
        ]
        return ", ".join([self.reader, self.close, *more])

    @property
    def numbered(self):
        return self.reader in ("concealed", "open")

    @property
    def rules(self):
        return Rules(
            decks=8,
            burn=2 if self.burns else 0,
            burn_marked=self.burns != "unmarked",
            close=Close(self.close),
            remedies=Remedies(overdraw="next-coup" if self.keeps else "burn"),
            hold_unnamed_surplus=not self.keeps,
        )


HOUSES = (
    House("order", "button"),
    House("order", "timer"),
    House("order", "reader", betting=True),
    House("order", "button", burns="unmarked"),
    House("order", "timer", burns="unmarked"),
    House("order", "button", keeps=True),
    House("order", "button", by_hand=True),
    House("order", "button", keeps=True, by_hand=True),
    House("order", "call"),
    House("order", "call", burns="marked"),
    House("order", "call", keeps=True),
    House("antennas", "button"),
    House("antennas", "timer"),
    House("antennas", "reader"),
    House("antennas", "call"),
    House("concealed", "reader", burns="marked"),
    House("concealed", "reader", keeps=True),
    House("concealed", "button"),
    House("concealed", "call"),
    House("open", "reader", by_hand=True),
    House("open", "timer"),
)

# They combine the same procedures in other ways. The suite leaves them to `python -m tests.explorer`.
MORE_HOUSES = (
    House("order", "call", keeps=True, by_hand=True),
    House("order", "call", by_hand=True),
    House("order", "timer", by_hand=True),
    House("order", "timer", keeps=True),
    House("order", "reader", keeps=True),
    House("order", "button", burns="marked", keeps=True),
    House("order", "button", burns="unmarked", keeps=True),
    House("order", "button", burns="unmarked", by_hand=True),
    House("order", "call", burns="unmarked"),
    House("order", "call", betting=True),
    House("order", "button", betting=True, by_hand=True),
    House("order", "button", betting=True, keeps=True),
    House("antennas", "button", by_hand=True),
    House("antennas", "call", burns="unmarked"),
    House("antennas", "button", betting=True),
    House("concealed", "reader", betting=True),
    House("concealed", "reader", by_hand=True),
    House("concealed", "timer"),
    House("concealed", "reader", keeps=True, by_hand=True),
    House("open", "reader", burns="marked"),
    House("open", "button"),
    House("open", "call"),
)
