import os
import re
import signal
import socket
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest

from controller.cli.main import COMMANDS
from controller.cli.trying.demo.by_hand import LESSONS
from controller.demo.stage import Stage
from controller.settings.load import load
from tests.rigs.in_process import call
from tests.rigs.processes import shoectl
from tests.rigs.terminal import Terminal

HOUSE = """
rules = { decks = 8, burn = 3, burn_each_coup = 1, tableau = { player_draws = [], banker_draws = [] } }
coup.close = "button"
payouts.tie = 9
wagers.small = { name = 'Small "½"', pays = [{ cards = [4], odds = "3/2" }] }
reader = { protocol = "text", port = "real-port" }
journal.path = "real.db"
control.socket = "real.sock"
gpio.backend = "auto"
board = { listen = "127.0.0.1:0", supervisors = "real.json" }
"""


@pytest.mark.parametrize("protocol", ["text", "angel-eye"])
def test_with_no_terminal_it_prints_plain_lines_and_ends_with_a_summary(protocol):
    done = shoectl("demo", "--coups", 80, "--seed", 1, "--protocol", protocol)
    assert (done.returncode, done.stderr) == (0, "")
    assert "\x1b" not in done.stdout and "[overdraw]" in done.stdout and "/console" in done.stdout
    mistakes = re.search(r"Dealt 80 coups .* (\d+) wrong", done.stdout)[1]
    assert done.stdout.endswith(f"80 coups settled, 0 void, 0 held; {mistakes} misdeals.\n")


@pytest.mark.parametrize("protocol", ["angel-eye-open", "bee-tek", "rfid-unique"])
def test_it_plays_other_readers(protocol):
    done = shoectl("demo", "--coups", 5, "--seed", 1, "--protocol", protocol)
    assert done.stdout.endswith("5 coups settled, 0 void, 0 held; 2 misdeals.\n"), done.stderr


def test_it_plays_a_house_config_and_touches_nothing_that_the_config_names(tmp_path):
    config = tmp_path / "table.toml"
    config.write_text(HOUSE)
    done = shoectl("demo", "-c", config, "--coups", 6, "--seed", 1)
    assert done.stdout.endswith("6 coups settled, 0 void, 0 held; 2 misdeals.\n"), done.stderr
    assert len(re.findall(r"Player \w\w \w\w \(\d\), Banker \w\w \w\w \(\d\)", done.stdout)) == 6
    assert list(tmp_path.iterdir()) == [config]

    (folder := tmp_path / "demo").mkdir()
    ours = Stage("text", load(config)).set(folder / "table.toml")
    assert ours.game_rules() == load(config).game_rules()
    assert (ours.gpio.backend, ours.board.listen) == ("mock", "127.0.0.1:8080")
    paths = (ours.journal.path, ours.control.socket, Path(ours.reader.port), ours.board.supervisors)
    assert {path.parent for path in paths} == {folder}


def test_on_a_terminal_it_draws_the_table_until_ctrl_c_and_its_try_lines_work_with_no_venv(tmp_path):
    (spaced := tmp_path / "my files").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = shoectl("demo", "--port", port)
        assert refused.returncode == 2 and str(port) in refused.stderr
    with Terminal("demo", "--port", port, "--pace", 80, TMPDIR=spaced) as terminal:
        terminal.wait_for("WINS", "● Misdeal", "Dealer's LCD")
        assert urlopen(f"http://127.0.0.1:{port}").status == 200
        lines = re.findall(r"^Try +(.+?)\r$", terminal.screen, re.MULTILINE)
        assert len(lines) == 2
        for line, shown in zip(lines, ("Demo table|DEMO", "wins|Tie"), strict=True):
            plain = os.environ | {"PATH": "/usr/bin:/bin"}
            done = subprocess.run(line, shell=True, env=plain, capture_output=True, text=True, cwd=tmp_path)
            assert done.returncode == 0 and re.search(shown, done.stdout), done.stderr
        terminal.process.send_signal(signal.SIGINT)
        terminal.wait_for("The journal has")
        assert terminal.process.wait(30) == 0


def test_by_hand_a_newcomer_who_types_what_it_says_deals_a_coup_and_makes_mistakes():
    with Terminal("demo", "--by-hand") as terminal:
        for (lesson, cards), shown in zip(LESSONS, ("WINS", "● Misdeal", "open the console"), strict=True):
            terminal.wait_for(f"{lesson} {cards}")
            terminal.type(cards + "\n")
            terminal.wait_for(shown)
        terminal.type("\x04")
        terminal.wait_for("2 coups settled, 0 void, 1 held; 2 misdeals.", "/pad")
        assert terminal.process.wait(30) == 0


def test_by_hand_it_deals_what_is_piped_to_it():
    done = shoectl("demo", "--by-hand", input="9S 2H KD 3C 5H END\n")
    assert "[overdraw]" in done.stdout and done.stdout.endswith(
        "1 coup settled, 0 void, 0 held; 1 misdeal.\n"
    )


def test_help_lists_every_command():
    shown = call("--help").stdout
    assert all(name in shown for name in COMMANDS)
