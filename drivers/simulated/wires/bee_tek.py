"""The Bee-Tek shoe. Our sources differ on some details, so each shoe of cards follows one of them at random."""

from collections.abc import Sequence
from random import Random

from drivers.simulated.deal import Message
from drivers.simulated.house import House
from drivers.simulated.wires.wire import BURN, CARD, SHOW, Place, Setup, Wire

GAME, BURN_MODE = "[Game]", "[Manual Burn Cards]"
NOT_READ, ALARM = "{mode}<Game>", "{mode}<Alarm:E3 Card Not Read>"
UNREAD = ([NOT_READ], [ALARM], [NOT_READ, ALARM], ["[GameAlarm]<Alarm:E3 Card Not Read>", NOT_READ])
WARNING_RATE = 0.01


class BeeTek(Wire):
    """It has no word for a new shoe, the cut card or a close, so the dealer presses buttons."""

    protocol = "bee-tek"
    unsaid = ("new_shoe", "cut_card")

    def __init__(self, random: Random, house: House, setup: Setup) -> None:
        close = "call" if house.close == "reader" else house.close
        marked = house.burn_marked and not setup.burn_mode_deals
        super().__init__(random, house._replace(close=close, burn_marked=marked), setup)
        self._mode = BURN_MODE if setup.burn_mode_deals else GAME
        self._choose_reading()

    def _choose_reading(self) -> None:
        self._layout = self._random.choice((" {} ", "{}\r\n", "{}"))
        self._ten = self._random.choice(("T", "10"))
        self._unread = self._random.choice(UNREAD)

    def new_shoe(self) -> list[Message]:
        self._choose_reading()
        return [Message(b"", BURN, "new_shoe")]

    def burn(self, cards: Sequence[str], opening: bool = True) -> list[Message]:
        return [self._card(BURN_MODE if self.house.burn_marked else self._mode, card, BURN) for card in cards]

    def card(self, card: str | None, place: Place) -> list[Message]:
        warning = [self._say("<W0x01>", 0)] if self._random.random() < WARNING_RATE else []
        if card:
            return [*warning, self._card(self._mode, card, CARD + SHOW)]
        *first, last = (words.format(mode=self._mode) for words in self._unread)
        return [*warning, *(self._say(words, 0) for words in first), self._say(last, CARD + SHOW)]

    def result(self, player: Sequence[str], banker: Sequence[str]) -> list[Message]:
        return []

    def _card(self, mode: str, card: str, pause: float) -> Message:
        return self._say(f"{mode}<Card:{card.replace('T', self._ten)}>", pause)

    def _say(self, words: str, pause: float) -> Message:
        return Message(self._layout.format(words).encode(), pause)
