"""The dealer's pad, in a real browser, and what its sign-in may not do."""

import os
import re
from random import Random

import pytest

from drivers.simulated.house import House
from drivers.simulated.punto_banco import BANKER, PLAYER
from drivers.simulated.wires.angel_eye import AngelEye
from drivers.simulated.wires.wire import Place, Setup
from tests.rigs.board import BANKER_WINS, table
from tests.rigs.browser import expect
from tests.rigs.legible import assert_legible, resize
from tests.rigs.processes import until
from tests.rigs.screens import (
    SUITS,
    double_tap,
    hands,
    open_console,
    open_pad,
    rows,
    sign_in,
    tap,
    type_cards,
)
from tests.rigs.visitor import DEALER, DEALER_PIN, NAME, PIN, Visitor, next_event

DECKS = int(os.environ.get("PAD_DECKS", "1"))  # 8 takes some minutes


def points(*hand):
    return sum("A23456789".find(card[0]) + 1 for card in hand) % 10


def next_coup(shoe):
    """Takes a coup from the shoe by the card on the table, with none of the product's code."""
    cards = [shoe.pop() for _ in range(4)]
    player, banker = cards[0::2], cards[1::2]
    if max(points(*player), points(*banker)) < 8:
        draws_on = 5
        if points(*player) <= 5:
            player.append(shoe.pop())
            draws_on = (3, 3, 4, 4, 5, 5, 6, 6, 2, 3)[points(player[2])]
        if points(*banker) <= draws_on:
            banker.append(shoe.pop())
    gap = points(*player) - points(*banker)
    winner = "player" if gap > 0 else "banker" if gap else "tie"
    return [*cards, *player[2:], *banker[2:]], {"player": player, "banker": banker, "winner": winner}


def lose_one_answer(pad):
    """The table gets the next word, but the connection drops before the answer."""

    def drop(route):
        route.fetch()
        route.abort()

    pad.route("**/api/pad/deal", drop, times=1)


@pytest.mark.timeout(180 * DECKS)
def test_a_whole_shoe_is_dealt_on_a_phone_and_a_tablet(page, tmp_path):
    shoe = [rank + suit for rank in "A23456789TJQK" for suit in SUITS] * DECKS
    Random(3).shuffle(shoe)
    with table(tmp_path, f"[rules]\ndecks = {DECKS}", protocol="hand") as rig:
        pad = open_pad(page, rig)
        resize(pad, "phone")
        step = pad.locator("#step h2")
        assert rig.status()["staff"]["dealer"] == DEALER

        tap(pad, "New shoe", "Confirm")
        expect(step).to_have_text("Burn a card")
        type_cards(pad, turned_up := shoe.pop())
        for _ in range(points(turned_up) or 10):
            shoe.pop()
            pad.wait_for_timeout(400)  # any sooner is a double tap
            tap(pad, "Face down")
        expect(step).to_have_text("Deal coup 1")
        expect(pad.locator("#hint")).to_contain_text(f"{52 * DECKS - len(shoe)} burned")

        dealt, last = [], False
        while not last:
            if last := len(shoe) < 20:
                tap(pad, "Cut card", "Confirm")
            cards, truth = next_coup(shoe)
            dealt.append(truth)
            match len(dealt):
                case 1:
                    rig.ask(
                        "stake",
                        bets=[{"box": n, "wager": truth["winner"], "stake": 2000} for n in range(1, 7)],
                    )
                    tap(pad, shoe[0][0].replace("T", "10"))
                    with double_tap(pad, SUITS[shoe[0][1]]):
                        until(lambda: hands(pad, "#felt") == [[shoe[0]], []])
                    with double_tap(pad, "Take back"):
                        until(lambda: hands(pad, "#felt") == [[], []])
                case 2:
                    lose_one_answer(pad)
                case 3:
                    type_cards(pad, " ".join(cards[:-1]))
                    tap(pad, truth["winner"].title())
                    expect(step).to_contain_text("Closed early")
                    cards = cards[-1:]
            type_cards(pad, " ".join(cards))
            with double_tap(pad, truth["winner"].title()):
                expect(step).to_contain_text(truth["winner"].title())
            if len(dealt) == 1:
                net = {"player": "+20.00", "banker": "+19.00", "tie": "+160.00"}[truth["winner"]]
                assert [row[-1] for row in rows(pad, "#payouts")] == [net] * 6
                expect(pad.locator("#payouts tr").last).to_be_in_viewport()
                tap(pad, "Paid")
            resize(pad, "tablet" if len(dealt) % 2 else "phone")
        expect(step).to_contain_text("Change the shoe")

        records = rig.export()
    coups = [record for record in records if record["type"] == "coup"]
    assert [{key: coup[key] for key in dealt[0]} for coup in coups] == dealt
    assert {(coup["source"], coup["dealer"]) for coup in coups} == {("hand", DEALER)}
    assert [(record["coup"], record.get("kind")) for record in records if record not in coups] == [
        (3, "underdraw")
    ]


