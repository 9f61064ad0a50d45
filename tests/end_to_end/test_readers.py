"""Each kind of reader against the real daemon, in bytes that are written out here."""

import json
import signal
import time

from typer.testing import CliRunner

from controller.cli.main import build
from tests.rigs.game import frame
from tests.rigs.processes import Rig, until

NO_BURN = "[rules]\nburn = 0\n"
LOCK, UNLOCK, ACK = b"\x02OPLK02\x031B", b"\x02OPLK01\x0318", b"\x06"
OPEN_DRAWS = [("D", 0x81, 0xB9), ("D", 0x91, 0xC2), ("D", 0x82, 0x9D), ("D", 0x92, 0xA3)]
PLAYER_WINS, BANKER_WINS = ("G", 0x90), ("G", 0xC0)
THE_COUP = [(["9S", "KD"], ["2H", "3C"])]


def table(folder, protocol, reader="", more=NO_BURN):
    rig = Rig(folder, protocol, more)
    rig.config.write_text(rig.config.read_text().replace("[reader]\n", f"[reader]\n{reader}\n"))
    return rig


def frames(*bodies):
    return b"".join(frame(at % 9 + 1, *body) * 3 for at, body in enumerate(bodies))


def printed(rig, command, *options):
    arguments = [command, "--config", str(rig.config), *options]
    return CliRunner().invoke(build(command), arguments, catch_exceptions=False).stdout


def exported(rig, kind=None):
    records = map(json.loads, printed(rig, "export", "--format", "jsonl").splitlines())
    return [record for record in records if kind in (None, record["type"])]


def settled(rig):
    rig.ask("press", button="silence")  # which waits for all that has reached the port
    return [(coup["player"], coup["banker"]) for coup in exported(rig, "coup")]


def test_the_shoe_is_locked_from_a_hold_to_its_ruling_across_a_restart(tmp_path):
    with table(tmp_path, "angel-eye", "lock_on_hold = true") as rig:

        def obey(command):
            assert until(rig.pty.read) == command
            rig.send(ACK)

        obey(UNLOCK)
        rig.send(frames(*OPEN_DRAWS, BANKER_WINS))
        obey(LOCK)
        rig.kill()
        rig.start()
        obey(LOCK)
        rig.rule("accept", 1, 1)
        obey(UNLOCK)
        assert settled(rig) == THE_COUP


def test_open_draws_that_come_twice_settle_once(tmp_path):
    with table(tmp_path, "angel-eye") as rig:
        rig.send(frames(*OPEN_DRAWS[:2], ("M", *b"120003"), ("C",), *OPEN_DRAWS[2:], PLAYER_WINS) * 2)
        assert settled(rig) == THE_COUP


def test_a_bee_teks_burn_stays_secret_and_its_coup_is_played(tmp_path):
    with table(tmp_path, "bee-tek", more='[rules]\nburn = 1\n[coup]\nclose = "button"') as rig:
        rig.ask("press", button="new-shoe")
        rig.send(b" [Manual Burn Cards]<Card:7H> <W0x01>")
        rig.send(b"".join(b"[Game]<Card:%b>" % card for card in (b"9S", b"2H", b"KD", b"3C")))
        rig.ask("press", button="result")
        assert settled(rig) == THE_COUP
        assert exported(rig, "misdeal") == [] and "7H" not in json.dumps(rig.status()["view"])


def test_antennas_may_report_out_of_order_but_not_one_tag_twice(tmp_path):
    (tmp_path / "cards.csv").write_text(
        "UID;Rank;Suit\nA1;9;spades\nA2;2;hearts\nA3;K;diamonds\nA4;3;clubs\n"
    )
    with table(tmp_path, "text", 'codes_file = "cards.csv"\nunique = true') as rig:
        rig.send("B2:A4\nP1:A1\nB1:A2\nP2:A3\nEND")
        assert (settled(rig), exported(rig, "misdeal")) == (THE_COUP, [])
        rig.send("P1:A1")
        assert settled(rig) == THE_COUP
        assert [misdeal["kind"] for misdeal in exported(rig, "misdeal")] == ["impossible_card"]


def test_two_real_sevens_during_a_stall_are_not_one_card(tmp_path):
    with table(tmp_path, "text", "double_scan_seconds = 0.3") as rig:
        rig.process.send_signal(signal.SIGSTOP)
        rig.send("7S")
        time.sleep(0.4)
        rig.send("7S")
        rig.process.send_signal(signal.SIGCONT)
        rig.send("KD\nKC\nEND")
        assert settled(rig) == [] and rig.winners_shown() == []
        assert rig.status()["view"]["phase"] == "hold"


def test_a_scanner_that_cannot_be_understood_blinks_the_lamp_and_says_why(tmp_path):
    with table(tmp_path, "text") as rig:
        rig.send(b"9S")
        assert rig.wait_view(fault="reader")["view"]["lamps"]["misdeal"] == "blink"
        assert "no line end" in printed(rig, "status")
