import os
import pwd
import shutil
import termios
import threading
import tty
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.cli.setup.doctor import checkup, listening
from controller.cli.setup.doctor.checkup import Machine
from controller.settings.config import Config
from drivers.simulated.dealer import Dealer
from drivers.simulated.hd44780 import Backpack

FRAMES = Dealer("angel-eye", 1).deal().data[:48]
SPEEDS = {getattr(termios, f"B{baud}"): baud for baud in listening.BAUDS}


def through_uart(data, sent_at, heard_at):
    """What an 8N1 receiver makes of a line that runs at another speed."""
    line = "".join(f"1{byte:08b}0"[::-1] for byte in data)
    bit, at, heard = sent_at / heard_at, 0, bytearray()
    while (start := line.find("0", at)) >= 0:
        levels = [line[int(start + (n + 0.5) * bit) :][:1] or "1" for n in range(1, 9)]
        heard.append(int("".join(reversed(levels)), 2))
        at = line.find("10", int(start + 9.5 * bit)) + 1 or len(line)
    return bytes(heard)


@contextmanager
def reader_sending(data, baud):
    master, slave = os.openpty()
    tty.setraw(slave)
    os.set_blocking(master, False)
    done = threading.Event()

    def send():
        while not done.wait(0.08):
            if listener := SPEEDS.get(termios.tcgetattr(master)[4]):
                os.write(master, through_uart(data, baud, listener))

    name, thread = os.ttyname(slave), threading.Thread(target=send)
    os.close(slave)
    thread.start()
    yield name
    done.set()
    thread.join()
    os.close(master)


@pytest.mark.parametrize(
    ("data", "baud", "seconds", "status", "line"),
    [
        (FRAMES, 4800, 60, 0, "ok reader Heard angel-eye at 4800 baud."),
        (FRAMES, 19200, 60, 1, "FAIL reader Heard angel-eye at 19200 baud. Set reader.baud = 19200."),
        (b"10H\r\n", 9600, 60, 1, 'FAIL reader Heard text at 9600 baud. Set reader.protocol = "text".'),
        (b"QS\r", 2400, 60, 1, 'Set reader.protocol = "text" and reader.baud = 2400.'),
        (b"\x024711\x03", 9600, 60, 1, r"the meaning of '\x024711\x03' in [reader.codes]"),
        (b"", 4800, 1, 1, "FAIL reader Nothing was heard."),
        (b"\xfe\x80\x00", 4800, 2, 1, "bytes came, but no message at 4800"),
    ],
    ids=["right", "faster", "text", "slow text", "own codes", "silence", "noise"],
)
def test_it_says_what_it_hears(tmp_path, monkeypatch, data, baud, seconds, status, line):
    monkeypatch.setattr(listening, "PAUSE_SECONDS", 0.02)
    with reader_sending(data, baud) as port:
        (tmp_path / "table.toml").write_text(f'reader.port = "{port}"\ngpio.backend = "mock"')
        arguments = ["doctor", "--config", str(tmp_path / "table.toml"), "--seconds", str(seconds)]
        monkeypatch.setattr(Machine, "service", lambda _: ())  # whether this machine is itself a table
        result = CliRunner().invoke(build("doctor"), arguments, catch_exceptions=False)
    assert line in " ".join(result.stdout.split())
    assert result.exit_code == status


@pytest.fixture
def pi(tmp_path):
    """Makes files in a stand-in for a Pi's root; `->` makes a link."""

    def make(*entries, **sections):
        for entry in entries:
            name, arrow, content = entry.partition(" -> " if " -> " in entry else " = ")
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(tmp_path / content) if arrow == " -> " else path.write_text(content)
        return Machine(Config.model_validate({"reader": {"port": "/dev/shoe"}} | sections), tmp_path)

    return make


def troubles(findings):
    return " | ".join(f"{verdict} {words}" for verdict, _, words in findings if verdict != "ok")


ADAPTER = ("dev/ttyUSB0", "dev/shoe -> dev/ttyUSB0")
UART = ("dev/ttyS0", "dev/serial0 -> dev/ttyS0")


