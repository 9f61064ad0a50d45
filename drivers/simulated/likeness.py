"""A config, in the words of the simulated dealer and readers."""

from controller.settings.config import Config
from drivers.simulated.house import House
from drivers.simulated.punto_banco import Tableau
from drivers.simulated.wires import READERS
from drivers.simulated.wires.wire import Setup


def house_of(config: Config) -> House:
    rules, coup, tableau = config.rules, config.coup, config.rules.tableau
    against = [tableau.banker_draws_against[str(total)] for total in range(8)]
    return House(
        decks=rules.decks,
        tableau=Tableau(tableau.player_draws, tableau.banker_draws, against),
        burn=rules.burn if isinstance(rules.burn, int) else None,
        burn_marked=rules.burn_marked,
        burn_each_coup=rules.burn_each_coup,
        close=coup.close or "",
        quiet_seconds=coup.quiet_seconds,
        stall_seconds=coup.stall_seconds,
        overdraw=config.remedies.model_dump(exclude_unset=True).get("overdraw", ""),
    )


def reader_of(config: Config) -> str:
    """The simulated reader that is nearest to the config's."""
    return config.reader.protocol if config.reader.protocol in READERS else "text"


def setup_of(config: Config) -> dict[str, object]:
    """What the config says of its reader that a simulated one can follow."""
    usual = Setup()._asdict()
    return {key: value for key, value in config.reader if key in usual and value and value != usual[key]}
