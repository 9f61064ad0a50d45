"""The felt and the line, with the table's state beside them. It knows the truth, and checks the table against it."""

from msgspec import Struct
from msgspec.structs import replace

from tests.explorer.houses import BURN, DEALS


class Broken(Exception):
    """The table has broken one of its promises."""


class World(Struct, frozen=True, gc=False, cache_hash=True):
    table: int
    phase: str = "ready"  # or dealing, showing, told, paid, burning. After `paid`, 10 s pass before `ready`
    deal: int = 0
    out: int = 0  # cards of this coup, or of this burn
    slipped: str = ""  # this coup's one silent slip: of a "card", or of the "call"
    overdrawn: bool = False
    keeping: bool = False  # the dealer has a card for the next coup
    mixed: bool = False  # the table's coup has cards from before this one
    ended: bool = False  # the table has closed a coup for this one
    stake: str = (
        ""  # the one that stands was placed for "this" coup (or the one to come), the "next" or a "past" one
    )
    bets: str = ""  # or open, closed
    plugged: bool = True
    gap: bool = False  # numbered frames have been lost since the last that was heard

    @property
    def felt_is_clear(self):
        return self.phase in ("paid", "ready")


class Play:
    """One act, from one world to the next."""

    def __init__(self, table, house, world):
        self._table, self._house, self.world = table, house, world
        self.settled = self.flagged = False

    @property
    def look(self):
        return self._table.looks[self.world.table]

    def set(self, **changes):
        self.world = replace(self.world, **changes)
        return self

    def send(self, *words):
        """From the reader, if its line is there."""
        if not self.world.plugged:
            return self.lose()
        if self.world.gap and words[0] != "shoe":  # a restart begins the numbers again
            self.tell("gap")
        return self.set(gap=False).tell(*words)

    def lose(self):
        return self.set(gap=self._house.numbered)

    def tell(self, *words):
        for word in words:
            self._hear(word)
        return self

    def _hear(self, word):
        world, outcome = self.world, self._table.hear(self.world.table, word)
        look = self._table.looks[outcome.state]
        if outcome.settled and not word.startswith("rule"):
            self._check_settled(*outcome.settled)
        if BURN in look.shown:
            raise Broken("a burned card is shown")
        if look.winner and not look.following:
            raise Broken("a winner is lit while the place is lost")
        self.flagged |= outcome.flagged
        in_this_coup = outcome.closed and world.out > 0 and not (world.mixed or world.phase == "burning")
        open_again = world.bets == "closed" and world.felt_is_clear and not look.bets_closed
        self.world = replace(
            world,
            table=outcome.state,
            mixed=world.mixed and not outcome.closed,
            ended=world.ended or in_this_coup,
            bets="" if open_again else world.bets,
            stake=world.stake if look.staked else "",
            keeping=world.keeping or outcome.told_to_keep,
        )

    def _check_settled(self, player, banker, winner, paid):
        world, deal = self.world, DEALS[self.world.deal]
        whole = world.out == len(deal.cards) and world.phase != "burning"
        its_cards = (player, banker) == deal.hands and not world.mixed
        if winner != deal.winner or not (whole and (its_cards or world.slipped == "card")):
            raise Broken(f"a wrong result: {winner}, on {' '.join(player)} against {' '.join(banker)}")
        if world.ended:
            raise Broken("one coup has two records, and the second is settled")
        if paid and world.stake != ("past" if world.felt_is_clear else "this"):
            raise Broken("a stake is settled on another coup")
        self.settled = True

    def stake(self, late):
        """A numbered reader's silence may hide a card for a moment. The stake is then held, once the gap shows."""
        self.set(stake="next" if late else "this").tell("stake")
        world = self.world
        if world.stake == "next" and world.phase == "dealing" and not (world.gap or world.ended):
            raise Broken("a stake is taken with cards on the felt")

    def begin(self, phase, deal=0):
        """The last coup's cards leave the felt."""
        look, world = self.look, self.world
        mixed = look.begun and not (look.kept and world.keeping)
        stake = "older" if world.stake == "past" else world.stake
        return self.set(phase=phase, deal=deal, out=0, overdrawn=False, mixed=mixed, ended=False, stake=stake)

    def finish(self):
        stake = {"this": "past", "next": "this"}.get(self.world.stake, self.world.stake)
        return self.set(phase="paid", stake=stake, bets="")
