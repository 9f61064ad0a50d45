"""Both models of Angel Eye.

The one that conceals keeps to the frames, and the orders of frames, recorded from a real one. The exception
is an unreadable card, of which no recording exists: here it raises error 1 and is never shown. The open one,
and the commands, follow what other people's hosts expect. Their order of frames round an error is a guess.
"""

import re
from collections.abc import Collection, Sequence
from functools import reduce
from operator import xor
from random import Random

from drivers.simulated.deal import Message, Mistake
from drivers.simulated.house import House
from drivers.simulated.punto_banco import BANKER, PLAYER, RANKS, TIE, hands, winner
from drivers.simulated.wires.wire import BETS, BURN, CARD, RESULT, SHOW, Dealing, Place, Setup, Wire, longer

CONCEALED, UNREADABLE, OVERDRAW, ERROR_MODE = 0x80, 0x81, 0x82, 0x40
RESULT_CODES = {PLAYER: 0x90, TIE: 0xA0, BANKER: 0xC0}
FORCED_QUIT = 0xF0
INDICATOR, BURNED_TO_COME, BURNED_NTH = 0xC0, 0xD0, 0xA0

COMMAND = re.compile(rb"(\x02([^\x02\x03]*)\x03)(..)", re.DOTALL)
LONGEST_COMMAND = 32
LOCKS = {b"OPLK02": True, b"OPLK01": False}
ACCEPTED, BAD_CHECKSUM, BAD_COMMAND, BUSY = b"\x06", b"\x15\x02", b"\x15\x11", b"\x15\x21"


