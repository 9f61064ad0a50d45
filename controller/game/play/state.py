"""The table's state: the fold of its events."""

from typing import NamedTuple

from controller.game.cards import Run
from controller.game.coup import Status
from controller.game.play.coup import Coup
from controller.game.rules import Rules

RECENT_SHOES = 20  # how far back a repeated run of cards is looked for


class Shoe(NamedTuple):
    number: int = 0
    out: Run = Run()  # every card out, in order, but for those of the current coup
    announced: bool = False
    partial: bool = True  # its burn was not seen
    burn_owed: int = 0  # the next cards are burned, though the reader will not say so
    burn_ruled: int = 0  # the coup before which a supervisor last ruled a burn
    last_coup: int | None = None
    unshuffled: str = ""  # the alarm's message, while it is up
    cleared_at: int = 0  # how many cards were out when that alarm was cleared


class State(NamedTuple):
    table: str = ""
    rules: Rules = Rules()  # the newest; a coup keeps those it opened under
    shoe: Shoe = Shoe()
    coup: Coup = Coup(0, 1, Rules())  # open, or next
    coups: tuple[Coup, ...] = ()  # closed: any kept from earlier shoes, then this shoe's
    waiting: tuple[Coup, ...] = ()  # those of them that need a supervisor
    recent: tuple[str, ...] = ()  # the cards seen from earlier shoes
    dealer: str = ""
    pack: str = ""
    pack_used: bool = False  # a coup has been dealt since the pack was recorded
    connected: bool = False
    current: bool = False  # the last closed coup is still the one on the felt
    unsure: bool = False  # ...or would be, had the reader not gone since
    buzzing: bool = False
    skipping: bool = False  # the frames now coming are the rest of a coup that has been ended

    @property
    def latest(self) -> Coup | None:
        """The last closed coup of this shoe, unless another has opened."""
        if self.coup.status is Status.NEXT and self.coup.number > 1:
            return self.coups[-1]
        return None

    @property
    def cards_out(self) -> int:
        return self.shoe.out.size + len(self.coup.draws) + len(self.coup.strays)

    @property
    def all_out(self) -> Run:
        return self.shoe.out.then(self.coup.run)

    @property
    def cards_left(self) -> int:
        return self.rules.decks * 52 - self.cards_out

    @property
    def drawn_since_close(self) -> bool:
        """The last card out of the shoe belongs to no closed coup."""
        latest = self.latest
        return latest is None or not self.shoe.out.endswith(latest.run)

    def find(self, shoe: int, number: int) -> Coup | None:
        for coup in (self.coup, *reversed(self.coups)):
            if coup.number == number and coup.shoe == shoe:
                return coup
        return None
