"""Runs in the guest, as root: the simulated hardware, and a technician's shell. It imports nothing of shoectl.

Each line from the host is a JSON list of a method of `Bench` and its arguments, and gets one line back.
"""

import fcntl
import json
import os
import re
import socket
import struct
import subprocess
import time
import traceback
import tty
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

SIMULATOR = Path("/sys/kernel/config/gpio-sim/board")
UI_DEV_CREATE, UI_DEV_SETUP, UI_SET_EVBIT, UI_SET_KEYBIT = 0x5501, 0x405C5503, 0x40045564, 0x40045565
EV_KEY, BUS_USB = 1, 3
PATH = "/usr/local/bin:/usr/sbin:/usr/bin"
OUTPUT = Path("/run/bench.out")
TRACING = Path("/sys/kernel/tracing")


class Bench:
    def watch(self, pins, seconds):
        """Which of these pins are high, at first and after each change."""
        seen, end = [], time.monotonic() + seconds
        while True:
            if seen[-1:] != [high := self.high(pins)]:
                seen.append(high)
            if time.monotonic() >= end:
                return seen
            time.sleep(0.05)

    def time_change(self, script, pins, seconds):
        """How long after the script one of these pins changes. None if they all stay as they were."""
        before = self.high(pins)
        subprocess.run(["bash", "-ec", script], check=True)
        began = time.monotonic()
        while (passed := time.monotonic() - began) < seconds:
            if self.high(pins) != before:
                return passed
            time.sleep(0.1)
        return None

    def share_of_core(self, pid, seconds):
        def used():
            return sum(
                int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}").glob("task/*/schedstat")
            )

        before = used()
        time.sleep(seconds)
        return (used() - before) / 1e9 / seconds

    def send(self, port, text):
        Path(port).write_text(text)

    def start(self, script, typed):
        """As the technician, in the repository's folder. The first line that fails ends it."""
        with OUTPUT.open("w") as output:
            self._shell = subprocess.Popen(
                ["bash", "-ec", script if self.USER == "pi" else f'sudo() {{ "$@"; }}\n{script}'],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                user=self.USER,
                group=self.USER,
                extra_groups=["adm"],  # as on a Pi, to read the system log
                cwd="/media/supplies/shoectl",
                env={"PATH": PATH, "HOME": f"/home/{self.USER}", "USER": self.USER, "LANG": "C.UTF-8"},
            )
        with self._shell.stdin as keyboard:
            keyboard.write(typed.encode())

    def finish(self, seconds):
        """The exit code, if it ends in that time, and what it has printed."""
        end = time.monotonic() + seconds
        while self._shell.poll() is None and time.monotonic() < end:
            time.sleep(0.05)
        return self._shell.returncode, OUTPUT.read_text(errors="replace")

    def status(self):
        with socket.socket(socket.AF_UNIX) as table:
            if table.connect_ex("/run/shoectl/table.sock"):
                return None
            table.sendall(b'{"command": "status"}\n')
            return json.loads(table.makefile().readline() or "null")

    def http(self, port, path, body=None, cookie=""):
        """The answer and its cookie, or nothing while the server is not up."""
        server = HTTPConnection("127.0.0.1", port)
        headers = {"Content-Type": "application/json", "Cookie": cookie}
        try:
            server.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        except ConnectionRefusedError:
            return None
        answer = server.getresponse()
        return {"json": json.load(answer), "cookie": answer.getheader("Set-Cookie", "").partition(";")[0]}

    def sleep(self, seconds):
        time.sleep(seconds)


class Pc(Bench):
    """With gpio-sim for a Pi 5's header."""

    USER = "pi"

    def __init__(self, header):
        modules = ("configfs", "pi5", "gpio-sim", "uinput", "virtio_console")
        subprocess.run(["modprobe", "-a", *modules], check=True)
        self.fit_chips(header)
        subprocess.run(["udevadm", "settle"], check=True)
        self.port = os.open("/dev/virtio-ports/bench", os.O_RDWR)

    def high(self, pins):
        return [pin for pin in pins if (self._header / f"sim_gpio{pin}/value").read_text() == "1\n"]

    def fit_chips(self, header):
        """The header is gpiochipHEADER, and every lower number is some other chip."""
        if SIMULATOR.exists():
            (SIMULATOR / "live").write_text("0")
            for folder in (*SIMULATOR.glob("bank*"), SIMULATOR):
                folder.rmdir()
        for number in range(header + 1):
            bank = SIMULATOR / f"bank{number}"
            bank.mkdir(parents=True)
            (bank / "label").write_text("pinctrl-rp1" if number == header else f"gpio-brcmstb@{number}")
            (bank / "num_lines").write_text("54" if number == header else "28")
        (SIMULATOR / "live").write_text("1")
        device, chip = (SIMULATOR / "dev_name").read_text().strip(), (bank / "chip_name").read_text().strip()
        assert chip == f"gpiochip{header}", chip
        self._header = Path("/sys/devices/platform", device, chip)

    def press(self, pin, seconds=0.2):
        pull = self._header / f"sim_gpio{pin}/pull"
        assert pull.read_text() == "pull-up\n", f"nothing has pulled GPIO{pin} up"
        for level, lasting in (("pull-down", seconds), ("pull-up", 0.2)):
            pull.write_text(level)
            time.sleep(lasting)

    def plug_uinput(self, name):
        self._scanner = os.open("/dev/uinput", os.O_WRONLY)
        fcntl.ioctl(self._scanner, UI_SET_EVBIT, EV_KEY)
        for key in range(1, 128):
            fcntl.ioctl(self._scanner, UI_SET_KEYBIT, key)
        fcntl.ioctl(self._scanner, UI_DEV_SETUP, struct.pack("4H80sI", BUS_USB, 1, 1, 1, name.encode(), 0))
        fcntl.ioctl(self._scanner, UI_DEV_CREATE)

    def fit_lcd(self, address):
        """A chip that takes anything, on a bus whose writes the kernel traces."""
        subprocess.run(["modprobe", "i2c-stub", f"chip_addr={address}"], check=True)
        subprocess.run(["sh", "-ec", "modprobe i2c-dev; udevadm settle"], check=True)
        # The PC's own SMBus is bus 0, so this one has the number of a Pi's header.
        assert "stub" in Path("/sys/bus/i2c/devices/i2c-1/name").read_text()
        (TRACING / "events/smbus/smbus_write/enable").write_text("1")
        self._trace = os.open(TRACING / "trace_pipe", os.O_RDONLY | os.O_NONBLOCK)

    def i2c_bytes(self):
        """What has been written since it was last asked. A block's first byte is its length, which is not sent."""
        traced = ""
        with suppress(BlockingIOError):
            while more := os.read(self._trace, 4096):
                traced += more.decode()
        writes = re.findall(r"c=(\w+) .*\[(.*)\]", traced)
        return [int(byte, 16) for first, block in writes for byte in (first, *block.split("-")[1:])]


class Pi3(Bench):
    USER = "root"  # it has no sudo

    def __init__(self):
        self.port = os.open("/dev/ttyS1", os.O_RDWR | os.O_NOCTTY)
        tty.setraw(self.port)
        (self._pins,) = Path("/sys/kernel/debug/pinctrl").glob("*gpio*/pins")

    def high(self, pins):
        high = re.findall(r"\(gpio(\d+)\).* in hi", self._pins.read_text())
        return [pin for pin in pins if str(pin) in high]

    def plug_pty(self, link):
        near, far = os.openpty()
        tty.setraw(far)
        Path(os.ttyname(far)).chmod(0o666)
        Path(link).symlink_to(os.ttyname(far))
        self._pty = near

    def send(self, _port, text):
        os.write(self._pty, text.encode())


def main():
    header = re.search(r"header=(\d+)", Path("/proc/cmdline").read_text())
    bench = Pc(int(header[1])) if header else Pi3()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.sendto(b"READY=1", os.environ.pop("NOTIFY_SOCKET"))
    with os.fdopen(bench.port) as requests, os.fdopen(bench.port, "w", closefd=False) as answers:
        print(json.dumps({"return": "ready"}), file=answers, flush=True)
        for line in requests:
            method, *arguments = json.loads(line)
            try:
                answer = {"return": getattr(bench, method)(*arguments)}
            except Exception:
                answer = {"error": traceback.format_exc()}
            print(json.dumps(answer), file=answers, flush=True)


main()
