"""The demo's own config, in a folder of its own. From a house's config it takes the game, and nothing else."""

from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from controller.settings.config import Config
from controller.settings.editing import as_toml
from controller.settings.load import load
from drivers.simulated.likeness import house_of
from drivers.simulated.wires import wire_for

HAND = "hand"
# Whatever names a file, a port, a pin or an address is left out.
TAKEN: dict[str, Any] = {
    "table": {"name", "time_zone", "day_start"},
    "board": {"languages"},
    **dict.fromkeys(("rules", "coup", "remedies", "payouts", "wagers", "limits"), True),
}


class Stage(NamedTuple):
    reader: str  # a simulated one, or HAND
    house: Config | None
    coups: int | None = None  # after which the demo ends
    pace: float = 0
    seed: int = 0
    port: int | None = None  # of the pages

    def set(self, path: Path, **own: dict[str, object]) -> Config:
        """Writes a table's config, with these sections of its own, so that other commands can be given it too."""
        house = self.house or Config.model_validate({"payouts": {"pairs": 11}})
        # pydantic warns of each field that has a plain validator, though it dumps them rightly.
        sections = house.model_dump(
            mode="json", include=TAKEN, exclude_unset=True, exclude_none=True, warnings=False
        )
        needed: dict[str, dict[str, object]] = {"gpio": {"backend": "mock"}, "reader": {"protocol": HAND}}
        if self.reader != HAND:
            wire = wire_for(self.reader, Random(0), house_of(house))
            needed["reader"] = wire.settings | {"port": "port"}
            needed["coup"] = {"close": wire.house.close}
            needed["rules"] = {"burn_marked": wire.house.burn_marked}
        for name, section in (*needed.items(), *own.items()):
            sections[name] = sections.get(name, {}) | section
        path.write_text(as_toml(sections), encoding="utf-8")
        return load(path)

    @property
    def site(self) -> dict[str, object]:
        return {} if self.port is None else {"listen": f"127.0.0.1:{self.port}"}
