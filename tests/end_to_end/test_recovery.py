"""A table's history outlives its SD card."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from controller.floor.outbox import Outbox
from controller.journal import recovery
from controller.journal.store import PAGE
from controller.journal.upkeep import DAY_MS, Checked
from controller.web.supervisors import Supervisors
from tests.rigs.board import table
from tests.rigs.desk import letters, naturals
from tests.rigs.in_process import call
from tests.rigs.journal import BANKER, PLAYER, TIE, Journalled, exported, tamper
from tests.rigs.processes import Rig, until
from tests.rigs.visitor import Visitor
from tests.trials.recovery import coups, rows_by_page

HOUSE = '[rules]\nburn = 0\n[journal]\nbackups = "../stick"\ncopies = 2'


@pytest.fixture
def rig(tmp_path):
    (tmp_path / "card").mkdir()
    with Rig(tmp_path / "card", more=HOUSE) as rig:
        yield rig


def deal(rig, words, coup):
    rig.send(words)
    return rig.wait_view(coup=coup, phase="result")["view"]["round"]


def events(rig, *options):
    done = rig.cli("events", *options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_damage_and_kills_lose_no_sound_coup():
    done = subprocess.run(
        [sys.executable, "-m", "tests.trials.recovery", "7"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_a_blank_card_deals_again_from_last_nights_backup_and_repeats_no_round(rig, tmp_path):
    Supervisors(rig.folder / "supervisors.json").add("S-104", "a long pin")
    rounds = [deal(rig, PLAYER, 1)]
    assert rig.cli("backup", "--daily").returncode == 0
    rounds.append(deal(rig, BANKER, 2))
    consumed = events(rig)[-1]["id"]
    rig.kill()
    config = rig.config.read_bytes()
    for file in rig.folder.iterdir():
        if file.name != "port":
            file.unlink()

    recovered = rig.cli("recover", "--by", "T-12", "--from", tmp_path / "stick")
    assert recovered.returncode == 0, recovered.stderr
    assert rig.config.read_bytes() == config
    assert "S-104" in rig.cli("supervisor", "list").stdout
    rig.start_between_coups()
    rounds.append(deal(rig, TIE, 1))
    assert len(set(rounds)) == 3
    assert rig.status()["view"]["shoe"] > 100
    assert [coup["round"] for coup in coups(rig.journal)] == [rounds[0], rounds[2]]
    later = events(rig, "--after", consumed)
    assert [each["round"] for each in later if each["type"] == "coup"] == rounds[2:]
    assert "Tie" in rig.cli("explain", rounds[2]).stdout
    for command in ("verify", "log", "report"):
        done = rig.cli(command)
        assert (done.returncode, "T-12" in done.stdout) == (0, True), command


def test_a_copy_that_is_put_back_by_hand_repeats_no_round(rig, tmp_path):
    deal(rig, PLAYER, 1)
    rig.cli("backup", tmp_path / "copy.db")
    lost = deal(rig, BANKER, 2)
    rig.kill()
    for file in rig.folder.glob("journal.db*"):
        file.unlink()
    shutil.copy(tmp_path / "copy.db", rig.journal)
    rig.start_between_coups()
    assert deal(rig, TIE, 2) != lost


def test_recover_leaves_a_running_table_and_a_sound_journal_alone(rig, monkeypatch):
    monkeypatch.setattr(recovery, "LOCK_TRIES", 2)
    deal(rig, PLAYER, 1)
    refused = rig.cli("recover", "--by", "T-12")
    assert (refused.returncode, "Stop it first" in refused.stderr) == (2, True)
    rig.stop()
    before = rig.journal.read_bytes()
    assert "is sound" in rig.cli("recover", "--by", "T-12").stdout
    assert rig.journal.read_bytes() == before


def test_daily_backups_are_bounded_and_an_old_one_is_warned_of(rig, tmp_path):
    for coup, words in enumerate((PLAYER, BANKER, TIE), 1):
        deal(rig, words, coup)
        assert rig.cli("backup", "--daily").returncode == 0
    copies = sorted((tmp_path / "stick").glob("*.db"))
    assert [len(exported(copy)) for copy in copies] == [2, 3]
    first_head = (tmp_path / "stick/B07-heads.txt").read_text().split()[1]
    assert rig.cli("verify", "--head", first_head).returncode == 0

    checked = Checked.of(rig.journal)
    checked._replace(good=checked.good - 2 * DAY_MS).keep(rig.journal)
    rig.wait(lambda status: "backup" in status["health"]["warnings"])
    assert "The last good one is from" in rig.cli("status").stdout
    assert "The last good one is from" in rig.cli("doctor").stdout


def test_damage_in_an_earlier_shoe_is_told_and_stops_nothing(tmp_path):
    with Journalled(tmp_path / "journal.db") as past:
        for seed in range(3):
            past.deal(*(f"{coup} END" for coup in naturals(12, seed).split(" END ")[:-1]), "SHOE")
        damaged = past.journal.openings()[2] + 30
        past.deal("8S ? KD 3C END")
    whole, data = exported(past.path), past.path.read_bytes()
    at = next(at for at, rows in rows_by_page(data).items() if damaged in rows and len(rows) > 1)
    past.path.write_bytes(data[:at] + bytes(PAGE) + data[at + PAGE :])
    with table(tmp_path) as rig:
        rig.wait(lambda status: "damage" in status["health"]["warnings"])
        assert "damaged" in rig.cli("status").stdout
        until(lambda: Visitor(rig.url).get("/healthz").json["fault"] == "damage")
        for command in (["export"], ["log", "--last", 100], ["backup", tmp_path / "copy.db"]):
            done = rig.cli(*command)
            assert (done.returncode, f"entry {min(rows_by_page(data)[at])}" in done.stderr) == (1, True), (
                command
            )
        saved = [json.loads(line) for line in rig.cli("export").stdout.splitlines()]
    assert [each for each in whole if each["shoe"] != 2] == [each for each in saved if each["shoe"] != 2]
    assert len(saved) >= len(whole) - 2
    sent = [json.loads(letter.payload) for letter in letters(Outbox.at(past.path, "B07", 0))]
    assert (sent[-1]["type"], sent[-1]["shoe"]) == ("held", 4)


@pytest.mark.parametrize("dealt", ["7S 7H", ""])
def test_an_open_coup_and_its_stakes_outlive_a_recovery(tmp_path, dealt):
    with Journalled(tmp_path / "journal.db") as past:
        past.deal(PLAYER, "SHOE", BANKER).stake(1, "player", 700).deal(dealt)
    tamper(past.path, "UPDATE entries SET time = 99 WHERE seq = 4")
    rig = Rig(tmp_path)
    assert "Shoe 2 coup 2 was open, and is now held" in rig.cli("recover", "--by", "T-12").stdout
    with rig:
        assert "Shoe 2 coup 2" in rig.cli("log", "--held").stdout
        rig.rule("key-in", 2, 2, player=["7S", "KD"], banker=["7H", "9C"])
    assert coups(rig.journal)[-1]["payouts"][0]["net"] == 700
    assert rig.cli("verify").returncode == 0
    assert "T-12" in str(json.loads(rig.cli("report", "--format", "json").stdout)["recoveries"])


def test_the_report_warns_of_a_break_and_counts_a_coup_that_is_added(rig):
    deal(rig, f"SHOE {PLAYER}", 1)
    rig.pty.unplug()
    rig.wait_view(fault="reader")
    rig.pty.plug()
    rig.wait_view(fault=None)
    rig.press("clear")
    deal(rig, BANKER, 2)
    hands = ("--player", "8S 8D", "--banker", "QD KH", "--by", "S-104", "--reason", "video")
    assert rig.cli("rule", "insert", 1, 1, *hands).returncode == 2  # Banker would have drawn
    assert rig.cli("rule", "insert", 1, 1, "--player", "8S QS", *hands[2:]).returncode == 0
    assert "already" in rig.cli("rule", "insert", 1, 1, "--player", "8S QS", *hands[2:]).stderr
    assert "could have been missed" in rig.cli("report").stdout
    report = json.loads(rig.cli("report", "--format", "json").stdout)
    assert [(each["coup"], each["cause"]) for each in report["breaks"]] == [(2, "outage")]
    assert [(shoe["dealt"], shoe["coups"], shoe["complete"]) for shoe in report["shoes"]] == [(12, 3, False)]
    assert "it was dealt after coup 1" in rig.cli("log").stdout
    deal(rig, TIE, 3)
    assert "coup 3: Tie" in rig.cli("log", "-n", 1).stdout


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_damaged_journal_of_each_format_is_recovered(tmp_path, number):
    sample = Path(__file__).parents[1] / f"journal/format_{number}/journal.sqlite"
    path, backup, data = tmp_path / "journal.db", tmp_path / "backup.db", sample.read_bytes()
    backup.write_bytes(data)
    before = exported(backup)
    middle = len(data) // PAGE // 2 * PAGE
    path.write_bytes(data[:middle] + bytes(PAGE) + data[middle + PAGE :])
    config = tmp_path / "table.toml"
    config.write_text(f'table.id = "{before[-1]["table"]}"')
    assert call("verify", "--config", config).returncode == 1
    recovered = call("recover", "--by", "T-12", "--from", backup, "--config", config)
    assert recovered.returncode == 0, recovered.stderr
    assert call("verify", "--config", config).returncode == 0
    assert exported(path)[: len(before)] == before
