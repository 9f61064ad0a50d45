"""What the simulated dealer hands over: a coup's messages, and the truth about it."""

from enum import StrEnum
from typing import NamedTuple


class Mistake(StrEnum):
    """Each is named as the misdeal that a controller should find."""

    OVERDRAW = "overdraw"
    UNDERDRAW = "underdraw"
    WRONG_SIDE = "wrong_side"
    UNREADABLE = "unreadable"
    RESULT_MISMATCH = "result_mismatch"
    LOST_FRAMES = "lost_frames"
    INTERRUPTED = "interrupted"
    IMPOSSIBLE_CARD = "impossible_card"
    SHORT_SHOE = "short_shoe"
    BURN_COUNT = "burn_count"
    PAST_CUT = "past_cut"
    STALLED = "stalled"
    UNSHUFFLED = "unshuffled"


class Ending(StrEnum):
    """What becomes of a coup under the default remedies, if nobody rules on it."""

    SETTLED = "settled"
    HELD = "held"
    VOID = "void"


class Message(NamedTuple):
    data: bytes  # one line, or one frame with its repeats; empty if nothing reaches the wire
    pause: float  # seconds that follow it, in real time
    button: str = ""  # the dealer presses it here, since the reader has no message for it
    least: float = 0.0  # the table needs this much of the pause, at any pace


class Truth(NamedTuple):
    shoe: int
    coup: int
    player: tuple[str, ...]  # by the order out of the shoe, wherever the dealer put them
    banker: tuple[str, ...]
    winner: str | None  # None: the coup was never finished
    mistake: Mistake | None
    ending: Ending | None  # None: settled or held, by how soon an unshuffled shoe is noticed
    surplus: str | None = None
    unread: str | None = None
    unread_at: int | None = None  # its place in the order out of the shoe, from 1

    @property
    def cards(self) -> tuple[str, ...]:
        """Both hands in the order out of the shoe."""
        p, b = self.player, self.banker
        return (*p[:1], *b[:1], *p[1:2], *b[1:2], *p[2:], *b[2:])


class Count(NamedTuple):
    """The dealer's own count of his shoe, so far. Any other card was a surplus one."""

    dealt: int
    burned: int
    left: int


class Deal(NamedTuple):
    """One coup, with any change of shoe and burn before it.

    An Angel Eye's underdraw, or the loss of a coup's last frames, may show in full only when the
    next deal begins.
    """

    messages: tuple[Message, ...]
    truth: Truth
    shoe: Count

    @property
    def data(self) -> bytes:
        return b"".join(message.data for message in self.messages)
