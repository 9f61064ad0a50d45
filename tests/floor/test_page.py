"""The pit view in a real browser, fed through a real broker."""

import json
import subprocess

import pytest

from controller.floor.messages import LARGEST, Status
from tests.rigs.browser import expect
from tests.rigs.desk import NATURAL
from tests.rigs.floor import PitProcess, floor_section, uplink
from tests.rigs.processes import Rig
from tests.rigs.visitor import NAME, PIN, Visitor


@pytest.fixture
def pit(tmp_path, broker):
    with PitProcess(tmp_path, floor_section(broker)) as running:
        running.wait(lambda floor: not floor["deaf"])
        yield running


def sign_in(page, url):
    page.goto(url)
    page.get_by_label("Name").fill(NAME)
    page.get_by_label("PIN or password").fill(PIN)
    page.get_by_role("button", name="Sign in").click()


def publish(broker, topic, payload):
    command = ["mosquitto_pub", "-h", "127.0.0.1", "-p", str(broker.port), "-q", "1", "-s"]
    subprocess.run([*command, "-t", f"shoectl/v1/{topic}"], input=payload.encode(), check=True)


def test_a_misdeal_is_on_the_page_from_the_bad_card_to_its_ruling(tmp_path, broker, pit, page):
    sign_in(page, pit.url)
    expect(page.locator("#empty")).to_be_visible()
    tile, misdeal = page.locator("#tables li"), page.locator("#misdeals li")
    with Rig(tmp_path, more=floor_section(broker)) as rig, uplink(rig.config):
        rig.send(f"{NATURAL} END 2H ??")
        expect(misdeal).to_contain_text("B07 · unreadable")
        expect(misdeal).to_contain_text("Shoe 1, coup 2Needs a ruling")
        expect(misdeal.locator("time")).to_contain_text(" s")
        expect(tile).to_contain_text("Held")
        rig.rule("enter", 1, 2, card="9D")
        rig.send("3D KH END")
        expect(tile.locator(".results")).to_have_text("PB")
        expect(misdeal).to_have_count(0)
    expect(tile).to_contain_text("Offline")
    broker.kill()
    expect(page.locator("#trouble")).to_contain_text("Not live. mqtt://")
    expect(page.locator("#open")).to_have_text("Misdeals, as last known")
    pit.kill()
    expect(page.locator("#trouble")).to_contain_text("Reconnecting to the pit")


def test_bad_messages_are_counted_and_an_alarm_stays_until_it_is_acknowledged(broker, pit, page):
    sign_in(page, pit.url)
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
    assert [stranger.get(path).status for path in ("/api/floor", "/api/floor/events")] == [401, 401]
    assert stranger.post("/api/acknowledgements", {"alarm": 1}).status == 401
    assert pit.visitor.post("/api/acknowledgements", {"alarm": 1}, origin="http://else.example").status == 403

    page.get_by_role("button", name="Acknowledge").click()
    expect(page.locator("#alarms li")).to_have_count(0)
    assert pit.stop() == 0
    expect(page).to_have_title("Not live · Pit view")
    expect(page.locator("#summary")).to_be_empty()
