"""The whole config file."""

from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from controller.game.misdeals.catalogue import Remedies
from controller.game.rules import Close, Rules
from controller.settings.board import Board
from controller.settings.floor import Floor, Pit
from controller.settings.house import CoupSection, LimitsSection, Payouts, RemediesSection, RulesSection
from controller.settings.panel import CALL_KEYS, ButtonPins, Digits, Gpio, LampPins, Lcd, check_pins, claims
from controller.settings.reader import Reader
from controller.settings.section import Section
from controller.settings.table import Control, JournalFile, TableSection
from controller.settings.wagers import Wagers

NO_RESULT_OF_THEIR_OWN = ("text", "bee-tek")


def _section() -> Any:
    """A section that is left out is read as an empty one, so that its paths too start at the config file."""
    return Field(default_factory=dict)


def _close(coup: CoupSection, reader: Reader) -> Close:
    return Close(coup.close or ("call" if reader.protocol in NO_RESULT_OF_THEIR_OWN else "reader"))


class Config(Section):
    table: TableSection = _section()
    rules: RulesSection = _section()
    coup: CoupSection = _section()
    remedies: RemediesSection = _section()
    payouts: Payouts = _section()
    wagers: Wagers = _section()
    limits: LimitsSection = _section()
    reader: Reader = _section()
    journal: JournalFile = _section()
    control: Control = _section()
    gpio: Gpio = _section()
    lamps: LampPins = _section()
    digits: Digits = _section()
    lcd: Lcd = _section()
    buttons: ButtonPins = _section()
    board: Board = _section()
    floor: Floor = _section()
    pit: Pit = _section()

    @field_validator("buttons")
    @classmethod
    def _call_keys_yield(cls, buttons: ButtonPins, info: ValidationInfo) -> ButtonPins:
        """The call keys get their default pins only if the call closes coups, and the pins are free."""
        given = info.data
        if not given.keys() >= {"coup", "reader", "lamps", "digits", "lcd"}:
            return buttons  # the config is refused already
        unset = [key for key in CALL_KEYS if key not in buttons.model_fields_set]
        others = buttons.model_copy(update=dict.fromkeys(unset))
        if _close(given["coup"], given["reader"]) is not Close.CALL:
            return others
        wanted = claims(given["lamps"], others, given["digits"], given["lcd"], given["reader"].port)
        taken = {claim.gpio for claim in wanted}
        return buttons.model_copy(update={key: None for key in unset if getattr(buttons, key) in taken})

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        check_pins(self.lamps, self.buttons, self.digits, self.lcd, self.reader.port)
        if self.reader.protocol == "bee-tek" and self.close is Close.READER:
            raise ValueError('coup.close is "reader", but a Bee-Tek sends no close. Remove that line')
        return self

    @property
    def close(self) -> Close:
        return _close(self.coup, self.reader)

    def game_rules(self) -> Rules:
        may_name_no_hand = self.reader.protocol not in ("hand", "angel-eye")
        return Rules(
            decks=self.rules.decks,
            tableau=self.rules.tableau.for_game(),
            burn=self.rules.burn if isinstance(self.rules.burn, int) else None,
            burn_marked=self.rules.burn_marked,
            close=self.close,
            face_down=self.coup.reveal == "on-close",
            quiet_seconds=self.coup.quiet_seconds,
            stall_seconds=self.coup.stall_seconds,
            buzz_seconds=self.coup.buzz_seconds,
            remedies=Remedies(**dict(self.remedies)),
            pays=self.payouts.for_game(self.wagers),
            limits=self.limits.for_game(),
            burn_each_coup=self.rules.burn_each_coup,
            restart_opens_shoe=self.rules.restart_opens_shoe,
            hold_unnamed_surplus="overdraw" not in self.remedies.model_fields_set and may_name_no_hand,
            betting_seconds=self.coup.betting_seconds,
            second_supervisor=self.rules.second_supervisor,
        )
