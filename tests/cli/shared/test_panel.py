"""The panel as `run` opens it. What the displays show is read from the simulated chips."""

import logging
import subprocess
import sys
import threading
import time
from itertools import product
from pathlib import Path

import pytest

from controller.game.inputs import Button, Pressed
from controller.game.misdeals.catalogue import Kind
from controller.game.values import replace
from controller.game.view.picture import Fault, Lamps, Light, View
from controller.problem import Problem
from controller.settings.config import Config
from controller.settings.panel import Lcd
from drivers.panel import display, lcd
from drivers.panel.codes import FAULT_CODES, MISDEAL_CODES
from drivers.panel.display import REFRESH_SECONDS
from drivers.panel.fitted import open_panel
from drivers.simulated.hd44780 import Backpack
from tests.rigs.game import Felt
from tests.rigs.processes import until

RESULT = View(coup=14, player_total=7, banker_total=5, prompt="Player wins. Last coup next")
RESULT_WORDS = ["Player wins.", "Last coup next"]


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(display, "REFRESH_SECONDS", 0.05)
    monkeypatch.setattr(display, "PAGE_SECONDS", 0.1)


def opened(put=print, **sections):
    return open_panel(Config.model_validate({"gpio": {"backend": "mock"}, **sections}), put)


def show(panel, view):
    for each in panel.displays:
        each.show(view)


def read(chip):
    return [line.rstrip() for line in chip.lines]


def reads(chip, *lines):
    until(lambda: read(chip) == list(lines))


def test_pins_and_polarity_come_from_the_config():
    with opened(lamps={"player": 4, "tie": "none", "active_low": ["player"]}) as panel:
        player, banker, tie = map(panel.factory.pin, (4, 27, 22))
        assert (player.state, banker.state, tie.function) == (True, False, "input")
        panel.lamps.show(Lamps(player=Light.ON))
        assert (player.state, banker.state) == (False, False)
        panel.lamps.show(Lamps(banker=Light.ON))
        assert (player.state, banker.state) == (True, True)
    assert (player.state, banker.state) == (True, False)


def test_each_button_reaches_the_loop():
    heard = []
    with opened(heard.extend) as panel:
        for count, gpio in enumerate((5, 6, 13, 19, 20, 21), start=1):
            panel.factory.pin(gpio).drive_low()
            time.sleep(0.05)
            panel.factory.pin(gpio).drive_high()
            until(lambda count=count: len(heard) == count)
    assert heard == [
        (Pressed(Button(button)), b"")
        for button in ("result", "new_shoe", "cut_card", "silence", "accept", "void")
    ]


@pytest.mark.skipif(any(Path("/dev").glob("gpiochip*")), reason="this machine has pins")
def test_auto_never_falls_back_to_mock_pins():
    with pytest.raises(Problem, match=r'gpio\.backend = "mock"'), opened(gpio={"backend": "auto"}):
        pass


@pytest.mark.parametrize("chip_select", [0, 1])
def test_the_digits_show_totals_coup_and_codes(chip_select):
    with opened(digits={"enabled": True, "chip_select": chip_select, "brightness": 3}) as panel:
        digits = panel.chips["digits"]
        for view, text in [
            (View(), "P- b-  1"),
            (RESULT, "P7 b5 14"),
            (View(coup=68, player_total=0, banker_total=9), "P0 b9 68"),
            (View(coup=123, player_total=0), "P0 b-.123"),
            (replace(RESULT, fault=Fault.READER), "F01"),
            (replace(RESULT, fault=Fault.JOURNAL), "F02"),
        ]:
            show(panel, view)
            reads(digits, text)
        show(panel, replace(RESULT, misdeal=Kind.UNREADABLE, misdeal_coup=12))
        for text in ("E04   12", "P7 b5 14", "E04   12"):
            reads(digits, text)
        assert digits.registers[0x0A] == 3


def test_every_misdeal_and_fault_has_its_own_code():
    codes = MISDEAL_CODES | FAULT_CODES
    assert set(codes) == {*Kind, *Fault}
    assert len(set(codes.values())) == len(codes)


def test_garbled_digits_come_right_by_themselves():
    with opened(digits={"enabled": True}) as panel:
        show(panel, RESULT)
        reads(panel.chips["digits"], "P7 b5 14")
        panel.chips["digits"].registers = [0xFF] * 16
        reads(panel.chips["digits"], "P7 b5 14")


def test_the_lcd_gives_the_next_step():
    with opened(lcd={"enabled": True, "address": 0x3F}) as panel:
        show(panel, RESULT)
        reads(panel.chips["lcd"], *RESULT_WORDS)
        show(panel, View(prompt="Card to Banker"))
        reads(panel.chips["lcd"], "Card to Banker", "")


def test_four_rows_add_the_coup_the_totals_and_the_code():
    with opened(lcd={"enabled": True, "size": "20x4"}) as panel:
        show(panel, replace(RESULT, misdeal=Kind.OVERDRAW, prompt="Player wins. Burn extra card"))
        reads(
            panel.chips["lcd"],
            "Coup 14          E01",
            "Player 7    Banker 5",
            "Player wins. Burn",
            "extra card",
        )


