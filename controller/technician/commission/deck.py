"""Takes one deck through the reader, with the code that reads it in play."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, Queue

from controller.game import inputs as inp
from controller.game.cards import POINTS, Card, Side
from controller.problem import Problem
from controller.reports.lines import counted
from controller.settings.reader import Reader
from controller.technician.finding import Finding, fail, ok
from controller.technician.person import agrees, named, tell
from drivers.readers.transport import reader_for

MOST_READS = 2 * len(POINTS)  # a tag that is read again and again must not keep the test going


def check_deck(reader: Reader, seconds: int, *, confirm: bool) -> list[Finding]:
    """Ends when all 52 have come, or after `seconds` with no card."""
    read: list[Card | None] = []
    failures, denied = [], []
    heard: Queue[Sequence[inp.Heard]] = Queue()
    transport = reader_for(reader, heard.put)
    transport.start(b"")
    try:
        for card in _as_drawn(_while_cards_come(heard, read, seconds)):
            read.append(card)
            words = f"Card {len(read)}: {f'{card}, {named(card)}' if card else 'not read'}."
            if not (confirm and card):
                tell(words)
            elif not agrees(f"{words} Is that the card?"):
                denied.append(f"card {len(read)} as {card}")
            if len(read) == MOST_READS or set(read) >= set(POINTS):
                break
    except Problem as broken_line:
        failures.append(str(broken_line))
    finally:
        transport.stop()
    if denied:
        fix = "Run `shoectl learn` again." if reader.codes else "Clean the reader, and check the cards."
        failures.append(f"Misread: {', '.join(denied)}. {fix}")
    if read:
        failures += _miscounts(Counter(read))
    elif not failures:
        failures.append(f"No card came in {seconds} s. Run `sudo shoectl doctor`.")
    confirmed = "A person confirmed each one." if confirm else "Nobody confirmed which card was which."
    passed = ok("cards", f"All 52 were read, once each. {confirmed}")
    return [fail("cards", words) for words in failures] or [passed]


def _while_cards_come(
    heard: Queue[Sequence[inp.Heard]], read: list[Card | None], seconds: int
) -> Iterator[inp.Input]:
    """The caller adds each card to `read`. Other messages do not lengthen the wait: they may never end."""
    count, deadline = 0, time.monotonic() + seconds
    with suppress(Empty):
        while (left := deadline - time.monotonic()) > 0:
            for happened, _ in heard.get(timeout=left):
                match happened:
                    case inp.Connected():
                        tell(f"Draw one deck through the reader. Each card must come within {seconds} s.")
                    case inp.Disconnected(reason):
                        raise Problem(reason)
                    case inp.Gap():
                        raise Problem("Messages from the reader were lost. Check its cable.")
                    case inp.Remark(text):
                        tell(text)
                yield happened
                if len(read) > count or isinstance(happened, inp.Connected | inp.Drawn):
                    count, deadline = len(read), time.monotonic() + seconds


def _as_drawn(heard: Iterator[inp.Input]) -> Iterator[Card | None]:
    """The cards in the order in which they were drawn. None is a card that the reader could not read.

    A shoe that deals face down gives a coup's values only after its last card, and in an order of its own.
    """
    face_down: dict[tuple[Side, int], Card | None] = {}
    for happened in heard:
        match happened:
            case inp.CardRead(card) | inp.Burn(card) | inp.StrayShown(card):
                yield card
            case inp.Drawn(card=card) | inp.StrayKept(card) if card:
                yield card
            case inp.Drawn(side, number):
                face_down[side, number] = None
            case inp.StrayKept():
                face_down[Side.PLAYER, 1] = None
            case inp.Shown(side, number, card) if (side, number) in face_down:
                face_down[side, number] = card
            case inp.ShoeError(inp.Trouble.UNREADABLE, raised=True):
                yield None
            case inp.NewShoe():
                face_down.clear()
        if all(face_down.values()) or isinstance(happened, inp.ShoeResult | inp.Quit):
            yield from face_down.values()
            face_down.clear()


def _miscounts(times: Counter[Card | None]) -> Iterator[str]:
    if unread := times[None]:
        yield f"The reader could not read {counted(unread, 'card')}. Clean it, and check the cards and their codes."
    if repeated := [card for card in POINTS if times[card] > 1]:
        yield f"Read more than once: {' '.join(repeated)}. Another card was misread as this, or it was scanned twice."
    if missing := [card for card in POINTS if not times[card]]:
        yield f"Missing: {' '.join(missing)}. Check that the deck is whole, and that the reader sees each card."
