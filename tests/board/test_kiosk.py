"""The manual's kiosk unit, as far as it can run without a screen."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from tests.manual import DOCS
from tests.rigs.browser import QUIET


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_browser_starts_on_a_profile_that_the_pi_locked_under_its_former_name(tmp_path):
    profile = tmp_path / ".config/chromium"
    profile.mkdir(parents=True)
    (profile / "SingletonLock").symlink_to("former-name-1234")
    home = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    for line in re.findall(r"(?m)^ExecStartPre=(?!curl)(.*)", (DOCS / "board.md").read_text()):
        subprocess.run(shlex.split(line), env=home, check=True)
    browser = ["chromium", "--headless", "--no-sandbox", *QUIET, f"--user-data-dir={profile}"]
    ran = subprocess.run(
        [*browser, "--dump-dom", "data:,scoreboard"], env=home, capture_output=True, text=True
    )
    assert "scoreboard" in ran.stdout, ran.stderr
