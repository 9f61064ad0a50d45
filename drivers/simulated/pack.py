"""The simulated dealer's cards, and what he can do to them to prepare a mistake."""

from collections import Counter
from random import Random

from drivers.simulated.punto_banco import Tableau, left_over

LONGEST_COUP = 7  # cards, with an overdraw
RESHUFFLES = 1000  # some tableaux never leave a short coup


class Pack:
    """The cards in one shoe, and how far its play has come."""

    def __init__(self, cards: list[str], cut: int, burns: int) -> None:
        self.cards = cards
        self.burns = burns  # the most that are burned between two coups
        self.cut = cut  # how many cards lie behind the cut card; 0 if it was left out
        self.coups = 0
        self.dealt = 0  # cards, in coups
        self.burned = 0
        self.last_coup: int | None = None  # known once the cut card is out
        self.shown: Counter[str] = Counter()  # cards that a controller cannot have missed
        self.carried = False  # the top card is a surplus, already out
        self.counted = True  # a controller knows how many cards are out
        self.unshuffled = False

    def take(self, count: int) -> list[str]:
        taken, self.cards = self.cards[:count], self.cards[count:]
        return taken

    def burn(self, count: int) -> list[str]:
        taken = self.take(count)
        self.burned += len(taken)
        return taken

    @property
    def far_from_cut(self) -> bool:
        return len(self.cards) > self.cut + LONGEST_COUP + self.burns

    @property
    def over(self) -> bool:
        return self.last_coup is not None and self.coups >= self.last_coup

    def leave_short(self, random: Random, tableau: Tableau, most: int) -> None:
        """Take out the cut card, and have the rest end in mid-coup, with no more than `most` cards."""
        for _ in range(RESHUFFLES):
            if 1 <= left_over(self.cards, tableau) <= most:
                self.cut = 0
                return
            random.shuffle(self.cards)

    def plant_copy(self, random: Random, decks: int) -> bool:
        """Slip in a card whose every copy has been shown; until there is one, hurry its copies along."""
        for card, shown in self.shown.most_common():
            if shown == decks:
                self.cards[random.randint(1, 3)] = card
                return True
            if shown + self.cards.count(card) == decks:
                behind = [index for index, other in enumerate(self.cards) if other == card and index > 3]
                for near, far in zip((1, 2), behind, strict=False):
                    self.cards[near], self.cards[far] = self.cards[far], self.cards[near]
                break
        return False
