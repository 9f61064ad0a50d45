"""`shoectl status`: the running table now."""

import json
from collections.abc import Iterator
from typing import Any

from controller.cli.shared.options import ConfigOption, JsonOption, config_from
from controller.daemon.client import ask


def command(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Show the running table: its reader, cards and lamps, and whatever waits for a supervisor."""
    answer = ask(config_from(config).control.socket, {"command": "status"})
    status = answer["view"] | answer["health"] | answer["staff"]
    print(json.dumps(status) if as_json else "\n".join(_lines(status)))


def _lines(status: dict[str, Any]) -> Iterator[str]:
    heard = f"last heard {status['last_heard']}" if status["last_heard"] else "no message yet"
    lit = [
        name + " (blinking)" * (light == "blink") for name, light in status["lamps"].items() if light != "off"
    ]
    shoe = f"{status['shoe']}, {status['cards_out']} cards out" + ", burn not seen" * status["partial"]
    reader = not status["by_hand"] or status["last_heard"] or status["reader_problem"]
    rows = [
        ("Table", status["table"]),
        ("Reader", f"{status['reader']}, {heard}. {status['reader_problem'] or ''}" if reader else None),
        ("Cards", "dealt by hand" * status["by_hand"]),
        ("Journal", status["journal_problem"]),
        ("Clock", None if status["clock_synced"] else "not synchronised"),
        *(("Fault", f"{name}: {trouble}") for name, trouble in status["displays"].items() if trouble),
        ("Dealer", status["dealer"]),
        ("Pack", status["pack"] + f" (next shoe: {status['next_pack']})" * bool(status["next_pack"])),
        ("Shoe", shoe + (f", last coup {status['last_coup']}" if status["last_coup"] else "")),
        ("Coup", f"{status['coup']}, {status['phase']}" + ", free hand" * status["free_hand"]),
        *((side.title(), _hand(status[side], status[f"{side}_total"])) for side in ("player", "banker")),
        ("Lamps", ", ".join(lit) or "all off"),
        ("Next", status["prompt"]),
        ("Message", status["message"]),
        ("Seq", str(status["seq"])),
    ]
    for hold in status["holds"]:
        named = f"{hold['shoe']} {hold['coup']}"
        rulings = f"shoectl rule {'|'.join(hold['actions'])} {named}"
        rows.append(
            ("Waiting", f"shoe {hold['shoe']} coup {hold['coup']} ({', '.join(hold['kinds'])}): {rulings}")
        )
    return (f"{name:<8} {text}".rstrip() for name, text in rows if text)


def _hand(cards: list[str], total: int | None) -> str:
    return " ".join(cards) + ("" if total is None else f" ({total})")
