"""A record as one line for a person."""

import re
from collections import Counter
from typing import assert_never

from controller.game.misdeals.catalogue import Remedy
from controller.game.play.flagging import NEXT_STEP
from controller.journal.records import Record


def untitled(message: str) -> str:
    """A misdeal's message, for a place that has named the coup already."""
    return re.sub(r"Misdeal, coup \d+: ", "", message)


def line_of(record: Record) -> str:
    where = f"Shoe {record['shoe']} coup {record['coup']}"
    match record["type"]:
        case "coup":
            won = "Tie" if record["winner"] == "tie" else f"{record['winner'].title()} wins"
            player = f"Player {' '.join(record['player'])} ({record['player_total']})"
            banker = f"Banker {' '.join(record['banker'])} ({record['banker_total']})"
            notes = " Free hand." * record["free_hand"] + " Corrected." * (record["revision"] > 1)
            return f"{where}: {won}. {player}, {banker}.{notes}"
        case "void":
            return f"{where}: Void ({record['reason']})."
        case "held":
            why = untitled(record["message"]).replace(f" {NEXT_STEP[Remedy.HOLD]}", "")
            return f"{where}: Held for a supervisor ({', '.join(record['kinds'])}). {why}".rstrip()
        case "misdeal":
            return f"{where}: [{record['kind']}] {untitled(record['message'])}"
        case "ruling":
            why = "" if record["key_switch"] else f": {record['reason']}"
            return f'{where}: Ruling "{record["action"]}" by {record["by"]}{why}'
        case "late_stake":
            return f"{where}: {record['reason']}"
        case _:
            assert_never(record)


def tally(counts: Counter[str]) -> str:
    """A summary, from how many records there were of each type."""
    coups, misdeals = counts["coup"], counts["misdeal"]
    settled = f"{coups} coup{'s' * (coups != 1)} settled, {counts['void']} void, {counts['held']} held"
    return f"{settled}; {misdeals} misdeal{'s' * (misdeals != 1)}."
