from tests.rigs.browser import browser, page  # noqa: F401
