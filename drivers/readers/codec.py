"""What a wire format must offer, and how one is found by name."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from controller.game.inputs import Burn, CardRead, Heard, Input
from controller.problem import Problem
from controller.settings.reader import Reader
from drivers.readers.angel_eye import AngelEye
from drivers.readers.bee_tek import BeeTek
from drivers.readers.text import Text

ENTRY_POINTS = "shoectl.codecs"


class Codec(Protocol):
    """Bytes in, readings out, however the bytes are chunked. It does no I/O, and knows no rule of the game."""

    @property
    def baud(self) -> int:
        """The line's usual speed."""

    @property
    def numbered(self) -> bool:
        """Its frames are numbered, so it reports a `Gap` when one is missing."""

    def feed(self, data: bytes) -> list[Heard]: ...

    def resume(self, last_frame: bytes) -> None:
        """The line was broken: forget any part of a frame. `last_frame` is the last one taken, or empty."""


# A codec may also offer any of these.


@runtime_checkable
class EndsOnSilence(Protocol):
    def silence(self, late: bool = False) -> list[Heard]:
        """The line has been quiet for `reader.idle_seconds`. `late`: an earlier pause may have gone unseen."""


@runtime_checkable
class Doubts(Protocol):
    def doubt(self) -> str:
        """If its latest bytes make no message, the likely cause and the fix. It must name no card."""


@runtime_checkable
class Copies(Protocol):
    def copies_are_over(self) -> None:
        """The last frame came a while ago, so what comes now is no copy of it."""


@runtime_checkable
class Answers(Protocol):
    def answer(self) -> bytes:
        """Bytes that it has to send since it was last asked, such as an acknowledgement."""


@runtime_checkable
class Polls(Protocol):
    poll_seconds: float

    def poll(self) -> bytes:
        """Sent when the port opens, and every `poll_seconds`."""


@runtime_checkable
class Locks(Protocol):
    def lock_command(self, locked: bool) -> bytes: ...

    def lock_answers(self) -> list[str]:
        """Each answer since it was last asked: why the command was refused, or "" if it was obeyed."""


BUILT_IN: dict[str, Callable[[Reader], Codec]] = {
    "angel-eye": lambda _: AngelEye(),
    "bee-tek": BeeTek,
    "text": Text,
}


def has_card(reading: Input) -> bool:
    """A card that was read, by a reader that does not name places."""
    return isinstance(reading, CardRead | Burn) and reading.card is not None


def codec_for(reader: Reader) -> Codec:
    if reader.protocol in BUILT_IN:
        return BUILT_IN[reader.protocol](reader)
    if reader.by_hand:
        raise Problem('This table has no reader: reader.protocol is "hand". Name a protocol to use one.')
    from importlib.metadata import entry_points

    added = {entry.name.lower(): entry for entry in entry_points(group=ENTRY_POINTS)}
    if reader.protocol not in added:
        known = ", ".join([*BUILT_IN, *added, "hand"])
        raise Problem(f"reader.protocol: there is no protocol {reader.protocol!r}. Use one of: {known}.")
    codec: Codec = added[reader.protocol].load()(reader)
    if reader.lock_on_hold and not isinstance(codec, Locks):
        raise Problem(f"reader.lock_on_hold: a {reader.protocol} reader cannot be locked. Remove that line.")
    return codec
