import socket
import time
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.cli.setup import selftest as command
from controller.problem import Problem
from controller.settings.config import Config
from controller.technician import panel as selftest
from drivers.panel.digits import SEGMENTS
from drivers.panel.fitted import open_panel
from tests.rigs.processes import until


def test_the_walk_shows_what_it_says():
    config = Config.model_validate(
        {"gpio": {"backend": "mock"}, "digits": {"enabled": True}, "lcd": {"enabled": True, "size": "20x4"}}
    )
    with open_panel(config, print) as panel:
        steps, digits = selftest.walk(config, panel), panel.chips["digits"]
        gpios = config.lamps.fitted()
        for name in gpios:
            assert f": lamps.{name} (" in next(steps)
            assert [each for each, gpio in gpios.items() if panel.factory.pin(gpio).state] == [name]
        for segment, bit in zip(SEGMENTS, (6, 5, 4, 3, 2, 1, 0, 7), strict=True):
            assert segment in next(steps)
            until(lambda bit=bit: digits.registers[1:9] == [1 << bit] * 8)
        assert next(steps).endswith("12345678")
        until(lambda: digits.lines == ("12345678",))
        next(steps)
        until(lambda: panel.chips["lcd"].lines == ("#" * 20,) * 4)
        next(steps)
        until(lambda: panel.chips["lcd"].lines[3] == "Row 4 ------------->")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(selftest, "STEP_SECONDS", 0)
    config = tmp_path / "table.toml"
    config.write_text('gpio.backend = "mock"\ncontrol.socket = "table.sock"')

    def run_pressing(gpios, seconds, stuck=()):
        @contextmanager
        def with_a_finger(config, put):
            with open_panel(config, put) as panel:
                walk = selftest.walk
                for gpio in stuck:
                    panel.factory.pin(gpio).drive_low()

                def press_then_walk(*arguments):
                    for gpio in gpios:
                        panel.factory.pin(gpio).drive_low()
                        time.sleep(0.05)
                        panel.factory.pin(gpio).drive_high()
                    return walk(*arguments)

                monkeypatch.setattr(selftest, "walk", press_then_walk)
                yield panel

        monkeypatch.setattr(command, "open_panel", with_a_finger)
        arguments = ["selftest", "--config", str(config), "--seconds", str(seconds)]
        return CliRunner().invoke(build("selftest"), arguments, catch_exceptions=False)

    return run_pressing


def test_it_ends_once_each_button_is_echoed(run):
    result = run([5, 6, 13, 19, 20, 21], 60)
    assert (result.exit_code, result.stdout.count("Pressed: ")) == (0, 6)


def test_a_button_that_stays_silent_is_a_failure(run):
    result = run([], 1)
    assert result.exit_code == 1
    assert "FAIL  buttons  buttons.void (GPIO21, pin 40) was not pressed" in result.stdout


def test_a_button_that_is_closed_from_the_start_is_a_failure(run):
    result = run([], 0, stuck=[20])
    assert (result.exit_code, result.stdout.count("FAIL")) == (1, 1)
    assert "buttons.accept (GPIO20, pin 38) is closed" in result.stdout


def test_it_will_not_light_winners_on_a_running_table(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as daemon:
        daemon.bind("table.sock")
        daemon.listen()
        with pytest.raises(Problem, match="The table is running"):
            run([], 0)
