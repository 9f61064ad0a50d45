"""Two things wrong at once, on the running daemon. Less its first card, BANKER reads as a win for Player."""

import json
import signal
import time
from contextlib import contextmanager

import pytest

from controller.daemon.client import Declined, connect
from tests.rigs.game import Wire, drawn_and_shown
from tests.rigs.processes import Rig, until

BANKER, REST, PLAYER = "KS 7H 3D KC 3H END", "7H 3D KC 3H END", "9S 2H KD 3C END"
NO_BURN, UNMARKED = "[rules]\nburn = 0\n", "[rules]\nburn_marked = false\n"
STAKE = [{"box": 1, "wager": "banker", "stake": 50_000}]


def hear(rig, data):
    """Returns once the daemon has judged it: a command waits for the reader."""
    rig.send(data)
    time.sleep(0.02)  # a pty hands bytes over on a thread of the kernel's
    rig.ask("press", button="silence")
    return rig.status()


def replug(rig):
    rig.pty.unplug()
    rig.wait_view(fault="reader")
    rig.pty.plug()
    rig.wait_view(fault=None)


@contextmanager
def frozen(rig):
    rig.process.send_signal(signal.SIGSTOP)
    yield
    rig.process.send_signal(signal.SIGCONT)


def seq_of(rig):
    return rig.status()["health"]["seq"]


def is_held(status):
    return (status["view"]["phase"], status["view"]["winner"], status["view"]["lamps"]["misdeal"]) == (
        "hold",
        None,
        "on",
    )


def test_a_doubt_about_the_stakes_outlives_the_shoe(tmp_path):
    with Rig(tmp_path, more=NO_BURN) as rig:
        hear(rig, PLAYER)
        rig.ask("stake", bets=STAKE)
        replug(rig)
        assert is_held(hear(rig, "SHOE"))
        assert is_held(hear(rig, BANKER))
        assert [record["payouts"] for record in rig.export("coup")] == [[]]


def test_two_impossible_cards_need_two_corrections(tmp_path):
    with Rig(tmp_path, more=f"{NO_BURN}decks = 1") as rig:
        hear(rig, f"{PLAYER} 9S 7D KD QC END")
        rig.rule("correct", 1, 2, place="P2", card="KH")
        assert is_held(rig.status())
        rig.rule("correct", 1, 2, place="P1", card="9D")
        assert rig.status()["view"]["winner"] == "player"


def test_a_burn_lost_in_an_outage_holds_the_coup(tmp_path):
    with Rig(tmp_path, more=UNMARKED) as rig:
        hear(rig, "SHOE 2C 4D")
        replug(rig)
        assert is_held(hear(rig, BANKER))
        rig.rule("key-in", 1, 1, player=["KS", "3D", "3H"], banker=["7H", "KC"])
        assert [record["winner"] for record in rig.export("coup")] == ["banker"]


def test_the_coup_after_an_interrupted_one_may_be_its_rest(tmp_path):
    with Rig(tmp_path, more=NO_BURN) as rig:
        assert is_held(hear(rig, f"KS SHOE {REST}"))
        assert rig.winners_shown() == []


def test_a_new_journal_trusts_only_its_first_connection(tmp_path):
    with Rig(tmp_path, more=NO_BURN) as rig:
        replug(rig)
        assert is_held(hear(rig, REST))


def test_a_card_that_the_dealer_was_told_to_keep_is_not_forgotten(tmp_path):
    with Rig(tmp_path, more=f'{NO_BURN}[remedies]\noverdraw = "next-coup"') as rig:
        assert "Keep that card" in hear(rig, "9S 2H KD 3C KS")["staff"]["message"]
        replug(rig)
        rig.rule("accept", 1, 1)
        assert "Set that card aside" in rig.status()["staff"]["message"]
        assert is_held(hear(rig, f"END {REST}"))


def test_a_key_in_does_not_land_on_the_coup_after_the_one_that_was_missed(tmp_path):
    wire = Wire()
    with Rig(tmp_path, "angel-eye") as rig:
        hear(rig, b"".join(wire.frames(f"S {drawn_and_shown('8S 2D KH 3D')} G=player")))
        replug(rig)
        wire.frames(f"{drawn_and_shown('9S 2H KD 3C')} G=player P")
        frames = wire.frames(f"{drawn_and_shown('KS 7H 3D KC 3H')} G=banker")
        hear(rig, b"".join(frames[:2]))
        with pytest.raises(Declined, match="a later coup"):
            rig.rule("key-in", 1, 2, player=["9S", "KD"], banker=["2H", "3C"])
        hear(rig, b"".join(frames[2:]))
        with pytest.raises(Declined, match="a later coup"):
            rig.rule("key-in", 1, 2, player=["9S", "KD"], banker=["2H", "3C"])
        assert [record["winner"] for record in rig.export("coup")] == ["player", "banker"]


KEY_IN = {"action": "key-in", "player": ["9S", "KD"], "banker": ["2H", "3C"]}


