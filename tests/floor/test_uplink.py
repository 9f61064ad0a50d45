"""A real daemon, uplink, broker and pit."""

import os
import re
import socket
import sqlite3
import ssl
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from controller.floor.mosquitto import Mosquitto
from controller.floor.outbox import REASON_SEALED
from tests.rigs.desk import NATURAL, journal_records
from tests.rigs.floor import Subscriber, bare, floor_section, need_mosquitto, pit_on_a_thread, uplink
from tests.rigs.processes import Rig, shoectl, until
from tests.trials import floor_kills
from tests.trials.big_journal import build

ROOT = Path(__file__).parents[2]


def test_mosquitto_sub_alone_follows_a_table_through_every_stop(tmp_path, broker):
    more = f'{floor_section(broker)}\n[remedies]\noverdraw = "burn"'
    with Rig(tmp_path, more=more) as rig, Subscriber(tmp_path, broker) as sub:
        with uplink(rig.config) as link:
            rig.send(f"{NATURAL} 5H")
            until(lambda: sub.heard("records") and any(status["misdeals"] for status in sub.heard("status")))
            assert sub.heard("records")[0]["kind"] == "overdraw"
            assert not any(card in sub.output for card in [*NATURAL.split(), "5H"])
            rig.send("END")
            sub.last_status(results=["player"], trouble=None)
            head = sub.heard("status")[-1]["head"]["id"]
            until(lambda: any(head in path.read_text() for path in tmp_path.glob("*.sent")))
            assert link.stop() == 0
            sub.last_status(online=False)

        rig.send("2H 9S 3C KD END")
        rig.wait_view(winner="banker")
        with uplink(rig.config, heartbeat=0.3):
            sub.last_status(results=["player", "banker"])
            assert rig.stop() == 0
            sub.last_status(trouble="stopped")
            rig.start_between_coups().send("8H 8S KC KH END")
            sub.last_status(results=["player", "banker", "tie"], trouble=None)
        sub.last_status(online=False)

        assert [record.get("winner") for record in sub.heard("records")] == [None, "player", "banker", "tie"]
        assert [bare(record) for record in sub.heard("records")[1:]] == rig.export("coup")
        assert rig.stop() == 0
        assert not rig.journal.with_name("journal.db-wal").exists()


def test_a_table_tells_its_zone_and_rules_and_has_no_reader_trouble_while_dealt_by_hand(tmp_path, broker):
    with Rig(tmp_path, more=floor_section(broker)) as rig, Subscriber(tmp_path, broker) as sub:
        rig.config.write_text(rig.config.read_text().replace("[table]", '[table]\ntime_zone = "Asia/Macau"'))
        with uplink(rig.config):
            rig.pty.close()
            sub.last_status(trouble="reader", by_hand=False, time_zone="Asia/Macau", faults=[])
            rig.rule("by-hand", 1, 1)
            sub.last_status(trouble=None, by_hand=True)
            rig.ask("deal", words=[*NATURAL.split(), "END"])
            sub.last_status(results=["player"], trouble=None, rules=rig.export("coup")[0]["rules"])


def test_a_journal_that_is_a_loop_of_links_is_waited_for(tmp_path, broker):
    (tmp_path / "journal.db").symlink_to("journal.db")
    (config := tmp_path / "table.toml").write_text(floor_section(broker))
    with uplink(config) as link:
        link.wait_for("There is no journal")


def test_the_pit_ends_with_the_tables_records_though_all_else_is_killed(tmp_path):
    need_mosquitto()
    done = floor_kills.run(tmp_path, kills=4, seed=1, tables=2, longest_wait=0.8)
    assert done["records"] > 2 and done["wipes"] == done["pit"] == done["uplink B0"] == 1


