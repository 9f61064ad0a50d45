"""A supervisor's shift, in a real browser. The tests share one table, and each begins on a clean shoe."""

import json
import re
from datetime import datetime
from itertools import product
from zoneinfo import ZoneInfo

import pytest

from controller.game.baccarat.judge import judge, place_names
from controller.game.baccarat.tableau import Tableau
from controller.game.cards import Card
from tests.rigs.board import BANKER_WINS, PLAYER_WINS, table
from tests.rigs.browser import expect, watched_page
from tests.rigs.legible import resize
from tests.rigs.processes import until
from tests.rigs.screens import button, hands, open_console, open_story, pick, rows, tap
from tests.rigs.visitor import NAME

ZONE = "Pacific/Kiritimati"  # 14 hours ahead of UTC, and so of the browser
STAKES = [
    {"box": 1, "wager": "player", "stake": 10_000},
    {"box": 2, "wager": "banker", "stake": 10_000},
    {"box": 3, "wager": "tie", "stake": 500},
]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with table(tmp_path_factory.mktemp("table"), "[rules]\nburn = 1", time_zone=ZONE) as rig:
        yield rig


@pytest.fixture
def rig(shared):
    shared.press("new-shoe")
    for hold in shared.status()["staff"]["holds"]:
        shared.rule("void", hold["shoe"], hold["coup"])
    shared.press("new-shoe")
    shared.press("clear")
    shared.send("BURN:5C")
    shared.shoe = shared.wait(lambda status: status["staff"]["cards_out"])["view"]["shoe"]
    return shared


@pytest.fixture(scope="module")
def tab(browser, shared):
    with watched_page(browser) as page:
        yield open_console(page, shared)


@pytest.fixture
def console(tab, rig):
    tab.reload()
    expect(tab.locator("#live")).to_be_visible()
    return tab


def last_column(console, within):
    return [row[-1] for row in rows(console, within)]


def test_after_two_corrections_the_money_is_against_what_was_paid(rig, console):
    rig.ask("stake", bets=STAKES)
    rig.send("9D 2D KS 3H END")
    rig.wait_view(winner="player")
    rig.rule("correct", rig.shoe, 1, place="B1", card="6D")
    open_story(console, rig, 1)
    expect(console.locator("#story h2")).to_contain_text("Tie at 9")
    tap(console, "Correct a card", "P1", "8 of diamonds", "Confirm")
    expect(console.locator("#outcome h2")).to_have_text(f"Shoe {rig.shoe}, coup 1: Banker wins 9 to 8")
    since_the_tie, since_the_first = ["-100.00", "+95.00", "-45.00"], ["-200.00", "+195.00", "0.00"]
    for panel in ("#outcome", "#payouts"):
        expect(console.locator(f"{panel} p b")).to_have_text(
            ["If you paid “Tie at 9”:", "If you paid “Player wins 9 to 5”:"]
        )
        expect(console.locator(f"{panel} td:last-child:visible")).to_have_text(
            since_the_tie + since_the_first
        )


def test_a_correction_that_is_paid_and_then_undone_is_collected(rig, console):
    rig.ask("stake", bets=[{"box": 1, "wager": "banker", "stake": 1000_00}])
    rig.send("7H 6C KC JH END")
    tap(console, "Correct coup 1", "P1", "6 of hearts", "Confirm")
    expect(console.locator("#outcome td:last-child")).to_have_text(["+1,000.00"])
    tap(console, "Correct coup 1", "P1", "7 of hearts", "Confirm")
    expect(console.locator("#outcome td:last-child")).to_have_text(["-1,000.00", "0.00"])


def test_a_note_outlasts_a_cancel_and_a_card(rig, console):
    tap(console, "Add a note")
    console.get_by_label("Note").fill("Box 3 bet late")
    tap(console, "Cancel", "Add a note")
    rig.send("2S")
    rig.wait_view(player=["2S"])
    tap(console, "Confirm", "Add a note")
    expect(console.get_by_label("Note")).to_be_empty()
    assert rig.export("ruling")[-1]["reason"] == "Box 3 bet late"


def test_void_under_a_settled_coup_voids_that_coup(rig, console):
    rig.send(BANKER_WINS)
    expect(console.locator("#live button", has_text="Void")).to_have_text(
        ["Void coup 1", "Void next coup (2)"]
    )
    tap(console, "Void coup 1", "Confirm")
    expect(console.locator("#outcome h2")).to_contain_text("coup 1: Void")


def test_a_new_hold_stands_above_the_last_rulings_money(rig, console):
    resize(console, "tablet")
    rig.ask("stake", bets=STAKES)
    rig.send("8S ? KD 3C END")
    tap(console, "Enter the card", "2 of hearts", "Confirm")
    expect(console.locator("#outcome table")).to_be_visible()
    console.evaluate("scrollTo(0, 400)")
    rig.send("2S 9H ? KC END")
    expect(console.locator(".hold button").last).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("closer", ["Cancel", "Confirm"])
