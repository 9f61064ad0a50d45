"""What the pages do in an old browser, played by a new one with parts taken out. `.ci/browsers` checks the rest."""

import pytest

from tests.rigs.board import BANKER_WINS, table
from tests.rigs.browser import expect
from tests.rigs.screens import each, open_console, tap

OLD = """
delete Element.prototype.replaceChildren;
delete Element.prototype.checkVisibility;
delete Array.prototype.at;
delete AbortSignal.timeout;
delete HTMLDialogElement.prototype.showModal;
delete Navigator.prototype.wakeLock;
"""
FLEX_GAPS = """() => [...document.querySelectorAll("*")]
    .filter((one) => getComputedStyle(one).display.includes("flex") && getComputedStyle(one).gap !== "normal")
    .map((one) => one.outerHTML.slice(0, 60))"""
LOCKS = """
window.locks = [];
navigator.wakeLock.request = async (type) => locks[locks.push({ type }) - 1];
"""


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with table(tmp_path_factory.mktemp("table")) as running:
        running.send(BANKER_WINS)
        yield running


def test_the_scoreboard_has_its_roads_in_an_old_browser(page, rig):
    page.add_init_script(OLD)
    page.goto(rig.url)
    expect(page.locator("#call")).to_contain_text("Banker wins")
    assert each(page, "#big_road g", "data-mark") == ["banker 0,0"]
    for width, height in ((1920, 1080), (1080, 1920), (390, 844)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(FLEX_GAPS) == []  # Chrome 69 has none, and a linter cannot tell flex from grid


def test_a_supervisor_signs_in_and_rules_in_an_old_browser(page, rig):
    page.context.add_init_script(OLD)
    console = open_console(page, rig)
    tap(console, "Add a note")
    console.get_by_label("Note").fill("From an old iPad")
    tap(console, "Confirm")
    expect(console.locator("#done")).to_have_text("Noted.")
    expect(console.locator("#sheet")).to_be_hidden()


@pytest.mark.parametrize(
    ("path", "lack", "needs"),
    [("/", "delete Array.prototype.flat", "Chrome 69"), ("/pad", "CSS.supports = () => false", "iOS 15")],
)
def test_an_older_browser_says_so(browser, rig, path, lack, needs):
    with browser.new_page() as page:  # its other scripts may throw
        page.add_init_script(lack)
        page.goto(rig.url + path)
        expect(page.locator("body > :visible")).to_have_count(1)
        expect(page.locator("#too-old")).to_contain_text(needs)


@pytest.mark.parametrize("path", ["/", "/console", "/pad"])
def test_a_page_keeps_the_screen_awake_and_asks_again_once_it_is_released(page, rig, path):
    page.add_init_script(LOCKS)
    page.goto(rig.url + path)
    page.evaluate("locks[0].onrelease(); document.dispatchEvent(new Event('visibilitychange'))")
    assert page.evaluate("locks.map((lock) => lock.type)") == ["screen", "screen"]
