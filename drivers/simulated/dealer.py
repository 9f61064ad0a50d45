"""A dealer who shuffles, burns, deals and makes mistakes, and knows what he really dealt. No I/O."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from controller.problem import Problem
from drivers.simulated.deal import Count, Deal, Ending, Message, Mistake, Truth
from drivers.simulated.house import USUAL, House
from drivers.simulated.pack import Pack
from drivers.simulated.punto_banco import NEW_DECK, hands, sides_of, value, winner
from drivers.simulated.wires import wire_for
from drivers.simulated.wires.wire import Dealing

# These need no preparation, so they come within a few coups of being asked for.
EVERYDAY = (
    Mistake.OVERDRAW,
    Mistake.UNDERDRAW,
    Mistake.WRONG_SIDE,
    Mistake.UNREADABLE,
    Mistake.RESULT_MISMATCH,
    Mistake.LOST_FRAMES,
    Mistake.INTERRUPTED,
)
ENDINGS: Mapping[Mistake | None, Ending] = {
    Mistake.WRONG_SIDE: Ending.HELD,
    Mistake.UNREADABLE: Ending.HELD,
    Mistake.RESULT_MISMATCH: Ending.HELD,
    Mistake.IMPOSSIBLE_CARD: Ending.HELD,
    Mistake.LOST_FRAMES: Ending.HELD,
    Mistake.INTERRUPTED: Ending.HELD,
    Mistake.SHORT_SHOE: Ending.VOID,
}
UNSHUFFLED_SHOWS_WITHIN = 12  # cards


class Dealer:
    """The same arguments and requests give the same deals.

    `protocol`, `labels` and `setup` choose the reader, as in `wire_for`. `decks` replaces the house's.
    `rate` is the chance that a coup is given one of `mistakes` (by default, every everyday one that the
    reader can show). `plan` asks for mistakes on chosen coups, counted from 1 across shoes.

    A coup has at most one mistake. One that cannot be made yet waits for the first coup that allows it:
    `short_shoe` waits for the end of the shoe.
    """

    def __init__(
        self,
        protocol: str = "angel-eye",
        seed: int = 0,
        decks: int | None = None,
        *,
        house: House = USUAL,
        labels: bool = False,
        setup: Mapping[str, object] = {},
        rate: float = 0.0,
        mistakes: Iterable[str] = (),
        plan: Mapping[int, str] | None = None,
    ) -> None:
        house = house if decks is None else house._replace(decks=decks)
        if not 1 <= house.decks <= 8:
            raise Problem(f"A shoe cannot hold {house.decks} decks. Choose 1 to 8.")
        if not 0 <= rate <= 1:
            raise Problem(f"The mistake rate cannot be {rate}. Choose 0 to 1, such as 0.1.")
        self._random = Random(seed)
        self.wire = wire_for(protocol, self._random, house, labels=labels, setup=setup)
        self._house, self._rate = self.wire.house, rate
        self._hidden = hidden = self.wire.hides() | _ruled_out(self._house)
        self.can_make = tuple(mistake for mistake in Mistake if mistake not in hidden)
        self._mistakes = [*map(self._checked, mistakes)] or [m for m in EVERYDAY if m not in hidden]
        self._plan = {coup: self._checked(name) for coup, name in (plan or {}).items()}
        self.waiting: list[Mistake] = []  # asked for, and not yet made
        self._deals = self._shoes = 0
        self._pack: Pack | None = None
        self._announced = False  # the reader has already told of the next shoe
        self._erred = False  # on the last coup
        self._loose_end = False  # the last coup's mistake needs another coup from the same shoe

    def ask(self, mistake: str) -> None:
        """Make this mistake as soon as it can be made. Any thread may ask."""
        self.waiting.append(self._checked(mistake))

    def deal(self, mistake: str | None = None) -> Deal:
        if mistake:
            self.ask(mistake)
        self._deals += 1
        if self._deals in self._plan:
            self.ask(self._plan[self._deals])
        if not self.waiting and self._rate and self._random.random() < self._rate:
            self.ask(self._random.choice(self._mistakes))

        pack, messages, made = self._ready_shoe()
        unmarked_burn = not (pack.coups or self._house.burn_marked or self._house.burn == 0)
        if self._erred or unmarked_burn:  # the table may have lost its place
            messages += self.wire.clear()
        if self._house.burn_each_coup and not pack.carried:
            messages += self.wire.burn(pack.burn(self._house.burn_each_coup), opening=False)
        made = made or self._choose(pack)
        if made in self.waiting:
            self.waiting.remove(made)
        coup = self._draw(pack, made)
        messages += self.wire.report(coup)
        burns_on = self._house.overdraw == "burn-value" and not self.wire.referees
        if coup.surplus and burns_on:
            messages += self.wire.burn(pack.burn(value(coup.surplus)), opening=False)
        truth = self._truth(pack, coup)

        if made is None:
            pack.shown.update(coup.cards)
        self._erred = made is not None
        pack.counted &= made is not Mistake.LOST_FRAMES
        shows_later = self.wire.referees and made in (Mistake.UNDERDRAW, Mistake.LOST_FRAMES)
        self._loose_end = coup.kept or shows_later or bool(coup.surplus and burns_on)
        if made is Mistake.INTERRUPTED and not coup.quit:
            messages += self.wire.new_shoe()
            self._announced = True
        if not (coup.finished or coup.quit) or made is Mistake.PAST_CUT or (pack.unshuffled and truth.ending):
            self._pack = None
        return Deal(tuple(messages), truth, Count(pack.dealt, pack.burned, len(pack.cards)))

    def _checked(self, name: str) -> Mistake:
        if name in self.can_make:
            return Mistake(name)
        if name in self._hidden:
            raise Problem(f"{name} cannot be shown here. {self._hidden[Mistake(name)]}")
        raise Problem(f"There is no mistake called {name!r}. Choose from {', '.join(self.can_make)}.")

    def _ready_shoe(self) -> tuple[Pack, list[Message], Mistake | None]:
        """Change the shoe if it is time to, or if a mistake needs a new one."""
        pack = self._pack
        if pack and pack.over and Mistake.PAST_CUT in self.waiting:
            return pack, [], Mistake.PAST_CUT
        made = next((m for m in self.waiting if m in (Mistake.BURN_COUNT, Mistake.UNSHUFFLED)), None)
        if pack and not pack.over and (not made or self._loose_end or pack.unshuffled or not pack.cut):
            return pack, [], None

        # Twenty cards are enough to finish a coup, deal the last and deal one too many.
        house = self._house
        burns = house.burn_each_coup + (10 if house.overdraw == "burn-value" else 0)
        self._pack = pack = Pack(NEW_DECK * house.decks, self._random.randint(20, 26) + 2 * burns, burns)
        self._shoes += 1
        pack.unshuffled = made is Mistake.UNSHUFFLED
        if not pack.unshuffled:
            self._random.shuffle(pack.cards)
        turned_up = house.burn is None
        burned = value(pack.cards[0]) if house.burn is None else house.burn
        if made is Mistake.BURN_COUNT:
            burned += self._random.choice((-1, 1)) if burned > 1 else 1
        messages = [] if self._announced else self.wire.new_shoe()
        self._announced = False
        return pack, messages + self.wire.burn(pack.burn(turned_up + burned)), made

    def _choose(self, pack: Pack) -> Mistake | None:
        if pack.unshuffled:
            return None
        if pack.cut:
            # Those that move cards about go first: the others depend on how the cards then lie.
            for mistake in sorted(self.waiting, key=lambda mistake: mistake in EVERYDAY):
                if self._arrange(pack, mistake):
                    return mistake
                if not pack.cut:
                    break
        return Mistake.SHORT_SHOE if self._owed(pack.cards) > len(pack.cards) else None

    def _owed(self, cards: Sequence[str]) -> int:
        """How many cards the coup that these begin should have."""
        return len(sides_of(cards, self._house.tableau))

    def _arrange(self, pack: Pack, mistake: Mistake) -> bool:
        """Whether the coming coup can have this mistake. If not, prepare for a later one."""
        match mistake:
            case Mistake.UNDERDRAW:
                return self._owed(pack.cards) > 4 and (pack.far_from_cut or not self.wire.referees)
            case Mistake.WRONG_SIDE:
                return self._owed(pack.cards) > self.wire.unordered
            case Mistake.LOST_FRAMES:
                # A change of shoe would hide the gap, and two gaps that meet may add up to nine.
                return pack.far_from_cut and not self._loose_end
            case Mistake.OVERDRAW:
                takes_more = self._house.keeps_surplus or self._house.overdraw == "burn-value"
                no_place = self.wire.unordered and self._owed(pack.cards) == 6  # no antenna is free for it
                return not no_place and (pack.far_from_cut or not takes_more)
            case Mistake.IMPOSSIBLE_CARD:
                return pack.plant_copy(self._random, self._house.decks)
            case Mistake.PAST_CUT:
                if pack.last_coup is None and not self._loose_end and pack.coups:
                    pack.cut = len(pack.cards)
                return False
            case Mistake.SHORT_SHOE:
                if pack.last_coup is None and pack.counted and not (pack.far_from_cut or pack.carried):
                    # Of concealed cards, only fewer than four are plainly too few.
                    pack.leave_short(self._random, self._house.tableau, 3 if self.wire.conceals else 5)
                return False
            case Mistake.BURN_COUNT | Mistake.UNSHUFFLED:
                return False
            case _:
                return True

    def _draw(self, pack: Pack, mistake: Mistake | None) -> Dealing:
        pack.coups += 1
        count = min(self._owed(pack.cards), len(pack.cards))
        at = 0
        unreported = int(pack.carried and not self.wire.referees)  # it was read as the last coup's surplus
        match mistake:
            case Mistake.UNDERDRAW:
                at = self._random.randrange(4, count)
                count = at if self.wire.referees else count
            case Mistake.INTERRUPTED:
                count = self._random.randrange(1 + unreported, count)
            case Mistake.STALLED:
                at = 3  # among the first four cards, a pause is a break
            case Mistake.WRONG_SIDE if self.wire.unordered:
                at = self.wire.unordered
            case Mistake.UNREADABLE | Mistake.WRONG_SIDE:
                at = self._random.randrange(pack.carried, count)
        overdrawn = mistake is Mistake.OVERDRAW
        if self.wire.referees:
            kept = overdrawn and pack.far_from_cut and self._random.random() < 0.5
        else:
            kept = overdrawn and self._house.keeps_surplus
        quits = mistake is Mistake.INTERRUPTED and self.wire.quits and self._random.random() < 0.5

        cut_at = None
        if pack.cut and pack.last_coup is None and len(pack.cards) - pack.cut < count + overdrawn:
            cut_at = max(len(pack.cards) - pack.cut, 0)
            pack.last_coup = pack.coups + (cut_at > 0)
        cards = pack.take(count)
        surplus = pack.cards[0] if overdrawn else None
        if overdrawn and not kept:
            pack.take(1)
        pack.dealt += count
        carried, pack.carried = pack.carried, kept
        finished = mistake not in (Mistake.INTERRUPTED, Mistake.SHORT_SHOE)
        return Dealing(cards, mistake, at, cut_at, finished, carried, surplus, kept, quits)

    def _truth(self, pack: Pack, coup: Dealing) -> Truth:
        player, banker = hands(coup.cards, self._house.tableau)
        complete = len(coup.cards) == self._owed(coup.cards)
        ending: Ending | None = ENDINGS.get(coup.mistake, Ending.SETTLED if complete else Ending.HELD)
        remedy = self._house.overdraw or ("burn" if self.wire.names_hands else "hold")
        if coup.surplus and remedy == "hold":
            ending = Ending.HELD
        if pack.unshuffled:
            ending = Ending.HELD if pack.dealt - len(coup.cards) >= UNSHUFFLED_SHOWS_WITHIN else None
        won = winner(player, banker) if complete else None
        truth = Truth(self._shoes, pack.coups, player, banker, won, coup.mistake, ending, coup.surplus)
        if coup.mistake is Mistake.UNREADABLE:
            return truth._replace(unread=coup.cards[coup.at], unread_at=coup.at + 1)
        return truth


def _ruled_out(house: House) -> dict[Mistake, str]:
    """The mistakes that this house's procedures hide, each with the reason."""
    hidden = {}
    if not house.burn_marked:
        hidden[Mistake.BURN_COUNT] = "Unmarked burns look like play. Set rules.burn_marked = true."
    if house.close == "timer":
        hidden[Mistake.STALLED] = "Where a timer closes, a long pause is a break. Choose another coup.close."
    if house.burn_each_coup:
        hidden[Mistake.SHORT_SHOE] = "The cards might end in a burn. Set rules.burn_each_coup = 0."
    return hidden
