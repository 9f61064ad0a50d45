"""A dealer who shuffles, burns, deals and errs, and keeps the truth of it. No I/O."""

from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random

from controller.problem import Problem
from drivers.simulated.deal import Deal, Ending, Message, Mistake, Truth
from drivers.simulated.punto_banco import NEW_DECK, hands, left_over, sides_of, value, winner
from drivers.simulated.wire import Dealing, SimulatedAngelEye, TextReader

__all__ = ["Deal", "Dealer", "Ending", "Message", "Mistake", "Truth"]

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
    Mistake.INTERRUPTED: Ending.VOID,
    Mistake.SHORT_SHOE: Ending.VOID,
}
LONGEST_COUP = 7  # cards, with an overdraw
UNSHUFFLED_SHOWS_WITHIN = 12  # cards


class Pack:
    """The cards in one shoe, and how far its play has come."""

    def __init__(self, cards: list[str], cut: int) -> None:
        self.cards = cards
        self.cut = cut  # how many cards lie behind the cut card; 0 if it was left out
        self.coups = 0
        self.dealt = 0  # cards, in coups
        self.last_coup: int | None = None  # known once the cut card is out
        self.shown: Counter[str] = Counter()  # cards that a controller cannot have missed
        self.carried = False  # the top card is a surplus, already out
        self.counted = True  # a controller knows how many cards are out
        self.unshuffled = False

    def take(self, count: int) -> list[str]:
        taken, self.cards = self.cards[:count], self.cards[count:]
        return taken

    @property
    def far_from_cut(self) -> bool:
        return len(self.cards) > self.cut + LONGEST_COUP

    @property
    def over(self) -> bool:
        return self.last_coup is not None and self.coups >= self.last_coup


