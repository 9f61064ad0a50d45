import threading
from contextlib import contextmanager

import pytest
from gpiozero import InputDevice
from gpiozero.pins import mock

from controller.game.inputs import Button
from drivers.panel.buttons import Buttons
from drivers.simulated.pins import mock_factory
from tests.rigs.processes import until

BOUNCE = [0.3, 0.5, 0.2, 1.0, 0.4, 0.6]  # ms closed, ms open, and so on


@pytest.fixture
def wired(monkeypatch):
    """Works the result button with edges at exact times, then holds `silence` to show that all were read."""
    now = [1000.0]
    monkeypatch.setattr(mock, "monotonic", lambda: now[0])

    @contextmanager
    def wire(stuck=False):
        factory, presses, loop_is_free = mock_factory(), [], threading.Event()
        switches = {
            button: InputDevice(gpio, pull_up=True, pin_factory=factory)
            for button, gpio in {Button.CUT_CARD: 13, Button.RESULT: 5, Button.SILENCE: 19}.items()
        }
        pin = factory.pin(5)
        if stuck:
            pin.drive_low()

        def work(milliseconds):
            for span in milliseconds:
                pin.drive_low() if pin.state else pin.drive_high()
                now[0] += span / 1000

        buttons = Buttons(switches, lambda button: (presses.append(button), loop_is_free.wait()))
        factory.pin(13).drive_low()
        until(lambda: presses)  # the buttons' thread is now held up, as behind a full queue
        yield work, presses
        factory.pin(19).drive_low()
        loop_is_free.set()
        until(lambda: Button.SILENCE in presses)
        buttons.close()

    return wire


@pytest.mark.parametrize(
    ("spans", "count"),
    [
        pytest.param([200, 500], 1, id="a clean press"),
        pytest.param([15, 500], 1, id="the shortest tap"),
        pytest.param([*BOUNCE, 80, *BOUNCE, 500], 1, id="bounce at both ends"),
        pytest.param([60, 150, 60, 150, 60, 500], 3, id="three quick presses"),
        pytest.param([300, 40, 300, 20, 300, 500], 1, id="a worn contact that is held"),
        pytest.param([0.1, 500, 2, 500], 0, id="spikes"),
        pytest.param(BOUNCE * 500, 0, id="chatter"),
        pytest.param([86_400_000], 1, id="it sticks for a day"),
    ],
)
def test_presses_are_counted_however_late_the_edges_are_read(wired, spans, count):
    with wired() as (work, presses):
        work(spans)
    assert presses.count(Button.RESULT) == count


@pytest.mark.parametrize(("spans", "count"), [([], 0), ([*BOUNCE, 500], 0), ([500, 100, 500], 1)])
def test_a_button_that_is_stuck_at_the_start_is_no_press_until_it_is_freed(wired, spans, count):
    with wired(stuck=True) as (work, presses):
        work(spans)
    assert presses.count(Button.RESULT) == count
