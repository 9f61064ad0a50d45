"""A house's procedures, as the simulated dealer is told them."""

from typing import NamedTuple

from drivers.simulated.punto_banco import STANDARD, Tableau


class House(NamedTuple):
    """The words are the config's, and so are the defaults."""

    decks: int = 6
    tableau: Tableau = STANDARD
    burn: int | None = None  # None: the first card says how many more
    burn_marked: bool = True
    burn_each_coup: int = 0
    close: str = ""  # none: the usual one for the reader
    quiet_seconds: float = 3.0
    stall_seconds: float = 120.0
    overdraw: str = ""  # the remedy, if the house has set one

    @property
    def keeps_surplus(self) -> bool:
        return self.overdraw in ("next-coup", "free-hand")


USUAL = House()
