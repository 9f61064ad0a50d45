"""Remakes the manual's pictures from a real table and board: `python -m tests.pictures`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from drivers.simulated.dealer import Dealer
from tests.rigs.board import table
from tests.rigs.browser import QUIET
from tests.rigs.processes import shoectl
from tests.rigs.screens import open_console, open_pad, tap, type_cards
from tests.trials.big_journal import build

IMAGES = Path(__file__).parent.parent / "docs" / "images"
HOUSE = """
[rules]
decks = 8
[payouts]
pairs = 11
[limits]
minimum = 200_00
maximum = 500_000_00
side_minimum = 50_00
side_maximum = 20_000_00
currency = "HKD"
[wagers.lucky_6]
pays = [
  { winner = "banker", banker_total = 6, banker_cards = 2, odds = 12 },
  { winner = "banker", banker_total = 6, banker_cards = 3, odds = 20 },
]
[wagers.big]
pays = [{ cards = [5, 6], odds = "27/50" }]
[wagers.small]
pays = [{ cards = 4, odds = "3/2" }]
[wagers.either_pair]
pays = [{ player_pair = true, odds = 5 }, { banker_pair = true, odds = 5 }]
"""
BETS = [
    {"box": 2, "wager": "banker", "stake": 5_000_00},
    {"box": 5, "wager": "player", "stake": 1_200_00},
    {"box": 5, "wager": "lucky_6", "stake": 100_00},
]
COUPS = 46


def take(page, name, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_timeout(500)
    page.screenshot(path=IMAGES / f"{name}.png")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        table(Path(folder), HOUSE) as rig,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_context().new_page()
        dealer = Dealer("text", seed=7, decks=8)
        rig.ask("duty", dealer="D-17", pack="P-2291")
        rig.send(b"".join(dealer.deal().data for _ in range(COUPS - 1)))
        rig.wait_view(coup=COUPS - 1, phase="result")
        rig.send("2H 9D AS 4C 7D 3H END")
        page.goto(rig.url)
        expect(page.locator("#call")).to_contain_text("Banker wins")
        take(page, "scoreboard", 1440, 810)

        rig.ask("stake", bets=BETS)
        rig.send("8S ? KD 3C END")
        console = open_console(page, rig)
        expect(console.locator(".hold")).to_be_visible()
        take(console, "console", 1180, 820)

        rig.rule("enter", 1, COUPS + 1, card="2H")
        rig.rule("by-hand", 1, COUPS + 2)
        pad = open_pad(page, rig)
        type_cards(pad, "4S QH AD 5C")
        tap(pad, "7")
        take(pad, "pad", 1024, 640)

        build(day := Path(folder, "day.db"), 600, rate=0.02, boxes=3)
        report = browser.new_page()
        report.set_content(shoectl("report", "--journal", day, "--format", "html").stdout)
        take(report, "report", 1280, 1100)


if __name__ == "__main__":
    main()
