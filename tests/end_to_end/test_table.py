"""The card's whole path: a pty, the daemon in its own process, mock pins and the journal."""

import json
import signal
import subprocess
from random import Random

import pytest

from drivers.simulated.dealer import Dealer
from drivers.simulated.house import House
from tests.rigs.game import Wire
from tests.rigs.processes import SHOECTL, Rig, shoectl, until

SIX_CARDS = "P1 B1 P2 B2 P3 B3 P1=2S B1=KH P2=3D B2=4C P3=4H B3=2D G=player"
NATURAL = "P1 B1 P2 B2 P1=5S B1=9H P2=QD B2=JC G=banker"


def send_frame(rig, frame):
    rig.send(frame * 3)
    until(lambda: rig.entries()[-1].raw == frame)


def as_replayed(records):
    return [
        {k: v for k, v in r.items() if k not in ("table", "time", "clock_synced", "seq", "round")}
        for r in records
    ]


@pytest.mark.parametrize("protocol", ["angel-eye", "text"])
def test_the_daemon_and_replay_agree_and_the_pins_show_each_winner(tmp_path, protocol):
    dealer = Dealer(
        protocol, 7, house=House(overdraw="burn"), plan={3: "overdraw", 9: "unreadable", 20: "interrupted"}
    )
    deals = [dealer.deal() for _ in range(90)]
    data = b"".join(deal.data for deal in deals)
    (tmp_path / "bytes").write_bytes(data)
    replayed = [
        json.loads(line) for line in shoectl("replay", tmp_path / "bytes", "--json").stdout.splitlines()
    ]
    with Rig(tmp_path, protocol, '[remedies]\noverdraw = "burn"') as rig:
        rig.send(data)
        rig.wait_view(shoe=deals[-1].truth.shoe, coup=deals[-1].truth.coup, phase="result")
        assert as_replayed(rig.export()) == as_replayed(replayed)
        assert rig.winners_shown() == [deal.truth.winner for deal in deals if deal.truth.ending == "settled"]
        assert rig.cli("verify").returncode == 0


def test_killed_after_every_frame_the_coup_is_recorded_once_and_right(tmp_path):
    with Rig(tmp_path, "angel-eye") as rig:
        for frame in Wire().frames(SIX_CARDS):
            send_frame(rig, frame)
            rig.kill()
            rig.start()
            rig.send(frame * 2)  # the shoe was still repeating it
        rig.wait(lambda status: status["view"]["scores"])
        (coup,) = rig.export()
        assert (coup["player"], coup["banker"]) == (["2S", "3D", "4H"], ["KH", "4C", "2D"])


@pytest.mark.parametrize(("heard", "missed"), [(2, 1), (3, 5), (8, 2), (8, 8), (12, 3)])
def test_if_the_shoe_goes_on_meanwhile_the_gap_is_flagged_and_nothing_is_wrong(tmp_path, heard, missed):
    frames, second_coup = Wire().frames(f"{SIX_CARDS} {NATURAL} P1"), len(SIX_CARDS.split())
    with Rig(tmp_path, "angel-eye") as rig:
        rig.send(b"".join(frames[: heard - 1]))
        send_frame(rig, frames[heard - 1])
        rig.kill()
        rig.send(b"".join(frames[heard : heard + missed]))
        rig.start()
        rig.send(b"".join(frames[heard + missed : -1]))
        send_frame(rig, frames[-1])
        assert {record["kind"] for record in rig.export("misdeal")} == {"lost_frames"}
        dealt = [(["2S", "3D", "4H"], ["KH", "4C", "2D"]), (["5S", "QD"], ["9H", "JC"])]
        settled = [(record["player"], record["banker"]) for record in rig.export("coup")]
        assert settled == (dealt[1:] if heard + missed <= second_coup else [])


def test_a_text_reader_resumes_in_mid_coup_but_cannot_vouch_for_the_outage(tmp_path):
    with Rig(tmp_path) as rig:
        rig.send("9S 2H")
        rig.wait_view(banker=["2H"])
        rig.kill()
        rig.start()
        rig.send("KD 3C END")
        rig.wait(lambda status: status["staff"]["current_coup"] == 2)
        assert (rig.winners_shown(), rig.status()["staff"]["holds"][0]["player"]) == ([], ["9S"])
        rig.rule("key-in", 1, 1, player=["9S", "KD"], banker=["2H", "3C"], table_clear=True)
        rig.wait_view(winner="player")