@pytest.mark.parametrize(
    ("size", "pages"),
    [
        ("16x2", [("Misdeal E04", "coup 1"), ("Reader fault.", "Stop dealing")]),
        ("20x4", [("Coup 2           F01", "Misdeal E04 coup 1", "Reader fault. Stop", "dealing")]),
    ],
)
def test_under_a_reader_fault_each_display_names_the_coup_that_the_key_would_rule_on(size, pages):
    held = Felt().deal("9S ? KD 3C END 2H").view
    assert (held.misdeal, held.misdeal_coup) == (Kind.UNREADABLE, 1)
    with opened(digits={"enabled": True}, lcd={"enabled": True, "size": size}) as panel:
        show(panel, replace(held, fault=Fault.READER, prompt="Reader fault. Stop dealing"))
        for page in pages * 2:
            reads(panel.chips["lcd"], *page)
        for text in ("F01", "E04    1", "F01"):
            reads(panel.chips["digits"], text)


def test_a_coup_that_a_reader_fault_has_cut_short_is_named_too():
    cut_short = replace(Felt().deal("9S 2H KD 3C END 2H").view, fault=Fault.READER)
    with opened(digits={"enabled": True}, lcd={"enabled": True}) as panel:
        show(panel, cut_short)
        reads(panel.chips["digits"], "F01    2")
        reads(panel.chips["lcd"], "Unfinished", "coup 2")


def test_a_code_that_is_about_an_earlier_coup_says_which():
    (page,) = lcd.lcd_pages(Lcd(size="20x4"), replace(RESULT, misdeal=Kind.UNREADABLE, misdeal_coup=12))
    assert page[0] == "Coup 14    E04 in 12"


def test_an_unplugged_lcd_is_reported_once_and_comes_back(caplog):
    caplog.set_level(logging.INFO)
    with opened(lcd={"enabled": True}) as panel:
        chip, (screen,) = panel.chips["lcd"], panel.displays
        reads(chip, "Table is not", "running")
        chip.plugged = False
        assert "I2C address 0x27" in until(lambda: screen.trouble)
        show(panel, RESULT)
        chip.power_on()
        chip.plugged = True
        reads(chip, *RESULT_WORDS)
        until(lambda: screen.trouble is None)
    assert [record.levelname for record in caplog.records] == ["WARNING", "INFO"]


@pytest.mark.parametrize("text_changes", [False, True])
def test_an_lcd_that_lost_power_for_a_moment_is_set_up_again(text_changes):
    chip = Backpack(0x27, 16, 2)
    screen = lcd.CharacterLcd(Lcd(), chip.open)
    screen.draw(("Burn a card",) if text_changes else ("Deal coup 1",))
    chip.power_on()
    if not text_changes:
        screen.refresh()
    screen.draw(("Deal coup 1",))
    assert read(chip) == ["Deal coup 1", ""]


@pytest.mark.parametrize("size", ["16x2", "20x4"])
def test_one_refresh_mends_an_lcd_after_any_stray_pulse_or_instruction(size, monkeypatch):
    monkeypatch.setattr(lcd, "SLOWEST_SECONDS", 0)
    settings = Lcd(size=size)
    chip = Backpack(0x27, settings.columns, settings.rows)
    screen = lcd.CharacterLcd(settings, chip.open)
    page = ("Player wins", "Coup 14", "Player 7", "Banker 5")[: settings.rows]
    screen.draw(page)
    for is_text, pulses in product((False, True), (*product(range(16)), *product(range(16), repeat=2))):
        for pulse in pulses:
            chip.chip.strobe(is_text, pulse)
        screen.refresh()
        screen.draw(page)
        assert read(chip) == list(page), (is_text, pulses)


def test_a_garbled_lcd_is_right_within_5_s_though_its_text_does_not_change():
    assert REFRESH_SECONDS < 5
    with opened(lcd={"enabled": True}) as panel:
        show(panel, RESULT)
        reads(panel.chips["lcd"], *RESULT_WORDS)
        panel.chips["lcd"].chip.memory[:6] = b"Banker"
        panel.chips["lcd"].chip.strobe(True, 0x4)
        reads(panel.chips["lcd"], *RESULT_WORDS)


def test_a_bus_that_hangs_delays_no_lamp_and_no_other_display():
    with opened(digits={"enabled": True}, lcd={"enabled": True}) as panel:
        hung, freed = threading.Event(), threading.Event()
        panel.chips["lcd"].write_byte = lambda *_: (hung.set(), freed.wait())
        show(panel, View(prompt="Burn a card"))
        assert hung.wait(30)
        show(panel, RESULT)
        panel.lamps.show(Lamps(player=Light.ON))
        assert panel.factory.pin(17).state
        reads(panel.chips["digits"], "P7 b5 14")
        freed.set()


def test_on_exit_no_result_is_left_showing():
    with opened(digits={"enabled": True}, lcd={"enabled": True}) as panel:
        show(panel, RESULT)
        reads(panel.chips["digits"], "P7 b5 14")
        reads(panel.chips["lcd"], *RESULT_WORDS)
    reads(panel.chips["digits"], "--------")
    reads(panel.chips["lcd"], "Table is not", "running")


def test_display_libraries_wait_until_a_display_is_enabled():
    script = "import sys, drivers.panel.fitted; print({'smbus2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
