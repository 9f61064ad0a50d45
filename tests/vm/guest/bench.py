"""Runs in the guest, as root: the simulated hardware, and a technician's shell. It imports nothing of shoectl.

Each line from the host is a JSON list of a method of `Bench` and its arguments, and gets one line back.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import time
import traceback
from http.client import HTTPConnection
from pathlib import Path

SIMULATOR = Path("/sys/kernel/config/gpio-sim/board")
UI_DEV_CREATE, UI_DEV_SETUP, UI_SET_EVBIT, UI_SET_KEYBIT = 0x5501, 0x405C5503, 0x40045564, 0x40045565
EV_SYN, EV_KEY, BUS_USB, ENTER, SHIFT = 0, 1, 3, 28, 42
ROWS = {2: "1234567890", 16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM"}
KEYS = {key: first + n for first, row in ROWS.items() for n, key in enumerate(row)}
OUTPUT = Path("/run/bench.out")


class Bench:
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

    def watch(self, pins, seconds):
        """Which of these pins are high, at first and after each change."""
        seen, end = [], time.monotonic() + seconds
        while True:
            high = [pin for pin in pins if (self._header / f"sim_gpio{pin}/value").read_text() == "1\n"]
            if seen[-1:] != [high]:
                seen.append(high)
            if time.monotonic() >= end:
                return seen
            time.sleep(0.05)

    def press(self, pin):
        pull = self._header / f"sim_gpio{pin}/pull"
        assert pull.read_text() == "pull-up\n", f"nothing has pulled GPIO{pin} up"
        for level in ("pull-down", "pull-up"):
            pull.write_text(level)
            time.sleep(0.2)

    def plug_uinput(self, name):
        self._scanner = os.open("/dev/uinput", os.O_WRONLY)
        fcntl.ioctl(self._scanner, UI_SET_EVBIT, EV_KEY)
        for key in range(1, 128):
            fcntl.ioctl(self._scanner, UI_SET_KEYBIT, key)
        fcntl.ioctl(self._scanner, UI_DEV_SETUP, struct.pack("4H80sI", BUS_USB, 1, 1, 1, name.encode(), 0))
        fcntl.ioctl(self._scanner, UI_DEV_CREATE)

    def type_uinput(self, text):
        for keys in [*([SHIFT] * key.isalpha() + [KEYS[key]] for key in text), [ENTER]]:
            for key, down in [(key, 1) for key in keys] + [(key, 0) for key in reversed(keys)]:
                events = ((EV_KEY, key, down), (EV_SYN, 0, 0))
                os.write(self._scanner, b"".join(struct.pack("LLHHi", 0, 0, *event) for event in events))
                time.sleep(0.002)

    def start(self, script, typed):
        """As the user pi, in the repository's folder. The first line that fails ends it."""
        with OUTPUT.open("w") as output:
            self._shell = subprocess.Popen(
                ["bash", "-ec", script],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                user="pi",
                group="pi",
                extra_groups=["adm"],  # as on a Pi, to read the system log
                cwd="/media/supplies/shoectl",
                env={"PATH": "/usr/local/bin:/usr/bin", "HOME": "/home/pi", "USER": "pi", "LANG": "C.UTF-8"},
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


def main():
    subprocess.run(["modprobe", "-a", "configfs", "pi5", "gpio-sim", "uinput", "virtio_console"], check=True)
    bench = Bench()
    bench.fit_chips(int(Path("/proc/cmdline").read_text().partition("header=")[2].split()[0]))
    subprocess.run(["udevadm", "settle"], check=True)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.sendto(b"READY=1", os.environ.pop("NOTIFY_SOCKET"))
    port = os.open("/dev/virtio-ports/bench", os.O_RDWR)
    with os.fdopen(port) as requests, os.fdopen(port, "w", closefd=False) as answers:
        for line in requests:
            method, *arguments = json.loads(line)
            try:
                answer = {"return": getattr(bench, method)(*arguments)}
            except Exception:
                answer = {"error": traceback.format_exc()}
            print(json.dumps(answer), file=answers, flush=True)


main()