def test_a_shoe_that_falls_silent_in_mid_coup_is_dealt_on_by_hand_and_taken_back(page, tmp_path):
    with table(tmp_path, "[rules]\nburn = 0") as rig:
        console, pad = open_console(page, rig), open_pad(page, rig)
        rig.send(f"{BANKER_WINS} 8S 2H")
        until(lambda: hands(pad, "#felt") == [["8S"], ["2H"]])
        expect(pad.locator("#ranks")).to_be_hidden()

        tap(console, "Deal by hand", "Confirm")
        type_cards(pad, "KD 3C")
        tap(pad, "Player")
        expect(pad.locator("#step h2")).to_contain_text("Player wins")
        rig.send("9C")  # the shoe wakes, and is not played
        type_cards(pad, "4S 4H 4D 4C")
        tap(pad, "Tie")

        expect(console.locator("#table-rulings h2")).to_have_text("Rulings at coup 4")
        tap(console, "Back to the reader", "Confirm")
        expect(pad.locator("#ranks")).to_be_hidden()
        rig.send(BANKER_WINS)
        expect(console.locator("#felt h2")).to_have_text("Coup 4: Banker wins 9 to 5")
        assert [(coup["coup"], coup["winner"], coup["source"]) for coup in rig.export("coup")] == [
            (1, "banker", "reader"),
            (2, "player", "hand"),
            (3, "tie", "hand"),
            (4, "banker", "reader"),
        ]


@pytest.fixture
def by_hand(tmp_path):
    with table(tmp_path, "[rules]\nburn = 0", protocol="hand") as rig:
        yield rig


def cut_off(pad):
    pad.route("**/api/pad/deal", lambda route: route.abort())


def test_taps_wait_in_order_through_a_dead_network_and_a_reload(page, by_hand):
    pad = open_pad(page, by_hand)
    cut_off(pad)
    type_cards(pad, "8S 2H KD")
    expect(pad.locator("#hint")).to_contain_text("3 taps are waiting")
    pad.route("**/api/pad/events", lambda route: route.abort())
    pad.reload()
    expect(pad.locator("#lost")).to_contain_text(re.compile("Not live.*3 taps are waiting"))
    assert_legible(pad, "phone")
    pad.unroute("**/api/pad/events")
    type_cards(pad, "3C")
    tap(pad, "Player")
    assert_legible(pad, "phone", "tablet")
    pad.unroute("**/api/pad/deal")
    by_hand.wait_view(player=["8S", "KD"], banker=["2H", "3C"], winner="player")


def test_a_waiting_card_is_a_burn_only_if_one_is_due_at_its_turn(page, tmp_path):
    with table(tmp_path, "[rules]\nburn = 1", protocol="hand") as rig:
        pad = open_pad(page, rig)
        cut_off(pad)
        tap(pad, "New shoe", "Confirm")
        type_cards(pad, "5C 8S")
        pad.unroute("**/api/pad/deal")
        assert rig.wait_view(player=["8S"], banker=[])["staff"]["cards_out"] == 2


def test_taps_that_the_table_refuses_stop_the_dealer(page, by_hand):
    pad = open_pad(page, by_hand)
    cut_off(pad)
    type_cards(pad, "8S 2H")
    by_hand.ask("deal", words=["9D"])
    pad.unroute("**/api/pad/deal")
    for _ in range(2):
        expect(pad.locator("#untaken")).to_contain_text("Your last 2 taps")
        expect(pad.locator("#keys")).to_be_hidden()
        assert_legible(pad, "phone", "phone on its side")
        pad.reload()
    tap(pad, "I have compared the screen with the felt")
    type_cards(pad, "4C")
    by_hand.wait_view(player=["9D"], banker=["4C"])


def test_the_pad_does_not_undo_a_change_of_dealer(page, by_hand):
    pad = open_pad(page, by_hand)
    by_hand.ask("duty", dealer="D-22")
    type_cards(pad, "8S")
    expect(pad.locator("#untaken")).to_contain_text("did not count. D-22 is now on duty.")
    staff = by_hand.status()["staff"]
    assert (staff["dealer"], staff["cards_out"]) == ("D-22", 0)
    tap(pad, "I have compared the screen with the felt", "Sign out")
    sign_in(pad, DEALER, DEALER_PIN)
    type_cards(pad, "8S")
    assert by_hand.wait_view(player=["8S"])["staff"]["dealer"] == DEALER


