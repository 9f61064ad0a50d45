"""What docs/install.md promises when the adapter, the disk or the clock fails."""

import ctypes
import os
import resource
import signal
import socket
from datetime import datetime, timedelta

import pytest

from tests.rigs.processes import Rig, until
from tests.trials.replug import replug

PLAYER_WINS, BANKER_WINS = "9S 2H KD 3C END", "2S 9H 3D KC END"
FAULT = {"player": "off", "banker": "off", "tie": "off", "misdeal": "blink"}


def shows_only_a_fault(rig):
    view = rig.wait_view(fault="journal")["view"]
    return view["winner"] is None and FAULT.items() <= view["lamps"].items()


@pytest.mark.parametrize("protocol", ["angel-eye", "text"])
def test_replugging_leaks_nothing_and_every_gap_is_flagged(tmp_path, protocol):
    counts, _ = replug(tmp_path, protocol, times=6)
    assert (counts["replugs journalled"], counts["settled wrongly"]) == (6, 0)
    assert counts["gaps flagged"] == counts["gaps"] > 0


def test_a_full_disk_shows_no_winner_until_there_is_room_to_record_it(tmp_path):
    rig = Rig(tmp_path)
    rig.start = lambda: Rig.start(rig, traced=False)  # the limit below would stop the trace too
    with rig:
        rig.send(PLAYER_WINS)
        rig.wait_view(winner="player")
        _, hard = limits = resource.prlimit(rig.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(rig.process.pid, resource.RLIMIT_FSIZE, (0, hard))
        rig.send(BANKER_WINS)
        assert shows_only_a_fault(rig)

        resource.prlimit(rig.process.pid, resource.RLIMIT_FSIZE, limits)
        rig.wait_view(fault=None, winner="banker")
        assert [coup["winner"] for coup in rig.export("coup")] == ["player", "banker"]
        assert rig.cli("verify").returncode == 0


def test_a_journal_that_is_read_only_at_the_start_is_a_fault_until_it_is_writable(tmp_path):
    def bound_by_permissions():
        ctypes.CDLL(None).prctl(
            24, 1, 0, 0, 0
        )  # root gives up CAP_DAC_OVERRIDE; for others it fails, harmlessly

    with Rig(tmp_path) as rig:
        rig.stop()
        rig.journal.chmod(0o444)
        rig.start(wait=False, preexec_fn=bound_by_permissions)
        assert shows_only_a_fault(rig)

        rig.journal.chmod(0o644)
        rig.wait_view(fault=None)
        rig.press("clear")
        rig.send(BANKER_WINS)
        until(lambda: rig.winners_shown() == ["banker"])


JUMPING_CLOCK = """
import os, time
def time_ns(true=time.time_ns):
    return true() + int(os.readlink({link!r})) * 86400 * 10**9
time.time_ns, time.time = time_ns, lambda: time_ns() / 1e9
"""


def test_a_clock_that_jumps_a_year_in_mid_coup_changes_only_the_times(tmp_path):
    def jump(days):
        (tmp_path / "next").symlink_to(str(days))
        (tmp_path / "next").replace(tmp_path / "days")

    jump(0)
    (tmp_path / "sitecustomize.py").write_text(JUMPING_CLOCK.format(link=str(tmp_path / "days")))
    rig = Rig(tmp_path, more='[coup]\nclose = "timer"\nquiet_seconds = 0.05')
    rig.start = lambda: Rig.start(rig, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    with rig:
        for coup, days in enumerate((0, 365, -365), start=1):
            rig.send("9S 2H")
            rig.wait_view(coup=coup, banker=["2H"])
            jump(days)
            rig.send("KD 3C")
            rig.wait_view(coup=coup, winner="player")
        records = rig.export()
        assert [(record["type"], record["coup"]) for record in records] == [("coup", n) for n in (1, 2, 3)]
        first, *later = (datetime.fromisoformat(record["time"]) for record in records)
        assert [round((time - first) / timedelta(days=1)) for time in later] == [365, -365]
        assert rig.cli("verify").returncode == 0


def test_systemd_hears_ready_and_the_watchdog_and_a_coup_survives_a_restart(tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("")  # a free abstract address
        systemd.settimeout(30)
        notify = {"NOTIFY_SOCKET": "@" + systemd.getsockname()[1:].decode()}
        rig = Rig(tmp_path)
        rig.start = lambda: Rig.start(rig, env=os.environ | notify)
        with rig:
            assert systemd.recv(999) == b"READY=1"
            rig.send("9S 2H KD 3C")
            rig.wait_view(banker=["2H", "3C"])
            for _ in range(2):
                until(lambda: systemd.recv(999) == b"WATCHDOG=1")
            rig.stop(signal.SIGKILL)
            rig.start()
            rig.rule("accept", 1, 1, table_clear=True)
            rig.wait_view(coup=1, winner="player")
