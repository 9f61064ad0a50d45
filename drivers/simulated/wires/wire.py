"""What every simulated reader can do: report one act of the dealer's, or a whole coup."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import NamedTuple

from drivers.simulated.deal import Message, Mistake
from drivers.simulated.house import House
from drivers.simulated.punto_banco import BANKER, PLAYER, TIE, hands, sides_of, winner

# Seconds after each act, which make about a coup a minute.
BURN, CARD, SHOW, RESULT, BETS = 1.0, 2.5, 1.5, 8.0, 30.0
OTHER = {PLAYER: BANKER, BANKER: PLAYER}


class Setup(NamedTuple):
    """How a reader is set up, in the keys of `[reader]`."""

    framing: str = "8N1"
    idle_seconds: float = 0.0
    prefix: str = ""
    suffix: str = ""
    codes: Mapping[str, str] = {}
    unique: bool = False
    double_scan_seconds: float = 0.0
    burn_mode_deals: bool = False


class Place(NamedTuple):
    side: str
    number: int


class Dealing(NamedTuple):
    """A coup as it is dealt, rightly or not."""

    cards: Sequence[str]
    mistake: Mistake | None = None
    at: int = 0  # the index of the card that the mistake concerns
    cut_at: int | None = None  # the cut card comes out before the card of this index
    finished: bool = True
    carried: bool = False  # its first card is the last coup's surplus
    surplus: str | None = None
    kept: bool = False  # the surplus stays face down, to open the next coup
    quit: bool = False  # the shoe abandons it, and goes on to the next


class Wire(ABC):
    """Each method gives the messages of one act. Send them in the order in which they were asked for."""

    protocol: str  # the `reader.protocol` that reads it
    referees = False  # it numbers its frames, gives its own result, and says what becomes of a surplus card
    names_hands = False
    conceals = False  # values come only after the last draw
    quits = False  # it can abandon a coup, and go on with the same shoe
    unsaid: Collection[str] = ()  # the buttons that stand in for words that it lacks
    unordered = 0  # so many first cards of a coup may be reported in any order
    locked = False

    def __init__(self, random: Random, house: House, setup: Setup) -> None:
        self._random, self.setup = random, setup
        self.house = house._replace(close=house.close or ("reader" if self.referees else "call"))

    @property
    def settings(self) -> dict[str, object]:
        """The `[reader]` section that reads it, but for the port."""
        usual = Setup()._asdict()
        return {"protocol": self.protocol} | {k: v for k, v in self.setup._asdict().items() if v != usual[k]}

    @property
    def buttons(self) -> set[str]:
        """Those that its dealer presses."""
        closing = {"button": {"result"}, "call": {PLAYER, BANKER, TIE}}.get(self.house.close, set())
        return {*self.unsaid, *closing}

    def hides(self) -> dict[Mistake, str]:
        """The mistakes that a table cannot see through it, each with the way to see it."""
        hidden = {Mistake.WRONG_SIDE: "It needs a reader that sees the felt: antennas, or text with labels."}
        if not self.referees:
            hidden[Mistake.LOST_FRAMES] = "This reader has no numbering. Use the angel-eye protocol."
        if not self.referees and self.house.close != "call":
            hidden[Mistake.RESULT_MISMATCH] = 'Nothing else says who won. Set coup.close = "call".'
        if self.house.close == "timer":
            hidden[Mistake.UNDERDRAW] = "A timer never closes a coup early. Choose another coup.close."
        return hidden

    @abstractmethod
    def new_shoe(self) -> list[Message]: ...

    @abstractmethod
    def burn(self, cards: Sequence[str], opening: bool = True) -> list[Message]:
        """A shoe's opening burn, or else one between coups."""

    @abstractmethod
    def card(self, card: str | None, place: Place) -> list[Message]:
        """None is a card that it could not read."""

    @abstractmethod
    def result(self, player: Sequence[str], banker: Sequence[str]) -> list[Message]:
        """What the reader itself sends when the dealer closes a coup."""

    def surplus(self, card: str, place: Place, kept: bool = False) -> list[Message]:
        """A card too many. To most readers it is a card like any other."""
        return self.card(card, place)

    def cut(self) -> list[Message]:
        return [Message(b"", CARD, "cut_card")]

    def clear(self) -> list[Message]:
        """Table clear."""
        return [Message(b"", BURN, "clear")]

    def call(self, called: str) -> list[Message]:
        return [Message(b"", RESULT, called)]

    def hear(self, data: bytes) -> bytes:
        """Its answer to what its host sends, however that is chunked."""
        return b""

    def news(self) -> list[Message]:
        """What it has to tell since it last did, such as that it is now locked."""
        return []

    def close(self, player: Sequence[str], banker: Sequence[str], wrong: bool = False) -> list[Message]:
        """The close, in the house's way."""
        called = winner(player, banker)
        if wrong:
            called = self._random.choice([other for other in (PLAYER, BANKER, TIE) if other != called])
        return self.result(player, banker) + self._house_close(called)

    def _house_close(self, called: str) -> list[Message]:
        if self.house.close == "call":
            return self.call(called)
        if self.house.close == "timer":
            quiet = self.house.quiet_seconds + 0.5
            return [Message(b"", max(quiet, RESULT), least=quiet)]
        return [Message(b"", RESULT, "result")] if self.house.close == "button" else []

    def report(self, coup: Dealing) -> list[Message]:
        """The coup's messages."""
        messages = self._draws(coup)
        if not coup.finished:
            return messages
        wrong = coup.mistake is Mistake.RESULT_MISMATCH
        return longer(messages + self.close(*hands(coup.cards, self.house.tableau), wrong), BETS)

    def _draws(self, coup: Dealing) -> list[Message]:
        places = self._places(coup)
        first = int(coup.carried and not self.referees)  # it was reported as the last coup's surplus
        order = list(range(first, len(coup.cards)))
        early = max(self.unordered - first, 0)
        order[:early] = self._random.sample(order[:early], len(order[:early]))
        messages = self.cut() if first and coup.cut_at == 0 else []
        for turn, index in enumerate(order, first):
            mistake = coup.mistake if index == coup.at else None
            if mistake is Mistake.UNDERDRAW and not self.referees:
                messages += self.close(*hands(coup.cards[:index], self.house.tableau))
            if turn == coup.cut_at:
                messages += self.cut()
            messages += self.card(None if mistake is Mistake.UNREADABLE else coup.cards[index], places[index])
            if coup.mistake is Mistake.STALLED and turn == coup.at:
                messages = longer(messages, self.house.stall_seconds + 30)
        if coup.surplus:
            if coup.cut_at == len(coup.cards):
                messages += self.cut()
            if self.house.close == "timer" and not self.referees:  # any later, and it would open a new coup
                messages[-2:] = [self._hurried(message) for message in messages[-2:]]
            side = BANKER if Place(PLAYER, 3) in places else PLAYER
            messages += self.surplus(coup.surplus, Place(side, 3), coup.kept)
        return messages

    def _places(self, coup: Dealing) -> list[Place]:
        """Where the dealer puts each card."""
        sides = sides_of(coup.cards, self.house.tableau)[: len(coup.cards)]
        if coup.mistake is Mistake.WRONG_SIDE:
            # A place holds one card, so where each has its own antenna the next card goes wrong too.
            for index in range(coup.at, len(sides) if self.unordered else coup.at + 1):
                sides[index] = OTHER[sides[index]]
        return [Place(side, sides[: index + 1].count(side)) for index, side in enumerate(sides)]

    def _hurried(self, message: Message) -> Message:
        return message._replace(pause=max(message.least, min(message.pause, self.house.quiet_seconds / 4)))


def longer(messages: list[Message], seconds: float) -> list[Message]:
    """With so much more pause at the end."""
    return [*messages[:-1], messages[-1]._replace(pause=messages[-1].pause + seconds)]
