import re
from pathlib import Path

import pytest

from controller.cli.main import COMMANDS
from drivers.panel.codes import FAULT_CODES, MISDEAL_CODES
from tests import manual

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_what_is_made_from_the_source_is_current():
    for name, text in manual.pages().items():
        assert (manual.DOCS / name).read_text() == text, "run: python -m tests.manual"


def test_the_misdeal_card_has_every_code_that_the_displays_show():
    card = (manual.DOCS / "misdeal-card.md").read_text()
    assert [code for code in (MISDEAL_CODES | FAULT_CODES).values() if code not in card] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_manual_tells_of_every_command():
    words = "".join(page.read_text() for page in PAGES)
    assert [name for name in COMMANDS if f"shoectl {name}" not in words] == []
