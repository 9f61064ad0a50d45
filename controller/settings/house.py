"""The house rules, as the config gives them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, cast

from pydantic import Field, create_model, field_validator, model_validator

from controller.game.baccarat.tableau import Tableau
from controller.game.baccarat.wagers import Limits, PayTable, Variant
from controller.game.misdeals.catalogue import CATALOGUE, Listing
from controller.settings.section import AnyCase, Section
from controller.settings.wagers import WagerSection

STANDARD = Tableau()
ROWS = [str(total) for total in range(8)]

Total = Annotated[int, Field(ge=0, le=7)]
Points = Annotated[int, Field(ge=0, le=9)]
Odds = Annotated[int, Field(ge=0, le=1000)]
Money = Annotated[int, Field(ge=1, le=10**15)]


class TableauSection(Section):
    """The default is the standard game. [This example](../config/italian-tableau.toml) writes out every row."""

    player_draws: tuple[Total, ...] = Field(
        STANDARD.player_draws, description="Player draws on these totals."
    )
    banker_draws: tuple[Total, ...] = Field(
        STANDARD.banker_draws, description="If Player took no third card, Banker draws on these totals."
    )
    banker_draws_against: dict[str, tuple[Points, ...]] = Field(
        dict(zip(ROWS, STANDARD.banker_draws_against, strict=True)),
        description="A row for each Banker total. `6 = [6, 7]` draws on 6 if Player's third card is 6 or 7.",
    )

    @field_validator("banker_draws_against")
    @classmethod
    def _every_row(cls, rows: dict[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
        if stray := [row for row in rows if row not in ROWS]:
            raise ValueError(f"has a row {stray[0]!r}. Its rows are Banker's totals, 0 to 7")
        if missing := [row for row in ROWS if row not in rows]:
            raise ValueError(f"has no row for Banker's total {missing[0]}. Add one. With [], Banker stands")
        return rows

    def for_game(self) -> Tableau:
        def tidy(values: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(sorted(set(values)))

        against = tuple(tidy(self.banker_draws_against[row]) for row in ROWS)
        return Tableau(tidy(self.player_draws), tidy(self.banker_draws), against)


class RulesSection(Section):
    decks: int = Field(6, ge=1, le=8, description="The decks in a shoe, from 1 to 8.")
    burn: Annotated[int | str, AnyCase] = Field(
        "by-card",
        description='Cards to burn from a new shoe: 0 to 20, or `"by-card"` if the first card says how many.',
    )
    burn_marked: bool = Field(
        True,
        description="Set `false` if the reader sends a burned card in the same way as any other card.",
    )
    burn_each_coup: int = Field(0, ge=0, le=10, description="Cards to burn before each coup.")
    restart_opens_shoe: bool = Field(
        True,
        description="A restart of the reader starts a new shoe. With `false`, it does so only if the cut card "
        "came before it, or a burn comes after it.",
    )
    second_supervisor: bool = Field(
        False, description="With `true`, it takes two supervisors to change a decided coup."
    )
    tableau: TableauSection = Field(default_factory=dict)  # type: ignore[assignment]

    @field_validator("burn", mode="before")
    @classmethod
    def _burn(cls, burn: object) -> object:
        burn = {"none": 0, "by-card": "by-card"}.get(burn.strip().lower()) if isinstance(burn, str) else burn
        if burn != "by-card" and not (type(burn) is int and 0 <= burn <= 20):
            raise ValueError('is not a way to burn. Give "by-card", or a number from 0 to 20')
        return burn


class CoupSection(Section):
    close: Annotated[Literal["call", "reader", "button", "timer"] | None, AnyCase] = Field(
        None,
        description='What [closes a coup](judging.md#the-close): the dealer\'s `"call"`, the `"reader"`, the result '
        '`"button"`, or a `"timer"`. By default it is `"call"` for `text` and `bee-tek`, or else `"reader"`.',
    )
    reveal: Annotated[Literal["immediate", "on-close"], AnyCase] = Field(
        "immediate", description='With `"on-close"`, no card or total is shown until the coup closes.'
    )
    quiet_seconds: float = Field(3.0, gt=0, le=600, description="The timer closes after this silence.")
    stall_seconds: float = Field(
        120.0, gt=0, le=86_400, description="An unfinished coup is `stalled` after this silence."
    )
    buzz_seconds: float = Field(5.0, gt=0, le=3600, description="How long the buzzer sounds.")
    betting_seconds: float = Field(
        0.0, ge=0, le=3600, description="Bets close by themselves so long after they open. 0 is never."
    )


def _remedy_key(listing: Listing) -> Any:
    choices = tuple(map(str, listing.remedies))
    described = Field(choices[0], description=f"{listing.code}: {listing.name}. {listing.choice}".strip())
    return Annotated[cast(Any, Literal)[choices], AnyCase], described


if TYPE_CHECKING:
    RemediesSection = Section
else:
    _KEYS = {str(kind): _remedy_key(listing) for kind, listing in CATALOGUE.items()}
    _NOTE = "What the table does after each kind of [misdeal](judging.md#misdeals)."
    RemediesSection = create_model("RemediesSection", __base__=Section, __doc__=_NOTE, **_KEYS)


class Payouts(Section):
    """Odds of 8 pay 8 to 1. With odds of 0, the table does not offer that side wager."""

    variant: Annotated[Literal["standard", "no-commission", "ez"], AnyCase] = Field(
        "standard", description="[How Banker pays](house.md#built-in-wagers)."
    )
    commission_percent: float = Field(5, ge=0, lt=100, description="Taken from a win on Banker.")
    commission_step: Money = Field(
        1, description="Your smallest chip, such as 25 cents. Commission is rounded up to whole chips."
    )
    tie: int = Field(8, ge=1, le=1000, description="Odds on Tie.")
    pairs: Odds = Field(0, description="Odds on Player Pair and Banker Pair, usually 11.")
    dragon_7: Odds | None = Field(None, description='By default 40 in the `"ez"` variant, or else 0.')
    panda_8: Odds | None = Field(None, description='By default 25 in the `"ez"` variant, or else 0.')

    @model_validator(mode="after")
    def _commission_is_taken(self) -> Self:
        charges = {"commission_percent": self.commission_percent, "commission_step": self.commission_step > 1}
        for key, charged in charges.items():
            if self.variant != "standard" and key in self.model_fields_set and charged:
                raise ValueError(f"sets {key}, but the {self.variant} variant takes none. Remove that key")
        return self

    def for_game(self, wagers: Mapping[str, WagerSection] = {}) -> PayTable:
        ez = self.variant == "ez"
        return PayTable(
            Variant(self.variant),
            Fraction(str(self.commission_percent)) / 100 if self.variant == "standard" else Fraction(0),
            self.tie,
            self.pairs,
            40 * ez if self.dragon_7 is None else self.dragon_7,
            25 * ez if self.panda_8 is None else self.panda_8,
            self.commission_step,
            tuple(wagers[key].for_game(key) for key in sorted(wagers)),
        )


class LimitsSection(Section):
    """Give amounts in the currency's smallest unit. For example, 100 is one euro."""

    boxes: int = Field(14, ge=1, le=32, description="How many betting boxes the table has.")
    minimum: Money = Field(100, description="A stake on Player or Banker.")
    maximum: Money = Field(1_000_000, description="A stake on Player or Banker.")
    side_minimum: Money = Field(100, description="A stake on Tie or a side wager.")
    side_maximum: Money = Field(100_000, description="A stake on Tie or a side wager.")
    currency: str = Field("", max_length=8, description='Shown beside amounts, such as `"€"`.')
    decimals: int = Field(2, ge=0, le=4, description="Digits after the decimal point: 2 for cents.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.minimum > self.maximum or self.side_minimum > self.side_maximum:
            raise ValueError("has a minimum above its maximum. Set both, in minor units")
        return self

    def for_game(self) -> Limits:
        return Limits(**dict(self))
