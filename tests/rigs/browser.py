"""A real browser. A conftest.py takes it with `from tests.rigs.browser import browser, page  # noqa: F401`."""

import atexit
import os
import shutil
from contextlib import contextmanager
from functools import cache

import pytest

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    expect = sync_playwright = None

# For each window, Chromium would build parts of its own toolbar as web pages. That costs more than our page does.
UNUSED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,"
    "SpareRendererForSitePerProcess,RenderDocument,BackForwardCache,PaintHolding,Translate,MediaRouter,"
    "OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,HttpsUpgrades,LensOverlay"
)
QUIET = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"),
    f"--disable-features={UNUSED}",  # it replaces Playwright's own list, so it repeats the main part of that
]
# After a dialog opens or closes, a page ignores taps for 400 ms. Only `double_tap` waits that out.
NO_WAITING = """
const later = setTimeout;
setTimeout = (act, ms, ...more) => later(act, ms === 400 && !window.doubleTapping ? 0 : ms, ...more);
"""


def _missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what}, and CI skips nothing")
    pytest.skip(f"{what}, so the pages were not tested in a browser")


@cache
def _launched(chromium):
    """One for the whole process, however many folders take the fixture."""
    expect.set_options(timeout=30_000)
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        _missing("chromium is not on PATH (apt install chromium)")
    if sync_playwright is None:
        _missing("playwright is not installed")
    return _launched(chromium)


@contextmanager
def watched_page(browser):
    """Fails the test if any page of its context throws, breaks its security policy or asks another host."""
    faults = []
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.add_init_script(NO_WAITING)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    context.on("request", lambda request: "://127.0.0.1:" not in request.url and faults.append(request.url))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def page(browser):
    with watched_page(browser) as watched:
        yield watched
