"""Takes one deck through the reader, with the code that reads it in play."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from queue import Empty, Queue

from controller.game import inputs as inp
from controller.game.cards import POINTS, Card, Side
from controller.reports.lines import counted
from controller.settings.reader import Reader
from controller.technician.finding import Finding, fail, ok
from controller.technician.person import Person, agrees, named
from drivers.readers.transport import reader_for

DECK = len(POINTS)
MOST_READS = 2 * DECK  # a tag that is read again and again must not keep the test going


class LineBroken(Exception):
    """The text says how, and what to do."""


class Draws:
    """Gives a reader's cards in the order in which they were drawn. None is a card that it could not read.

    A shoe that deals face down gives a coup's values only after its last card, and in an order of its own.
    """

    def __init__(self) -> None:
        self._face_down: dict[tuple[Side, int], Card | None] = {}

    def after(self, heard: inp.Input) -> list[Card | None]:
        match heard:
            case inp.CardRead(card) | inp.Burn(card) | inp.StrayShown(card):
                return [card]
            case inp.Drawn(card=card) | inp.StrayKept(card) if card:
                return [card]
            case inp.Drawn(side, number):
                self._face_down[side, number] = None
            case inp.StrayKept():
                self._face_down[Side.PLAYER, 1] = None
            case inp.Shown(side, number, card) if (side, number) in self._face_down:
                self._face_down[side, number] = card
                if all(self._face_down.values()):
                    return self._turn_up()
            case inp.ShoeResult() | inp.Quit():
                return self._turn_up()
            case inp.ShoeError(inp.Trouble.UNREADABLE, raised=True):
                return [None]
            case inp.NewShoe():
                self._face_down.clear()
        return []

    def _turn_up(self) -> list[Card | None]:
        cards = list(self._face_down.values())
        self._face_down.clear()
        return cards


def check_deck(reader: Reader, person: Person, seconds: int, *, confirm: bool) -> Iterator[Finding]:
    """Ends when all 52 have come, or after `seconds` with no card."""
    read: list[Card | None] = []
    failures = []
    denied = []
    heard: Queue[inp.Input] = Queue()

    def put(messages: Sequence[inp.Heard]) -> None:
        for happened, _ in messages:
            heard.put(happened)

    transport = reader_for(reader, put)
    transport.start(b"")
    try:
        for card in _cards(heard, person, seconds):
            read.append(card)
            words = f"Card {len(read)}: {f'{card}, {named(card)}' if card else 'not read'}."
            if not (confirm and card):
                person.tell(words)
            elif not agrees(person, f"{words} Is that the card?"):
                denied.append(f"card {len(read)} as {card}")
            if len(read) == MOST_READS or set(read) >= set(POINTS):
                break
    except LineBroken as broken:
        failures.append(str(broken))
    finally:
        transport.stop()
    if denied:
        fix = "Run `shoectl learn` again." if reader.codes else "Clean the reader, and check the cards."
        failures.append(f"Misread: {', '.join(denied)}. {fix}")
    if read or not failures:
        failures += _miscounts(read, seconds)
    yield from (fail("cards", words) for words in failures)
    if not failures:
        confirmed = "A person confirmed each one." if confirm else "Nobody confirmed which card was which."
        yield ok("cards", f"All {DECK} were read, once each. {confirmed}")


def _cards(heard: Queue[inp.Input], person: Person, seconds: int) -> Iterator[Card | None]:
    draws = Draws()
    deadline = time.monotonic() + seconds
    while True:
        try:
            happened = heard.get(timeout=max(0, deadline - time.monotonic()))
        except Empty:
            return
        match happened:
            case inp.Connected():
                person.tell(
                    f"Draw one deck through the reader, in any order. The test ends after {seconds} s with no card."
                )
            case inp.Disconnected(reason):
                raise LineBroken(reason)
            case inp.Gap():
                raise LineBroken("Messages from the reader were lost. Check its cable.")
            case inp.Remark(text):
                person.tell(text)
        cards = draws.after(happened)
        yield from cards
        if cards or isinstance(happened, inp.Connected | inp.Drawn):
            deadline = time.monotonic() + seconds


def _miscounts(read: list[Card | None], seconds: int) -> Iterator[str]:
    if not read:
        yield f"No card came in {seconds} s. Run `sudo shoectl doctor`."
        return
    times = Counter(read)
    if unread := times[None]:
        yield f"The reader could not read {counted(unread, 'card')}. Clean it, and check the cards and their codes."
    if repeated := [card for card in POINTS if times[card] > 1]:
        yield f"Read more than once: {' '.join(repeated)}. Another card was misread as this, or it was scanned twice."
    if missing := [card for card in POINTS if not times[card]]:
        yield f"Missing: {' '.join(missing)}. Check that the deck is whole, and that the reader sees each card."
