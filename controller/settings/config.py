"""The whole config file."""

from typing import Any, Self

from pydantic import Field, model_validator

from controller.game.misdeals.catalogue import Remedies
from controller.game.rules import Close, Rules
from controller.settings.board import Board
from controller.settings.floor import Floor, Pit
from controller.settings.house import CoupSection, LimitsSection, Payouts, RemediesSection, RulesSection
from controller.settings.panel import ButtonPins, Digits, Gpio, LampPins, Lcd, check_pins
from controller.settings.reader import Reader
from controller.settings.section import Section
from controller.settings.table import Control, JournalFile, TableSection
from controller.settings.wagers import Wagers


def _section() -> Any:
    """A section that is left out is read as an empty one, so that its paths too start at the config file."""
    return Field(default_factory=dict)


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
    buttons: ButtonPins = _section()
    digits: Digits = _section()
    lcd: Lcd = _section()
    board: Board = _section()
    floor: Floor = _section()
    pit: Pit = _section()

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        check_pins(self.lamps, self.buttons, self.digits, self.lcd, self.reader.port)
        return self

    def game_rules(self) -> Rules:
        return Rules(
            decks=self.rules.decks,
            tableau=self.rules.tableau.for_game(),
            burn=self.rules.burn if isinstance(self.rules.burn, int) else None,
            burn_marked=self.rules.burn_marked,
            close=Close(self.coup.close),
            face_down=self.coup.reveal == "on-close",
            quiet_seconds=self.coup.quiet_seconds,
            stall_seconds=self.coup.stall_seconds,
            buzz_seconds=self.coup.buzz_seconds,
            remedies=Remedies(**dict(self.remedies)),
            pays=self.payouts.for_game(self.wagers),
            limits=self.limits.for_game(),
            burn_each_coup=self.rules.burn_each_coup,
            restart_opens_shoe=self.rules.restart_opens_shoe,
        )