@pytest.mark.parametrize(
    ("dealt", "first", "second"),
    [
        ("9S 2H", KEY_IN, KEY_IN | {"banker": ["2H", "7C"]}),
        ("P:9S P:2H", {"action": "accept"}, {"action": "void"}),
        ("9S ?", {"action": "enter", "card": "2H"}, {"action": "void"}),
        ("CUT", {"action": "burn", "card": "2H"}, {"action": "burn", "card": "3H"}),
    ],
)
def test_of_two_consoles_only_the_first_rules(tmp_path, dealt, first, second):
    with Rig(tmp_path, more=NO_BURN) as rig:
        seen = {"shoe": 1, "coup": 1, "seq": hear(rig, dealt)["health"]["seq"]}
        rig.rule(**first, **seen)
        with pytest.raises(Declined, match="changed since you looked"):
            rig.rule(**second, **seen)


def test_a_void_that_was_opened_in_play_does_not_take_back_a_paid_coup(tmp_path):
    with Rig(tmp_path, more=NO_BURN) as rig:
        seq = hear(rig, "9S 2H")["health"]["seq"]
        hear(rig, "KD 3C END KS")
        done = rig.cli("rule", "void", 1, 1, "--seq", seq, "-b", "S-104", "-r", "boxed card")
        assert (done.returncode, "changed since you looked" in done.stderr) == (2, True)
        assert [record["type"] for record in rig.export()] == ["coup"]


def test_a_second_burn_needs_a_current_view_or_to_say_so(tmp_path):
    with Rig(tmp_path, more=NO_BURN) as rig:
        rig.rule("burn", 1, 1, card="7H")
        with pytest.raises(Declined, match="--again"):
            rig.rule("burn", 1, 1, card="7H")
        rig.rule("burn", 1, 1, card="7H", seq=seq_of(rig))
        assert rig.cli("rule", "burn", 1, 1, "7H", "--again", "-b", "S-104", "-r", "exposed").returncode == 0
        assert rig.status()["staff"]["cards_out"] == 3


def test_two_equal_cards_in_a_stall_are_not_taken_for_one(tmp_path):
    rig = Rig(tmp_path, more=NO_BURN)
    rig.config.write_text(
        rig.config.read_text().replace("[reader]\n", "[reader]\ndouble_scan_seconds = 0.3\n")
    )
    with rig:
        with frozen(rig):
            rig.send("7S")
            time.sleep(0.4)
            rig.send("7S")
        assert is_held(hear(rig, "KD 2C END"))


@pytest.mark.parametrize("seconds", [0.05, 1.7])
def test_a_stake_that_was_sent_after_the_close_is_never_paid_on_that_coup(tmp_path, seconds):
    with Rig(tmp_path, more=NO_BURN) as rig, connect(rig.socket) as client, client.makefile("rb") as answers:
        for number in range(1, 7 if seconds < 1 else 2):
            with frozen(rig):
                rig.send(f"2{'SHDC'[number % 4]} {8 + number // 5}H 3D {'TJQK'[number % 4]}C END")
                time.sleep(seconds)
                client.sendall(json.dumps({"command": "stake", "bets": STAKE}).encode() + b"\n")
            answers.readline()
            assert rig.wait_view(coup=number, winner="banker")["staff"]["payouts"] == []
            until(
                lambda: not rig.status()["staff"]["bets"] or rig.ask("stake", bets=[STAKE[0] | {"stake": 0}])
            )


def test_a_stake_that_waited_through_a_freeze_is_not_taken_for_a_later_coup(tmp_path):
    frames = Wire().frames(f"S {drawn_and_shown('9S 2H KD 3C')} G=player")
    with Rig(tmp_path, "angel-eye") as rig, connect(rig.socket) as client, client.makefile("rb") as answers:
        with frozen(rig):
            client.sendall(json.dumps({"command": "stake", "bets": STAKE}).encode() + b"\n")
            time.sleep(2.2)
            rig.send(b"".join(frames))
        assert "It was not taken" in json.loads(answers.readline())["error"]


def test_a_chunk_that_comes_twice_settles_once(tmp_path):
    frames = Wire().frames(f"S {drawn_and_shown('9S 2H KD 3C')} G=player")
    with Rig(tmp_path, "angel-eye") as rig:
        hear(rig, b"".join(frames))
        hear(rig, b"".join(frames[5:]))
        rig.kill()
        hear(rig.start(), b"".join(frames[5:]))
        assert len(rig.export("coup")) == 1


@pytest.mark.parametrize("reveal", ["immediate", "on-close"])
@pytest.mark.parametrize("words", ["SHOE ? 4D 9C 2H", "BURN;4D"])
def test_a_card_that_may_be_a_burn_is_never_shown(tmp_path, words, reveal):
    with Rig(tmp_path, more=f'{UNMARKED}[coup]\nreveal = "{reveal}"') as rig:
        told = [hear(rig, words)]
        told += [rig.rule("void", 1, 1, seq=seq_of(rig)), rig.status(), rig.export()]
        told += [rig.cli("explain", 1, 1).stdout]
        assert [card for card in ("4D", "9C", "2H", "34 44") if card in str(told)] == []


def test_fewer_decks_wait_for_the_next_shoe(tmp_path):
    with Rig(tmp_path, more="[rules]\ndecks = 8") as rig:
        hear(rig, "BURN:? " * 320 + "9S 2H")
        rig.stop()
        rig.config.write_text(rig.config.read_text().replace("decks = 8", "decks = 6"))
        hear(rig.start(), "KD 3C END")
        (hold,) = rig.status()["staff"]["holds"]
        assert hold["kinds"] == ["lost_frames"], "and the shoe has not run out"
        assert (hold["shoe"], hold["coup"], hold["player"]) == (1, 1, ["9S"])