def test_the_second_tap_on_a_sheet_reaches_nothing_beneath(rig, console, closer):
    tap(console, "Free hand")
    # The page itself looks, as the sheet closes: a tap sent from here could come too late.
    console.evaluate("""() => new MutationObserver(() => {
        const { x, y } = document.querySelector("#sign-out").getBoundingClientRect();
        window.beneath = document.elementFromPoint(x + 5, y + 5).tagName;
    }).observe(document.querySelector("#sheet"), { attributeFilter: ["open"] })""")
    tap(console, closer)
    assert console.wait_for_function("() => window.beneath").json_value() == "HTML"


def test_correct_says_when_the_draws_would_change(rig, console):
    rig.send(PLAYER_WINS)
    tap(console, "Correct coup 1", "P1", "2 of spades")
    expect(console.locator(".preview p")).to_contain_text("the rules call for other draws. Key in")


def test_a_held_coup_does_not_also_say_that_play_goes_on(rig, console):
    rig.send("CUT 9S 2H KD 3C END 8S ? KH 3D END")  # a notice of a coup past the cut card, and then a hold
    expect(console.locator(".hold")).to_contain_text("Key in the cards")
    expect(button(console, "Enter the card")).to_have_count(0)  # they may be burns, so it would be refused
    expect(console.locator("#live")).not_to_contain_text("Play goes on")
    open_story(console, rig, 2)
    expect(console.locator("#story")).not_to_contain_text("Play goes on")


def test_two_cards_corrected_in_one_sheet_show_no_winner_in_between(rig, console):
    rig.send("9D 2D KS 3H END")
    open_story(console, rig, 1)
    tap(console, "Correct a card", "B1", "6 of diamonds", "P1", "8 of diamonds", "Confirm")
    rig.wait_view(player=["8D", "KS"], banker=["6D", "3H"], winner="banker", coup=1)
    assert rig.winners_shown()[-2:] == ["player", "banker"]


def test_a_silent_readers_next_coup_is_keyed_in_or_voided(rig, console):
    rig.send(BANKER_WINS)
    expect(console.locator("#table-rulings h2")).to_have_text("Rulings at coup 2")
    tap(console, "Key in next coup (2)")
    button(console, "4 of spades").dblclick()
    pick(console, "2H 3D AC 6H")
    assert hands(console, "#sheet") == [["4S", "3D"], ["2H", "AC", "6H"]]
    expect(console.locator("#sheet .hand b")).to_have_text(["7", "9"])
    expect(console.locator(".preview p")).to_have_text("Banker wins 9 to 7")

    console.route("**/api/staff/events", lambda route: route.abort())
    console.evaluate("window.stop()")
    expect(console.locator("#sheet [role=alert]")).to_contain_text("Not live. This sheet is kept")
    expect(button(console, "Confirm")).to_be_disabled()
    console.unroute("**/api/staff/events")
    tap(console, "Confirm")
    expect(console.locator("#outcome h2")).to_contain_text("coup 2: Banker wins 9 to 7")
    expect(console.locator("#lost-place")).to_contain_text("The table has lost its place")
    tap(console, "Table clear", "Confirm")
    rig.wait_view(following=True)

    expect(console.locator("#table-rulings h2")).to_have_text("Rulings at coup 3")
    tap(console, "Void next coup (3)", "Confirm")
    rig.wait_view(coup=3, phase="void")


def test_the_sheet_lays_cards_out_as_the_table_does(console):
    odd = Tableau(player_draws=(0, 1, 2, 3, 4), banker_draws=(0, 1, 2, 3, 4, 5, 6))
    coups = [[f"{p}S", f"{b}H", "KD", "QC", f"{t}C", "JS"] for p, b, t in product("A23456789T", repeat=3)]
    script = """async (given) => {
        const [tableau, coups] = JSON.parse(given), { placesFor } = await import("/static/judge.js");
        return coups.map((cards) => placesFor(tableau, cards)).join(";");
    }"""
    for tableau in (Tableau(), odd):
        data = {name: getattr(tableau, name) for name in Tableau.__slots__}
        judged = [",".join(place_names(judge(tableau, list(map(Card, cards))).sides)) for cards in coups]
        assert console.evaluate(script, json.dumps([data, coups])).split(";") == judged


def test_a_ruling_is_refused_if_its_coup_changed_under_the_open_sheet(rig, console):
    rig.send("2S 9H")
    until(lambda: hands(console, "#felt") == [["2S"], ["9H"]])
    tap(console, "Void")
    rig.send("3D KC END 8S")
    expect(console.locator("#table-rulings h2")).to_have_text("Rulings at coup 2")
    tap(console, "Confirm")
    expect(console.locator("#sheet [role=alert]")).to_contain_text("since")
    assert [score["winner"] for score in rig.status()["view"]["scores"]] == ["banker"]

    tap(console, "Cancel")
    tap(console, "New shoe", "Confirm")
    expect(console.locator(".hold")).to_contain_text("coup 2: Coup interrupted")


