"""Ordinary slips that once paid the wrong side, on the running daemon with its default settings."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from controller.daemon.client import Declined
from tests.end_to_end.test_incidents import STAKE, hear, is_held, replug
from tests.rigs.game import Wire, drawn_and_shown
from tests.rigs.processes import Rig

NO_BURN = "[rules]\nburn = 0\n"


def bee_tek(cards, mode="Game"):
    return b"".join(f"[{mode}]<Card:{card}>\r\n".encode() for card in cards.split())


def closed_by(close):
    return f'{NO_BURN}[coup]\nclose = "{close}"\n'


def paid(rig):
    return [record["winner"] for record in rig.export("coup")]


def test_a_card_that_is_read_twice_is_caught_by_the_call(tmp_path):
    with Rig(tmp_path, defaults=True) as rig:
        rig.ask("stake", bets=[STAKE[0] | {"wager": "player"}])
        assert hear(rig, "9S 9S 2H KD 3C END")["view"]["winner"] is None
        rig.press("player")
        assert is_held(rig.status()) and paid(rig) == []


def test_a_card_that_is_never_sent_is_caught_by_the_call(tmp_path):
    with Rig(tmp_path, "bee-tek") as rig:
        hear(rig, bee_tek("4H 4D 3C 5C"))  # the felt is KS 4D 5C against 4H 3C
        rig.press("player")
        assert is_held(rig.status())
        assert [record["kind"] for record in rig.export("misdeal")] == ["result_mismatch"]


def test_a_bee_tek_with_no_other_setting_deals_by_calls(tmp_path):
    with Rig(tmp_path, "bee-tek") as rig:
        assert rig.cli("check").returncode == 0
        assert hear(rig, bee_tek("9S 2H KD 3C"))["view"]["prompt"] == "No more cards. Call the winner"
        rig.press("player")
        assert rig.winners_shown() == ["player"]


def a_stray_card(folder):
    with Rig(folder, "bee-tek", closed_by("button")) as rig:
        hear(rig, bee_tek("7S"))
        rig.wait_view(following=False)
        hear(rig, bee_tek("9H 7D KC QS"))
        rig.press("result")
        assert is_held(rig.status()) and paid(rig) == []


def a_last_card_that_is_not_sent(folder):
    with Rig(folder, "bee-tek", closed_by("timer")) as rig:
        rig.ask("stake", bets=STAKE)
        hear(rig, bee_tek("2S 7H 3D KC"))
        time.sleep(12)
        hear(rig, bee_tek("4D"))
        time.sleep(3.5)
        assert is_held(rig.status()) and paid(rig) == []


def a_close_that_is_forgotten(folder):
    with Rig(folder, "bee-tek", closed_by("button")) as rig:
        hear(rig, bee_tek("8S 2C KH 4D"))
        time.sleep(12)
        hear(rig, bee_tek("9H 5C KS 2D"))
        rig.press("result")
        rig.rule("accept", 1, 1)
        rig.rule("key-in", 1, 2, player=["9H", "KS"], banker=["5C", "2D"])
        assert (paid(rig), rig.status()["staff"]["cards_out"]) == (["player", "player"], 8)


def a_coup_that_is_lost_after_its_first_frame(folder):
    wire = Wire()
    with Rig(folder, "angel-eye") as rig:
        hear(rig, b"".join(wire.frames("S")))
        rig.ask("stake", bets=STAKE)
        hear(rig, wire.frames(f"{drawn_and_shown('9S 2H KD 3C')} G=player")[0])
        time.sleep(15)
        hear(rig, b"".join(wire.frames(f"{drawn_and_shown('2S 9H 3D KC')} G=banker")))
        assert [record["payouts"] for record in rig.export("coup")] in ([], [[]])
        assert rig.status()["staff"]["holds"][0]["coup"] == 1


def test_the_slips_that_take_their_time(tmp_path):
    """They wait side by side."""
    slips = (
        a_stray_card,
        a_last_card_that_is_not_sent,
        a_close_that_is_forgotten,
        a_coup_that_is_lost_after_its_first_frame,
    )
    for slip in slips:
        (tmp_path / slip.__name__).mkdir()
    with ThreadPoolExecutor(len(slips)) as pool:
        for each in [pool.submit(slip, tmp_path / slip.__name__) for slip in slips]:
            each.result()


def test_no_wait_makes_up_for_a_card_that_was_drawn_in_an_outage(tmp_path):
    with Rig(tmp_path, "bee-tek", closed_by("button")) as rig:
        replug(rig)
        hear(rig, bee_tek("7H 3D KC 3H"))
        rig.press("result")
        assert is_held(rig.status()) and paid(rig) == []


def test_the_rest_of_a_void_coup_is_no_coup(tmp_path):
    with Rig(tmp_path, "bee-tek", closed_by("button")) as rig:
        hear(rig, bee_tek("KS"))
        rig.rule("void", 1, 1)
        hear(rig, bee_tek("7H 3D KC 3H"))
        rig.press("result")
        assert is_held(rig.status()) and paid(rig) == []


def test_no_stake_is_taken_while_the_table_cannot_see_cards(tmp_path):
    with Rig(tmp_path, defaults=True) as rig:
        rig.pty.unplug()
        rig.wait_view(fault="reader")
        with pytest.raises(Declined):
            rig.ask("stake", bets=STAKE)
        rig.rule("key-in", 1, 1, player=["2S", "3D"], banker=["9H", "KC"])
        assert [record["payouts"] for record in rig.export("coup")] == [[]]


def test_a_burn_that_comes_with_no_mark_is_never_shown(tmp_path):
    with Rig(tmp_path, defaults=True) as rig:
        told = [hear(rig, "SHOE 3C 4D 9C 2H"), rig.export()]
        assert [card for card in ("4D", "9C", "2H") if card in str(told)] == []


def test_the_new_shoe_button_returns_no_stake_and_lifts_no_alarm(tmp_path):
    with Rig(tmp_path, more=NO_BURN, defaults=True) as rig:
        rig.ask("stake", bets=STAKE)
        hear(rig, "9H 2C KS 3D")
        rig.press("new-shoe")
        assert (rig.export("void"), len(rig.export("held"))) == ([], 1)
        rig.rule("void", 1, 1, table_clear=True)
        assert hear(rig, "AS 2S 3S 4S 5S 6S END:P 7S 8S 9S TS END:B JS QS KS AH 2H 3H")["staff"]["unshuffled"]
        rig.press("new-shoe")
        assert rig.status()["view"]["lamps"]["misdeal"] != "off" and rig.status()["staff"]["unshuffled"]


def test_a_bee_tek_that_is_left_in_burn_mode_is_noticed(tmp_path):
    with Rig(tmp_path, "bee-tek") as rig:
        hear(rig, bee_tek("9S 2H KD 3C", "Manual Burn Cards"))
        rig.press("player")
        assert "reader.burn_mode_deals" in rig.status()["staff"]["message"]
