"""A real daemon, uplink, broker and pit, each in a process of its own."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from controller.floor.mosquitto import Mosquitto
from tests.rigs.desk import NATURAL, journal_records
from tests.rigs.floor import PitProcess, Subscriber, bare, floor_section, need_mosquitto, uplink
from tests.rigs.processes import Rig, shoectl, until
from tests.trials import floor_kills
from tests.trials.big_journal import build

EXAMPLES = Path(__file__).parents[2] / "config"


def test_mosquitto_sub_alone_follows_a_table_through_every_stop(tmp_path, broker):
    def last_status(**wanted):
        until(lambda: any(wanted.items() <= status.items() for status in sub.heard("status")[-1:]))

    with Rig(tmp_path, more=floor_section(broker)) as rig, Subscriber(tmp_path, broker) as sub:
        with uplink(rig.config) as link:
            rig.send(f"{NATURAL} 5H")
            until(lambda: sub.heard("records") and any(status["misdeals"] for status in sub.heard("status")))
            assert sub.heard("records")[0]["kind"] == "overdraw"
            assert not any(card in sub.output for card in [*NATURAL.split(), "5H"])
            rig.send("END")
            last_status(results=["player"], trouble=None)
            head = sub.heard("status")[-1]["head"]["id"]
            until(lambda: any(head in path.read_text() for path in tmp_path.glob("*.sent")))
            assert link.stop() == 0
            last_status(online=False)

        rig.send("2H 9S 3C KD END")
        rig.wait_view(winner="banker")
        with uplink(rig.config):
            last_status(results=["player", "banker"])
            assert rig.stop() == 0
            last_status(trouble="stopped")
            rig.start().send("8H 8S KC KH END")
            last_status(results=["player", "banker", "tie"], trouble=None)
        last_status(online=False)

        assert [record.get("winner") for record in sub.heard("records")] == [None, "player", "banker", "tie"]
        assert [bare(record) for record in sub.heard("records")[1:]] == rig.export("coup")
        assert rig.stop() == 0
        assert not rig.journal.with_name("journal.db-wal").exists()


def test_the_pit_ends_with_the_tables_records_though_all_else_is_killed(tmp_path):
    need_mosquitto()
    done = floor_kills.run(tmp_path, kills=4, seed=1, tables=2, longest_wait=0.8)
    assert done["records"] > 2 and done["wipes"] == done["pit"] == done["uplink B0"] == 1


def test_a_late_pit_gets_the_whole_journal_and_notices_when_it_is_restored(tmp_path, broker):
    config, journal = tmp_path / "table.toml", tmp_path / "journal.db"
    config.write_text(f'table.id = "B07"\n{floor_section(broker)}')
    with Subscriber(tmp_path, broker) as sub, uplink(config) as link:
        link.wait_for("There is no journal")
        build(tmp_path / "first.db", 450, "text", rate=0.1)
        build(tmp_path / "backup.db", 5, "text", seed=2)
        first = journal_records(tmp_path / "first.db", "B07")
        (tmp_path / "first.db").replace(journal)
        until(lambda: len(sub.heard("records")) == len(first))
        with PitProcess(tmp_path, floor_section(broker)) as pit:
            until(lambda: list(map(bare, pit.records("B07"))) == first)
            assert len(sub.heard("records")) == len(first)

            (tmp_path / "backup.db").replace(journal)
            (alarm,) = pit.wait(lambda floor: floor["alarms"])["alarms"]
            assert (alarm["table"], alarm["kind"]) == ("B07", "history")
            until(lambda: len(pit.records("B07")) == len(first) + 5)


def test_the_demo_brings_every_record_to_its_pit():
    need_mosquitto()
    done = shoectl("demo", "--tables", 2, "--coups", 6, "--seed", 1)
    made, has = [int(word.strip(".")) for word in done.stdout.splitlines()[-1].split() if word[0].isdigit()]
    assert (done.returncode, done.stderr, has) == (0, "", made)
    assert made > 12


@pytest.fixture
def guarded_broker(tmp_path):
    """The shipped config and ACL, with only the paths and the port changed."""
    need_mosquitto()
    subject = ("-subj", "/CN=floor", "-addext", "subjectAltName=IP:127.0.0.1")
    key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "broker.key")
    subprocess.run(
        ["openssl", "req", "-x509", *key, *subject, "-out", "broker.crt"], cwd=tmp_path, check=True
    )
    (tmp_path / "shoectl.passwords").write_text("B07:seven\nB08:eight\npit:watch\n")
    subprocess.run(["mosquitto_passwd", "-U", tmp_path / "shoectl.passwords"], check=True)
    shutil.copy(EXAMPLES / "mosquitto.acl", tmp_path)
    settings = (EXAMPLES / "mosquitto.conf").read_text().replace("listener 8883", "listener {port} 127.0.0.1")
    for folder in ("/etc/mosquitto/certs", "/etc/mosquitto/conf.d", "/etc/mosquitto"):
        settings = settings.replace(folder, str(tmp_path))
    with Mosquitto(tmp_path, settings) as running:
        yield running


def test_the_example_broker_takes_a_table_only_under_its_own_name(tmp_path, guarded_broker):
    def section(credentials, trusting=True):
        (tmp_path / credentials).write_text(credentials)
        floor = floor_section(guarded_broker).replace("mqtt:", "mqtts:")
        return f'{floor}credentials = "{credentials}"\n' + 'ca_certificate = "broker.crt"\n' * trusting

    config = tmp_path / "table.toml"
    build(tmp_path / "journal.db", 3)
    for floor, complaint in (
        (section("B07:seven", trusting=False), "certificate is not trusted"),
        (section("B07:wrong"), "refused the sign-in"),
        (section("B08:eight"), "refused a record"),
        (section("B07:seven"), "Connected to"),
    ):
        assert not (tmp_path / "journal.db.sent").exists()
        config.write_text(f'table.id = "B07"\n{floor}')
        with uplink(config) as link:
            link.wait_for(complaint)
            if complaint == "Connected to":
                until((tmp_path / "journal.db.sent").exists)
                with PitProcess(tmp_path, section("pit:watch")) as pit:
                    until(lambda: len(pit.records("B07")) == 3)


def test_a_pit_that_cannot_write_says_so_shows_misdeals_and_catches_up(tmp_path, broker):
    floor = floor_section(broker)
    with Rig(tmp_path, more=floor) as rig, uplink(rig.config), PitProcess(tmp_path, floor) as pit:
        pit.wait(lambda state: state["tables"])
        with closing(sqlite3.connect(pit.store)) as intruder:
            intruder.execute("BEGIN IMMEDIATE")
            rig.send("9S ?? KD 3C END")
            assert "Cannot write" in pit.wait(lambda state: state["misdeals"] and state["fault"])["fault"]
        until(lambda: [record["type"] for record in pit.records("B07")] == ["misdeal", "held"])
