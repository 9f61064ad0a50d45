import os
import shutil
import subprocess
import sysconfig

import pytest
from typer.testing import CliRunner

from controller.cli.main import build
from controller.cli.setup.install import shipped
from controller.problem import Problem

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


def test_it_installs_every_unit_and_enables_only_the_daemon(install, tmp_path):
    install()
    units = tmp_path / "etc/systemd/system"
    assert {u.name for u in units.glob("*.service")} == {u.name for u in shipped("systemd").glob("*.service")}
    assert [link.name for link in units.glob("*.wants/*")] == ["shoectl.service"]
    assert 'SYMLINK+="shoe"' in (tmp_path / "etc/udev/rules.d/70-shoectl.rules").read_text()
    assert (tmp_path / "etc/passwd").read_text().startswith("shoectl:")
    groups = [line.split(":") for line in (tmp_path / "etc/group").read_text().splitlines()]
    assert {group[0] for group in groups if group[3] == "shoectl"} == {
        "dialout",
        "gpio",
        "spi",
        "i2c",
        "input",
    }


def test_an_upgrade_leaves_a_disabled_daemon_disabled(install, tmp_path):
    install()
    (link,) = tmp_path.glob("etc/systemd/system/*.wants/*")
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
