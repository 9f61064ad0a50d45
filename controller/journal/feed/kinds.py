"""The events of the feed. Kinds and fields may be added; none is ever renamed."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from controller.game.cards import Winner
from controller.game.coup import Status
from controller.journal.records import CoupRecord, MisdealRecord, SummaryRecord, VoidRecord

FeedEvent = dict[str, Any]
"""The fields of `Envelope`, and those of one `Body`."""


class Envelope(TypedDict):
    """What every event has. `id` is opaque; `seq` is the journal's entry, which several events may share."""

    id: str
    type: str
    table: str
    time: str
    clock_synced: bool
    seq: int


class _OfCoup(TypedDict):
    shoe: int
    coup: int
    round: NotRequired[str]  # every event has it once it is told


class ShoeEvent(TypedDict):
    """A shoe is opened."""

    type: Literal["shoe"]
    shoe: int


class CardEvent(_OfCoup):
    """A card is drawn. `card` is "??" and `place` null while they may not be told. `order` counts from 1."""

    type: Literal["card"]
    card: str
    place: str | None
    order: int | None
    carried: bool


class RevealEvent(_OfCoup):
    """The value or the place of a card that was drawn earlier. `carried`: it was the last coup's surplus card."""

    type: Literal["reveal"]
    card: str
    place: str | None
    order: int
    carried: bool


class TakenBackEvent(_OfCoup):
    """The last typed card is withdrawn."""

    type: Literal["taken_back"]
    place: str | None
    order: int


class MarkEvent(_OfCoup):
    """A burned card, or a change in the table's state. `coup` is the one being dealt, or the next."""

    type: Literal[
        "burn",
        "reader_lost",
        "reader_back",
        "by_hand",
        "by_reader",
        "bets_open",
        "bets_closed",
        "place_lost",
        "place_found",
    ]


class DealerEvent(_OfCoup):
    """Another dealer is on duty, from the next coup to open. The counts are the outgoing dealer's."""

    type: Literal["dealer"]
    dealer: str
    outgoing: str
    coups: int
    misdeals: int
    holds: list[dict[str, int]]


class CutCardEvent(TypedDict):
    type: Literal["cut_card"]
    shoe: int
    last_coup: int


class HoldEvent(_OfCoup):
    """A coup waits for a supervisor."""

    type: Literal["hold"]
    status: Status
    kinds: list[str]
    message: str
    player: list[str]
    banker: list[str]


class CorrectionEvent(_OfCoup):
    """What was told of this coup no longer stands. This does, and any new result follows."""

    type: Literal["correction"]
    status: Status
    player: list[str]
    banker: list[str]
    winner: Winner | None


class RulingEvent(_OfCoup):
    """A supervisor's ruling or note, without its reason. `holds` are those that it leaves."""

    type: Literal["ruling"]
    action: str
    by: str
    key_switch: bool
    proof: str
    second: str
    before: SummaryRecord
    after: SummaryRecord
    holds: list[str]


class RulesEvent(TypedDict):
    """The rules have changed, from the next coup to open. `rules` is their fingerprint."""

    type: Literal["rules"]
    shoe: int
    rules: str


Body = (
    ShoeEvent | CardEvent | RevealEvent | TakenBackEvent | MarkEvent | CutCardEvent | CoupRecord | VoidRecord
    | HoldEvent | MisdealRecord | RulingEvent | CorrectionEvent | RulesEvent | DealerEvent
)  # fmt: skip