def test_the_pad_tells_of_a_free_hand_and_a_lamp_and_does_not_urge_a_close_face_down(page, tmp_path):
    with table(tmp_path, '[rules]\nburn = 0\n[coup]\nreveal = "on-close"', protocol="hand") as rig:
        pad = open_pad(page, rig)
        rig.ask("deal", words=["8S", "?", "KD", "3C", "END"])
        rig.rule("free-hand", 1, 2)
        expect(pad.locator("#step")).to_contain_text("Coup 2 is a free hand")
        type_cards(pad, "2S KH 3D 7C")
        expect(pad.locator("#step h2")).to_have_text("Finish the coup")
        expect(pad.locator("#felt .card")).to_have_count(4)
        expect(pad.locator("#closing")).not_to_have_class("due")
        pad.locator("#check").hover()
        pad.mouse.down()
        expect(pad.locator("#hint")).to_have_text(re.compile("You typed: 2♠.* K♥.* 3♦.* 7♣"))
        pad.mouse.up()
        expect(pad.locator("#pad")).not_to_contain_text("♠")
        type_cards(pad, "4S")
        tap(pad, "Player")
        expect(pad.locator("#step")).to_contain_text("The misdeal lamp is on for coup 1.")


def test_a_surplus_card_that_is_typed_as_a_burn_is_counted_once(page, by_hand):
    pad = open_pad(page, by_hand)
    type_cards(pad, "8D 2H JS 4S 6S")
    tap(pad, "Player")
    expect(pad.locator("#step h2")).to_have_text("Player wins. Burn extra card")
    tap(pad, "Burn")
    type_cards(pad, "6S")
    expect(pad.locator("#step h2")).to_have_text("Player wins.")
    assert by_hand.status()["staff"]["cards_out"] == 5


def test_the_cards_that_a_dead_angel_eye_left_face_down_are_asked_for_first(page, tmp_path):
    shoe = AngelEye(Random(0), House(), Setup())
    drawn = zip(("8S", "2H", "KD"), (Place(PLAYER, 1), Place(BANKER, 1), Place(PLAYER, 2)), strict=True)
    with table(tmp_path, "[rules]\nburn = 0", protocol="angel-eye") as rig:
        console, pad = open_console(page, rig), open_pad(page, rig)
        rig.send(b"".join(message.data for card, place in drawn for message in shoe.card(card, place)))
        until(lambda: hands(console, "#felt") == [["??", "??"], ["??"]])
        tap(console, "Deal by hand", "Confirm")
        expect(pad.locator("#step h2")).to_have_text("First type 3 from the felt")
        type_cards(pad, "8S 2H KD")
        expect(pad.locator("#step h2")).to_have_text("Card to Banker")
        type_cards(pad, "3C")
        tap(pad, "Player")
        view = rig.wait_view(winner="player")["view"]
        assert (view["player"], view["banker"]) == (["8S", "KD"], ["2H", "3C"])


def test_a_dealer_can_only_deal_and_only_by_hand_and_sees_no_face_down_card(tmp_path):
    with table(tmp_path, '[coup]\nreveal = "on-close"') as rig:
        dealer, before = Visitor(rig.url), rig.status()

        def deal(word, seq=None):
            return dealer.post("/api/pad/deal", {"word": word, "seq": seq or rig.status()["health"]["seq"]})

        assert {
            deal("9S").status,
            dealer.get("/api/pad/events").status,
            dealer.get("/api/pad/payouts").status,
        } == {401}
        assert dealer.sign_in(DEALER, DEALER_PIN).status == 401
        assert dealer.post("/api/pad/sign-in", {"name": NAME, "pin": PIN}).status == 401
        assert dealer.post("/api/pad/sign-in", {"name": DEALER, "pin": DEALER_PIN}).status == 200

        by_hand = {"action": "by-hand", "shoe": 1, "coup": 1, "reason": "Reader down"}
        changes = {"/api/rulings": by_hand, "/api/stakes": {"bets": []}, "/api/duty": {"pack": "P"}}
        for cookie in (dealer.cookie, f"shoectl-{dealer.port}={dealer.cookie.partition('=')[2]}"):
            assert {dealer.post(path, body, cookie=cookie).status for path, body in changes.items()} == {401}
            for path in ("/api/staff/state", "/api/staff/events", "/api/coups/1", "/api/coups/1/1"):
                assert dealer.get(path, cookie=cookie).status == 401
        assert {deal(word).status for word in ("9S", "END", "CUT", "SHOE", "BURN:?", "UNDO")} == {409}
        assert rig.status() == before

        rig.rule("by-hand", 1, 1)
        until(lambda: dealer.get("/api/state").json["by_hand"])
        seq = rig.status()["health"]["seq"]
        answers = [deal(word, seq) for word in ("9S", "9S", "2H", "9S")]
        assert [answer.status for answer in answers] == [200, 200, 409, 200]
        assert [deal(word).status for word in ("2H", "KD", "3C")] == [200] * 3
        public = until(lambda: len((state := dealer.get("/api/state").json)["banker"]) == 2 and state)
        with dealer.open("GET", "/api/pad/events") as stream:
            shown = next_event(stream)
        assert {key: shown[key] for key in shown.keys() - public.keys() - {"seq"}} == {
            "message": "",
            "can_take_back": True,
            "payouts": [],
        }
        assert not re.search(r"'[2-9TJQKA][SHDC]'", str(shown))
        assert rig.status()["staff"]["dealer"] == DEALER
        assert rig.status()["staff"]["cards_out"] == 4
