"""The commands of the control socket, and the inputs that they become."""

import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from controller.daemon.client import DealersButton
from controller.game.baccarat.settlement import Bet
from controller.game.cards import Card, parse_card
from controller.game.inputs import Action, Button, Duty, Input, Pressed, Ruling, SetLimits, Stake, Typed
from controller.game.play.by_hand import WORDS, tidy_word
from controller.game.play.turn import Refused

_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
_REORDERING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def _one_line(text: str) -> str:
    text = " ".join(text.split())
    if any(unicodedata.category(char) in _UNPRINTABLE or char in _REORDERING for char in text):
        raise ValueError("holds a control character; give plain text")
    return text


def _given(text: str) -> str:
    if not text:
        raise ValueError("is empty; a ruling needs a name and a reason")
    return text


def _card(text: str) -> Card:
    if card := parse_card(text.strip()):
        return card
    raise ValueError(f"{text!r} is not a card; give a rank and a suit, such as 7H or 10s")


def _word(text: str) -> str:
    if word := tidy_word(text):
        return word
    raise ValueError(
        f"{text!r} is not a card or a known word; give a card such as 7H, ? for an unread one, BURN:7H, "
        f"or one of {', '.join(WORDS)}"
    )


Word = Annotated[str, Field(max_length=16), AfterValidator(_word)]
Seq = Annotated[int, Field(strict=True, ge=0, le=10**15)]
Name = Annotated[str, Field(max_length=64), AfterValidator(_one_line)]
Reason = Annotated[str, Field(max_length=500), AfterValidator(_one_line)]
Number = Annotated[int, Field(strict=True, ge=1, le=10**9)]
Money = Annotated[int, Field(strict=True, ge=1, le=10**15)]
TypedCard = Annotated[Card, Field(max_length=8), AfterValidator(_card)]


class _Command(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Look(_Command):
    command: Literal["status", "watch"]


class RuleCommand(_Command):
    command: Literal["rule"]
    action: Action
    shoe: Number
    coup: Annotated[int, Field(strict=True, ge=0, le=10**9)]  # 0: insert before the first
    by: Annotated[Name, AfterValidator(_given)]
    reason: Annotated[Reason, AfterValidator(_given)]
    card: TypedCard | None = None
    place: Annotated[str, Field(pattern="^([PBpb][123])?$")] | None = None
    player: tuple[TypedCard, ...] = ()
    banker: tuple[TypedCard, ...] = ()
    revision: Annotated[int, Field(strict=True, ge=0, le=10**9)] | None = None
    seq: Seq | None = None
    again: Annotated[bool, Field(strict=True)] = False
    table_clear: Annotated[bool, Field(strict=True)] = False
    proof: Literal["", "pin"] = ""
    second: Name = ""
    second_pin: Annotated[str, Field(max_length=128)] = ""

    def ruling(self) -> Ruling:
        """It is yet to be signed."""
        given = self.model_dump(exclude={"command", "second_pin"})
        given["place"] = (self.place or "").upper()
        return Ruling(**given)


class BetField(_Command):
    box: Number
    wager: Annotated[str, Field(pattern="^[a-z0-9_]{1,32}$")]
    stake: Annotated[int, Field(strict=True, ge=0, le=10**15)]


class StakeCommand(_Command):
    command: Literal["stake"]
    bets: Annotated[list[BetField], Field(min_length=1, max_length=128)]
    shoe: Number | None = None
    coup: Number | None = None
    round: Name = ""

    def inputs(self) -> list[Input]:
        bets = tuple(Bet(bet.box, bet.wager, bet.stake) for bet in self.bets)
        return [Stake(bets, self.shoe, self.coup, self.round)]


class LimitsCommand(_Command):
    command: Literal["limits"]
    by: Annotated[Name, AfterValidator(_given)]
    minimum: Money
    maximum: Money
    side_minimum: Money
    side_maximum: Money

    def inputs(self) -> list[Input]:
        if self.minimum > self.maximum or self.side_minimum > self.side_maximum:
            raise Refused("A minimum is above its maximum, so the limits were not changed.")
        return [SetLimits(self.by, self.minimum, self.maximum, self.side_minimum, self.side_maximum)]


class DutyCommand(_Command):
    command: Literal["duty"]
    dealer: Name | None = None
    pack: Name | None = None

    def inputs(self) -> list[Input]:
        if self.dealer is None and self.pack is None:
            raise Refused("Give the dealer, the pack, or both.")
        return [Duty(self.dealer, self.pack)]


class DealCommand(_Command):
    command: Literal["deal"]
    words: Annotated[list[Word], Field(min_length=1, max_length=512)]
    by: Name = ""
    seq: Seq | None = None

    def inputs(self) -> list[Input]:
        return [Typed(word, self.by, self.seq) for word in self.words]


class PressCommand(_Command):
    command: Literal["press"]
    button: DealersButton
    seq: Seq | None = None

    def inputs(self) -> list[Input]:
        return [Pressed(Button(self.button.replace("-", "_")), seq=self.seq)]


Command = Look | RuleCommand | StakeCommand | LimitsCommand | DutyCommand | DealCommand | PressCommand
_COMMAND: TypeAdapter[Command] = TypeAdapter(
    Annotated[Command, Field(discriminator="command")], config=ConfigDict(defer_build=True)
)


def parse(line: bytes) -> Command:
    try:
        return _COMMAND.validate_json(line)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        if len(error["loc"]) < 2:
            raise Refused(
                'Send one JSON object a line, whose "command" is status, watch, rule, stake, limits, duty, deal '
                "or press."
            ) from None
        field = ".".join(map(str, error["loc"][1:]))[:80]
        if error["type"] == "string_too_long":
            raise Refused(
                f"{field}: that is too long. Give at most {error['ctx']['max_length']} characters."
            ) from None
        raise Refused(f"{field}: {error['msg'].removeprefix('Value error, ')}.") from None
