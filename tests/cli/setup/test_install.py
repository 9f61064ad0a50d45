import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.problem import Problem
from controller.technician.install import steps
from controller.technician.service import PROGRAM, shipped, within

pytestmark = pytest.mark.skipif(not shutil.which("systemd-sysusers"), reason="needs systemd-sysusers")


@pytest.fixture
def install(tmp_path):
    def run(*flags):
        arguments = ["install", "--root", str(tmp_path), *flags]
        result = CliRunner().invoke(build("install"), arguments, catch_exceptions=False)
        assert result.exit_code == 0
        return result

    return run


def contents(root):
    return {
        path: path.read_bytes() for path in root.rglob("*") if path.is_file() and "shadow" not in path.name
    }


def test_it_installs_every_unit_and_enables_only_the_daemon_and_its_backup(install, tmp_path):
    install()
    units = tmp_path / "etc/systemd/system"
    assert {u.name for u in units.glob("*.service")} == {u.name for u in shipped("systemd").glob("*.service")}
    assert {link.name for link in units.glob("*.wants/*")} == {"shoectl.service", "shoectl-backup.timer"}
    assert 'SYMLINK+="shoe"' in (tmp_path / "etc/udev/rules.d/70-shoectl.rules").read_text()
    assert (tmp_path / "etc/passwd").read_text().startswith("shoectl:")
    groups = [line.split(":") for line in (tmp_path / "etc/group").read_text().splitlines()]
    assert {group[0] for group in groups if group[3] == "shoectl"} == {"dialout", "gpio", "spi", "i2c"}


