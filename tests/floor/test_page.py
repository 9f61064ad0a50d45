"""The pit view in a real browser, fed through a real broker."""

import json
import re
import socket
from datetime import UTC, datetime

import pytest

from controller.floor.messages import LARGEST, Status
from controller.game.inputs import Duty, Frozen
from controller.game.rules import Rules
from controller.journal.export import shoe_records
from controller.journal.store import Journal
from controller.web.supervisors import Supervisors
from tests.rigs.browser import expect
from tests.rigs.crowded_floor import crowd
from tests.rigs.desk import NATURAL, Desk, naturals
from tests.rigs.floor import PitProcess, floor_section, pit_on_a_thread, publish, report, uplink
from tests.rigs.legible import assert_legible, resize
from tests.rigs.processes import Rig
from tests.rigs.screens import sign_in, sign_in_elsewhere
from tests.rigs.visitor import NAME, PIN, Visitor


@pytest.fixture
def pit(tmp_path, broker):
    with pit_on_a_thread(tmp_path, floor_section(broker)) as running:
        running.wait(lambda floor: not floor["deaf"])
        yield running


@pytest.fixture
def pit_process(tmp_path, broker):
    with PitProcess(tmp_path, floor_section(broker)) as running:
        running.wait(lambda floor: not floor["deaf"])
        yield running


def open_pit(page, url):
    page.goto(url)
    sign_in(page)


def test_a_misdeal_is_on_the_page_from_the_bad_card_to_its_ruling(tmp_path, broker, pit, page):
    open_pit(page, pit.url)
    expect(page.locator("#empty")).to_be_visible()
    tile, misdeal = page.locator("#tables li"), page.locator("#misdeals li")
    with Rig(tmp_path, more=floor_section(broker)) as rig, uplink(rig.config):
        rig.send(f"{NATURAL} END 2H ?")
        expect(misdeal).to_contain_text("B07 · Card not read")
        expect(misdeal).to_contain_text("Shoe 1, coup 2Needs a ruling")
        expect(misdeal.locator("time")).to_contain_text(" s")
        expect(tile).to_contain_text("Held")
        rig.rule("enter", 1, 2, card="9D")
        rig.send("3D KH END")
        expect(tile.locator(".results")).to_have_text("PB")
        expect(misdeal).to_have_count(0)
    expect(tile).to_contain_text(
        re.compile(rf"Offline.*Last heard {datetime.now(UTC):%Y-%m}-\d\d [\d:]+ UTC")
    )
    broker.kill()
    expect(page.locator("#trouble")).to_contain_text("Not live. mqtt://")
    expect(page.locator("#open")).to_have_text("Misdeals, as last known")
    expect(tile.locator(".state")).to_have_text("Not live")


def test_bad_messages_are_counted_and_an_alarm_stays_until_it_is_acknowledged(broker, pit_process, page):
    pit = pit_process
    open_pit(page, pit.url)
    publish(broker, "B07/records", json.dumps({"type": "coup"}))
    publish(broker, "B07/records", "x" * (LARGEST + 1))
    for run in "aba":
        status = Status(table="B07", name="<b>Salle</b>", uplink=run * 32, online=True)
        publish(broker, "B07/status", status.model_dump_json())
    expect(page.locator("#summary")).to_have_text(
        "1 of 1 table online · messages dropped: 1 malformed, 1 oversized"
    )
    expect(page.locator("#tables small")).to_have_text("<b>Salle</b>")
    expect(page.locator("#alarms li")).to_contain_text("Two tables claim this id")

    stranger = Visitor(pit.url)
    assert {
        stranger.get(f"/api/{path}").status for path in ("floor", "floor/events", "recent", "tables/B07")
    } == {401}
    assert stranger.post("/api/acknowledgements", {"alarm": 1}).status == 401
    assert pit.visitor.post("/api/acknowledgements", {"alarm": 1}, origin="http://else.example").status == 403

    page.get_by_role("button", name="Acknowledge").click()
    expect(page.locator("#alarms li")).to_have_count(0)
    assert pit.stop() == 0
    expect(page).to_have_title("Not live · Pit view")
    expect(page.locator("#trouble")).to_contain_text("Reconnecting to the pit")
    expect(page.locator("#summary")).to_be_empty()
    expect(page.locator("#tables .state")).to_have_text("Not live")


