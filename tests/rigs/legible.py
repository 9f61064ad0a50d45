"""Fails on text that a person could not read: clipped, out of its box, overlapping, tiny, or a figure split in two.

A page or a list may scroll up and down, but not sideways. With a modal dialog open, only that is read.
"""

from pathlib import Path

SCREENS = {
    "TV": (1920, 1080),
    "portrait": (1080, 1920),
    "tablet": (1024, 768),
    "upright tablet": (768, 1024),
    "phone": (390, 720),
    "phone on its side": (720, 390),
}
SMALL_TVS = {"small TV": (1280, 720), "least that does not scroll": (1000, 600)}
SMALLEST_PX = 12  # 9 pt on paper
PX_PER_MM = 96 / 25.4

# The test stands in for the timer that turns the pages, which would now and then turn one more.
TURNED_BY_HAND = """
const every = setInterval;
setInterval = (act, ms) => (act.name === "turnPages" ? (window.turnPages = act) : every(act, ms));
"""

_MEASURE = Path(__file__).with_suffix(".js").read_text()
_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_TURN_AND_MEASURE = f"""async (smallest) => {{
    await {_TWO_FRAMES};
    const measure = {_MEASURE};
    const shown = (selector) =>
        [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility()).map((one) => one.textContent);
    const count = Math.max(1, ...shown(".page").map((number) => Number(number.split("/")[1])));
    return Array.from({{ length: count }}, () => {{
        const page = {{ faults: measure(smallest), rows: shown(".terms .row"), paid: shown("#sides .paid b") }};
        turnPages();
        return page;
    }});
}}"""


def unreadable(page, smallest=SMALLEST_PX):
    """What is wrong with the page as it is now, one sentence each."""
    page.bring_to_front()  # a tab behind another draws one frame a second
    page.evaluate(_TWO_FRAMES)  # a page may redraw itself after a resize
    return page.evaluate(_MEASURE, smallest)


def resize(page, screen):
    width, height = (SCREENS | SMALL_TVS)[screen]
    _set_size(page, {"width": width, "height": height})


def _set_size(page, size):
    if page.viewport_size != size:
        page.set_viewport_size(size)


def assert_legible(page, *screens):
    """At each of these `SCREENS`, or at all of them."""
    before, faults = page.viewport_size, []
    for screen in screens or SCREENS:
        resize(page, screen)
        faults += [f"{screen}: {fault}" for fault in unreadable(page)]
    _set_size(page, before)
    assert not faults, "\n".join([page.url, *faults])


def legible_pay_tables(scoreboard, screen):
    """Checks each page of the pay tables. Gives the `rows` that each shows, and the odds of side wagers `paid`."""
    resize(scoreboard, screen)
    scoreboard.bring_to_front()
    pages = scoreboard.evaluate(_TURN_AND_MEASURE, SMALLEST_PX)
    faults = [f"{screen}: {fault}" for page in pages for fault in page["faults"]]
    assert not faults, "\n".join([scoreboard.url, *faults])
    return pages


def assert_legible_on_a4(page, margin_mm, smallest=SMALLEST_PX):
    """With the print styles, as wide as the sheet between its side margins. Nothing scrolls on paper."""
    before = page.viewport_size
    page.emulate_media(media="print")
    page.set_viewport_size({"width": round((210 - 2 * margin_mm) * PX_PER_MM), "height": 1000})
    faults = unreadable(page, smallest)
    page.emulate_media(media="null")
    page.set_viewport_size(before)
    assert not faults, "\n".join([f"{page.url} on A4", *faults])