def test_two_held_coups_are_named_alike_and_each_ruling_tells_the_money(rig, console):
    rig.ask("stake", bets=STAKES)
    rig.send("8S ? ? 3C END 2S 9H ? KC END")
    expect(console.locator(".hold")).to_have_count(2)
    named = rig.status()["view"]["misdeal_coup"]
    expect(console.locator(".hold h2").first).to_have_text(f"Shoe {rig.shoe}, coup {named}: Card not read")
    expect(console.locator("#step h2")).to_have_text(f"Hold coup {named}. Call supervisor")
    older = console.locator(".hold", has_text="coup 1:")
    expect(older).to_contain_text("second card")
    expect(older).to_contain_text("third card")

    older.get_by_role("button", name="Card by card").click()
    expect(console.locator("#story")).to_be_visible()
    tap(console, "Enter the card")
    pick(console, "2H KD")
    tap(console, "Confirm")
    expect(console.locator("#outcome h2")).to_contain_text("coup 1: Player wins 8 to 5")
    assert last_column(console, "#outcome") == ["+100.00", "-100.00", "-5.00"]

    open_story(console, rig, 2)
    expect(console.locator("#story h2")).to_contain_text("Held")
    rig.rule("void", rig.shoe, 2)
    expect(console.locator("#story h2")).to_contain_text("Void")
    expect(button(console, "Enter the card")).to_have_count(0)


def test_the_words_match_the_picture(rig, console):
    rig.send("2C 7H 3D KH END")
    expect(console.locator("#step")).to_contain_text("Card to Player")
    rig.send("4S END")
    expect(console.locator("#step")).to_have_text("Player wins.")

    rig.send("P:8S P:2H P:KD B:3C END")
    hold = console.locator(".hold")
    expect(hold.locator(".accepting")).to_contain_text("Player wins")
    assert hands(console, ".hold") == [["8S", "KD"], ["2H", "3C"]]
    expect(hold).not_to_contain_text("no card")


def test_a_coup_that_a_new_shoe_cut_short_is_voided_and_the_stakes_to_return_are_shown(rig, console):
    tap(console, "Stake on coup 1")
    console.get_by_label("Box").select_option("3")
    console.get_by_label("Wager").select_option(label="Banker")
    for typed, answer in {"12,50": "Write the amount like 1,250.00.", "0.5": "is 1 to 10,000."}.items():
        console.get_by_label("Stake", exact=True).fill(typed)
        tap(console, "Confirm")
        expect(console.locator("#sheet [role=alert]")).to_contain_text(answer)
    console.get_by_label("Stake", exact=True).fill("1,250.1")
    tap(console, "Confirm")
    assert rig.wait(lambda status: status["staff"]["bets"])["staff"]["bets"][0]["stake"] == 125_010

    rig.send("2S 9H SHOE")
    rig.wait_view(shoe=rig.shoe + 1)
    tap(console, "Void", "Confirm")
    expect(console.locator("#outcome h3")).to_have_text("Stakes to return on coup 1")
    assert rows(console, "#outcome") == [["3", "Banker", "1,250.10"]]

    console.get_by_label("Shoe", exact=True).fill(str(rig.shoe))
    tap(console, "Go")
    expect(console.locator("#coups button")).to_have_text(re.compile("1Void"))


def test_two_people_change_the_dealer_and_the_pack(rig, console):
    rig.ask("duty", dealer="D-1", pack="OLD")
    tap(console, "Dealer: D-1 · Pack: OLD")
    rig.ask("duty", pack="NEW")
    console.get_by_label("Dealer on duty").fill("D" * 70)
    tap(console, "Confirm")
    expect(console.locator("#duty")).to_have_text(f"Dealer: {'D' * 64} · Pack: NEW")


def test_a_note_is_signed_and_a_story_keeps_house_time(rig, console):
    rig.send(PLAYER_WINS)
    open_story(console, rig, 1)
    tap(console, "Add a note")
    console.get_by_label("Note").fill("Box 3 disputes it")
    tap(console, "Confirm")
    expect(console.locator("#story")).to_contain_text(f"Note, by {NAME}Box 3 disputes it")
    first = console.request.get(f"{rig.url}/api/coups/{rig.shoe}/1").json()["cards"][0]["time"]
    dealt = datetime.fromisoformat(first).astimezone(ZoneInfo(ZONE))
    expect(console.locator("#story time").first).to_have_text(f"{dealt:%H:%M:%S}")
    expect(console.locator("#story")).to_contain_text(f"{dealt.day} {dealt:%b}")
    assert rig.status()["view"]["winner"] == "player"


def test_stakes_held_after_an_outage_say_what_accept_will_do(rig, console):
    rig.ask("stake", bets=STAKES)
    rig.pty.unplug()
    rig.wait_view(fault="reader")
    rig.pty.plug()
    expect(console.locator(".accepting")).to_contain_text("The stakes stand on coup 1")
    expect(console.locator(".hold")).not_to_contain_text("these cards")
    expect(console.locator(".hold .hands")).to_have_count(0)
