"""What the players are told, in a real browser."""

import re
import signal
from pathlib import Path

from tests.rigs.board import BANKER_WINS, PLAYER_WINS, table
from tests.rigs.browser import expect
from tests.rigs.legible import SMALL_TVS, TURNED_BY_HAND, assert_legible, legible_pay_tables
from tests.rigs.screens import each

HOUSE = """
[rules]
burn = 1
[payouts]
variant = "ez"
dragon_7 = 40
[wagers.lucky_6]
name = "Lucky <i>6"
pays = [
  { winner = "banker", banker_total = 6, banker_cards = 2, odds = 12 },
  { winner = "tie", natural = false, margin = 0, cards = [4, 5, 6], odds = 0 },
  { winner = ["player", "tie"], player_suited = true, odds = "3/2" },
]
"""


def test_the_pay_tables_the_call_the_notices_and_a_hung_board(page, tmp_path):
    with table(tmp_path, HOUSE, apart=True) as rig:
        page.goto(f"{rig.url}/?lang=en,ru")
        expect(page.locator("#pays .row").nth(2)).to_contain_text(
            re.compile("wins with a 3-card 7.*PushВозврат")
        )
        expect(page.locator("#pays .row", has_text="Dragon 7")).to_contain_text("Banker wins with a 3-card 7")
        expect(page.locator("#sides h2")).to_have_text("Lucky <i>6")
        expect(page.locator("#sides .row > span [lang=en]")).to_have_text(
            [
                "Banker wins, Banker totals 6, Banker has 2 cards",
                "Tie, no natural, margin 0, 4–6 cards in all",
                "Player wins or Tie, Player's first two suited",
            ]
        )
        expect(page.locator("#sides .row b")).to_have_text(["12 : 1", "PushВозврат", "3 : 2"])

        call, notice = page.locator("#call [lang=en]"), page.locator("#notice")
        rig.send("SHOE")
        expect(call).to_have_text("Burning cards")
        rig.send("BURN:2C")
        expect(call).to_have_text("Place your bets")

        rig.send("2S 6H 3D KC QH END")
        expect(page.locator(".paid b")).to_have_text("12 : 1")
        rig.rule("free-hand", 1, 2)
        expect(notice.locator("[lang=en]")).to_have_text("Free hand next")
        rig.send(PLAYER_WINS)
        expect(call).to_have_text("Player wins")
        expect(notice.locator("[lang=en]")).to_have_text("Free hand")

        rig.send("8C ? KH 3S END 2C 7H")
        expect(call).to_have_text("No more bets")
        rig.send("3H KS END")
        expect(call).to_have_text("One moment, please")

        rig.send(f"4S END SHOE BURN:2D {BANKER_WINS} {PLAYER_WINS} 4D")
        expect(page.locator("#place b")).to_have_text(["2", "3"])
        assert rig.status()["view"]["misdeal_coup"] == 3
        expect(call).to_have_text("No more bets")

        page.goto(f"{rig.url}/?lang=xx")
        expect(page.locator("#call")).to_have_text("No more bets停止下注")
        rig.board.send_signal(signal.SIGSTOP)
        expect(page.locator("#lost")).to_contain_text("Not live")
        expect(call).to_be_hidden()
        assert_legible(page, "TV", "phone")
        rig.board.send_signal(signal.SIGCONT)
        expect(call).to_be_visible()


def test_a_free_hand_after_a_card_too_many_and_a_reader_that_fails(page, tmp_path):
    with table(tmp_path, '[rules]\nburn = 0\n[remedies]\noverdraw = "free-hand"') as rig:
        for asked, shown in {"zh-CN": ["zh"], "ru, en": ["ru", "en"], "en_GB,en-US,it": ["en", "it"]}.items():
            page.goto(f"{rig.url}/?lang={asked}")
            expect(page.locator("#call [lang]")).to_have_count(len(shown))
            assert each(page, "#call [lang]", "lang") == shown
        call, notices = page.locator("#call [lang=en]"), page.locator("#notice [lang=en]")
        rig.send("9S 3H KH 2C 2D END")
        expect(call).to_have_text("Player wins")
        expect(notices).to_have_text(["Free hand next"])
        rig.send("9H 3D KC END")
        expect(call).to_have_text("Banker wins")
        expect(notices).to_have_text(["Free hand"])

        rig.pty.unplug()
        rig.wait_view(fault="reader")
        rig.rule("void", 1, 3)
        expect(call).to_have_text("Coup void")
        expect(notices).to_have_text(["One moment, please"])


def test_nobody_waits_for_a_surplus_card_after_an_outage(page, tmp_path):
    with table(tmp_path, '[rules]\nburn = 0\n[remedies]\noverdraw = "burn"') as rig:
        page.goto(f"{rig.url}/?lang=en")
        rig.send("9S 3H KH 2C JC END")
        rig.wait_view(winner="player")
        rig.pty.unplug()
        expect(page.locator("#board")).to_contain_text("One moment, please")
        rig.pty.plug()
        rig.wait_view(fault=None)
        rig.press("clear")
        expect(page.locator("#board")).not_to_contain_text("One moment, please")


def test_a_shoe_that_runs_out_with_no_cut_card_is_announced(page, tmp_path):
    with table(tmp_path, "[rules]\ndecks = 1\nburn = 0", protocol="hand") as rig:
        page.goto(f"{rig.url}/?lang=en")
        rig.ask("deal", words=["SHOE", *["BURN:?"] * 48, *PLAYER_WINS.split()])
        expect(page.locator("#call")).to_have_text("Player wins")
        expect(page.locator("#notice")).to_have_text("End of the shoe")


def test_every_winning_line_is_on_every_page_of_the_pay_tables(page, tmp_path):
    example = (Path(__file__).parents[2] / "config" / "side-wagers.toml").read_text()
    page.add_init_script(TURNED_BY_HAND)
    with table(tmp_path, example[example.index("[payouts]") : example.index("[reader]")]) as rig:
        page.goto(rig.url)
        rig.send("KS 2D 5H 4C TD END")
        expect(page.locator("#sides .paid")).to_have_count(2)
        for screen in ("portrait", *SMALL_TVS, "TV"):
            assert {tuple(each["paid"]) for each in legible_pay_tables(page, screen)} == {
                ("27 : 50", "12 : 1")
            }
