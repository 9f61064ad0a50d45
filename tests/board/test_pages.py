"""From the pty to the page, in a real browser."""

from controller.board.app import board_app
from controller.settings.board import Board
from controller.web.server import serving
from tests.rigs.board import PLAYER_WINS, table
from tests.rigs.browser import expect
from tests.rigs.processes import Rig, until
from tests.rigs.screens import each, open_console, sign_in, tap
from tests.rigs.visitor import NAME, enrol

MARKUP = '<img src=x onerror="document.title=1">'


def expect_road(page, road, *marks):
    until(lambda: each(page, f"#{road} g", "data-mark") == list(marks))


def test_a_coup_a_misdeal_a_ruling_a_correction_and_a_restart(page, tmp_path):
    with table(tmp_path, name=MARKUP) as rig:
        page.goto(rig.url)
        call = page.locator("#call")
        expect(call).to_contain_text("Place your bets")
        expect(page.locator("#name")).to_have_text(MARKUP)

        rig.ask("stake", bets=[{"box": 3, "wager": "banker", "stake": 10_000}])
        rig.send("2S 9H 3D")
        until(lambda: each(page, "#felt .card", "data-card") == ["2S", "3D", "9H"])
        expect(page.locator("#player .total")).to_have_text("5")
        rig.send("KC END")
        expect(call).to_contain_text("Banker wins")
        expect_road(page, "big_road", "banker 0,0")

        console = page.context.new_page()
        console.goto(f"{rig.url}/console")
        sign_in(console, pin="000000")
        expect(console.locator("#sign-in-error")).to_have_text("Wrong name or PIN.")
        sign_in(console)
        expect(console.locator("#payouts tr").last.locator("td")).to_have_text(
            ["3", "Banker", "100.00", "5.00", "+95.00"]
        )

        rig.send("8S ? KD 3C END")
        expect(call).to_contain_text("One moment, please")
        expect(console.locator(".hold h2")).to_have_text("Shoe 1, coup 2: Card not read")
        tap(console, "Enter the card", "2 of hearts")
        console.get_by_label("Reason").fill(MARKUP)
        tap(console, "Confirm")
        expect(call).to_contain_text("Player wins")
        expect_road(page, "big_road", "banker 0,0", "player 1,0")

        console.locator("#coups button", has_text="Player wins 8 to 5").click()
        expect(console.locator("#story")).to_contain_text(MARKUP)
        expect(console.locator("#story")).to_contain_text(NAME)
        expect(console.locator("#story")).to_contain_text("The second card could not be read.")
        tap(console, "Correct a card", "B1", "6 of hearts", "Confirm")
        expect_road(page, "big_road", "banker 0,0", "banker 0,1")
        expect(page.locator("[data-count=banker] b")).to_have_text("2")
        assert page.locator("img").count() == console.locator("img").count() == 0

        rig.kill()
        for screen in (page, console):
            expect(screen.locator("#lost")).to_be_visible()
            expect(screen.locator("#felt")).to_be_hidden()
        rig.start_between_coups()
        rig.send(f"{PLAYER_WINS} {PLAYER_WINS}")
        expect(call).to_be_visible()
        expect_road(page, "big_eye_boy", "red 0,0")
        expect(console.locator("#coups button")).to_have_count(4)


def test_a_ruling_is_two_taps_and_a_dead_readers_coup_is_keyed_in(page, tmp_path):
    with table(tmp_path) as rig:
        console = open_console(page, rig)
        rig.send("P:8S P:2H P:KD")
        tap(console, "Accept")
        rig.send("B:3C END")
        expect(console.locator("#done")).to_contain_text("That coup has changed")
        expect(console.locator("#table-rulings")).to_contain_text("coup 2")
        tap(console, "Accept: Player wins 8 to 5", "Confirm")
        rig.wait_view(coup=1, winner="player")

        rig.send("2S 9H ? KC END")
        expect(console.locator(".hold")).to_contain_text("coup 2: Card not read")
        tap(console, "Void", "Confirm")
        rig.wait_view(coup=2, phase="void")
        console.locator("#coups button", has_text="Void").click()
        expect(console.locator("#story")).to_contain_text("Player's card 2: value not known")
        tap(console, "Close")

        rig.pty.unplug()
        expect(console.locator("#health")).to_contain_text("✗ Disconnected")
        console.get_by_role("button", name="Key in").click()
        tap(console, "A of spades", "7 of clubs", "2 of hearts", "K of clubs", "Confirm")
        expect(console.locator("#sheet [role=alert]")).to_contain_text("Pick the card for P3 first.")
        tap(console, "10 of diamonds", "Confirm")
        expect(console.locator("#outcome h2")).to_contain_text("coup 3: Banker wins 7 to 3")

        assert rig.cli("supervisor", "remove", NAME).returncode == 0
        expect(console.locator("#sign-in-error")).to_have_text("Your sign-in has ended.")
        expect(console.locator("#console")).to_be_hidden()


def test_a_demos_visitor_can_cause_a_misdeal_and_is_told_the_unread_card(page, tmp_path):
    settings = Board(listen="127.0.0.1:0", supervisors=enrol(tmp_path))
    with Rig(tmp_path, more='[coup]\nreveal = "on-close"') as rig:
        mistakes = {"unreadable": lambda: rig.send("8S ? KD 3C")}
        app = board_app(settings, rig.socket, rig.journal, mistakes, lambda: "the unread card is 2H.")
        with serving(app, settings) as rig.url:
            console = open_console(page, rig)
            tap(console, "Unreadable", "Enter the card")
            expect(console.locator("#sheet")).to_contain_text("Demo: the unread card is 2H.")
            tap(console, "2 of hearts", "Confirm")  # face down, so only the table knows which card it is
            rig.wait_view(misdeal=None)
            rig.send("END")
            rig.wait_view(banker=["2H", "3C"], winner="player")
