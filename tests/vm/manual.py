"""The manual's own lines."""

import re
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]


def block(page, words, tree=REPOSITORY):
    """The one fenced block of docs/PAGE that has these words."""
    text = (tree / "docs" / page).read_text()
    found = [each for each in re.findall(r"(?ms)^```\w*\n(.*?)^```$", text) if words in each]
    assert len(found) == 1, f"docs/{page} has {len(found)} blocks with `{words}`, and one is needed"
    return found[0]


def for_the_floor(lines):
    """As the manual says, for a table that reports to a pit."""
    assert '".[pi]"' in lines, lines
    return lines.replace('".[pi]"', '".[pi,floor]"')


# Found before any machine boots, so that a page that has changed fails the run at once.
INSTALL = for_the_floor(block("install.md", "-m venv"))
_, CHECK, DOCTOR, SELFTEST = block("install.md", "sudo nano").splitlines()
NAME_THE_READER = block("install.md", "sudo shoectl install    ")
START = block("install.md", "sudo shoectl status")
UPGRADE = block("install.md", "pip install --upgrade")
REMOVE = block("install.md", "disable --now")
DEAD_CARD = block("checklists.md", "shoectl recover")
BROKER = block("floor.md", "openssl req")
FLOOR_SECTION = block("floor.md", "[floor]")
UPLINK = block("floor.md", "enable --now shoectl-uplink")
PIT = block("floor.md", "enable --now shoectl-pit")
BOARD = block("board.md", "enable --now shoectl-board")
