"""The windows of one browser share a cookie. Nothing is done under a name that the page does not show."""

import pytest

from controller.web.supervisors import Dealers, Supervisors
from tests.rigs.board import table
from tests.rigs.browser import expect
from tests.rigs.screens import open_console, open_pad, sign_in_elsewhere, tap, type_cards
from tests.rigs.visitor import PIN


@pytest.fixture
def rig(tmp_path):
    with table(tmp_path, "[rules]\nburn = 0", protocol="hand") as running:
        yield running


def test_a_ruling_is_not_signed_by_whoever_signed_in_later(page, rig):
    Supervisors(rig.folder / "supervisors.json").add("Zoë", PIN)
    console = open_console(page, rig)
    tap(console, "Void")
    sign_in_elsewhere(console, "**/api/rulings", f"{rig.url}/api/sign-in", "Zoë")
    tap(console, "Confirm")
    expect(console.locator("#sign-in-error")).to_contain_text("because Zoë signed in on this browser")
    assert rig.export() == []


def test_a_card_is_not_dealt_by_whoever_signed_in_later(page, rig):
    Dealers.beside(rig.folder / "supervisors.json").add("Zoë", PIN)
    pad = open_pad(page, rig)
    sign_in_elsewhere(pad, "**/api/pad/deal", f"{rig.url}/api/pad/sign-in", "Zoë")
    type_cards(pad, "9S")
    expect(pad.locator("#sign-in-error")).to_contain_text("because Zoë signed in on this browser")
    assert rig.status()["staff"]["cards_out"] == 0
