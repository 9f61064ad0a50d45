"""The lost place, the call, the betting phase and the limits, on each screen."""

import re

from controller.web.supervisors import Supervisors
from tests.rigs.board import BANKER_WINS, table
from tests.rigs.browser import expect
from tests.rigs.legible import assert_legible
from tests.rigs.processes import until
from tests.rigs.screens import button, hands, open_console, open_pad, open_story, pick, tap, type_cards
from tests.rigs.visitor import NAME, PIN, Visitor

BY_CALL = '[rules]\nburn = 0\n[coup]\nclose = "call"\n'
STAKE = {"bets": [{"box": 1, "wager": "banker", "stake": 2500}]}


def test_the_pad_calls_a_readers_coup_and_a_wrong_call_lights_nothing(page, tmp_path):
    with table(tmp_path, BY_CALL) as rig:
        page.goto(f"{rig.url}/?lang=en")
        console, pad = open_console(page, rig), open_pad(page, rig)
        expect(button(pad, "Banker")).to_be_disabled()
        rig.send("2S 9H 3D KC")
        expect(pad.locator("#step h2")).to_have_text("No more cards. Call the winner")
        expect(pad.locator("#felt .hand b")).to_have_text(["", ""])
        assert_legible(pad, "phone", "tablet")
        tap(pad, "Banker")
        expect(page.locator("#call")).to_have_text("Banker wins")

        rig.send("8S 2H KD 3C")
        until(lambda: hands(pad, "#felt") == [["8S", "KD"], ["2H", "3C"]])
        tap(pad, "Tie")
        expect(page.locator("#call")).to_have_text("One moment, please")
        tap(console, "Accept: Player wins 8 to 5")
        console.get_by_label("Table clear").check()
        tap(console, "Confirm")
        expect(page.locator("#call")).to_have_text("Player wins")
        assert rig.winners_shown() == ["banker", "player"]
        (ruling,) = rig.export("ruling")
        assert (ruling["by"], ruling["proof"]) == (NAME, "pin")


def test_every_screen_tells_of_a_lost_place_until_a_table_clear_that_no_card_overtakes(page, tmp_path):
    with table(tmp_path, BY_CALL) as rig:
        page.goto(f"{rig.url}/?lang=en")
        console, pad = open_console(page, rig), open_pad(page, rig)
        expect(button(pad, "Table clear")).to_be_disabled()
        rig.kill()
        rig.start()
        expect(page.locator("#call")).to_have_text("One moment, please")
        expect(pad.locator("#step h2")).to_have_text("Lost my place. Table clear?")
        expect(console.locator("#lost-place h2")).to_have_text("The table has lost its place")
        expect(button(console, "Stake on coup 1")).to_be_disabled()
        assert_legible(console, "tablet")
        tap(pad, "Table clear", "Confirm")
        expect(page.locator("#call")).to_have_text("Place your bets")
        expect(console.locator("#lost-place")).to_be_hidden()

        rig.kill()
        rig.start()
        tap(pad, "Table clear")
        rig.send("9S")
        rig.wait(lambda status: status["staff"]["holds"])
        tap(pad, "Confirm")
        expect(pad.locator("#sheet [role=alert]")).to_contain_text("since")
        assert not rig.status()["view"]["following"]


def test_bets_open_with_a_countdown_and_a_stake_after_their_close_is_late(page, tmp_path):
    with table(tmp_path, f"{BY_CALL}betting_seconds = 90") as rig:
        page.goto(f"{rig.url}/?lang=en")
        console, pad = open_console(page, rig), open_pad(page, rig)
        tap(pad, "Open bets")
        seconds = page.locator("#countdown b")
        expect(seconds).to_have_text(re.compile(r"^[1-9]\d$"))
        expect(seconds).not_to_have_text(seconds.inner_text())
        assert_legible(page)
        tap(console, "No more bets")
        expect(page.locator("#call")).to_have_text("No more bets")
        expect(page.locator("#countdown")).to_be_hidden()
        expect(button(console, "Stake on coup 1")).to_be_disabled()


