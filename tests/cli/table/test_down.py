"""What systemd runs once the daemon has ended. tests/vm/pi3.py does the same on a real kernel."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from controller.cli.table import down
from controller.settings.config import Config
from drivers.panel import lcd
from drivers.panel.fitted import open_panel
from drivers.simulated.hd44780 import Backpack
from tests.rigs.gpio_chips import gpio_chips

ROOT = Path(__file__).parents[3]
PLAYER, BANKER, BUZZER = 4, 27, 16
LAMPS = {"player": PLAYER, "buzzer": BUZZER, "active_low": ["banker"]}
LIT, DARK = {PLAYER: True, BANKER: False, BUZZER: True}, {PLAYER: False, BANKER: True, BUZZER: False}


@pytest.fixture
def chips(tmp_path, monkeypatch):
    for name in ("RUNTIME_DIRECTORY", "STATE_DIRECTORY"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, str(tmp_path / name))
    (tmp_path / "table.toml").write_text("lamps.player = 17 18")
    monkeypatch.setenv("SHOECTL_CONFIG", str(tmp_path / "table.toml"))
    with gpio_chips(tmp_path, {0: "ftdi-cbus", 15: "pinctrl-rp1"}) as chips:
        yield chips


def die(chips, **sections):
    with open_panel(Config.model_validate({"lamps": LAMPS, **sections}), print):
        pass
    chips.high = dict(LIT)


def test_the_unit_runs_it_however_the_daemon_ends():
    assert "\nExecStopPost=/opt/shoectl/bin/shoectl-down\n" in (ROOT / "systemd/shoectl.service").read_text()
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    assert scripts["shoectl-down"] == f"{down.__name__}:main"


@pytest.mark.parametrize("lost", ["RUNTIME_DIRECTORY", "STATE_DIRECTORY"])
def test_the_daemons_own_pins_go_dark_though_the_config_is_broken_and_a_note_is_torn(chips, tmp_path, lost):
    die(chips)
    (tmp_path / lost / "panel.json").write_text('{"lamps": [[')
    down.main()
    assert chips.high == DARK | dict.fromkeys((22, 23, 24, 25), False)


def test_the_lcd_says_that_the_table_is_not_running(chips, monkeypatch):
    glass = Backpack(0x3F, 20, 4)
    monkeypatch.setattr(lcd, "header_bus", glass.open)
    die(chips, lcd={"enabled": True, "address": 0x3F, "size": "20x4"})
    glass.chip.memory[:20] = b"Player wins".ljust(20)
    down.main()
    assert " ".join(glass.lines).split() == ["Table", "is", "not", "running"]


def test_a_pin_that_cannot_be_taken_is_named_and_the_others_still_go_dark(chips):
    die(chips)
    chips.busy = {PLAYER}
    with pytest.raises(SystemExit, match=r"Cannot switch off GPIO4 \(Device or resource busy\)"):
        down.main()
    assert (DARK | {PLAYER: True}).items() <= chips.high.items()


def test_no_pin_is_touched_unless_a_daemon_has_driven_it(chips):
    down.main()
    assert chips.high == {}
    die(chips, gpio={"backend": "mock"})
    down.main()
    assert chips.high == LIT


def test_no_slow_import_comes_before_the_lamps():
    script = f"import sys, {down.__name__}; print({{'pydantic', 'gpiozero', 'typer'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