def test_surveillance_can_follow_a_misdeal_from_its_card_to_the_tables_sheet(tmp_path, broker, pit, page):
    open_pit(page, pit.url)
    card, recent, coups = (page.locator(f"#{name} > li") for name in ("misdeals", "recent", "coups"))
    with Desk(tmp_path / "journal.db", table="B05") as desk:
        rome = {"time_zone": "Europe/Rome"}
        desk.put(Duty(dealer="<i>Mei</i>"))
        report(broker, desk.deal(f"{NATURAL} 5H END P:9S P:2H B:KD B:3C"), **rome)
        expect(card).to_contain_text("A card went to one hand when the other was owed. Sealed until")
        expect(card).to_contain_text("2025-01-01 07:00:08 CET · Dealer <i>Mei</i>")
        expect(card.locator(".face")).to_have_count(0)
        report(broker, desk.deal("END"), **rome)
        expect(card).to_contain_text("The second card went to Player")
        expect(card.locator(".face")).to_have_text([re.compile(face) for face in ("9♠", "K♦", "2♥", "3♣")])
        expect(recent.last).to_contain_text("B05 · Card too manyShoe 1, coup 1")  # which needed no ruling

        page.locator("#tables a").click()
        expect(coups).to_contain_text(["Shoe 1, coup 2", "Shoe 1, coup 1"])
        desk.rule("correct", 1, 1, place="B1", card="6H", reason="The camera shows a six")
        report(broker, desk, **rome)
        expect(coups.last).to_contain_text("Changed by a ruling. It was: Player wins")
        expect(coups.last).to_contain_text("Card corrected, by S-104")
        expect(coups.last).not_to_contain_text("The camera shows a six")  # until that shoe has ended
        expect(card).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#tables .results span")).to_have_text(["T", "–"])
    expect(page.locator("#tables .ruled")).to_have_text("T")
    page.get_by_role("link", name="More").click()
    expect(page.locator("#incidents > li")).to_contain_text(["Card corrected", "wrong hand", "Card too many"])


def test_a_tile_says_that_its_table_has_lost_its_place(tmp_path, broker, pit, page):
    open_pit(page, pit.url)
    with Desk(tmp_path / "journal.db") as desk:
        report(broker, desk.deal(f"{NATURAL} END").put(Frozen()))
        expect(page.locator("#tables")).to_contain_text("Place lost")
        desk.wait(1000)
        report(broker, desk.clear())
        expect(page.locator("#tables")).not_to_contain_text("Place lost")


def test_a_sheet_dates_coups_as_the_export_does_and_says_what_was_never_dealt(tmp_path, broker, pit, page):
    open_pit(page, f"{pit.url}/#table/B07")
    with Desk(tmp_path / "journal.db") as desk:
        desk.deal("2S ? 3D 7C END").rule("enter", 1, 1, card="KH")  # so a card is owed, and it is reopened
        report(broker, desk.deal("4S END").rule("new-shoe", 1, 2))
    undealt, reopened = (page.locator("#coups > li > .line").nth(at) for at in (0, 1))
    expect(undealt).to_contain_text("Shoe 1, coup 2Not dealt")
    with Journal.read(desk.path) as journal:
        (exported,) = [record for record in shoe_records(journal, 1) if record["type"] == "coup"]
    expect(reopened).to_contain_text(f"Player wins{exported['time'][:19].replace('T', ' ')} UTC")


def test_a_twin_and_then_a_stand_in_journal_each_get_their_true_alarm(tmp_path, broker, pit, page):
    open_pit(page, f"{pit.url}/#table/B07")
    with Desk(tmp_path / "real.db") as real, Desk(tmp_path / "other.db") as other:
        report(broker, real.deal(naturals(39) + f"SHOE {NATURAL} END"))
        real.archive_before(2)
        other.deal("2H 9S 3C KD END " * 2)
        for _ in range(3):
            report(broker, other.from_the_start())
        expect(page.locator("#gone > li")).to_have_count(30)
        expect(page.locator("#gone + p")).to_contain_text("Only the latest 30 are listed.")
        for _ in range(3):
            report(broker, real.from_the_start())
        expect(page.locator("#gone > li")).to_have_count(2)
        expect(page.locator("#coups > li")).to_have_count(40)

        report(broker, other.from_the_start(), uplink="b" * 32)
        report(broker, real)
    expect(page.locator("#alarms li").last).to_contain_text("Two tables claim this id")
    expect(page.locator("#alarms li")).to_contain_text(["Gone: 40 coups", "Gone: 2 coups", "Two tables"])
    expect(page.locator("#alarms li")).to_have_count(3)


def test_a_new_misdeal_is_seen_while_a_sheet_is_scrolled_down(tmp_path, broker, pit, page):
    open_pit(page, f"{pit.url}/#table/B07")
    with Desk(tmp_path / "B07.db") as desk, Desk(tmp_path / "B08.db", table="B08") as other:
        report(broker, desk.deal(f"{NATURAL} END " * 5))
        page.set_viewport_size({"width": 1280, "height": 300})
        page.locator("#coups > li").nth(4).scroll_into_view_if_needed()
        report(broker, other.deal("9S ?"))
    above = page.get_by_role("button", name="B08 · Card not read")
    expect(above).to_be_in_viewport()
    above.click()
    expect(page.locator("#misdeals li")).to_be_in_viewport()
    expect(above).to_be_hidden()