class Dealer:
    """The same arguments and requests give the same deals.

    `labels` has a text reader say which hand each card went to. `rate` is the chance that a coup is
    given one of `mistakes` (by default, every everyday one that the reader can show). `plan` asks for
    mistakes on chosen coups, counted from 1 across shoes.

    A coup has at most one mistake. One that cannot be made yet waits for the first coup that allows it:
    `short_shoe` waits for the end of the shoe.
    """

    def __init__(
        self,
        protocol: str = "angel-eye",
        seed: int = 0,
        decks: int = 6,
        *,
        labels: bool = False,
        rate: float = 0.0,
        mistakes: Iterable[str] = (),
        plan: Mapping[int, str] | None = None,
    ) -> None:
        if protocol not in ("angel-eye", "text"):
            raise Problem(f"There is no simulated {protocol!r} reader. Choose angel-eye or text.")
        if not 1 <= decks <= 8:
            raise Problem(f"A shoe cannot hold {decks} decks. Choose 1 to 8.")
        if not 0 <= rate <= 1:
            raise Problem(
                f"A mistake rate of {rate} is not a share of the coups. Choose 0 to 1, such as 0.1."
            )
        self._angel_eye = protocol == "angel-eye"
        if labels and self._angel_eye:
            raise Problem("An Angel Eye cannot see where a card is put. Use labels with the text protocol.")
        self._random = Random(seed)
        self._reader = SimulatedAngelEye(self._random) if self._angel_eye else TextReader(labels)
        self._decks, self._rate = decks, rate
        hidden = set() if self._angel_eye else {Mistake.RESULT_MISMATCH, Mistake.LOST_FRAMES}
        if not labels:
            hidden.add(Mistake.WRONG_SIDE)
        self.can_make = tuple(mistake for mistake in Mistake if mistake not in hidden)
        self._mistakes = [*map(self._checked, mistakes)] or [m for m in EVERYDAY if m not in hidden]
        self._plan = {coup: self._checked(name) for coup, name in (plan or {}).items()}
        self.waiting: list[Mistake] = []  # asked for, and not yet made
        self._deals = self._shoes = 0
        self._pack: Pack | None = None
        self._announced = False  # the reader has already told of the next shoe
        self._loose_end = False  # the last coup's story ends only with another coup from the same shoe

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
        made = made or self._choose(pack)
        if made in self.waiting:
            self.waiting.remove(made)
        coup = self._draw(pack, made)
        report, ending = self._reader.report(coup)
        messages += report
        truth = self._truth(pack, coup, ending)

        if made is None:
            pack.shown.update(coup.cards)
        pack.counted &= made is not Mistake.LOST_FRAMES
        self._loose_end = coup.kept or (self._angel_eye and made in (Mistake.UNDERDRAW, Mistake.LOST_FRAMES))
        if made is Mistake.INTERRUPTED:
            messages += self._reader.new_shoe()
            self._announced = True
        if not coup.finished or made is Mistake.PAST_CUT or (pack.unshuffled and truth.ending):
            self._pack = None
        return Deal(tuple(messages), truth)

    def _checked(self, name: str) -> Mistake:
        if name in self.can_make:
            return Mistake(name)
        if name == Mistake.WRONG_SIDE:
            raise Problem("wrong_side needs a reader that sees the felt. Use the text protocol, with labels.")
        if name in list(Mistake):
            raise Problem(f"The text protocol cannot show {name}. Use the angel-eye protocol.")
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
        self._pack = pack = Pack(NEW_DECK * self._decks, cut=self._random.randint(20, 26))
        self._shoes += 1
        pack.unshuffled = made is Mistake.UNSHUFFLED
        if not pack.unshuffled:
            self._random.shuffle(pack.cards)
        burned = value(pack.cards[0])
        if made is Mistake.BURN_COUNT:
            burned += self._random.choice((-1, 1)) if burned > 1 else 1
        messages = [] if self._announced else self._reader.new_shoe()
        self._announced = False
        return pack, messages + self._reader.burn(pack.take(1 + burned)), made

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
        return Mistake.SHORT_SHOE if len(sides_of(pack.cards)) > len(pack.cards) else None

    def _arrange(self, pack: Pack, mistake: Mistake) -> bool:
        """Whether the coming coup can have this mistake. If not, prepare for a later one."""
        match mistake:
            case Mistake.UNDERDRAW:
                return len(sides_of(pack.cards)) > 4 and (pack.far_from_cut or not self._angel_eye)
            case Mistake.LOST_FRAMES:
                # A change of shoe would hide the gap, and two gaps that meet may add up to nine.
                return pack.far_from_cut and not self._loose_end
            case Mistake.IMPOSSIBLE_CARD:
                return self._plant_copy(pack)
            case Mistake.PAST_CUT:
                if pack.last_coup is None and not self._loose_end and pack.coups:
                    pack.cut = len(pack.cards)
                return False
            case Mistake.SHORT_SHOE:
                if pack.last_coup is None and pack.counted and not (pack.far_from_cut or pack.carried):
                    pack.cut = 0
                    # While cards are concealed, only fewer than four are plainly too few.
                    while not 1 <= left_over(pack.cards) <= (3 if self._angel_eye else 5):
                        self._random.shuffle(pack.cards)
                return False
            case Mistake.BURN_COUNT | Mistake.UNSHUFFLED:
                return False
            case _:
                return True

    def _plant_copy(self, pack: Pack) -> bool:
        """Slip in a card whose every copy has been shown; until there is one, hurry its copies along."""
        for card, shown in pack.shown.most_common():
            if shown == self._decks:
                pack.cards[self._random.randint(1, 3)] = card
                return True
            if shown + pack.cards.count(card) == self._decks:
                behind = [index for index, other in enumerate(pack.cards) if other == card and index > 3]
                for near, far in zip((1, 2), behind, strict=False):
                    pack.cards[near], pack.cards[far] = pack.cards[far], pack.cards[near]
                break
        return False

    def _draw(self, pack: Pack, mistake: Mistake | None) -> Dealing:
        pack.coups += 1
        count = min(len(sides_of(pack.cards)), len(pack.cards))
        at = 0
        match mistake:
            case Mistake.UNDERDRAW:
                at = self._random.randrange(4, count)
                count = at if self._angel_eye else count
            case Mistake.INTERRUPTED:
                count = self._random.randrange(1, count)
            case Mistake.STALLED:
                at = self._random.randrange(3)
            case Mistake.UNREADABLE | Mistake.WRONG_SIDE:
                at = self._random.randrange(pack.carried, count)
        overdrawn = mistake is Mistake.OVERDRAW
        kept = overdrawn and self._angel_eye and pack.far_from_cut and self._random.random() < 0.5

        cut_at = None
        if pack.cut and pack.last_coup is None and len(pack.cards) - pack.cut < count + overdrawn:
            cut_at = len(pack.cards) - pack.cut
            pack.last_coup = pack.coups + (cut_at > 0)
        cards = pack.take(count)
        surplus = pack.cards[0] if overdrawn else None
        pack.take(overdrawn and not kept)
        pack.dealt += count
        carried, pack.carried = pack.carried, kept
        finished = mistake not in (Mistake.INTERRUPTED, Mistake.SHORT_SHOE)
        return Dealing(cards, mistake, at, cut_at, finished, carried, surplus, kept)

    def _truth(self, pack: Pack, coup: Dealing, ending: Ending | None) -> Truth:
        player, banker = hands(coup.cards)
        complete = len(coup.cards) == len(sides_of(coup.cards))
        ending = ending or ENDINGS.get(coup.mistake, Ending.SETTLED if complete else Ending.VOID)
        if pack.unshuffled:
            ending = Ending.HELD if pack.dealt - len(coup.cards) >= UNSHUFFLED_SHOWS_WITHIN else None
        won = winner(player, banker) if complete else None
        truth = Truth(self._shoes, pack.coups, player, banker, won, coup.mistake, ending, coup.surplus)
        if coup.mistake is Mistake.UNREADABLE:
            return truth._replace(unread=coup.cards[coup.at], unread_at=coup.at + 1)
        return truth
