"""The console and the pad, worked as their users work them."""

from contextlib import contextmanager

from tests.rigs.browser import expect
from tests.rigs.processes import until
from tests.rigs.visitor import DEALER, DEALER_PIN, NAME, PIN

SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
_ON_TOP = "#sheet[open], body:not(:has(#sheet[open])) #story[open], body:not(:has(dialog[open]))"
_NOTE_SEQ = """
EventSource = class extends EventSource {
    constructor(url) {
        super(url);
        this.addEventListener("message", (event) => (window.heardSeq = JSON.parse(event.data).health?.seq));
    }
};
"""


def each(page, selector, attribute):
    return page.eval_on_selector_all(
        selector, "(all, name) => all.map((e) => e.getAttribute(name))", attribute
    )


def button(page, name):
    """In the dialog that is on top, if one is open."""
    return page.locator(_ON_TOP).get_by_role("button", name=name, exact=True)


def _catch_up(console, rig):
    """The table refuses a ruling from a page that has not yet heard of its last change."""
    until(lambda: console.evaluate("window.heardSeq") == rig.status()["health"]["seq"])


def tap(page, *names):
    page.bring_to_front()  # a tab behind another draws one frame a second, and a click waits for two
    if rig := getattr(page, "rules_on", None):
        _catch_up(page, rig)
    for name in names:
        button(page, name).click()


@contextmanager
def double_tap(page, name):
    """Within it, the page ignores a second tap for as long as it really does."""
    page.evaluate("window.doubleTapping = true")
    button(page, name).dblclick()
    yield
    page.evaluate("window.doubleTapping = false")


def sign_in(page, name=NAME, pin=PIN):
    page.get_by_label("Name").fill(name)
    page.get_by_label("PIN or password").fill(pin)
    tap(page, "Sign in")


def sign_in_elsewhere(page, before, door, name):
    """Another window signs in just before this one's next request to `before`, too late for it to notice."""

    def overtake(route):
        assert page.request.post(door, data={"name": name, "pin": PIN}).ok
        headers = {key: value for key, value in route.request.headers.items() if key != "cookie"}
        route.fulfill(response=route.fetch(headers=headers))

    page.route(before, overtake, times=1)


def _open(page, url, name, pin):
    """In a new tab if `page` is in use. That tab is signed in already if another one is."""
    tab = page if page.url == "about:blank" else page.context.new_page()
    tab.add_init_script(_NOTE_SEQ)
    tab.goto(url)
    tab.locator("#sign-in:visible, #live:visible").wait_for()
    if tab.locator("#sign-in").is_visible():
        sign_in(tab, name, pin)
    expect(tab.locator("#live")).to_be_visible()
    return tab


def open_console(page, rig, name=NAME):
    console = _open(page, f"{rig.url}/console", name, PIN)
    console.rules_on = rig
    return console


def open_pad(page, rig, name=DEALER):
    return _open(page, f"{rig.url}/pad", name, DEALER_PIN)


def open_story(console, rig, coup):
    """Once the page has caught up with the table, which refuses a ruling from an older view."""
    console.bring_to_front()
    console.locator("#coups button", has=console.locator(f"b:text-is('{coup}')")).click()
    expect(console.locator("#story")).to_be_visible()
    expect(console.locator("#story")).to_have_attribute("data-seq", str(rig.status()["health"]["seq"]))


def pick(console, cards):
    """From the deck of a ruling's sheet."""
    tap(console, *(f"{card[0].replace('T', '10')} of {SUITS[card[1]]}" for card in cards.split()))


def type_cards(pad, cards):
    for card in cards.split():
        tap(pad, card[0].replace("T", "10"), SUITS[card[1]])


def hands(page, within):
    return [each(page, f"{within} .{side} .card", "data-card") for side in ("player", "banker")]


def rows(page, within):
    """Each row of the first table there, without its headings."""
    cells = "(table) => [...table.rows].slice(1).map((row) => [...row.cells].map((cell) => cell.textContent))"
    return page.locator(f"{within} table").first.evaluate(cells)