def test_limits_change_between_coups_and_the_scoreboard_shows_them(page, tmp_path):
    with table(tmp_path, '[rules]\nburn = 0\n[limits]\ncurrency = "$"') as rig:
        page.goto(f"{rig.url}/?lang=en")
        console = open_console(page, rig)
        rig.send("2S")
        console.locator("#limits").click()
        console.get_by_label("Least on Player or Banker").fill("25")
        tap(console, "Confirm")
        expect(console.locator("#sheet [role=alert]")).to_contain_text("Limits change between coups")
        rig.send("9H 3D KC END")
        rig.wait_view(winner="banker")
        tap(console, "Confirm")
        expect(page.locator("#limits")).to_contain_text("$25")
        expect(console.locator("#limits")).to_contain_text("Limits: $25 to")


def test_a_missed_coup_is_added_and_the_roads_draw_it_in_its_place(page, tmp_path):
    with table(tmp_path, "[rules]\nburn = 0") as rig:
        console = open_console(page, rig)
        rig.send(f"{BANKER_WINS} 3S 9D 2D KH END")
        open_story(console, rig, 1)
        tap(console, "Add a missed coup")
        pick(console, "8S 2H KD 3C")
        tap(console, "Confirm")
        expect(console.locator("#outcome h2")).to_contain_text("Player wins 8 to 5")
        scores = rig.status()["view"]["scores"]
        assert [(each["coup"], each["winner"]) for each in scores] == [
            (1, "banker"),
            (1001, "player"),
            (2, "banker"),
        ]


def test_a_house_can_ask_a_second_supervisor_to_change_a_result(page, tmp_path):
    with table(tmp_path, "[rules]\nburn = 0\nsecond_supervisor = true") as rig:
        Supervisors(tmp_path / "supervisors.json").add("S-221", PIN)
        console = open_console(page, rig)
        rig.send(BANKER_WINS)
        tap(console, "Void coup 1")
        for name, pin in (("S-221", "a wrong one"), (NAME, PIN), ("S-221", PIN)):
            assert rig.status()["view"]["winner"] == "banker"
            console.get_by_label("Second supervisor").fill(name)
            console.get_by_label("Their PIN").fill(pin)
            with console.expect_response("**/api/rulings"):
                tap(console, "Confirm")
        expect(console.locator("#outcome h2")).to_contain_text("coup 1: Void")
        assert [(ruling["by"], ruling["second"]) for ruling in rig.export("ruling")] == [(NAME, "S-221")]


def test_the_pad_takes_back_a_burn_and_then_card_after_card(page, tmp_path):
    with table(tmp_path, "[rules]\nburn = 1", protocol="hand") as rig:
        pad = open_pad(page, rig)
        tap(pad, "New shoe", "Confirm")
        expect(pad.locator("#step h2")).to_have_text("Burn a card")
        type_cards(pad, "5C")
        expect(pad.locator("#step h2")).to_have_text("Deal coup 1")
        tap(pad, "Take back")
        expect(pad.locator("#step h2")).to_have_text("Burn a card")
        type_cards(pad, "6C 8S 2H KD")
        for left in ([["8S"], ["2H"]], [["8S"], []]):
            pad.wait_for_timeout(500)  # any sooner is a double tap
            tap(pad, "Take back")
            until(lambda left=left: hands(pad, "#felt") == left)


def test_a_game_servers_token_places_stakes_and_cannot_rule(tmp_path):
    token = {"Authorization": "Bearer only-for-this-test"}
    (tmp_path / "tokens").write_text("only-for-this-test studio\n")
    with table(tmp_path, "[rules]\nburn = 0", board='stake_tokens = "tokens"') as rig:
        server = Visitor(rig.url)
        named = STAKE | {"round": rig.status()["view"]["round"]}
        assert server.post("/api/stakes", named).status == 401
        assert server.post("/api/stakes", named, **token).status == 200
        void = {"action": "void", "shoe": 1, "coup": 1, "reason": "test"}
        assert server.post("/api/rulings", void, **token).status == 401
        assert server.get("/api/staff/state", **token).status == 401
        rig.send(BANKER_WINS)
        rig.wait_view(winner="banker")
        assert server.post("/api/stakes", named, **token).status == 409
        assert rig.export("coup")[0]["payouts"][0]["net"] == 2375
