"""`shoectl check`: is this config sound?"""

import sys
from collections.abc import Iterator
from contextlib import suppress

from controller.cli.shared.options import INSTALLED_CONFIG, ConfigOption, config_from, config_path
from controller.game.baccarat.odds import edges
from controller.game.baccarat.wagers import Wager
from controller.game.rules import Close
from controller.reports.lines import counted
from controller.reports.wagers import refuse_dead_lines, wager_names
from controller.settings.config import Config
from controller.settings.panel import CALL_KEYS
from controller.settings.text import read_text
from controller.technician.tap import described
from controller.web.exposure import refuse_plain_board, refuse_plain_pit


def command(config: ConfigOption = None) -> None:
    """Check a config, touching no hardware."""
    settings = config_from(config)
    reader = described(settings.reader)
    settings.reader.require_codes_file()
    refuse_dead_lines(settings.game_rules())
    _check_the_network(settings)
    if not config_path(config):
        print(f"Warning: there is no {INSTALLED_CONFIG}, so these are only the defaults.", file=sys.stderr)
    for warning in warnings(settings):
        print(f"Warning: {warning}", file=sys.stderr)
    decks = counted(settings.rules.decks, "deck")
    print(f"The config is valid: table {settings.table.id}, {decks}, {reader}.")


def _check_the_network(settings: Config) -> None:
    refuse_plain_board(settings.board)
    refuse_plain_pit(settings.pit)
    settings.floor.refuse_plain_password()
    board = settings.board
    for secrets in filter(None, (board.feed_tokens, board.stake_tokens, settings.floor.credentials)):
        with suppress(OSError):  # it may be for the service alone to read
            read_text(secrets)


def warnings(config: Config) -> Iterator[str]:
    """What is allowed, but seldom meant."""
    rules = config.game_rules()
    if not rules.tableau.standard:
        yield "rules.tableau is not the standard tableau. Make sure that it is the one the house has approved."
    for wager, edge in edges(rules).items():
        if edge < 0:
            section = "payouts" if wager in list(Wager) else f"wagers.{wager}"
            yield f"the {wager} wager favours the player, by {float(-edge):.2%} of each stake. Check [{section}]."
    names = wager_names(rules.pays)
    for own in rules.pays.wagers:
        if names[own.key] != own.name:
            yield f"wagers.{own.key} shares its name, {own.name}, with another wager. Give it a name of its own."
    if rules.pays.commission and rules.pays.commission_step >= max(2, rules.limits.minimum):
        yield "payouts.commission_step takes the whole of a win at limits.minimum. Give both in minor units."
    if config.coup.close == "button" and config.buttons.result is None:
        yield 'coup.close is "button", but buttons.result is "none", so no coup can close. Give it a pin.'
    unfitted = [key for key in CALL_KEYS if key not in config.buttons.fitted()]
    if rules.close is Close.CALL and unfitted and not config.reader.by_hand:
        yield f"buttons.{unfitted[0]} has no pin. Give each call key one, unless the call comes another way."
