"""How each kind of reader reports what the dealer does.

The Angel Eye keeps to the frames, and the orders of frames, recorded from a real one. The exception is
an unreadable card, of which no recording exists: here it raises error 1 and is never shown.
"""

from collections.abc import Sequence
from functools import reduce
from operator import xor
from random import Random
from typing import NamedTuple

from drivers.simulated.deal import Ending, Message, Mistake
from drivers.simulated.punto_banco import BANKER, PLAYER, RANKS, TIE, hands, sides_of, winner

# Seconds after each act, which make about a coup a minute.
BURN, CARD, SHOW, RESULT, BETS, STALL = 1.0, 2.5, 1.5, 8.0, 30.0, 150.0


class Dealing(NamedTuple):
    """A coup as it is dealt, rightly or not."""

    cards: Sequence[str]
    mistake: Mistake | None
    at: int  # the index of the card that the mistake concerns
    cut_at: int | None  # the cut card comes out before the card of this index
    finished: bool
    carried: bool  # its first card is the last coup's surplus
    surplus: str | None
    kept: bool  # the surplus stays face down, to open the next coup

    def pause_after(self, index: int) -> float:
        return STALL if self.mistake is Mistake.STALLED and index == self.at else CARD


class TextReader:
    def __init__(self, labels: bool) -> None:
        self._labels = labels

    def new_shoe(self) -> list[Message]:
        return [_line("SHOE", BURN)]

    def burn(self, cards: Sequence[str]) -> list[Message]:
        return [_line(f"BURN:{card}", BURN) for card in cards]

    def report(self, coup: Dealing) -> tuple[list[Message], Ending | None]:
        """The coup's messages, and its ending where this reader is what decides it."""
        cards, sides = list(coup.cards), sides_of(coup.cards)
        if coup.surplus:
            cards.append(coup.surplus)
            sides.append(PLAYER if sides.count(PLAYER) == 2 else BANKER)
        messages = []
        for index, (card, side) in enumerate(zip(cards, sides, strict=False)):
            mistake = coup.mistake if index == coup.at else None
            if mistake is Mistake.UNDERDRAW:
                messages.append(_line("END", RESULT))
            if index == coup.cut_at:
                messages.append(_line("CUT", CARD))
            to_player = (side == PLAYER) != (mistake is Mistake.WRONG_SIDE)
            label = ("P:" if to_player else "B:") if self._labels else ""
            word = "?" if mistake is Mistake.UNREADABLE else label + card
            messages.append(_line(word, coup.pause_after(index) + SHOW))
        if coup.finished:
            messages.append(_line("END", RESULT + BETS))
        return messages, None


def _line(word: str, pause: float) -> Message:
    return Message(f"{word}\r\n".encode(), pause)


CONCEALED, UNREADABLE, OVERDRAW = 0x80, 0x81, 0x82
RESULT_CODES = {PLAYER: 0x90, TIE: 0xA0, BANKER: 0xC0}
CUT_BUTTON = Message(b"", CARD, cut_button=True)


class SimulatedAngelEye:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._seq = 0
        self._last = b""

    def new_shoe(self) -> list[Message]:
        return [self._frame("S", pause=BURN)]

    def burn(self, cards: Sequence[str]) -> list[Message]:
        positions = [0xC0, *(0xD0 + to_come for to_come in reversed(range(len(cards) - 1)))]
        return [
            self._frame("D", at, _code(card), pause=BURN) for at, card in zip(positions, cards, strict=True)
        ]

    def report(self, coup: Dealing) -> tuple[list[Message], Ending | None]:
        """The coup's messages, and its ending where this reader is what decides it."""
        before = self._last
        sides = sides_of(coup.cards)[: len(coup.cards)]
        positions = [
            (0x80 if side == PLAYER else 0x90) + sides[: index + 1].count(side)
            for index, side in enumerate(sides)
        ]
        unread = coup.at if coup.mistake is Mistake.UNREADABLE else None
        messages = []
        for index, position in enumerate(positions):
            if index == coup.cut_at:
                messages.append(CUT_BUTTON)
            kind = "R" if coup.carried and index == 0 else "D"
            messages.append(self._frame(kind, position, CONCEALED, pause=coup.pause_after(index)))
            if index == unread:
                messages += [self._frame("E", UNREADABLE), self._frame("e", UNREADABLE)]
        if coup.surplus:
            if coup.cut_at == len(positions):
                messages.append(CUT_BUTTON)
            messages += [self._frame("E", OVERDRAW), self._frame("d", 0xA0, CONCEALED, pause=CARD)]
            if not coup.kept:
                messages.append(self._frame("i", 0x81, _code(coup.surplus)))
            messages.append(self._frame("e", OVERDRAW))
        if not coup.finished:
            return messages, None
        for index, (position, card) in enumerate(zip(positions, coup.cards, strict=True)):
            if index != unread:
                messages.append(self._frame("I", position, _code(card)))

        messages.append(self._frame("G", self._result(coup), pause=RESULT))
        ending, standby = None, not coup.kept and self._random.random() < 0.6
        if coup.mistake is Mistake.LOST_FRAMES:
            lost = self._gap(messages, before)
            first_shown, result = len(positions), len(messages) - 1
            ending = Ending.HELD if lost.stop > first_shown and lost.start < result else Ending.SETTLED
            standby |= len(lost) == 8  # or the next coup's first frame could pass for a repeat
            for index in lost:
                messages[index] = messages[index]._replace(data=b"")
        if standby:
            messages.append(self._frame("P", pause=BETS))
        else:
            messages[-1] = messages[-1]._replace(pause=RESULT + BETS)
        return messages, ending

    def _result(self, coup: Dealing) -> int:
        player, banker = hands(coup.cards)
        code = RESULT_CODES[winner(player, banker)]
        pairs = (player[0][0] == player[1][0]) | (banker[0][0] == banker[1][0]) << 1
        if coup.mistake is not Mistake.RESULT_MISMATCH:
            return code | pairs
        wrong_winners = [other | pairs for other in RESULT_CODES.values() if other != code]
        return self._random.choice([*wrong_winners, code | (pairs ^ self._random.choice((1, 2)))])

    def _gap(self, messages: Sequence[Message], before: bytes) -> range:
        """Up to eight frames to lose. Nine, or eight between two equal frames, would leave no trace."""
        while True:
            count = self._random.randint(1, 8)
            start = self._random.randint(0, len(messages) - count)
            if start or messages[count].data != before:
                return range(start, start + count)

    def _frame(self, kind: str, *data: int, pause: float = SHOW) -> Message:
        self._seq = 0 if kind == "S" else self._seq % 9 + 1
        body = b"%d%s%s\x03" % (self._seq, kind.encode(), bytes(data))
        self._last = b"\x05%s%02X" % (body, reduce(xor, body)) * 3  # as to a host that never answers
        return Message(self._last, pause)


def _code(card: str) -> int:
    return 0x80 + 16 * ("DCSH".index(card[1]) + 1) + RANKS.index(card[0]) + 1
