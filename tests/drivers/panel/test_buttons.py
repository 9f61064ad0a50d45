import threading
from contextlib import closing, contextmanager

import pytest
from gpiozero import InputDevice
from gpiozero.pins import mock

from controller.game.inputs import Button
from drivers.panel import buttons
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
    def wire(stuck=False, when_held=()):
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

        panel = Buttons(
            switches, lambda button: (presses.append(button), loop_is_free.wait()), dict(when_held)
        )
        factory.pin(13).drive_low()
        until(lambda: presses)  # the buttons' thread is now held up, as behind a full queue
        yield work, presses
        factory.pin(19).drive_low()
        loop_is_free.set()
        until(lambda: Button.SILENCE in presses)
        panel.close()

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


SHORT, LONG = Button.RESULT, Button.NEW_SHOE


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        pytest.param([200, 500], [SHORT], id="a tap"),
        pytest.param([1990, 500], [SHORT], id="not quite 2 s"),
        pytest.param([2010, 500], [LONG], id="just over 2 s"),
        pytest.param([86_400_000, 500], [LONG], id="it sticks for a day"),
        pytest.param([*BOUNCE, 3000, *BOUNCE, 500], [LONG], id="bounce at both ends"),
        pytest.param([900, 40, 900, 20, 900, 500], [LONG], id="a worn contact that is held"),
        pytest.param([2500, 40, 300, 500], [LONG], id="a worn contact after the 2 s"),
        pytest.param([1500, 150, 1500, 500], [SHORT, SHORT], id="two presses do not add up"),
        pytest.param([60, 150, 2500, 150, 60, 500], [SHORT, LONG, SHORT], id="one after another"),
        pytest.param([2, 3000], [], id="a spike"),
    ],
)
def test_a_press_is_short_or_long_and_never_both(wired, spans, expected):
    with wired(when_held={SHORT: LONG}) as (work, presses):
        work(spans)
    assert presses == [Button.CUT_CARD, *expected, Button.SILENCE]


def test_a_button_that_is_stuck_at_the_start_gives_neither_as_it_is_freed(wired):
    with wired(stuck=True, when_held={SHORT: LONG}) as (work, presses):
        work([500])
    assert presses == [Button.CUT_CARD, Button.SILENCE]


def test_a_long_press_is_reported_while_the_button_is_still_down(monkeypatch):
    monkeypatch.setattr(buttons, "HOLD_SECONDS", 0.05)
    switch, presses = InputDevice(5, pull_up=True, pin_factory=mock_factory()), []
    with closing(Buttons({SHORT: switch}, presses.append, {SHORT: LONG})):
        switch.pin.drive_low()
        assert until(lambda: presses) == [LONG]
