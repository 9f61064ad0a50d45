"""The truth: every card that left the shoe, and what became of it. It shares no code with the game."""

from dataclasses import dataclass, field

from drivers.simulated import punto_banco

FACES = punto_banco.NEW_DECK
APART = 36  # no face comes twice in so many cards, but for a twin, so a face on a screen names one card


@dataclass(eq=False, slots=True)
class Card:
    number: int
    face: str
    coup: "Coup | None" = None
    burned: bool = False
    unheard: bool = False  # it was burned while the port was closed, so no screen can mean it
    kept: bool = False  # a surplus card that opened the next coup
    read_as: str = ""  # if it was misread
    shown: bool = False


@dataclass(eq=False, slots=True)
class Coup:
    number: int
    face_down: bool
    cards: list[Card] = field(default_factory=list)
    hands: tuple = ((), ())
    owed: str | None = punto_banco.PLAYER
    over: bool = False  # closed, or given up
    reached_port: bool = False
    settled_as: tuple | None = None  # the table's shoe and coup
    claimed_as: tuple | None = None  # a supervisor is about to settle it as that one

    def __str__(self):
        return f"felt coup {self.number} ({' '.join(card.face for card in self.cards)})"

    @property
    def winner(self):
        return None if self.owed else punto_banco.winner(*self.hands)


class Felt:
    def __init__(self, decks, tableau):
        self.decks, self._tableau = decks, tableau
        self.cards = []
        self.coups = []
        self.by_hands = {}  # the complete coups
        self.shoe_began = 0  # at this card
        self.burning = False  # between a change of shoe and the end of its burn
        self.knowable = 0  # the last coup of which the table has heard, or may know that it has missed
        self.copies = dict.fromkeys(FACES, 0)
        self._last_out = dict.fromkeys(FACES, -APART)

    @property
    def in_play(self):
        return self.coups[-1] if self.coups and not self.coups[-1].over else None

    @property
    def nearly_out(self):
        return len(self.cards) - self.shoe_began > {1: 24, 2: 60}.get(self.decks, 52 * self.decks - 90)

    def change_shoe(self, decks):
        self.decks, self.shoe_began, self.copies = decks, len(self.cards), dict.fromkeys(FACES, 0)

    def draw(self, random, twin=False):
        number = len(self.cards)
        face = self.cards[-1].face if twin and self.cards else None
        if face is None or self.copies[face] >= self.decks:
            face = self._fresh_face(random, number)
        self.copies[face] += 1
        self._last_out[face] = number
        self.cards.append(Card(number, face))
        return self.cards[-1]

    def _fresh_face(self, random, number):
        for tries in range(10_000):
            face = FACES[int(random.random() * 52)]
            if self.copies[face] < self.decks and number - self._last_out[face] >= APART - tries // 200:
                return face
        raise AssertionError("the simulated shoe has run out")

    def begin(self, face_down):
        self.coups.append(Coup(len(self.coups) + 1, face_down))
        return self.coups[-1]

    def lay(self, coup, card):
        card.coup = coup
        coup.cards.append(card)
        faces = [each.face for each in coup.cards]
        sides = punto_banco.sides_of(faces, self._tableau)
        coup.hands = punto_banco.hands(faces, self._tableau)
        coup.owed = sides[len(faces)] if len(sides) > len(faces) else None
        if not coup.owed:
            self.by_hands[coup.hands] = coup

    def behind(self, face, horizon=None):
        """The cards that a screen may mean by `face`, of the first `horizon`: one, or twins, or none."""
        found = []
        for number in range((horizon or len(self.cards)) - 1, -1, -1):
            card = self.cards[number]
            if face == card.face or face == card.read_as:
                found.append(card)
            elif found:
                break
        return found
