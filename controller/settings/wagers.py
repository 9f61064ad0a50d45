"""A house's own side wagers, as the config gives them."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import BeforeValidator, Field, GetPydanticSchema, PlainValidator, field_validator

from controller.game.baccarat.wagers import Line, SideWager, Wager, name_of
from controller.settings.section import Section, read_by

MOST_WAGERS = MOST_LINES = 32
HIGHEST_ODDS = 100_000
_ODDS = re.compile(r"(\d{1,6}(?:\.\d{1,4})?)(?:\s*(?:/|:|to)\s*([1-9]\d{0,3}))?")  # 8, 1.5, 3/2 or 3 to 2

Values = tuple[object, ...] | None


def _among(allowed: Sequence[object], words: str) -> GetPydanticSchema:
    def check(given: object) -> Values:
        if given is None:
            return None
        values = [v.strip().lower() if isinstance(v, str) else v for v in _listed(given)]
        if not values or any(type(v) is not type(allowed[0]) or v not in allowed for v in values):
            raise ValueError(f"cannot be {_quoted(given)}. Give {words}")
        return tuple(values)

    return read_by(check)


def _listed(given: object) -> list[object]:
    return given if isinstance(given, list) else [given]


def _quoted(given: object) -> str:
    return str(given).lower() if isinstance(given, bool) else repr(given)[:60]


def _odds(given: object) -> Fraction:
    written = _ODDS.fullmatch(str(given).strip().lower())
    if not written or (odds := Fraction(written[1]) / int(written[2] or 1)) > HIGHEST_ODDS:
        fix = f'Give a whole number from 0 to {HIGHEST_ODDS}, or a fraction such as "3/2"'
        raise ValueError(f"cannot be {_quoted(given)}. {fix}")
    return odds


Winners = Annotated[Values, _among(("player", "banker", "tie"), '"player", "banker", "tie" or a list')]
Truth = Annotated[Values, _among((False, True), "true or false")]
Points = Annotated[Values, _among(range(10), "a number from 0 to 9, or a list of them")]
CoupCards = Annotated[Values, _among((4, 5, 6), "4, 5 or 6, or a list of them")]
HandCards = Annotated[Values, _among((2, 3), "2 or 3")]


class LineSection(Section):
    odds: Annotated[Fraction, PlainValidator(_odds)] = Field(
        description='8 pays 8 to 1, and `"3/2"` pays 3 to 2. With 0, the player gets the stake back.'
    )
    winner: Winners = Field(None, description='`"player"`, `"banker"` or `"tie"`.')
    natural: Truth = Field(None, description="Either hand has 8 or 9 on two cards.")
    margin: Points = Field(None, description="The difference of the totals, 0 to 9.")
    cards: CoupCards = Field(None, description="Cards in both hands, 4 to 6.")
    player_total: Points = Field(None, description="That hand's final total.")
    banker_total: Points = Field(None, description="That hand's final total.")
    player_cards: HandCards = Field(None, description="Cards in that hand, 2 or 3.")
    banker_cards: HandCards = Field(None, description="Cards in that hand, 2 or 3.")
    player_pair: Truth = Field(None, description="That hand's first two cards have the same rank.")
    banker_pair: Truth = Field(None, description="That hand's first two cards have the same rank.")
    player_suited: Truth = Field(None, description="That hand's first two cards have the same suit.")
    banker_suited: Truth = Field(None, description="That hand's first two cards have the same suit.")

    def for_game(self) -> Line:
        return Line.of(**{name: value for name, value in self if value is not None})


class WagerSection(Section):
    name: str = Field("", description="Screens and reports show it. It may have 32 characters.")
    pays: tuple[LineSection, ...] = Field(
        description="A list of [lines](house.md#a-houses-own-wagers). Each has `odds` and its conditions."
    )

    @field_validator("name")
    @classmethod
    def _name(cls, name: str) -> str:
        name = normalize("NFC", " ".join(name.split()))
        without_joiners = re.sub("[\u200c\u200d]", "", name)  # some languages need them
        if len(name) > 32 or not without_joiners.isprintable():
            raise ValueError(f"cannot be {_quoted(name)}. Use up to 32 printable characters")
        return name

    @field_validator("pays", mode="before")
    @classmethod
    def _lines(cls, pays: object) -> object:
        lines = _listed(pays)
        if not lines or not all(isinstance(line, dict) for line in lines):
            raise ValueError('is a list of lines, such as [{ winner = "tie", natural = true, odds = 40 }]')
        if len(lines) > MOST_LINES:
            raise ValueError(f"has {len(lines)} lines, and may have {MOST_LINES}. Join some of them")
        return lines

    def for_game(self, key: str) -> SideWager:
        return SideWager(key, self.name or name_of(key), tuple(line.for_game() for line in self.pays))


def _keys(wagers: Any) -> object:
    if not isinstance(wagers, dict) or not all(isinstance(wager, dict) for wager in wagers.values()):
        raise ValueError("holds a section for each wager. Head each one with its key, as in [wagers.lucky_6]")
    if len(wagers) > MOST_WAGERS:
        raise ValueError(f"has {len(wagers)} wagers, and may have {MOST_WAGERS}. Remove some")
    for key in wagers:
        if key in list(Wager):
            raise ValueError(f"has {key}, which is built in. Set it under [payouts], or choose another key")
        if not re.fullmatch(r"[a-z0-9][a-z0-9_]{0,31}", key):
            fix = "Use up to 32 letters, digits and '_', as in [wagers.lucky_6]"
            raise ValueError(f"cannot have the key {_quoted(key)}. {fix}")
    return wagers


Wagers = Annotated[dict[str, WagerSection], BeforeValidator(_keys)]
