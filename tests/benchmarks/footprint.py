"""What the daemon costs its machine: memory, idle work, time to start, and bytes on the disk."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from drivers.readers.angel_eye import FRAME
from drivers.simulated.dealer import Dealer
from tests.rigs.processes import SHOECTL, until

LEAST_START = """
import os, socket, serial, gpiozero, pydantic
class Config(pydantic.BaseModel):
    port: str
Config(port="x")
socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b"READY=1", os.environ["NOTIFY_SOCKET"])
"""


def proc(pid, file, key):
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{key}:"))


def cpu_seconds(pid):
    return (
        sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9
    )


def play(rig, dealer, coups):
    for _ in range(coups):
        rig.send((deal := dealer.deal()).data)
    while (view := rig.status()["view"])["phase"] != "result" or (view["shoe"], view["coup"]) != deal.truth[
        :2
    ]:
        time.sleep(0.2)


def memory(rig, coups):
    """Resident MB after a hundredth of that many coups, flat out, and after all of them; and the peak."""
    dealer = Dealer("angel-eye", seed=12)
    play(rig, dealer, coups // 100)
    early = proc(rig.process.pid, "status", "VmRSS")
    play(rig, dealer, coups - coups // 100)
    return early / 1024, *(proc(rig.process.pid, "status", key) / 1024 for key in ("VmRSS", "VmHWM"))


def idle(rig, seconds):
    """Per cent of a core, and bytes written."""
    pid = rig.process.pid
    time.sleep(1)
    cpu, written = cpu_seconds(pid), proc(pid, "io", "wchar")
    time.sleep(seconds)
    return 100 * (cpu_seconds(pid) - cpu) / seconds, proc(pid, "io", "wchar") - written


def disk(rig, coups):
    """KB a coup with a commit for every frame, as at a table: stored, passed to write(), and dirtied in 4 KB pages."""
    dealer, pid = Dealer("angel-eye", seed=13), rig.process.pid
    before = [proc(pid, "io", key) for key in ("wchar", "write_bytes")]
    for _ in range(coups):
        for message in dealer.deal().messages:
            if FRAME.match(message.data):
                calls = proc(pid, "io", "syscw")
                rig.send(message.data)
                until(lambda calls=calls: proc(pid, "io", "syscw") > calls)
    after = [proc(pid, "io", key) for key in ("wchar", "write_bytes")]
    rig.stop()
    return rig.journal.stat().st_size / coups / 1024, *(
        (b - a) / coups / 1024 for a, b in zip(before, after, strict=True)
    )


def start_times(folder, configs, runs):
    """Median ms from exec to READY=1, taking turns: the least possible, then the daemon on each config."""
    commands = [[sys.executable, "-c", LEAST_START], *([*SHOECTL, "run", "-c", config] for config in configs)]
    times = [[] for _ in commands]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(folder / "notify"))
        systemd.settimeout(60)
        for _ in range(runs):
            for command, taken in zip(commands, times, strict=True):
                start = time.perf_counter()
                environment = os.environ | {"NOTIFY_SOCKET": str(folder / "notify")}
                with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
                    while systemd.recv(4096) != b"READY=1":
                        pass
                    taken.append(1000 * (time.perf_counter() - start))
                    process.terminate()
    return [median(taken) for taken in times]
