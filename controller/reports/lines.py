"""A record as one line for a person."""

from collections import Counter
from collections.abc import Sequence
from typing import assert_never

from controller.game.misdeals.catalogue import CATALOGUE, Kind
from controller.journal.period import Calendar
from controller.journal.records import Record, SummaryRecord


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"


def stamp(time: str, synced: bool, calendar: Calendar) -> str:
    """House time, and `?` if the clock had not been set."""
    return f"{calendar.local(time):%Y-%m-%d %H:%M:%S}{' ' if synced else '?'}"


def printable(words: str) -> str:
    """Whatever a person or a device sent stays on its line, and cannot steer the terminal."""
    return "".join(char if char.isprintable() else " " for char in words)


def misdeal_name(kind: str) -> str:
    return CATALOGUE[Kind(kind)].name


def winner_words(winner: str) -> str:
    return "Tie" if winner == "tie" else f"{winner.title()} wins"


def hand_words(cards: Sequence[str], total: int | None) -> str:
    return " ".join(cards) + ("" if total is None else f" ({total})")


def summary_words(summary: SummaryRecord) -> str:
    hands = f" (P {' '.join(summary['player'])} / B {' '.join(summary['banker'])})"
    return f"{summary['winner'] or summary['status']}{hands if summary['player'] else ''}"


def line_of(record: Record) -> str:
    where = f"Shoe {record['shoe']} coup {record['coup']}"
    match record["type"]:
        case "coup":
            player = hand_words(record["player"], record["player_total"])
            banker = hand_words(record["banker"], record["banker_total"])
            notes = " Free hand." if record["free_hand"] else ""
            notes += " Corrected." if record["revision"] > 1 else ""
            notes += " By hand." if record.get("source") == "hand" else ""
            if "after" in record:
                notes += f" Added: it was dealt {f'after coup {n}' if (n := record['after']) else 'first'}."
            return f"{where}: {winner_words(record['winner'])}. Player {player}, Banker {banker}.{notes}"
        case "void":
            return f"{where}: Void ({record['reason']})."
        case "held":
            kinds = ", ".join(record["kinds"])
            return f"{where}: Held for a supervisor ({kinds}). {record['message']}".rstrip()
        case "misdeal":
            return f"{where}: [{record['kind']}] {record['message']}"
        case "ruling":
            if record["action"] == "note":
                return f"{where}: Note by {record['by']}: {record['reason']}"
            why = "" if record["key_switch"] else f": {record['reason']}"
            return f'{where}: Ruling "{record["action"]}" by {record["by"]}{why}'
        case "late_stake":
            return f"{where}: {record['reason']}"
        case _:
            assert_never(record)


def tally(counts: Counter[str]) -> str:
    """A summary, from how many records there were of each type."""
    coups, misdeals = counts["coup"], counts["misdeal"]
    settled = f"{counted(coups, 'coup')} settled, {counts['void']} void, {counts['held']} held"
    return f"{settled}; {counted(misdeals, 'misdeal')}."
