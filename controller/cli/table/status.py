"""`shoectl status`: the running table now."""

import json
from collections.abc import Iterator
from typing import Any

from controller.cli.shared.options import ConfigOption, JsonOption, config_from
from controller.cli.table.answers import hold_words
from controller.daemon.client import ask
from controller.reports.lines import hand_words


def command(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Show the running table: its reader, cards and lamps, and whatever waits for a supervisor."""
    answer = ask(config_from(config).control.socket, {"command": "status"})
    status = answer["view"] | answer["health"] | answer["staff"]
    print(json.dumps(status) if as_json else "\n".join(_lines(status)))


def _lines(status: dict[str, Any]) -> Iterator[str]:
    heard = f"last heard {status['last_heard']}" if status["last_heard"] else "no message yet"
    lamps = status["lamps"]
    lit = [f"{name} (blinking)" if lamps[name] == "blink" else name for name in lamps if lamps[name] != "off"]
    shoe = f"{status['shoe']}, {status['cards_out']} cards out"
    shoe += ", burn not seen" if status["partial"] else ""
    reader = not status["by_hand"] or status["last_heard"] or status["reader_problem"]
    rows = [
        ("Table", status["table"]),
        ("Reader", f"{status['reader']}, {heard}. {status['reader_problem'] or ''}" if reader else None),
        ("Cards", "dealt by hand" if status["by_hand"] else None),
        ("Place", None if status["following"] else "lost. When the felt is clear: shoectl press clear"),
        ("Journal", status["journal_problem"]),
        *((subject.title(), words) for subject, words in status["warnings"].items()),
        ("Clock", None if status["clock_synced"] else "not synchronised"),
        *(("Fault", f"{name}: {trouble}") for name, trouble in status["displays"].items() if trouble),
        ("Dealer", status["dealer"]),
        ("Pack", status["pack"] + (f" (next shoe: {status['next_pack']})" if status["next_pack"] else "")),
        ("Shoe", shoe + (f", last coup {status['last_coup']}" if status["last_coup"] else "")),
        ("Coup", f"{status['coup']}, {status['phase']}" + (", free hand" if status["free_hand"] else "")),
        ("Round", status["round"]),
        ("Bets", f"{status['betting']} on round {status['next_round']}" if status["betting"] else None),
        *((side.title(), hand_words(status[side], status[f"{side}_total"])) for side in ("player", "banker")),
        ("Lamps", ", ".join(lit) or "all off"),
        ("Next", status["prompt"]),
        ("Message", status["message"]),
        ("Seq", str(status["seq"])),
    ]
    for hold in status["holds"]:
        rulings = f"shoectl rule {'|'.join(hold['actions'])} {hold['shoe']} {hold['coup']}"
        rows.append(("Waiting", f"{hold_words(hold)}: {rulings}"))
    return (f"{name:<8} {text}".rstrip() for name, text in rows if text)
