"""A table loop that has stopped. The watchdog's ticks are hurried."""

import re
import threading
from contextlib import closing
from pathlib import Path

import pytest

from controller.cli.shared.assembly import assemble
from controller.daemon import loop, notify
from controller.daemon.inbox import Inbox
from controller.game.view.picture import Lamps, Light, View
from controller.settings.config import Config
from tests.rigs.processes import until

UNIT = (Path(__file__).parents[2] / "systemd/shoectl.service").read_text()


@pytest.fixture
def told(monkeypatch):
    """What systemd has heard."""
    messages = []
    monkeypatch.setattr(notify.Notifier, "send", lambda _, message: messages.append(message))
    monkeypatch.setattr(notify, "TICK_SECONDS", 0.01)
    monkeypatch.setattr(loop, "TICK_MS", 1)
    return messages


def test_a_frozen_process_or_loop_leaves_a_second_to_darken_the_lamps_within_5_s():
    watchdog = int(re.search(r"(?m)^WatchdogSec=(\d+)$", UNIT)[1])
    abort = int(re.search(r"(?m)^TimeoutAbortSec=(\d+)ms$", UNIT)[1]) / 1000
    assert 3 * notify.TICK_SECONDS <= watchdog <= 4 - abort
    assert notify.STUCK_TICKS * notify.TICK_SECONDS <= 4


def test_a_loop_that_waits_shows_no_winner_and_is_not_killed_and_then_goes_on(tmp_path, told, monkeypatch):
    monkeypatch.setattr(notify, "HOPELESS_TICKS", 10**6)
    sections = {"gpio": {"backend": "mock"}, "reader": {"protocol": "hand"}, "digits": {"enabled": True}}
    sections |= {"journal": {"path": "journal.db"}, "control": {"socket": "table.sock"}}
    inbox, assembled, waiting, disk_is_back = Inbox(), [], threading.Event(), threading.Event()
    monkeypatch.setattr(loop.Loop, "turn", lambda *_: (waiting.set(), disk_is_back.wait()))

    def run():
        with assemble(Config.model_validate(sections, context={"folder": tmp_path}), inbox) as daemon:
            daemon.panel.lamps.show(Lamps(player=Light.ON, buzzer=Light.ON))
            daemon.panel.displays[0].show(View(coup=14, player_total=7, banker_total=5))
            assembled.append(daemon.panel)
            daemon.run()

    table = threading.Thread(target=run)
    table.start()
    try:
        assert waiting.wait(30)
        (panel,) = assembled
        player, misdeal, digits = panel.factory.pin(17), panel.factory.pin(25), panel.chips["digits"]
        until(lambda: not player.state and misdeal.state and digits.lines == ("--------",))
        told.clear()
        until(lambda: told.count("WATCHDOG=1") > 3 * notify.STUCK_TICKS)
        assert not player.state
        disk_is_back.set()
        until(lambda: player.state and not misdeal.state and digits.lines == ("P7 b5 14",))
    finally:
        disk_is_back.set()
        inbox.close()
        table.join()


def test_a_loop_that_never_comes_back_is_left_for_systemd_to_kill(told, monkeypatch):
    monkeypatch.setattr(notify, "HOPELESS_TICKS", 8)
    with closing(notify.Watchdog(lambda stuck: None)) as watchdog:
        until(lambda: watchdog._missed > 12)
    assert told == ["WATCHDOG=1"] * 7
