"""A table's day on each kind of reader: commission, take bets, deal by hand, change the dealer, close each shoe."""

import json
import time
from random import Random

import pytest

from controller.daemon.client import Declined
from controller.settings.editing import as_toml
from controller.technician.commission import deck
from drivers.simulated.deal import Mistake
from drivers.simulated.dealer import Dealer
from drivers.simulated.house import USUAL
from drivers.simulated.punto_banco import BANKER, NEW_DECK, PLAYER
from drivers.simulated.wires import wire_for
from drivers.simulated.wires.wire import Place
from tests.rigs.processes import Rig, until
from tests.rigs.wired import sections_for

HOUSE = USUAL._replace(decks=2)
BY_HAND = 3  # that coup of the second shoe is typed
PLAN = {2: Mistake.OVERDRAW, 4: Mistake.UNREADABLE, 6: Mistake.RESULT_MISMATCH, 24: Mistake.OVERDRAW}
LIMITS = {"minimum": 500, "maximum": 50_000, "side_minimum": 100, "side_maximum": 1000}


def commission(rig, reader, monkeypatch):
    """One deck, dealt as the reader expects cards: in fours."""
    wire = wire_for(reader, Random(0), HOUSE)
    places = [Place(PLAYER, 1), Place(BANKER, 1), Place(PLAYER, 2), Place(BANKER, 2)]

    def obey(words):
        for at in range(0, 52, 4) if words.startswith("Draw one deck") else ():
            coup = NEW_DECK[at : at + 4]
            messages = [
                each for card, place in zip(coup, places, strict=True) for each in wire.card(card, place)
            ]
            rig.send(b"".join(message.data for message in messages + wire.result(coup[::2], coup[1::2])))

    monkeypatch.setattr(deck, "tell", obey)
    done = rig.cli("commission", "--by", "T-12", "--only", "cards")
    assert (done.returncode, "PASS" in done.stdout) == (0, True), done.stdout


def play(rig, messages, buttons=True):
    for message in messages:
        if message.button and buttons:
            rig.press(message.button.replace("_", "-"))
        rig.send(message.data)
        time.sleep(message.least)


def deal_by_hand(rig, deal):
    truth = deal.truth
    rig.rule("by-hand", truth.shoe, truth.coup)
    play(rig, deal.messages, buttons=False)
    rig.ask("deal", words=[*truth.cards, f"END:{truth.winner[0].upper()}"])
    rig.rule("by-reader", truth.shoe, truth.coup + 1)


def supervise(rig, truth):
    """He looks again if the shoe's last frame overtakes his ruling."""
    try:
        rule_on_holds(rig, truth)
    except Declined:
        rule_on_holds(rig, truth)


def rule_on_holds(rig, truth):
    status = rig.wait(lambda status: status["staff"]["current_coup"] > truth.coup)
    for hold in status["staff"]["holds"]:
        seen = {"seq": status["health"]["seq"], "table_clear": True}
        if truth.unread:
            rig.rule("enter", hold["shoe"], hold["coup"], card=truth.unread, **seen)
        else:
            rig.rule("accept", hold["shoe"], hold["coup"], **seen)


@pytest.mark.parametrize(
    "reader", ["angel-eye", "angel-eye-open", "bee-tek", "text", "rfid-unique", "antennas"]
)
def test_the_report_of_a_day_agrees_with_the_dealers_own_count(tmp_path, reader, monkeypatch):
    dealer = Dealer(reader, seed=11, house=HOUSE, plan=PLAN)
    rig = Rig(tmp_path)
    sections = sections_for(dealer.wire, rules={"decks": 2}, gpio={"backend": "mock"})
    rig.config.write_text(as_toml(sections | {"reader": sections["reader"] | {"port": "port"}}))
    commission(rig, reader, monkeypatch)
    counts, truths, staked = {}, [], 0
    with rig:
        rig.press("clear")
        rig.ask("duty", dealer="D-1", pack="P-1")
        while (deal := dealer.deal()).truth.shoe < 3:
            truth = deal.truth
            if truth[:2] == (2, 2):
                rig.ask("limits", by="S-104", **LIMITS)
                rig.ask("duty", dealer="D-2")
            if truth.coup > 1 and rig.status()["view"]["takes_stakes"]:
                rig.press("bets-open")
                rig.ask("stake", bets=[{"box": 1, "wager": "player", "stake": 1000}])
                rig.press("bets-closed")
                staked += {"player": -1000, "banker": 1000, "tie": 0}[truth.winner]
            if truth[:2] == (2, BY_HAND):
                deal_by_hand(rig, deal)
            else:
                play(rig, deal.messages)
            until(lambda truth=truth: rig.status()["view"]["shoe"] == truth.shoe)
            supervise(rig, truth)
            counts[truth.shoe] = deal.shoe
            truths.append(truth)
        rig.press("new-shoe")

    assert [(coup["winner"], *coup["player"]) for coup in rig.export("coup")] == [
        (truth.winner, *truth.player) for truth in truths
    ]
    report = json.loads(rig.cli("report", "--format", "json").stdout)
    assert {shoe["shoe"]: (shoe["dealt"], shoe["burned"], shoe["left"]) for shoe in report["shoes"]} == counts
    for shoe in report["shoes"]:
        assert shoe["dealt"] + shoe["burned"] + shoe["surplus"] + shoe["left"] == 104
        assert (shoe["complete"], len(shoe["burned_cards"])) == (True, shoe["burned"])
    assert (report["win"][0]["amount"], report["rulings"]) == (staked, len(rig.export("ruling")))

    first = [truth for truth in truths if truth[:2] < (2, 2)]
    mistakes = sum(truth.mistake is not None for truth in first)
    log = rig.cli("log", "--last", 100).stdout
    assert f"D-2 is on duty. D-1 dealt {len(first)} coups, with {mistakes} misdeals. Open holds: none." in log
    assert "by T-12: PASS" in log
    assert "No pack was recorded" in rig.cli("report", "--shoe", 2).stdout
