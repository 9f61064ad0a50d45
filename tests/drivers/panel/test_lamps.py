from itertools import permutations

import pytest
from gpiozero import OutputDevice

from controller.game.view.picture import Lamps, Light
from drivers.panel import lamps
from drivers.panel.lamps import LampBank
from drivers.simulated.pins import HISTORY, BoundedPin, mock_factory
from tests.rigs.processes import until

GPIOS = {"player": 17, "banker": 27, "tie": 22, "misdeal": 25}


@pytest.fixture
def pins():
    factory = mock_factory()
    return {name: factory.pin(gpio) for name, gpio in GPIOS.items()}


@pytest.fixture
def bank(pins):
    bank = LampBank({name: OutputDevice(GPIOS[name], pin_factory=pin.factory) for name, pin in pins.items()})
    yield bank
    bank.close()


@pytest.mark.parametrize(("old", "new"), [*permutations(["player", "banker", "tie"], 2)])
def test_the_old_winner_goes_off_before_the_new_comes_on_and_no_other_pin_is_touched(
    bank, pins, monkeypatch, old, new
):
    bank.show(Lamps(**{old: Light.ON}, misdeal=Light.ON))
    writes = []
    monkeypatch.setattr(BoundedPin, "_change_state", lambda pin, level: writes.append((pin, level)))
    bank.show(Lamps(**{new: Light.ON}, misdeal=Light.ON, buzzer=Light.ON))
    own = [(pin, level) for pin, level in writes if pin.factory is pins[old].factory]
    assert own == [(pins[old], False), (pins[new], True)]


def test_a_fault_blinks_and_a_misdeal_is_steady(bank, pins, monkeypatch):
    monkeypatch.setattr(lamps, "BLINK_SECONDS", 0.002)
    bank.show(Lamps(tie=Light.ON, misdeal=Light.BLINK))
    until(lambda: len(pins["misdeal"].states) > 6)
    assert [change.state for change in pins["tie"].states] == [False, True]

    bank.show(Lamps(tie=Light.BLINK, misdeal=Light.ON))
    changes = len(pins["misdeal"].states)
    until(lambda: len(pins["tie"].states) > 6)
    assert pins["misdeal"].state
    assert len(pins["misdeal"].states) == changes


def test_nothing_lights_after_the_close(bank, pins):
    bank.show(Lamps(banker=Light.ON, misdeal=Light.BLINK))
    bank.close()
    bank.show(Lamps(player=Light.ON))
    assert not any(pin.state for pin in pins.values())


def test_a_mock_pin_forgets_its_oldest_changes(bank, pins):
    for _ in range(2 * HISTORY):
        bank.show(Lamps(tie=Light.ON))
        bank.show(Lamps())
    assert HISTORY <= len(pins["tie"].states) <= 2 * HISTORY


@pytest.fixture
def broken(monkeypatch):
    """The pins in it raise at each write."""
    pins, change = set(), BoundedPin._change_state

    def write(pin, level):
        if pin in pins:
            raise OSError("GPIO not allocated")
        return change(pin, level)

    monkeypatch.setattr(BoundedPin, "_change_state", write)
    monkeypatch.setattr(lamps, "BLINK_SECONDS", 0.002)
    return pins


def test_a_pin_that_fails_blinks_a_fault_until_it_works_again(bank, pins, broken, caplog):
    broken.add(pins["tie"])
    bank.show(Lamps(tie=Light.ON))
    assert "lamps.tie (GPIO22) cannot be switched (GPIO not allocated)" in bank.trouble
    until(lambda: len(pins["misdeal"].states) > 6)
    bank.show(Lamps(player=Light.ON))
    assert pins["player"].state and bank.trouble
    broken.clear()
    until(lambda: not bank.trouble and not pins["misdeal"].state)
    assert [record.levelname for record in caplog.records].count("ERROR") == 1


def test_no_winner_lights_beside_one_that_will_not_go_off(bank, pins, broken):
    bank.show(Lamps(player=Light.ON))
    broken.add(pins["player"])
    bank.show(Lamps(banker=Light.ON))
    until(lambda: len(pins["misdeal"].states) > 6)
    assert [change.state for change in pins["banker"].states] == [False]
    broken.clear()
    until(lambda: pins["banker"].state and not pins["player"].state)


def test_the_fault_lamp_may_itself_fail_as_it_blinks(bank, pins, broken):
    bank.show(Lamps(misdeal=Light.BLINK))
    broken.add(pins["misdeal"])
    assert "lamps.misdeal" in until(lambda: bank.trouble)
    broken.clear()
    changes = len(pins["misdeal"].states)
    until(lambda: not bank.trouble and len(pins["misdeal"].states) > changes + 4)
