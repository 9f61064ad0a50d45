from tests.rigs.browser import browser, page  # noqa: F401
from tests.rigs.floor import broker  # noqa: F401
