import json
import select
import stat
from contextlib import ExitStack

import pytest

from controller.daemon.client import connect
from controller.daemon.control import MOST_CLIENTS, MOST_WATCHERS, control_socket
from controller.daemon.inbox import Inbox
from controller.daemon.signature import Enrolled
from controller.daemon.status import StatusBoard
from tests.rigs.processes import Rig

NOBODY = Enrolled(find=lambda name: name, check=lambda name, pin: None)
RULING = {"command": "rule", "action": "void", "shoe": 1, "coup": 9, "by": "S-104", "reason": "video"}


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    deep = tmp_path_factory.mktemp("d" * 25) / ("e" * 110)  # longer than a socket address may be
    deep.mkdir()
    with Rig(deep) as rig:
        yield rig


@pytest.mark.parametrize(
    ("line", "says"),
    [
        (b"\xff\xfe", "one JSON object a line"),
        (b"[" * 5000, "one JSON object a line"),
        ({"command": "reboot"}, "status, watch, rule, stake, limits, duty, deal or press"),
        (RULING | {"by": " "}, "by: is empty"),
        (RULING | {"reason": "\x1b[2J"}, "reason: holds a control character"),
        (RULING | {"reason": "x" * 501}, "at most 500"),
        (RULING | {"coup": 10**30}, "coup: "),
        (RULING | {"card": "1X"}, "is not a card"),
        (RULING | {"past": []}, "past: Extra"),
        (RULING, "There is no shoe 1 coup 9"),
        ({"command": "stake", "bets": [{"box": 1, "wager": "tie", "stake": 1.5}]}, "bets.0.stake"),
        ({"command": "duty"}, "Give the dealer"),
    ],
    ids=range(12),
)
def test_a_bad_command_gets_its_reason_and_changes_nothing(rig, line, says):
    with connect(rig.socket) as client, client.makefile("rb") as answers:
        client.sendall(
            (line if isinstance(line, bytes) else json.dumps(line).encode()) + b'\n{"command":"status"}\n'
        )
        assert says in json.loads(answers.readline())["error"]
        assert json.loads(answers.readline())["health"]["seq"] == rig.entries()[-1].seq
    assert not [entry for entry in rig.entries() if entry.rules_on]


def test_an_endless_line_is_refused(rig):
    with connect(rig.socket) as client:
        client.sendall(b"x" * 20_000)
        assert b"bytes at most" in client.recv(1000)


def test_a_watcher_hears_each_change(rig):
    with connect(rig.socket) as client, client.makefile("rb") as lines:
        client.sendall(b'{"command":"watch"}\n')
        assert json.loads(lines.readline())["staff"]["pack"] == ""
        rig.ask("duty", pack="K-17")
        assert any(json.loads(lines.readline())["staff"]["pack"] == "K-17" for _ in range(50))


def test_a_watcher_hears_nothing_while_the_loop_is_stuck(tmp_path, monkeypatch):
    monkeypatch.setattr("controller.daemon.inbox.STUCK_SECONDS", 0)
    inbox, path = Inbox(), tmp_path / "table.sock"
    inbox.take(0)  # and the loop does not come back
    with control_socket(path, inbox, StatusBoard("B07", ()), NOBODY), connect(path) as client:
        client.sendall(b'{"command":"watch"}\n')
        assert not select.select([client], [], [], 0.3)[0]
        monkeypatch.setattr("controller.daemon.inbox.STUCK_SECONDS", 600)
        assert client.recv(10) == b'{"ok":true'


def test_idle_clients_and_watchers_keep_out_neither_status_nor_a_ruling(tmp_path):
    with Rig(tmp_path) as rig, ExitStack() as stack:
        answers = []
        for _ in range(MOST_WATCHERS + 1):
            watcher = stack.enter_context(connect(rig.socket))
            watcher.sendall(b'{"command":"watch"}\n')
            answers.append(watcher.recv(11))
        assert answers == [b'{"ok":true,'] * MOST_WATCHERS + [b'{"ok": fals']
        idle = [stack.enter_context(connect(rig.socket)) for _ in range(MOST_CLIENTS + 1)]
        assert idle[0].recv(1) == b""
        rig.send("9S 2H KD 3C END")
        rig.wait_view(winner="player")
        assert rig.rule("void", 1, 1)["records"][0]["type"] == "void"


def test_only_the_owner_and_the_group_may_connect(rig):
    assert stat.S_IMODE(rig.socket.stat().st_mode) == 0o660
