"""What crosses the broker, on `shoectl/v1/<table>/<topic>`. Fields may be added; none is ever renamed."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

ROOT = "shoectl/v1"
LARGEST = 256 * 1024  # bytes in a message
HEARTBEAT_SECONDS = 5.0
MOST_MISDEALS = 100  # in a status

Json = dict[str, Any]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Id = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
Word = Annotated[str, Field(max_length=64)]  # from a list that a later release may add to
TableId = Annotated[str, Field(pattern="^[A-Za-z0-9][A-Za-z0-9_.-]{0,31}$")]


class Topic(StrEnum):
    RECORDS = "records"
    STATUS = "status"
    WANTED = "wanted"
    REFILL = "refill"

    def of(self, table: str) -> str:
        return f"{ROOT}/{table}/{self}"


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)


class Link(_Message):
    """Names one record."""

    seq: Count = Field(description="Its entry in the table's journal.")
    part: Count = Field(description="Its place among that entry's records, from 0.")
    id: Id = Field(description="The same each time that the record is sent, and no other record's.")

    @property
    def place(self) -> tuple[int, int]:
        return self.seq, self.part


class Label(Link):
    """What stands beside a record's own fields."""

    table: TableId
    time: AwareDatetime
    hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None = Field(
        description="The entry's chain hash; null while it is sealed."
    )
    sealed: bool = Field(description="Something is left out, since it could give away a card.")
    previous: Link | None = Field(description="The record before it; null for the first in the journal.")


class Envelope(Label):
    """What stands beside a record's own fields, as it is sent."""

    unsealed: tuple[Label, ...] = Field(
        default=(), description="Earlier sealed records, now whole. Each replaces the one that has its id."
    )

    @property
    def link(self) -> Link:
        return Link(seq=self.seq, part=self.part, id=self.id)


class Trouble(StrEnum):
    STOPPED = "stopped"  # the daemon does not answer
    READER = "reader"
    JOURNAL = "journal"  # the daemon cannot write it
    UNREADABLE = "unreadable"  # the uplink cannot read the journal
    CATCHING_UP = "catching_up"


class OpenMisdeal(_Message):
    shoe: Count
    coup: Count
    kind: Word
    remedy: Word
    needs_ruling: bool
    since: AwareDatetime


class Status(_Message):
    """A table now. It holds no card. The last will has only the first three fields."""

    table: TableId
    uplink: Id = Field(description="Names this run of the uplink.")
    online: bool
    time: AwareDatetime | None = Field(default=None, description="By the table's clock, as `since` is.")
    name: str = Field(default="", max_length=64)
    trouble: Word | None = Field(default=None, description=f"One of {', '.join(Trouble)}.")
    shoe: Count = 0
    coup: Count = Field(default=0, description="The coup being dealt, or the next.")
    pace: Count = Field(default=0, description="Coups an hour, lately.")
    results: tuple[Word | None, ...] = Field(
        default=(),
        max_length=100,
        description="The shoe's last coups, oldest first: player, banker, tie, or null for one void or held.",
    )
    misdeals: tuple[OpenMisdeal, ...] = Field(default=(), max_length=MOST_MISDEALS)
    begins: Count = Field(
        default=0, description="The journal's first entry: above 1 once shoes are archived."
    )
    head: Link | None = Field(default=None, description="The last record sent.")
    unlisted: Count = Field(default=0, description="Open misdeals for which `misdeals` had no room.")
    time_zone: Word = Field(default="UTC", description="The house's, such as Europe/Rome.")
    rules: Word = Field(default="", description="The fingerprint of the rules in force.")
    by_hand: bool = Field(default=False, description="Its cards are typed, and its reader is not followed.")
    following: bool = Field(default=True, description="False while the table has lost its place.")
    faults: tuple[Word, ...] = Field(default=(), description="Other parts that fail, such as lamps or lcd.")
    warnings: tuple[Word, ...] = Field(
        default=(),
        description="Play goes on, but: damage in the journal, a backup overdue, or a disk that fills.",
    )


class Wanted(_Message):
    """Asks a table to send its records again, on `refill`."""

    after: Link | None = Field(description="The last record that the asker has; null for all.")
