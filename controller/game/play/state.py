"""The table's state: the fold of its events."""

from controller.game.cards import Run, burn_value
from controller.game.coup import Status, round_id
from controller.game.events import Lasting
from controller.game.misdeals.catalogue import KEEP_THE_CARD, Kind, Remedy
from controller.game.misdeals.finding import Finding
from controller.game.play.coup import Coup
from controller.game.rules import Close, Rules
from controller.game.trust import BY_HAND, FOLLOWING, Trust
from controller.game.values import Value

RECENT_SHOES = 20  # how far back a repeated run of cards is looked for


class Shoe(Value):
    number: int = 0
    decks: int = 6  # the most that the rules have said since its first card
    out: Run = Run()  # every card out, in order, but for those of the current coup
    announced: bool = False
    partial: bool = True  # its burn was not seen
    burn_owed: int = 0  # the next cards are burned, though the reader will not say so
    burned: int = 0  # cards burned since the last close
    burns_typed: int = 0  # the last cards out are this many typed burns
    burn_ruled: int = 0  # the coup before which a supervisor last ruled a burn
    last_coup: int | None = None
    cut_at: int = 0  # how many cards were out when the cut card showed
    restarted: bool = False  # the reader has restarted since the last coup
    tags: frozenset[str] = frozenset()  # of the cards out, from a reader whose codes are unique
    unshuffled: Finding | None = None  # the alarm, while it is up
    cleared_at: int = 0  # how many cards were out when that alarm was cleared


class State(Lasting):
    shoe: Shoe = Shoe()
    coup: Coup = Coup(0, 1, Rules())  # open, or next
    coups: tuple[Coup, ...] = ()  # closed: any kept from earlier shoes, then this shoe's
    waiting: tuple[Coup, ...] = ()  # those of them that need a supervisor
    recent: tuple[str, ...] = ()  # the cards seen from earlier shoes
    pack: str = ""
    next_pack: str = ""
    pack_used: bool = False  # a coup has been dealt since the pack was recorded
    current: bool = False  # the last closed coup is still the one on the felt

    @property
    def by_hand(self) -> bool:
        return self.trust in BY_HAND

    @property
    def following(self) -> bool:
        return self.trust in FOLLOWING

    @property
    def live(self) -> bool:
        """Cards can reach the table."""
        return self.connected or self.by_hand

    @property
    def awaits_call(self) -> bool:
        return self.coup.status is Status.OPEN and (self.by_hand or self.coup.rules.close is Close.CALL)

    @property
    def shoe_is_over(self) -> bool:
        last = self.shoe.last_coup
        return self.cards_left <= 0 or (last is not None and self.coup.number > last)

    @property
    def burns_unmarked(self) -> bool:
        """There are burns, and they come as ordinary cards."""
        rules = self.rules
        return not (rules.burn_marked or self.by_hand) and (rules.burn != 0 or rules.burn_each_coup > 0)

    @property
    def burns_between_coups(self) -> bool:
        """Such a burn comes before every coup."""
        return self.rules.burn_each_coup > 0 and self.burns_unmarked

    @property
    def takes_for_a_burn(self) -> bool:
        """The next card is one, if it names no hand."""
        return self.trust is Trust.BURNING or (self.following and self.shoe.burn_owed > 0)

    @property
    def burn_is_ruled(self) -> bool:
        """The next card is one, and only the display tells the dealer so."""
        return self.following and self.shoe.burn_owed > 0 and self.shoe.burn_ruled == self.coup.number

    @property
    def needs_the_display(self) -> bool:
        """Without it, the dealer may deal a card that the table takes for a burn or a kept card."""
        uses_a_surplus = self.rules.remedies[Kind.OVERDRAW] in (Remedy.BURN_VALUE, *KEEP_THE_CARD)
        return not self.numbered and (uses_a_surplus or self.burn_is_ruled)

    @property
    def burn_due(self) -> int | None:
        """How many cards should be burned before the current coup, if that can be known."""
        each = 0 if self.coup.carried else self.rules.burn_each_coup
        if self.coup.number > 1:
            return each
        if self.rules.burn is not None:
            return self.rules.burn + each
        first = self.shoe.out.first
        return 1 + burn_value(first) + each if first else None

    @property
    def burning(self) -> bool:
        """A burn has begun, or is known to be due, and is not over."""
        shoe = self.shoe
        if self.coup.status is not Status.NEXT:
            return False
        begun = (self.coup.number > 1 or shoe.burned > 0) and not self.burns_unmarked
        return self.takes_for_a_burn or (begun and shoe.burned < (self.burn_due or 0))

    @property
    def awaits_burn(self) -> bool:
        """The same, or a new shoe's burn is yet to begin."""
        fresh = self.shoe.announced and self.coup.number == 1 and not self.cards_out
        return self.burning or (fresh and self.burn_due != 0)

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
        return self.shoe.decks * 52 - self.cards_out

    @property
    def drawn_since_close(self) -> bool:
        """The last card out of the shoe belongs to no closed coup."""
        latest = self.latest
        return latest is None or not self.shoe.out.endswith(latest.run)

    def round_of(self, shoe: int, number: int) -> str:
        """The id for a coup that comes into being now."""
        return round_id(self.mint or self.table, shoe, number)

    def find(self, shoe: int, number: int) -> Coup | None:
        if self.coup.number == number and self.coup.shoe == shoe:
            return self.coup
        for coup in reversed(self.coups):
            if coup.number == number and coup.shoe == shoe:
                return coup
        return None
