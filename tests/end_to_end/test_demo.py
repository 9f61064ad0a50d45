import os
import re
import signal
import subprocess

import pytest

from controller.cli.main import COMMANDS
from tests.rigs.processes import SHOECTL, shoectl


@pytest.mark.parametrize("protocol", ["text", "angel-eye"])
def test_with_no_terminal_it_prints_plain_lines_and_ends_with_a_summary(protocol):
    done = shoectl("demo", "--coups", 80, "--seed", 1, "--protocol", protocol)
    assert (done.returncode, done.stderr) == (0, "")
    assert "\x1b" not in done.stdout and "[overdraw]" in done.stdout and "/console" in done.stdout
    mistakes = re.search(r"Dealt 80 coups .* (\d+) wrong", done.stdout)[1]
    assert done.stdout.endswith(f"80 coups settled, 0 void, 0 held; {mistakes} misdeals.\n")


def test_on_a_terminal_it_draws_the_table_until_ctrl_c():
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24", "PYTHONUTF8": "1"}
    demo = subprocess.Popen([*SHOECTL, "demo", "--pace", "40"], stdout=theirs, stderr=theirs, env=environment)
    try:
        screen = b""
        while not all(word in screen for word in (b"WINS", "● Misdeal".encode(), b"Dealer's LCD")):
            screen += os.read(ours, 65536)
        demo.send_signal(signal.SIGINT)
        while b"The journal has" not in screen:
            screen += os.read(ours, 65536)
        assert demo.wait(30) == 0 and b"Traceback" not in screen
    finally:
        demo.kill()
        demo.wait()
        os.close(ours)
        os.close(theirs)


def test_help_lists_every_command():
    shown = shoectl("--help").stdout
    assert all(name in shown for name in COMMANDS)