@pytest.mark.parametrize(
    ("entries", "port", "said"),
    [
        (["dev/ttyACM0"], "/dev/shoe", "FAIL /dev/shoe is not there. Serial ports found: /dev/ttyACM0."),
        ([], "/dev/serial0", "do_serial_hw 0"),
        (ADAPTER, "/dev/ttyUSB0", "warn /dev/ttyUSB0 may come back under another name"),
        ([*ADAPTER, "dev/ttyUSB1"], "/dev/shoe", "FAIL /dev/shoe may be any of 2 adapters"),
        ([*UART, "sys/class/tty/console/active = tty1 ttyS0"], "/dev/serial0", "FAIL A login console"),
        (
            [*UART, "run/systemd/units/invocation:serial-getty@ttyS0.service"],
            "/dev/serial0",
            "do_serial_cons 1",
        ),
        (
            [*ADAPTER, "proc/71/comm = minicom", "proc/71/fd/3 -> dev/ttyUSB0"],
            "/dev/shoe",
            "'minicom' (pid 71)",
        ),
    ],
)
def test_trouble_with_the_port(pi, entries, port, said):
    assert said in troubles(pi(*entries, reader={"port": port}).port(table_running=False))


def test_the_running_table_may_hold_its_own_port(pi):
    machine = pi(*ADAPTER, "proc/71/comm = shoectl", "proc/71/fd/3 -> dev/ttyUSB0")
    assert [finding.verdict for finding in machine.port(table_running=True)] == ["ok"]


def test_permissions_are_the_services_and_not_the_askers(pi, tmp_path, monkeypatch):
    monkeypatch.setattr(pwd, "getpwnam", lambda _: SimpleNamespace(pw_uid=64_999, pw_gid=64_999))
    monkeypatch.setattr(os, "getgrouplist", lambda *_: [64_999])
    machine = pi(*ADAPTER, "etc/systemd/system/shoectl.service")
    (tmp_path / "dev/ttyUSB0").chmod(0o660)
    assert "FAIL /dev/shoe cannot be opened by shoectl" in troubles(machine.port(False))
    monkeypatch.setattr(os, "getgrouplist", lambda *_: [(tmp_path / "dev/ttyUSB0").stat().st_gid])
    assert troubles(pi().port(False)) == ""


def test_a_config_that_the_sandbox_would_defeat(pi):
    said = troubles(
        pi("etc/systemd/system/shoectl.service", reader={"port": "socket://192.0.2.1:1"}).service()
    )
    assert all(words in said for words in ("journal.path is", "control.socket is", "install` again"))


def test_buses_that_are_off_and_an_lcd_at_another_address(pi, monkeypatch):
    displays = {"digits": {"enabled": True}, "lcd": {"enabled": True}}
    said = troubles(pi(**displays).buses())
    assert ("do_spi 0" in said, "do_i2c 0" in said) == (True, True)
    monkeypatch.setattr(checkup, "header_bus", Backpack(0x3F, 16, 2).open)
    said = troubles(pi("dev/spidev0.0", "dev/i2c-1", **displays).buses())
    assert said == "FAIL No LCD answers at 0x27. Set lcd.address = 0x3f, which does."


@pytest.mark.parametrize(("megabytes", "verdict"), [(5, "FAIL"), (200, "warn"), (9000, "ok")])
def test_free_disk(pi, tmp_path, monkeypatch, megabytes, verdict):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=megabytes * 10**6))
    (finding,) = pi(journal={"path": Path(tmp_path, "journal.db")}).disk()
    assert (finding.verdict, f"{megabytes:,} MB" in finding.words) == (verdict, True)


def test_a_folder_is_no_journal(tmp_path):
    config = Config.model_validate({"journal": {"path": str(tmp_path)}}, context={"folder": tmp_path})
    ((verdict, _, words),) = Machine(config, tmp_path).disk()
    assert (verdict, "is a folder" in words) == ("FAIL", True)