def test_an_upgrade_leaves_a_disabled_daemon_disabled(install, tmp_path):
    install()
    (link,) = tmp_path.glob("etc/systemd/system/*.wants/*.service")
    link.unlink()
    (tmp_path / "etc/systemd/system/shoectl.service").write_text("# an older release's")
    install()
    assert not link.is_symlink()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_the_system_log_outlives_a_reboot_though_the_image_keeps_it_in_memory(install, tmp_path):
    def storage():
        command = ["systemd-analyze", f"--root={tmp_path}", "cat-config", "systemd/journald.conf"]
        lines = subprocess.check_output(command, text=True).splitlines()
        return [line for line in lines if line.startswith("Storage=")][-1]

    for name in ("etc/systemd/journald.conf", "usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("[Journal]\nStorage=volatile\n")
    assert storage() == "Storage=volatile"
    install()
    assert storage() == "Storage=persistent"


def test_the_first_config_suits_the_sandbox_whatever_the_umask(install, tmp_path):
    before = os.umask(0o077)
    try:
        assert "cannot keep" not in install().stderr
    finally:
        os.umask(before)
    config = tmp_path / "etc/shoectl/table.toml"
    assert (config.stat().st_mode & 0o777, config.parent.stat().st_mode & 0o777) == (0o644, 0o755)


def test_the_units_run_the_program_where_it_lies_in_the_image(install, tmp_path, monkeypatch):
    monkeypatch.setattr(sysconfig, "get_path", lambda _: tmp_path / "srv/table/bin")
    install()
    assert (
        "ExecStart=/srv/table/bin/shoectl run"
        in (tmp_path / "etc/systemd/system/shoectl.service").read_text()
    )
    assert str((tmp_path / "usr/local/bin/shoectl").readlink()) == "/srv/table/bin/shoectl"


def test_a_dry_run_says_the_same_and_does_nothing(install, tmp_path):
    said = install("--dry-run").stdout
    assert list(tmp_path.iterdir()) == []
    assert install().stdout == said


def test_running_it_again_mends_a_unit_and_keeps_the_config(install, tmp_path):
    install()
    (tmp_path / "etc/shoectl/table.toml").write_text('table.id = "B07"')
    before = contents(tmp_path)
    (tmp_path / "etc/systemd/system/shoectl.service").write_text("older")
    result = install()
    assert contents(tmp_path) == before
    assert result.stdout.count("write ") == 1
    assert "journal.path is" in result.stderr


def test_the_network_is_open_only_while_the_reader_needs_it(install, tmp_path):
    install()
    drop_in = tmp_path / "etc/systemd/system/shoectl.service.d/network-reader.conf"
    for port, opened in [("socket://192.0.2.1:4001", True), ("/dev/shoe", False)]:
        (tmp_path / "etc/shoectl/table.toml").write_text(f'reader.port = "{port}"')
        install()
        assert drop_in.exists() is opened


def test_a_broken_config_stops_it_before_any_change(install, tmp_path):
    (tmp_path / "etc/shoectl").mkdir(parents=True)
    (tmp_path / "etc/shoectl/table.toml").write_text("lamps.tie = 99")
    before = contents(tmp_path)
    with pytest.raises(Problem, match=r"lamps\.tie"):
        install()
    assert contents(tmp_path) == before


def test_a_program_that_the_sandbox_would_hide_is_refused(monkeypatch):
    monkeypatch.setattr(sysconfig, "get_path", lambda _: "/home/tech/venv/bin")
    with pytest.raises(Problem, match="sandbox hides"):
        CliRunner().invoke(build("install"), ["install", "--dry-run"], catch_exceptions=False)


def configure(root, port):
    (root / "etc/shoectl").mkdir(parents=True, exist_ok=True)
    (root / "etc/shoectl/table.toml").write_text(f'reader = {{protocol = "text", port = "{port}"}}')


def plug(root, device, *links):
    (root / "dev" / device).parent.mkdir(parents=True, exist_ok=True)
    (root / "dev" / device).touch()
    for link in links:
        (root / "dev" / link).parent.mkdir(parents=True, exist_ok=True)
        (root / "dev" / link).symlink_to(root / "dev" / device)


def allowed(root):
    files = (path for path in root.glob("etc/systemd/system/**/*") if "shoectl.service" in str(path))
    text = "".join(path.read_text() for path in files if path.is_file() and not path.is_symlink())
    return set(re.findall(r"(?m)^DeviceAllow=char-(.*)", text))


def tie(root):
    return (root / "etc/udev/rules.d/71-shoectl-reader.rules").read_text().splitlines()[-1]


@pytest.mark.parametrize(
    ("port", "kind"),
    [("/dev/ttySC1", "ttySC rw"), ("/dev/rfcomm0", "rfcomm rw"), ("/dev/input/scanner", "input r")],
)
def test_the_sandbox_allows_a_ports_class_only_while_the_reader_is_on_it(install, tmp_path, port, kind):
    install()
    usual = allowed(tmp_path)
    configure(tmp_path, port)
    install()
    assert allowed(tmp_path) - usual == {kind}
    configure(tmp_path, "/dev/shoe")
    install()
    assert allowed(tmp_path) == usual


def test_the_shoe_stays_with_its_adapter_until_another_is_named(install, tmp_path):
    (tmp_path / "sys/bus/usb/devices/1-1").mkdir(parents=True)
    (tmp_path / "sys/bus/usb/devices/1-1/serial").write_text("A50285BI\n")
    plug(tmp_path, "ttyUSB0", "serial/by-id/usb-FTDI_A50285BI-if00", "serial/by-path/usb-0:1")
    install()
    assert (first := tie(tmp_path)).endswith(
        '"tty", SYMLINK=="serial/by-id/usb-FTDI_A50285BI-if00", SYMLINK+="shoe"'
    )
    plug(tmp_path, "ttyUSB1", "serial/by-id/usb-1a86_USB_Serial-if00", "serial/by-path/usb-0:2")
    (tmp_path / "dev/ttyUSB0").unlink()
    install()
    assert tie(tmp_path) == first
    install("--port", "/dev/ttyUSB1")  # it has no serial number, so its socket counts too
    assert 'usb-1a86_USB_Serial-if00", SYMLINK=="serial/by-path/usb-0:2", SYMLINK+="shoe"' in tie(tmp_path)


def test_the_service_gets_one_scanner_and_leaves_the_group_that_reads_every_keyboard(install, tmp_path):
    configure(tmp_path, "/dev/input/scanner")
    (tmp_path / "etc/group").write_text("input:x:102:pi,shoectl\n")
    for number, name in enumerate(("Keys", "Scan")):
        links = f"input/by-id/usb-{name}-event-kbd", f"input/by-path/xhci-usb-0:{number}-event-kbd"
        plug(tmp_path, f"input/event{number}", *links)
    said = install("--dry-run")
    assert "--delete shoectl input" in said.stdout
    assert "71-shoectl" not in said.stdout and "cannot read its scanner yet" in said.stderr
    (tmp_path / "etc/group").unlink()  # only root can run gpasswd on an image
    install("--port", "/dev/input/event1")
    assert "usb-Scan-event-kbd" in tie(tmp_path) and tie(tmp_path).endswith(
        '"input/scanner", OWNER="shoectl"'
    )


@pytest.mark.parametrize(
    "port", ["/dev/ttyUSB7", "/dev/serial/by-id/typo", "ttyUSB0", "socket://192.0.2.1:1"]
)
def test_a_port_that_is_not_plugged_in_is_refused_before_any_change(install, tmp_path, port):
    with pytest.raises(Problem, match="no USB adapter or scanner that is plugged in"):
        install("--port", port)
    assert contents(tmp_path) == {}


def test_the_program_is_never_replaced_by_a_link_to_itself(tmp_path):
    within(tmp_path, PROGRAM).parent.mkdir(parents=True)
    within(tmp_path, PROGRAM).symlink_to("/opt/elsewhere/shoectl")
    said = [words for words, _ in steps(tmp_path, PROGRAM, Path("/etc/shoectl/table.toml"), "")]
    assert not any(words.endswith(f"-> {PROGRAM}") for words in said)
