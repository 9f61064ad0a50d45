import os
import re
import select
import signal
import subprocess
import time
from contextlib import closing

import pytest

from controller.game.inputs import CardRead
from controller.problem import Problem
from controller.settings.load import load
from controller.settings.reader import Reader
from controller.technician.learn.lesson import Lesson
from drivers.readers.text import Text
from tests.rigs.in_process import call
from tests.rigs.processes import SHOECTL, heed_ctrl_c
from tests.rigs.uart import Line


class Terminal:
    """`learn` on a terminal of its own."""

    def __init__(self, config):
        self._master, slave = os.openpty()
        self.process = subprocess.Popen(
            [*SHOECTL, "learn", "-c", config], stdin=slave, stdout=slave, stderr=slave, preexec_fn=heed_ctrl_c
        )
        os.close(slave)

    def shows(self, pattern):
        screen = ""
        while not re.search(pattern, screen, re.DOTALL):
            assert select.select([self._master], [], [], 30)[0], screen
            screen += os.read(self._master, 4096).decode()

    def type(self, keys):
        os.write(self._master, keys)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)


def test_a_deck_with_slips_and_a_ctrl_c(tmp_path):
    config = tmp_path / "table.toml"
    with closing(Line(9600)) as line:
        config.write_text(
            f'[reader]\nprotocol = "text"\nport = "{line.path}"\nprefix = "UID:"\nignore = ["Hello*"]\n'
            'double_scan_seconds = 0.2\ncodes_file = "cards.csv"'
        )
        with closing(Terminal(config)) as terminal:
            terminal.shows("Card 1 of 52: scan the ace of spades")
            line.send(b"Hello there\nUID: 04 aa\nUID: 04 aa\n")
            terminal.shows(r"\A[^R]*04 AA\s+Card 2 [^R]*\Z")
            time.sleep(0.4)
            line.send(b"UID: 04 aa\n")
            terminal.shows("already the ace of spades.*Card 2 ")
            line.send(b"NO READ\nTag kind: 1K\n\xfe\x01\n")
            terminal.shows("NO READ.*reader.ignore.*noise.*Card 2 ")
            line.send(b"wrong1\n")
            terminal.shows("Card 3 ")
            terminal.type(b"b\n")
            terminal.shows("Forgot 'WRONG1'.*Card 2 ")
            terminal.type(b"s\n")
            terminal.shows("Card 3 ")
            line.send(b"=1+2,3\n")
            terminal.shows("Card 4 ")
            terminal.process.send_signal(signal.SIGINT)
            terminal.shows("has 2 codes, and lacks 50")
            assert terminal.process.wait() == 1
        with closing(Terminal(config)) as terminal:
            for number in (2, *range(4, 53)):
                terminal.shows(f"Card {number} of 52")
                line.send(b"%04d\r\n" % number)
            terminal.shows("is whole, with 52 codes")
            assert terminal.process.wait() == 0
    codes = load(config).reader.codes
    assert [codes[code] for code in ("04 AA", "0002", "=1+2,3", "0014", "0052")] == [
        "AS",
        "2S",
        "3S",
        "AH",
        "KC",
    ]
    assert '"\'=1+2,3"' in (tmp_path / "cards.csv").read_text()


def test_a_tag_is_learned_without_its_antenna_and_a_failure_to_read_is_no_code(tmp_path):
    config = tmp_path / "table.toml"
    with closing(Line(9600)) as line:
        config.write_text(f'[reader]\nprotocol = "text"\nport = "{line.path}"\ncodes_file = "cards.csv"')
        with closing(Terminal(config)) as terminal:
            terminal.shows("Card 1 of 52")
            line.send(b"?\nP1:?\nEND\nP1:04 A1\nB2:04 A1\nP1:B1:22:33:44\nB1:55:66:77\n")
            terminal.shows("Card 4 ")
    reader = load(config).reader
    assert reader.codes == {"04 A1": "AS", "B1:22:33:44": "2S", "B1:55:66:77": "3S"}
    assert Text(reader).feed(b"B3:04 A1\n")[0][0] == CardRead("AS", "banker", 3)


def test_each_deck_of_unique_tags_needs_new_codes(tmp_path):
    lesson = Lesson(tmp_path / "cards.csv", Reader(codes={"X1": "END"}), decks=8)
    assert "already END" in lesson.take("X1", *lesson.wanted)
    for number in range(52):
        assert lesson.take(f"T{number}", *lesson.wanted) == ""
    again = Lesson(tmp_path / "cards.csv", Reader(), decks=8)
    assert (again.wanted, again.left) == ((2, "AS"), 364)
    assert "remove reader.unique" in again.take("T0", *again.wanted)
    assert "king of clubs" in again.back() and again.wanted == (1, "KC")


@pytest.mark.parametrize("sheet", ["UID,Rank,Suit,Bought\n04AA,A,spades,May\n", "shopping list\n"])
def test_another_file_is_never_written_over(tmp_path, sheet):
    (tmp_path / "cards.csv").write_text(sheet)
    with pytest.raises(Problem, match=r"cards\.csv"):
        Lesson(tmp_path / "cards.csv", Reader(), decks=1)
    assert (tmp_path / "cards.csv").read_text() == sheet


def test_a_shoe_has_nothing_to_learn(tmp_path):
    (tmp_path / "table.toml").write_text("[table]")
    done = call("learn", "-c", tmp_path / "table.toml")
    assert (done.returncode, "shoectl doctor" in done.stderr) == (2, True)
