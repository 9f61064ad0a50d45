"""`shoectl check`: is this config sound?"""

import sys
from collections.abc import Iterator

from controller.cli.shared.options import INSTALLED_CONFIG, ConfigOption, config_from
from controller.game.baccarat.odds import edges
from controller.game.baccarat.tableau import Tableau
from controller.reports.lines import counted
from controller.settings.config import Config
from drivers.readers.codec import codec_for


def command(config: ConfigOption = None) -> None:
    """Check a config, touching no hardware."""
    settings = config_from(config)
    reader, decks = settings.reader, settings.rules.decks
    baud = codec_for(reader).baud
    if config is None and not INSTALLED_CONFIG.exists():
        print(
            f"Warning: there is no {INSTALLED_CONFIG}, so these are only the defaults. Name a file with --config.",
            file=sys.stderr,
        )
    for warning in warnings(settings):
        print(f"Warning: {warning}", file=sys.stderr)
    print(
        f"The config is valid: table {settings.table.id}, {counted(decks, 'deck')}, "
        f"{reader.protocol} reader on {reader.port} at {reader.baud or baud} baud."
    )


def warnings(config: Config) -> Iterator[str]:
    """What is allowed, but seldom meant."""
    rules = config.game_rules()
    if rules.tableau != Tableau():
        yield "rules.tableau is not the standard tableau. Make sure that it is the one the house has approved."
    for wager, edge in edges(rules).items():
        if edge < 0:
            yield f"the {wager} wager favours the player, by {float(-edge):.2%} of each stake. Check [payouts]."
    if config.coup.close == "button" and config.buttons.result is None:
        yield 'coup.close is "button", but buttons.result is "none", so no coup can close. Give it a pin.'
