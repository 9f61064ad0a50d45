"""A real browser. A conftest.py takes it with `from tests.rigs.browser import browser, page  # noqa: F401`."""

import os
import shutil
from contextlib import contextmanager

import pytest

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    expect = sync_playwright = None

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def _missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what}, and CI skips nothing")
    pytest.skip(f"{what}, so the pages were not tested in a browser")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        _missing("chromium is not on PATH (apt install chromium)")
    if sync_playwright is None:
        _missing("playwright is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield launched
        launched.close()


@contextmanager
def watched_page(browser):
    """Fails the test if any page of its context throws, breaks its security policy or asks another host."""
    faults = []
    context = browser.new_context(viewport={"width": 1280, "height": 800})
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
