"""A table's pages, on every screen, with the longest names and amounts that a table takes. All text must be legible."""

from controller.web.supervisors import LONGEST_NAME, Dealers, Supervisors
from tests.reports.longest import HIGHEST, REASON, longest_report
from tests.rigs.board import BANKER_WINS, PLAYER_WINS, table
from tests.rigs.browser import expect
from tests.rigs.legible import (
    SCREENS,
    SMALL_TVS,
    TURNED_BY_HAND,
    assert_legible,
    assert_legible_on_a4,
    legible_pay_tables,
)
from tests.rigs.screens import open_console, open_pad, pick, tap
from tests.rigs.visitor import DEALER_PIN, PIN

LANGUAGES = ["en,zh", "zh,ru", "it,en", "ru,it"]  # each one first and second; the widest two come last
WHO = "W" * LONGEST_NAME
HOUSE = f"""
[rules]
burn = 0
[payouts]
variant = "ez"
tie = 1000
pairs = 1000
dragon_7 = 1000
panda_8 = 1000
[limits]
boxes = 32
minimum = {HIGHEST - 2}
maximum = {HIGHEST - 1}
side_maximum = {HIGHEST - 1}
currency = "WWWWWWWW"
[wagers.bonus]
pays = [{", ".join(f'{{ winner = "banker", natural = false, margin = {n}, odds = {n} }}' for n in range(1, 10))}]
[wagers.longest]
name = "{"W" * 32}"
[[wagers.longest.pays]]
odds = "9999/100"
winner = ["player", "banker"]
natural = true
margin = [1, 2, 4, 8]
player_total = [0, 2, 4, 8]
banker_total = [1, 3, 8, 9]
player_pair = true
banker_pair = true
player_suited = false
banker_suited = false
[[wagers.longest.pays]]
odds = 0
winner = "tie"
"""
BETS = [{"box": 32, "wager": wager, "stake": HIGHEST - 1} for wager in ("banker", "player", "longest")]
TIES = "9S 9D KH QC END 9C 9H JH JC END"
PAIRS = "2C 4H 2D 4S END"  # Banker's natural 8


def each_page_of_the_pay_tables(scoreboard, screens=SCREENS):
    for screen in screens:
        read = {row for page in legible_pay_tables(scoreboard, screen) for row in page["rows"]}
        due = scoreboard.locator(".terms .paid").all_text_contents()  # they may need all the room
        assert read >= set(due or scoreboard.locator(".terms .row").all_text_contents())


def walk_the_scoreboard(page, rig, call, look):
    for languages in LANGUAGES:
        page.goto(f"{rig.url}/?lang={languages}")
        expect(page.locator("#felt")).to_have_attribute("data-call", call)
        look(page)


def walk_the_console(console):
    assert_legible(console)
    for opener in ("Card by card", "Key in the coup", "Stake on coup 7"):
        console.get_by_role("button", name=opener).first.click()
        expect(console.locator("dialog[open]")).to_be_visible()
        assert_legible(console)
        console.keyboard.press("Escape")
    tap(console, "Enter the card")
    pick(console, "2H")
    tap(console, "Confirm")
    expect(console.locator("#outcome")).to_contain_text("Player wins")
    assert_legible(console)


def test_no_page_has_clipped_overlapping_or_tiny_text(page, tmp_path):
    page.add_init_script(TURNED_BY_HAND)
    with table(tmp_path, HOUSE, name="W" * 64, time_zone="America/Argentina/ComodRivadavia") as rig:
        Supervisors(tmp_path / "supervisors.json").add(WHO, PIN)
        Dealers.beside(tmp_path / "supervisors.json").add(WHO, DEALER_PIN)
        rig.ask("duty", dealer="W" * 64, pack="W" * 64)
        rig.send(f"{BANKER_WINS} {PLAYER_WINS} {TIES} {PAIRS} CUT")
        rig.wait_view(last_coup=6)
        rig.rule("free-hand", 1, 6)
        walk_the_scoreboard(page, rig, "banker_wins", each_page_of_the_pay_tables)
        each_page_of_the_pay_tables(page, SMALL_TVS)

        rig.send("8D ? KS 3H END")
        walk_the_scoreboard(
            page, rig, "hold", lambda board: each_page_of_the_pay_tables(board, ("TV", "phone"))
        )
        rig.rule("note", 1, 6, by=WHO, reason=REASON)
        rig.ask("stake", bets=BETS)
        console = open_console(page, rig, WHO)
        walk_the_console(console)

        rig.rule("by-hand", 1, 7)
        rig.rule("accept", 1, 7)  # the stakes
        rig.ask("deal", words=["9D", "2D", "KS", "3H", "END"])
        pad = open_pad(page, rig, WHO)
        expect(pad.locator("#payouts")).to_contain_text("Commission")
        assert_legible(pad)
        rig.rule("correct", 1, 7, place="B1", card="6D", by=WHO, reason=REASON)
        expect(console.locator("#payouts")).to_contain_text("Hand over")
        assert_legible(console)
        console.locator("#coups button").first.click()
        expect(console.locator("#story")).to_contain_text(REASON)
        assert_legible(console)

    page = page.context.new_page()
    page.set_content(longest_report(tmp_path))
    assert_legible_on_a4(page, margin_mm=12)
