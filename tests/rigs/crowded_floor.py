"""A floor with one of everything that the pit view shows, under the longest names that a table allows."""

from controller.game.inputs import Duty
from controller.game.rules import Rules
from tests.rigs.desk import NATURAL, Desk
from tests.rigs.floor import report

STATUS = {"name": "W" * 64, "time_zone": "Asia/Kathmandu", "by_hand": True, "faults": ("lamps", "lcd")}


def crowd(folder, broker, pit):
    """Gives the id of the table whose sheet has it all."""
    for table, decks in (("M" * 32, 6), ("W" * 32, 8)):
        with Desk(folder / f"{table}-lost.db", table=table) as lost:
            report(broker, lost.deal(f"{NATURAL} 5H END"))
        with Desk(folder / f"{table}.db", Rules(decks=decks), table=table) as desk:
            desk.synced = False
            desk.put(Duty(dealer="W" * 64))
            desk.deal(f"TS TH TD TC QS QH END {NATURAL} END P:9S P:2H B:KD B:3C END 9S ??")
            desk.rule("correct", 1, 1, place="B3", card="6H", by="W" * 64, reason="W" * 500)
            for _ in range(3):  # as the pit will have asked
                report(broker, desk.from_the_start(), **STATUS)
    floor = pit.wait(lambda floor: len([alarm for alarm in floor["alarms"] if alarm["went"]]) == 2)
    assert pit.visitor.post("/api/acknowledgements", {"alarm": floor["alarms"][-1]["number"]}).status == 200
    return table
