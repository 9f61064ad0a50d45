"""`shoectl deal` and `shoectl press`, against a real daemon."""

import termios

from tests.rigs.processes import Rig
from tests.rigs.terminal import Terminal

SMALL = '[wagers.small]\nname = "[b]Small"\npays = [{ cards = 4, odds = "3/2" }]'


def hands(rig):
    return [" ".join(record["player"] + record["banker"]) for record in rig.export("coup")]


def test_cards_come_from_arguments_or_a_pipe_and_a_button_closes(tmp_path):
    with Rig(tmp_path, "hand") as rig:
        assert "Card to Banker" in rig.cli("deal", "9s, 2H", "KD").stderr
        refused = rig.cli("deal", "3C", "3X")
        assert refused.returncode == 2 and "3X" in refused.stderr
        rig.cli("deal", "3C")
        assert "Player wins" in rig.cli("press", "Result").stdout
        piped = rig.cli("deal", input="\ufeff# a note\r\n\r\n8d;10h;QS;2c;end\r\nXX\r\n9S 9H KD KC END\r\n")
        assert piped.returncode == 2 and piped.stderr.startswith("Line 4: ")
        assert hands(rig) == ["9S KD 2H 3C", "8D QS TH 2C"]


def test_a_table_that_follows_its_reader_takes_no_card(tmp_path):
    with Rig(tmp_path) as rig, Terminal("deal", "-c", rig.config) as terminal:
        assert rig.cli("deal", "9S").returncode == 2
        terminal.wait_for("shoectl rule by-hand 1 1")
        assert terminal.process.wait(30) == 2
        assert rig.status()["view"]["player"] == []


def test_on_a_terminal_a_slip_is_corrected_and_later_cards_keep_their_places(tmp_path):
    with Rig(tmp_path, "hand", SMALL) as rig, Terminal("deal", "-c", rig.config) as terminal:
        terminal.wait_for("Deal coup 1")
        terminal.type("9s 2x kd ")
        terminal.wait_for("> 2x kd", "Backspace")
        assert rig.status()["view"]["banker"] == []
        terminal.type("\x152d\x7fh \x1b[Akd 4c undo 3c\rend\r")
        terminal.wait_for("Total 9  WINS", "[b]Small 3/2 to 1")
        terminal.type("\x04")
        assert terminal.process.wait(30) == 0
        assert termios.tcgetattr(terminal.theirs)[3] & termios.ECHO
        assert hands(rig) == ["9S KD 2H 3C"]