def test_the_header_counts_what_the_tiles_show(tmp_path, broker, pit, page):
    open_pit(page, pit.url)
    with Desk(tmp_path / "journal.db", table="B01") as desk:
        desk.deal(" ".join(f"? {rank}{suit} {rank}C ? END" for rank in "23456" for suit in "SSHHD")).news()
        publish(broker, "B01/status", desk.status(head=None).model_dump_json())
    other = Rules(decks=8).fingerprint
    for table, more in {
        "B02": {"trouble": "stopped"},
        "B03": {"trouble": "reader", "faults": ("lamps",)},
        "B04": {"by_hand": True, "rules": other},
    }.items():
        status = Status(
            table=table, uplink="a" * 32, online=True, shoe=1, **{"rules": Rules().fingerprint} | more
        )
        publish(broker, f"{table}/status", status.model_dump_json())
    expect(page.locator("#summary")).to_have_text("3 of 4 tables online · stopped: B02 · reader fault: B03")
    expect(page.locator("#open")).to_have_text("Open misdeals: 25")
    expect(page.locator("#misdeals li")).to_have_count(25)
    resize(page, "TV")
    expect(page.locator("#misdeals li").last).to_be_in_viewport(ratio=1)
    expect(page.locator("#tables .state")).to_have_text(["Held", "Stopped", "Reader fault", "Online"])
    expect(page.locator("#rules")).to_contain_text("rules differ")
    expect(page.locator("#tables .tags span")).to_have_text(
        ["Lamps fault", "Dealt by hand", f"Rules {other}"]
    )


def test_a_double_click_acknowledges_one_alarm_which_is_then_listed(tmp_path, broker, pit, page):
    open_pit(page, pit.url)
    for table in ("B01", "B02"):
        for at, play in enumerate((f"{NATURAL} END " * 3, "")):
            with Desk(tmp_path / f"{table}-{at}.db", table=table) as desk:
                report(broker, desk.deal(play or "2H 9S 3C KD END"))
                report(broker, desk)
                report(broker, desk.from_the_start())
    alarms = page.locator("#alarms li")
    expect(alarms).to_contain_text(["Gone: 3 coups (shoe 1, coups 1 to 3)."] * 2)
    expect(page.locator("#tables .tags")).to_have_text(["Alarm", "Alarm"])

    button = page.get_by_role("button", name="Acknowledge").first
    button.click()
    page.wait_for_function("() => document.querySelectorAll('#alarms li').length == 1")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(button).to_be_enabled()
    assert [alarm["table"] for alarm in pit.visitor.get("/api/floor").json["alarms"]] == ["B02"]
    expect(page.locator("#acknowledged li")).to_contain_text(["Alarm, B01"])
    expect(page.locator("#acknowledged li")).to_contain_text(f"Acknowledged by {NAME}")
    expect(page.locator("#tables .tags")).to_have_count(1)


def test_an_alarm_is_not_acknowledged_by_whoever_signed_in_later(tmp_path, broker, pit, page):
    Supervisors(tmp_path / "supervisors.json").add("S-221", PIN)
    open_pit(page, pit.url)
    for run in "aba":
        publish(broker, "B07/status", Status(table="B07", uplink=run * 32, online=True).model_dump_json())
    sign_in_elsewhere(page, "**/api/acknowledgements", f"{pit.url}/api/sign-in", "S-221")
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.locator("#sign-in-error")).to_contain_text("because S-221 signed in on this browser")
    assert pit.visitor.get("/api/floor").json["acknowledged"] == []


def test_a_restart_of_the_pit_signs_nobody_out_or_back_in(tmp_path, broker, page):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with PitProcess(tmp_path, floor_section(broker), port) as pit, Desk(tmp_path / "journal.db") as desk:
        open_pit(page, pit.url)
        expect(page.locator("#open")).to_have_text("No open misdeal")
        stays, left = pit.visitor, Visitor(pit.url)
        left.sign_in()
        ended = left.cookie
        left.send("DELETE", "/api/sign-in")
        pit.kill()
        expect(page).to_have_title("Not live · Pit view")
        pit.start()
        expect(page).to_have_title("Pit view")
        report(broker, desk.deal("9S ?"))
        expect(page.locator("#misdeals li")).to_be_visible()

        assert stays.cookie.partition("=")[2] not in (tmp_path / "pit.db.sign-ins").read_text()
        assert (stays.get("/api/floor").status, left.get("/api/floor", cookie=ended).status) == (200, 401)
        Supervisors(tmp_path / "supervisors.json").add(NAME, "another PIN")
        expect(page.locator("#sign-in")).to_be_visible()


def test_every_sheet_can_be_read_on_every_screen_with_the_longest_names(tmp_path, broker, pit, page):
    longest = crowd(tmp_path, broker, pit)
    open_pit(page, pit.url)
    for sheet, shown in (
        ("", "#acknowledged li"),
        (f"table/{longest}", "#gone li"),
        ("recent", "#incidents li"),
    ):
        page.goto(f"{pit.url}/#{sheet}")
        expect(page.locator(shown).first).to_be_visible()
        assert_legible(page)
    page.goto(f"{pit.url}/#")
    for number in range(40):
        status = Status(
            table=f"T{number}",
            uplink="a" * 32,
            online=True,
            shoe=9999,
            coup=88,
            pace=120,
            results=("tie",) * 12,
        )
        publish(broker, f"T{number}/status", status.model_dump_json())
    expect(page.locator("#tables.many li")).to_have_count(42)
    assert_legible(page, "TV", "phone")
    broker.kill()
    expect(page.locator("#trouble")).to_be_visible()
    assert_legible(page, "phone")
