"""However a command ends, it says at most one plain line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rigs.journal import PLAYER, Journalled
from tests.rigs.processes import SHOECTL, shoectl

BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
COMMANDS = [["wiring"], ["odds"], ["simulate", "--coups", "300", "--output", "-"]]


def run(command, stdout):
    done = subprocess.run(
        [*SHOECTL, *command], stdout=stdout, stderr=subprocess.PIPE, env=BUFFERED, text=True
    )
    assert "Exception ignored" not in done.stderr and "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize("command", COMMANDS)
def test_a_closed_pipe_ends_it_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        assert run(command, pipe).returncode == 141


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_is_named(command):
    with Path("/dev/full").open("wb") as full:
        done = run(command, full)
    assert (done.returncode, "No space left" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("closed", "command", "status"),
    [(0, "deal", 2), (0, "supervisor add S-104", 2), (1, "export", 0), (2, "verify", 0)],
)
def test_a_stream_that_the_caller_has_closed_is_an_empty_one(tmp_path, closed, command, status):
    with Journalled(tmp_path / "journal.db") as table:
        table.deal(PLAYER)
    done = shoectl(*command.split(), cwd=tmp_path, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)


def test_ctrl_c_during_the_imports_gives_no_traceback():
    press = "import sys\ndef press(event, args):\n if event == 'import' and args[0] == 'typer': raise KeyboardInterrupt"
    program = f"{press}\nsys.addaudithook(press)\n{SHOECTL[-1]}"
    done = subprocess.run([sys.executable, "-c", program, "odds"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")