@pytest.mark.parametrize("outage", ["restart", "replug"])
def test_a_text_card_lost_between_coups_holds_the_coup_that_it_began(tmp_path, outage):
    with Rig(tmp_path) as rig:
        rig.send("9S 2H KD 3C END")
        rig.wait_view(winner="player")
        if outage == "restart":
            rig.kill()
            rig.send("AS")
            rig.start()
        else:
            rig.pty.unplug()
            rig.wait_view(fault="reader")
            rig.pty.plug()
            rig.wait_view(fault=None)
        rig.send("4H 2D 3C 6S END")  # by themselves, a Banker win
        rig.wait(lambda status: status["staff"]["current_coup"] == 3)
        assert [record["type"] for record in rig.export()] == ["coup", "misdeal", "held"]
        assert "banker" not in rig.winners_shown()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_on_exit_no_winner_stays_lit_and_nothing_is_left_behind(tmp_path, number):
    with Rig(tmp_path) as rig:
        rig.send("9S 2H KD 3C END")
        rig.wait_view(winner="player")
        assert rig.stop(number) == 0
        assert not any(dict(rig.lamp_changes()).values())
        assert not rig.socket.exists() and not (tmp_path / "journal.db-wal").exists()
        assert "No table is running" in rig.cli("status").stderr


def test_a_missing_reader_blinks_where_a_misdeal_is_steady(tmp_path):
    with Rig(tmp_path) as rig:
        rig.send("9S 2H KD 3C 5H")
        rig.wait_view(misdeal="overdraw")
        status = json.loads(rig.cli("status", "--json").stdout)
        assert (status["table"], status["reader"], status["lamps"]["misdeal"]) == ("B07", "connected", "on")
        assert status["last_heard"].endswith("Z")
        rig.pty.unplug()
        assert rig.wait_view(fault="reader")["view"]["lamps"]["misdeal"] == "blink"
        until(lambda: rig.lamp_changes().count(("misdeal", False)) > 3)
        assert "disconnected" in rig.cli("status").stdout


def test_a_second_daemon_is_refused_and_the_first_plays_on(tmp_path):
    with Rig(tmp_path) as rig:
        second = rig.cli("run")
        assert second.returncode == 2 and "Another shoectl is writing" in second.stderr
        other = tmp_path / "other.toml"
        other.write_text(rig.config.read_text() + '[journal]\npath = "other.db"')
        assert "Another table is using" in shoectl("run", "--config", other).stderr
        rig.send("9S 2H KD 3C END")
        rig.wait_view(winner="player")


def test_timers_close_a_quiet_coup_and_notice_a_stalled_one(tmp_path):
    with Rig(tmp_path, more='[coup]\nclose = "timer"\nquiet_seconds = 0.1\nstall_seconds = 0.2') as rig:
        rig.send("9S 2H KD 3C")
        rig.wait_view(winner="player")
        rig.send("4S")
        rig.wait(lambda status: "unfinished" in status["staff"]["message"])
        assert [record["kind"] for record in rig.export("misdeal")] == ["stalled"]


@pytest.mark.parametrize("protocol", ["angel-eye", "text"])
def test_noise_settles_nothing_and_the_table_plays_on(tmp_path, protocol):
    with Rig(tmp_path, protocol) as rig:
        rig.send(Random(3).randbytes(100_000) + b"x" * 100_000 + b"\n")
        rig.send(b"CUT\nCLEAR\n" * (protocol == "text") + Dealer(protocol, 1).deal().data)
        rig.wait_view(phase="result")
        assert len(rig.export("coup")) == 1


def test_a_log_that_nobody_reads_does_not_stop_the_table(tmp_path):
    rig = Rig(tmp_path)
    rig.process = subprocess.Popen([*SHOECTL, "run", "-c", rig.config], stderr=subprocess.PIPE, pipesize=4096)
    try:
        rig.wait_view(fault=None)
        dealer = Dealer("text", 1)
        deals = [dealer.deal() for _ in range(150)]
        rig.send(b"".join(deal.data for deal in deals))
        rig.wait_view(shoe=deals[-1].truth.shoe, coup=deals[-1].truth.coup, phase="result")
        assert rig.stop() == 0
    finally:
        rig.__exit__()
        rig.process.stderr.close()


def test_the_daemon_imports_no_web_stack():
    program = "import sys, controller.cli.main as m; m.build('run'); print(*sys.modules)"
    modules = subprocess.check_output([SHOECTL[0], "-c", program], text=True).split()
    assert "controller.cli.table.run" in modules
    assert not {"starlette", "uvicorn", "paho", "rich", "smbus2"} & set(modules)
