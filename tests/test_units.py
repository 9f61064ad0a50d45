"""The shipped units, as systemd itself judges them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SYSTEMD = Path(__file__).parents[1] / "systemd"
UNITS = sorted(path.name for path in SYSTEMD.glob("*.service"))

pytestmark = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")


def analyze(*arguments):
    return subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)


@pytest.fixture
def units(tmp_path):
    for name in UNITS:
        text = (SYSTEMD / name).read_text()
        (tmp_path / name).write_text(re.sub(r"/opt/shoectl/bin/[\w-]+", sys.executable, text))
    return tmp_path


def exposure(unit):
    verdict = analyze("security", "--offline=true", unit).stdout.splitlines()[-1]
    return float(verdict.partition(": ")[2].split()[0])


@pytest.mark.parametrize("name", UNITS)
def test_each_unit_verifies_and_is_sandboxed(units, name):
    verified = analyze("verify", units / name)
    assert (verified.returncode, verified.stderr) == (0, "")
    assert exposure(units / name) <= (1.0 if name == "shoectl.service" else 2.0)


def test_a_network_reader_opens_the_network_and_little_else(units):
    (units / "shoectl.service.d").mkdir()
    shutil.copy(SYSTEMD / "network-reader.conf", units / "shoectl.service.d")
    assert analyze("verify", units / "shoectl.service").stderr == ""
    assert 1.0 < exposure(units / "shoectl.service") <= 2.0
