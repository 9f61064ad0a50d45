"""`python -m tests.journal.sample`: writes the sample journal of the present format, with what it must read as.

Once a format has been released its folder is never written again: a changed format gets a new number and a new folder.
"""

import json
import shutil
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import get_args

from msgspec.structs import fields

from controller.game import inputs as inp
from controller.game.baccarat.wagers import PayTable, Variant
from controller.game.events import Event
from controller.game.misdeals.catalogue import Remedies
from controller.game.rules import Rules
from controller.game.values import Value
from controller.journal.store import FORMAT
from controller.journal.verify import Head
from controller.settings.reader import Reader
from drivers.readers.codec import codec_for
from tests.rigs.game import Wire
from tests.rigs.journal import PLAYER, TIE, Journalled, exported

FOLDER = Path(__file__).with_name(f"format_{FORMAT}")
KINDS = {"input": get_args(inp.Input), "event": get_args(Event)}


def shapes():
    """Each stored class with its tag, its fields and their defaults, and each enum with its values."""
    found = {}

    def visit(hint):
        for part in get_args(hint):
            visit(part)
        if not isinstance(hint, type) or (name := hint.__name__) in found:
            return
        if issubclass(hint, Enum):
            found[name] = [member.value for member in hint]
        elif issubclass(hint, Value):
            plain = (str, int, float, tuple, type(None))
            found[name] = [hint.__struct_config__.tag]
            for each in fields(hint):
                found[name].append(
                    each.name + (f"={each.default}" if isinstance(each.default, plain) else "")
                )
                visit(each.type)

    for kind in (*KINDS["input"], *KINDS["event"]):
        visit(kind)
    return found


def _text_reader(table):
    table.put(inp.Duty("D-201", "K-17"))
    table.deal("SHOE")
    table.put(inp.Burn("AD", indicator=True))
    table.put(inp.Burn("7C"))
    table.put(inp.SetLimits("S-104", 100, 500_000, 100, 50_000))
    table.press("bets_open")
    table.stake(1, "banker", 1010)
    table.stake(2, "tie", 500)
    table.press("bets_closed")
    table.feed(b"2D 9H 3S KC END:B\n")
    table.deal("9D 2S")
    table.stake(1, "player", 1000)  # late
    table.deal("KH 3D 5H END")  # an overdraw
    table.press("silence")
    table.deal("? 7H 2C KS END")
    table.rule("enter", 1, 3, card="3H")  # and so a card is owed
    table.deal("4H END")
    table.rule("burn", 1, 4)
    table.deal("JD")
    table.rule("free-hand", 1, 4)
    table.put(inp.Cut())
    table.deal(TIE, "6D 4C SHOE")  # held, and waits into the next shoe
    table.rule("void", 1, 5, table_clear=True)
    table.key_in(1, 1, PLAYER, by="Жанна", reason='=The camera shows "9S" first', proof="pin", second="S-104")
    table.rule("insert", 1, 2, "8C KC", "2C 3C")
    table.deal("CLEAR", "AS 2S 3S 4S 5S 6S END 7S 8S 9S TS END JS QS KS AH 2H 3H END 4H 5H 6H 7H")
    table.rule("clear", 2, 4)
    table.deal("END 8H KD END")
    table.wait(table.pace)
    table.put(inp.Disconnected("unplugged"))
    table.put(inp.Connected(False, recent=False))
    table.rule("void", 2, 5, table_clear=True)
    table.put(inp.Recovered("The disk was full."))
    table.put(inp.Unknown(), inp.Remark("The shoe warns: W0x01."), inp.Quit())


def _angel_eye(table):
    table.put(inp.Salvaged("S-104", 3, "B07", Rules(), mint="5f0c"))
    table.put(inp.Commission("T-12", False, ("Missing: AS.",), "0" * 64))
    ez = PayTable(Variant.EZ, Fraction(0), 9, 11, 40, 25)
    table.put(inp.Started("B08", Rules(8, pays=ez), mint="9a41"))
    table.put(inp.Connected(True))
    table.codec, wire = codec_for(Reader(protocol="angel-eye")), Wire()

    def hear(words):
        table.wait(60_000)
        table.feed(b"".join(wire.frames(words)))

    hear("S C=AC X=JD")
    table.stake(3, "dragon_7", 200)
    hear("P1 B1 P2 B2 B3 P1=6S B1=3H P2=KD B2=KC B3=4S G=banker P")
    natural = "P1=9C B1=2H P2=JC B2=3C G=player"
    hear(f"P1 B1 P2 B2 E2 d i=7S e2 {natural}")
    hear(f"P1 B1 P2 B2 E2 d e2 {natural} R B1 P2 B2 E5 e5 P1=8D B1=8C P2=TD B2=JH G=tie")
    hear("P1 B1 P2 B2 P1=9H -B1=2H P2=TC B2=3D G=player P1 B1")
    table.rule("void", 3, 6)
    hear("P2 B2 P1=9D B1=AH P2=QS B2=4D G=player P")


def _by_hand(table):
    table.rule("by-hand", 3, table.state.coup.number)
    table.type("BURN:5D UNDO 9H UNDO 9C 2C KH 3H END")
    table.type("8D 2H JS 4S 6S END BURN:6S")
    keeps = Rules(8, remedies=Remedies(overdraw="next-coup"))
    table.put(inp.Started("B08", keeps, mint="e3b8"), inp.Connected(True))
    table.type("9D 3H QS 2C 7D END 7D 4C 2S JH END 8S 3S QD 2D 6D END")
    table.rule("by-reader", 3, table.state.coup.number, table_clear=True)
    table.rule("by-hand", 3, table.state.coup.number)
    table.rule("note", 3, 1, reason="Box 3 disputed it")
    table.rule("by-reader", 3, table.state.coup.number)
    rules = Rules(8, burn_marked=False, restart_opens_shoe=False)
    table.put(inp.Started("B08", rules, "0.3.0", mint="c7d2"), inp.Frozen())
    table.put(inp.Connected(False, recent=False), inp.NewShoe(restart=True))
    table.wait(table.pace)
    table.clear()
    table.put(inp.CardRead("QH", tag="04A1"), inp.CardRead("QC", tag="04A2"))


def write(folder):
    folder.mkdir()
    with Journalled(folder / "journal.sqlite") as table:
        _text_reader(table)
        _angel_eye(table)
        _by_hand(table)
    (folder / "journal.sqlite-mark").unlink()
    (folder / "head.txt").write_text(f"{Head(table.seq, table.hash)}\n")
    lines = (json.dumps(record) + "\n" for record in exported(folder / "journal.sqlite"))
    (folder / "export.jsonl").write_text("".join(lines))
    lines = (f"{json.dumps(name)}: {json.dumps(shape)}" for name, shape in sorted(shapes().items()))
    (folder / "shapes.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    write(FOLDER)
