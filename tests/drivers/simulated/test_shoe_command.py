"""`shoectl simulate`, as a process."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
import serial

from controller.cli.trying.simulate import command
from controller.problem import Problem
from drivers.simulated.dealer import Dealer
from tests.end_to_end.test_readers import exported
from tests.rigs.processes import Rig, shoectl


@contextmanager
def simulate(*args):
    main = "from controller.cli.main import main; main()"
    argv = [sys.executable, "-c", main, "simulate", *map(str, args)]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def test_it_prints_the_pty_and_ends_once_the_coups_have_been_read(tmp_path):
    dealer = Dealer(seed=7, plan={2: "overdraw"})
    deals = [dealer.deal() for _ in range(3)]
    expected, truth = b"".join(deal.data for deal in deals), tmp_path / "truth.jsonl"
    with simulate(
        "--seed", 7, "--coups", 3, "--pace", 0, "--mistake", "Overdraw@2", "--truth", truth
    ) as process:
        with serial.Serial(process.stdout.readline().decode().strip(), timeout=60) as port:
            assert port.read(len(expected)) == expected
        assert process.wait() == 0
    records = [json.loads(line) for line in truth.read_text().splitlines()]
    assert [(r["winner"], r["mistake"]) for r in records] == [
        (d.truth.winner, d.truth.mistake) for d in deals
    ]


def test_stdout_holds_a_recording_and_nothing_else():
    dealer = Dealer("text", 1)
    with simulate("--protocol", "text", "--seed", 1, "--output", "-") as process:
        assert process.communicate()[0] == b"".join(dealer.deal().data for _ in range(80))
        assert process.returncode == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly(tmp_path, stop):
    link = tmp_path / "shoe"
    with simulate("--link", link) as process:
        assert process.stdout.readline().decode() == f"{link}\n"
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
        assert process.returncode == 0
    assert not link.is_symlink()


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"mistake": ["overdraw"]}, "Add a coup"),
        ({"mistake": ["overdraw@0"]}, "like overdraw@3"),
        ({"mistake": ["overdraw@2", "underdraw@2"]}, "move the other"),
        ({"mistake": ["overdraw@9"], "coups": 5}, "Raise --coups"),
        ({"mistake": ["past_cut@1"]}, "--protocol text"),
        ({"mistake": ["stalled@1"]}, "--pace 1"),
        ({"pace": -1}, "0 for full speed"),
        ({"pace": float("nan")}, "0 for full speed"),
        ({"protocol": "rfid"}, "Leave out --output"),
        ({"protocol": "bee"}, "Choose from angel-eye"),
        ({"port": "elsewhere"}, "Give one of them"),
    ],
)
def test_a_bad_request_is_refused_before_the_file_is_touched(tmp_path, options, fix):
    with pytest.raises(Problem, match=fix):
        command(output=tmp_path / "recording", **options)
    assert not list(tmp_path.iterdir())


def test_a_loop_of_links_is_refused_in_words(tmp_path):
    loop = tmp_path / "loop"
    loop.symlink_to(loop)
    done = shoectl("simulate", "--truth", loop, "--output", tmp_path / "recording")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "symbolic links" in done.stderr


def test_it_overwrites_neither_the_config_nor_other_codes(tmp_path):
    kept = tmp_path / "kept"
    kept.write_text("# ours")
    with pytest.raises(Problem, match="its own file"):
        command(config=kept, output=kept)
    with pytest.raises(Problem, match="would be lost"):
        command(protocol="rfid", codes=kept)
    assert kept.read_text() == "# ours"


def test_it_plays_a_config_to_its_table_and_presses_the_buttons(tmp_path):
    house = "[rules]\ndecks = 1\nburn = 2\ntableau.player_draws = [0, 1]\n[coup]\nclose = 'button'"
    rig, truth = Rig(tmp_path, "bee-tek", house), tmp_path / "truth.jsonl"
    rig.pty.close()
    given = ("-c", rig.config, "--link", rig.pty.path, "--truth", truth)
    with simulate(*given, "--coups", 9, "--pace", 0, "--seed", 1) as process, rig:
        assert process.wait(60) == 0
        records = exported(rig)
    dealt = [json.loads(line) for line in truth.read_text().splitlines()]
    keys = ("shoe", "coup", "player", "banker", "winner")
    assert [[record.get(key) for key in keys] for record in records if record["type"] != "shoe"] == [
        [coup[key] for key in keys] for coup in dealt
    ]
    assert dealt[-1]["shoe"] == 2
