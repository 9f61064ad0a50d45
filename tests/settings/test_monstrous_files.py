"""Each file of settings is 3 GB of zeros, and its reader has 1 GB of memory."""

import resource
import subprocess
import sys

import pytest

from tests.rigs.processes import SHOECTL

BOARD = """
from controller.board.app import board_app
from controller.settings.board import Board
from controller.web.server import serving
from tests.rigs.visitor import Visitor
settings = Board(listen="127.0.0.1:0", feed_tokens=path)
with serving(board_app(settings, path.with_name("sock"), path.with_name("db")), settings) as url:
    assert Visitor(url).get("/api/feed", authorization="Bearer " + "t" * 16).status == 503
"""
UPLINK = """
from controller.floor.uplink import Uplink
from controller.settings.config import Config
Uplink(Config(), path.with_suffix(""), path.parent, None)
"""
PIT = """
from controller.web.signin import read_passes
assert read_passes(path) == {}
"""


def with_a_monster(path, *command):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    with path.open("wb") as file:
        file.truncate(3 * 2**30)  # sparse, so it takes no disk
    try:
        return subprocess.run(command, capture_output=True, text=True, preexec_fn=limit, timeout=60)
    finally:
        path.unlink()


@pytest.mark.parametrize("role", ["supervisor", "dealer"])
def test_a_roster_is_refused(tmp_path, role):
    supervisors = tmp_path / "supervisors.json"
    done = with_a_monster(tmp_path / f"{role}s.json", *SHOECTL, role, "list", "--file", supervisors)
    assert (done.returncode, "4,096 KB at most" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("program", "logs"),
    [(BOARD, "256 KB at most"), (UPLINK, "Sending every record again"), (PIT, "")],
    ids=["tokens", "bookmark", "sign-ins"],
)
def test_a_server_goes_on_without_the_file(tmp_path, program, logs):
    path = tmp_path / "monster.sent"
    program = f"import pathlib, sys\npath = pathlib.Path(sys.argv[1])\n{program}"
    done = with_a_monster(path, sys.executable, "-c", program, path)
    assert done.returncode == 0 and logs in done.stderr, done.stderr
