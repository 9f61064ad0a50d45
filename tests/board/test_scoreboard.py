"""What the players are told, in a real browser."""

import signal

from tests.rigs.board import BANKER_WINS, PLAYER_WINS, table
from tests.rigs.browser import expect
from tests.rigs.legible import assert_legible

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
    with table(tmp_path, HOUSE) as rig:
        page.goto(f"{rig.url}/?lang=en,ru")
        expect(page.locator("#pays .row").nth(2)).to_contain_text("PushВозврат")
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
        expect(notice).to_contain_text("Free hand")
        rig.send(PLAYER_WINS)
        expect(call).to_have_text("Player wins")
        expect(notice).to_be_hidden()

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