def test_a_late_pit_gets_the_whole_journal_and_notices_when_it_is_restored(tmp_path, broker):
    config, journal = tmp_path / "table.toml", tmp_path / "journal.db"
    config.write_text(f'table.id = "B07"\n{floor_section(broker)}')
    with Subscriber(tmp_path, broker) as sub, uplink(config, heartbeat=0.5) as link:
        link.wait_for("There is no journal at .* yet")
        build(tmp_path / "first.db", 450, "text", rate=0.1)
        build(tmp_path / "backup.db", 5, "text", seed=2)
        first = journal_records(tmp_path / "first.db", "B07")
        (tmp_path / "first.db").replace(journal)
        until(lambda: len(sub.heard("records")) == len(first))
        with pit_on_a_thread(tmp_path, floor_section(broker)) as pit:
            until(lambda: len(pit.records("B07")) == len(first))
            for has, made in zip(map(bare, pit.records("B07")), first, strict=True):
                assert has in (made, made | {"reason": REASON_SEALED})  # the last shoe has not ended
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
    """The manual's recipe, with the shipped config and ACL. Only the address and the folders are changed.

    Started by root, Mosquitto becomes its own user, as it does under systemd.
    """
    need_mosquitto()
    user = "mosquitto" if os.geteuid() == 0 else str(os.geteuid())
    with TemporaryDirectory() as scratch:  # which that user can enter, unlike pytest's
        etc = Path(scratch)
        for folder in (etc, etc / "certs", etc / "conf.d"):
            folder.mkdir(exist_ok=True)
            folder.chmod(0o755)
        (recipe,) = re.findall(r"```sh\n(broker=.*?)```", (ROOT / "docs/floor.md").read_text(), re.S)
        for theirs, ours in {
            "DNS:broker.casino.example": "IP:127.0.0.1",
            "/etc/shoectl/examples": ROOT / "config",
            "sudo systemctl restart mosquitto": "",
            "/etc/mosquitto": etc,
            "-o mosquitto": f"-o {user}",
            "sudo ": "",
        }.items():
            assert theirs in recipe
            recipe = recipe.replace(theirs, str(ours))
        subprocess.run(["sh", "-ec", recipe], cwd=tmp_path, check=True)
        settings = (etc / "conf.d/shoectl.conf").read_text().replace("/etc/mosquitto", scratch)
        settings = settings.replace("listener 8883", "listener {port} 127.0.0.1")
        with Mosquitto(tmp_path, settings) as running:
            yield running


def test_the_manuals_broker_takes_a_table_only_under_its_own_name(tmp_path, guarded_broker):
    def section(user, trusting=True):
        floor = floor_section(guarded_broker).replace("mqtt:", "mqtts:")
        return f'{floor}credentials = "{user}.credentials"\n' + 'ca_certificate = "floor-ca.crt"\n' * trusting

    strict = ssl.create_default_context(cafile=tmp_path / "floor-ca.crt")
    strict.verify_flags |= ssl.VERIFY_X509_STRICT  # as it is from Python 3.13 on
    with socket.create_connection(("127.0.0.1", guarded_broker.port)) as connection:
        strict.wrap_socket(connection, server_hostname="127.0.0.1").close()

    config = tmp_path / "table.toml"
    build(tmp_path / "journal.db", 3)
    (tmp_path / "wrong.credentials").write_text("B07:wrong")
    for floor, complaint in (
        (section("B07", trusting=False), "certificate is not trusted"),
        (section("wrong"), "refused the sign-in"),
        (section("B08"), "refused a record"),
        (section("B07"), "Connected to"),
    ):
        assert not (tmp_path / "journal.db.sent").exists()
        config.write_text(f'table.id = "B07"\n{floor}')
        with uplink(config) as link:
            link.wait_for(complaint)
            if complaint == "Connected to":
                until((tmp_path / "journal.db.sent").exists)
                with pit_on_a_thread(tmp_path, section("pit")) as pit:
                    until(lambda: len(pit.records("B07")) == 3)


def test_a_pit_that_cannot_write_says_so_shows_misdeals_and_catches_up(tmp_path, broker):
    floor = floor_section(broker)
    with Rig(tmp_path, more=floor) as rig, uplink(rig.config), pit_on_a_thread(tmp_path, floor) as pit:
        pit.wait(lambda state: state["tables"])
        with closing(sqlite3.connect(pit.store)) as intruder:
            intruder.execute("BEGIN IMMEDIATE")
            rig.send("9S ? KD 3C END")
            assert "Cannot write" in pit.wait(lambda state: state["misdeals"] and state["fault"])["fault"]
        until(lambda: [record["type"] for record in pit.records("B07")] == ["misdeal", "held"])