class AngelEye(Wire):
    """Cards are drawn face down, and shown together before the result."""

    protocol = "angel-eye"
    referees = conceals = names_hands = True
    unsaid: Collection[str] = ("cut_card",)
    busy = False  # set it, and commands are refused

    def __init__(self, random: Random, house: House, setup: Setup) -> None:
        super().__init__(random, house._replace(burn_marked=True), setup)
        self._seq = 0
        self._last = self._heard = b""
        self._told_locked = False
        self._face_down: list[tuple[int, str]] = []
        self._kept = False  # the next card is the last coup's surplus

    def new_shoe(self) -> list[Message]:
        """It is switched off and on."""
        self._face_down, self._kept = [], False
        self.locked = self._told_locked = False
        return [self._frame("S", pause=BURN)]

    def clear(self) -> list[Message]:
        return []  # it finds its own place

    def burn(self, cards: Sequence[str], opening: bool = True) -> list[Message]:
        positions = [INDICATOR] if opening else []
        positions += self._burn_positions(len(cards) - len(positions))
        return [
            self._frame("D", at, _code(card), pause=BURN) for at, card in zip(positions, cards, strict=False)
        ]

    def _burn_positions(self, count: int) -> list[int]:
        return [BURNED_TO_COME + min(to_come, 15) for to_come in reversed(range(count))]

    def card(self, card: str | None, place: Place) -> list[Message]:
        position = (0x80 if place.side == PLAYER else 0x90) + place.number
        kind, self._kept = "R" if self._kept else "D", False
        if card and self.conceals:
            self._face_down.append((position, card))
        if card and not self.conceals:
            return [self._frame(kind, position, _code(card), pause=CARD + SHOW)]
        drawn = [self._frame(kind, position, CONCEALED, pause=CARD)]
        return drawn if card else [*drawn, self._error(UNREADABLE), self._frame("e", UNREADABLE)]

    def surplus(self, card: str, place: Place, kept: bool = False) -> list[Message]:
        self._kept = kept
        return [self._error(OVERDRAW), *self._stray(card, kept), self._frame("e", OVERDRAW)]

    def _error(self, error: int) -> Message:
        return self._frame("E", error)

    def _stray(self, card: str, kept: bool) -> list[Message]:
        drawn = [self._frame("d", 0xA0, CONCEALED, pause=CARD)]
        return drawn if kept else [*drawn, self._frame("i", 0x81, _code(card))]

    def result(self, player: Sequence[str], banker: Sequence[str], wrong: bool = False) -> list[Message]:
        shown = [self._frame("I", position, _code(card)) for position, card in self._face_down]
        self._face_down = []
        code = RESULT_CODES[winner(player, banker)]
        pairs = (player[0][0] == player[1][0]) | (banker[0][0] == banker[1][0]) << 1
        verdict = code | pairs
        if wrong:
            wrong_winners = [other | pairs for other in RESULT_CODES.values() if other != code]
            verdict = self._random.choice([*wrong_winners, code | (pairs ^ self._random.choice((1, 2)))])
        return [*shown, self._frame("G", verdict, pause=RESULT)]

    def hear(self, data: bytes) -> bytes:
        heard, end, answers = self._heard + data, 0, b""
        for command in COMMAND.finditer(heard):
            end = command.end()
            if command[3] != b"%02X" % reduce(xor, command[1]):
                answers += BAD_CHECKSUM
            elif command[2] not in LOCKS:
                answers += BAD_COMMAND
            elif self.busy:
                answers += BUSY
            else:
                self.locked = LOCKS[command[2]]
                answers += ACCEPTED
        self._heard = heard[end:][-LONGEST_COMMAND:]
        return answers

    def news(self) -> list[Message]:
        changed, self._told_locked = self.locked != self._told_locked, self.locked
        return [self._frame("L", 0x80 + self.locked, pause=0)] if changed else []

    def quit(self) -> list[Message]:
        return [self._frame("G", FORCED_QUIT, pause=RESULT + BETS)]

    def report(self, coup: Dealing) -> list[Message]:
        before, messages = self._last, self._draws(coup)
        if not coup.finished:
            return messages + (self.quit() if coup.quit else [])
        wrong = coup.mistake is Mistake.RESULT_MISMATCH
        messages += self.result(*hands(coup.cards, self.house.tableau), wrong)

        standby = not coup.kept and self._random.random() < 0.6
        if coup.mistake is Mistake.LOST_FRAMES:
            lost = self._gap(messages, before)
            standby |= len(lost) == 8  # or, flat out, the next coup's first frame could pass for a copy
            for index in lost:
                messages[index] = messages[index]._replace(data=b"")
        messages += self._house_close(winner(*hands(coup.cards, self.house.tableau)))
        return [*messages, self._frame("P", pause=BETS)] if standby else longer(messages, BETS)

    def _gap(self, messages: Sequence[Message], before: bytes) -> range:
        """Up to eight frames to lose. Nine, or eight between two equal frames, would leave no trace."""
        while True:
            count = self._random.randint(1, min(8, len(messages) - 1))
            start = self._random.randint(0, len(messages) - count)
            if start or messages[count].data != before:
                return range(start, start + count)

    def _frame(self, kind: str, *data: int, pause: float = SHOW) -> Message:
        self._seq = 0 if kind == "S" else self._seq % 9 + 1
        body = b"%d%s%s\x03" % (self._seq, kind.encode(), bytes(data))
        self._last = b"\x05%s%02X" % (body, reduce(xor, body)) * 3  # as to a host that never answers
        return Message(self._last, pause)


class OpenAngelEye(AngelEye):
    """The II-EX: each value comes as the card is drawn, and a frame reports the cut card."""

    conceals = False
    quits = True
    unsaid = ()

    def cut(self) -> list[Message]:
        return [self._frame("C", pause=CARD)]

    def _burn_positions(self, count: int) -> list[int]:
        return [BURNED_NTH + min(nth, 15) for nth in range(1, count + 1)]

    def _error(self, error: int) -> Message:
        return self._frame("E", error | ERROR_MODE)

    def _stray(self, card: str, kept: bool) -> list[Message]:
        """No source says whether `i` follows, now that `d` has given the value. So it may."""
        drawn = [self._frame("d", 0x90, _code(card), pause=CARD)]
        return drawn if kept or self._random.random() < 0.5 else [*drawn, self._frame("i", 0x81, _code(card))]


def _code(card: str) -> int:
    return 0x80 + 16 * ("DCSH".index(card[1]) + 1) + RANKS.index(card[0]) + 1
