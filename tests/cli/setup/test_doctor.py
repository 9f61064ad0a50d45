import os
import pwd
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.journal import upkeep
from controller.settings.config import Config
from controller.technician import access
from controller.technician.doctor import checkup, listening
from controller.technician.doctor.checkup import Machine
from controller.technician.service import shipped
from drivers.readers import ports
from drivers.simulated.dealer import Dealer
from drivers.simulated.hd44780 import Backpack
from tests.rigs.in_process import call
from tests.rigs.uart import Line

FRAMES = Dealer("angel-eye", 1).deal().data[:48]


@contextmanager
def reader_sending(data, baud):
    line, done = Line(baud), threading.Event()

    def send():
        while not done.wait(0.08):
            line.send(data)

    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield line.path
    finally:
        done.set()
        thread.join()
        line.close()


@pytest.mark.parametrize(
    ("data", "baud", "seconds", "status", "line"),
    [
        (FRAMES, 4800, 60, 0, "ok reader Heard angel-eye at 4800 baud, no parity."),
        (FRAMES, 19200, 60, 1, '[reader] protocol = "angel-eye" port = "PORT" baud = 19200'),
        (
            b"10H\r\nAS\r\nKD\r\nEND\r\n",
            9600,
            60,
            1,
            "Heard text at 9600 baud, no parity, lines that end in CR LF.",
        ),
        (b"QS\r2H\rKD\rEND\r", 2400, 60, 1, '[reader] protocol = "text" port = "PORT" baud = 2400'),
        (b"\x024711\x03\x024712\x03" * 4, 9600, 60, 1, "FAIL codes '4711' is not a known card."),
        (b"", 4800, 1, 1, "FAIL reader Nothing was heard."),
        (b"\xfe\x80\x00", 4800, 1, 1, "bytes came, but no card. Each card tests one of 8 speeds"),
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
    assert line in " ".join(result.stdout.replace(port, "PORT").split())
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


def troubles(*findings):
    return " | ".join(f"{verdict} {words}" for verdict, _, words, _ in findings if verdict != "ok")


@pytest.mark.parametrize(
    ("controllers", "said"),
    [
        ("cpuset cpu io pids", "add cgroup_enable=memory"),
        ("cpuset cpu io memory pids", "The kernel enforces"),
    ],
)
def test_it_says_whether_a_memory_limit_would_hold(pi, controllers, said):
    finding = pi(f"sys/fs/cgroup/cgroup.controllers = {controllers}").memory()
    assert said in finding.words and "limits of the board and the uplink" in finding.words
    limited = [unit.stem for unit in shipped("systemd").glob("*.service") if "MemoryMax=" in unit.read_text()]
    assert sorted(limited) == ["shoectl-board", "shoectl-uplink"]


ADAPTER = ("dev/ttyUSB0", "dev/shoe -> dev/ttyUSB0")
KEYBOARD = ("dev/input/event3", "dev/input/by-id/usb-Scan-event-kbd -> dev/input/event3")
UART = ("dev/ttyS0", "dev/serial0 -> dev/ttyS0")


@pytest.mark.parametrize(
    ("entries", "port", "said"),
    [
        (["dev/ttyACM0"], "/dev/shoe", "FAIL /dev/shoe is not there. Serial ports found: /dev/ttyACM0."),
        (KEYBOARD, "/dev/shoe", "Keyboards: /dev/input/by-id/usb-Scan-event-kbd. Plug"),
        (KEYBOARD, "/dev/input/event3", "warn /dev/input/event3 may come back under another name"),
        (
            KEYBOARD,
            "/dev/input/scanner",
            "none. Keyboards: /dev/input/by-id/usb-Scan-event-kbd.",
        ),
        (["dev/hidraw0"], "/dev/hidraw0", "FAIL /dev/hidraw0 is not a serial port or a keyboard"),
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
    assert said in troubles(pi(*entries, reader={"protocol": "text", "port": port}).port(table_running=False))


def test_the_running_table_may_hold_its_own_port(pi):
    machine = pi(*ADAPTER, "proc/71/comm = shoectl", "proc/71/fd/3 -> dev/ttyUSB0")
    assert machine.port(table_running=True).verdict == "ok"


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
        *pi("etc/systemd/system/shoectl.service", reader={"port": "socket://192.0.2.1:1"}).service()
    )
    assert all(
        words in said for words in ("journal.path is", "control.socket is", "run `sudo shoectl install`")
    )


@pytest.mark.parametrize("port", ["/dev/ttySC0", "/dev/rfcomm0", "/dev/input/scanner"])
def test_a_port_that_the_sandbox_blocks_fails_until_install_has_allowed_it(pi, tmp_path, port):
    machine = pi("etc/systemd/system/shoectl.service", reader={"protocol": "text", "port": port})
    assert f"FAIL It is not set up for {port}" in troubles(*machine.service())
    pi(*(f"{path.relative_to('/')} = {text}" for path, text in access.changes(tmp_path, port).items()))
    assert "not set up" not in troubles(*machine.service())


def test_it_says_how_to_tie_the_shoe_to_one_of_two_adapters(pi, tmp_path):
    spare = ("dev/ttyUSB1", "dev/serial/by-path/usb-0:2 -> dev/ttyUSB1", "etc/systemd/system/shoectl.service")
    machine = pi(*ADAPTER, *spare, reader={"port": "/dev/ttyUSB1"})
    assert "`sudo shoectl install --port /dev/ttyUSB1`" in troubles(*machine.service())
    tied = pi(f"{access.RULE.relative_to('/')} = {access.tie_for(tmp_path, '/dev/ttyUSB1').rule}")
    assert "may be any" not in troubles(tied.port(table_running=False))


def test_the_overlay_file_system_is_refused(pi):
    machine = pi("etc/systemd/system/shoectl.service", "proc/cmdline = overlayroot=tmpfs rootwait")
    assert "disable_overlayfs" in troubles(*machine.service())
    assert (
        f"AssertKernelCommandLine=!{checkup.OVERLAY}\n"
        in (shipped("systemd") / "shoectl.service").read_text()
    )


def test_buses_that_are_off_and_an_lcd_at_another_address(pi, monkeypatch):
    displays = {"digits": {"enabled": True}, "lcd": {"enabled": True}}
    said = troubles(*pi(**displays).buses())
    assert ("do_spi 0" in said, "do_i2c 0" in said) == (True, True)
    monkeypatch.setattr(checkup, "header_bus", Backpack(0x3F, 16, 2).open)
    said = troubles(*pi("dev/spidev0.0", "dev/i2c-1", **displays).buses())
    assert said == "FAIL No LCD answers at 0x27. Set lcd.address = 0x3f, which does."


@pytest.mark.parametrize(("megabytes", "verdict"), [(5, "FAIL"), (200, "warn"), (9000, "ok")])
def test_free_disk(pi, tmp_path, monkeypatch, megabytes, verdict):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=megabytes * 10**6))
    finding = pi(journal={"path": Path(tmp_path, "journal.db")}).disk()
    assert (finding.verdict, f"{megabytes:,} MB" in finding.words) == (verdict, True)


def test_a_codes_file_that_is_missing_or_short(pi, tmp_path):
    path = tmp_path / "cards.csv"
    reader = {"codes_file": str(path)}
    assert "shoectl learn" in troubles(pi(reader=reader).codes_file(path))
    assert "no code for 2S 3S" in troubles(
        pi("cards.csv = code,card\n101,AS", reader=reader).codes_file(path)
    )


def test_a_table_with_no_reader_has_no_port(tmp_path):
    (tmp_path / "table.toml").write_text('reader.protocol = "hand"\ngpio.backend = "mock"')
    subjects = [line.split()[1] for line in call("doctor", "-c", tmp_path / "table.toml").stdout.splitlines()]
    assert "reader" in subjects and "port" not in subjects


def test_a_folder_is_no_journal(tmp_path):
    config = Config.model_validate({"journal": {"path": str(tmp_path)}}, context={"folder": tmp_path})
    verdict, _, words, _ = Machine(config, tmp_path).disk()
    assert (verdict, "is a folder" in words) == ("FAIL", True)


def test_a_port_that_refuses_a_speed_is_a_finding(tmp_path, monkeypatch):
    def refuse(_, baud):
        raise ValueError(f"remote rejected {baud}")

    monkeypatch.setattr(ports._SerialPort, "set_baud", refuse)
    with reader_sending(b"\xfe\x80\x00", 4800) as port:
        (tmp_path / "table.toml").write_text(f'reader.port = "{port}"\ngpio.backend = "mock"')
        done = call("doctor", "-c", tmp_path / "table.toml")
    assert "FAIL  reader" in done.stdout and "remote rejected 9600" in done.stdout


def test_a_disk_that_is_nearly_full_is_reported_once(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**8))
    monkeypatch.setattr(upkeep, "room_for", lambda _: 10**8)
    (tmp_path / "journal.db").touch()
    (tmp_path / "table.toml").write_text('reader.protocol = "hand"\ngpio.backend = "mock"')
    assert call("doctor", "-c", tmp_path / "table.toml").stdout.count("warn  disk") == 1
