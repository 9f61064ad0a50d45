"""What format 1 stored in another form. Its entries are never rewritten: they are read through this."""

from typing import Any

_COUP = [
    "shoe", "number", "rules", "status", "draws", "strays", "concealed", None, "free", "bets", "dealer", "pack",
    "flags", "holds", None, "message", None, "overdrawn", "closed_at", None, None, "verdict", None, "payouts",
    "revision", None,
]  # fmt: skip


def kept(stored: list[Any]) -> dict[str, Any]:
    """A coup that outlived its shoe was 26 values in a row."""
    named = {name: value for name, value in zip(_COUP, stored, strict=True) if name}
    holds = enumerate(named.pop("holds"))
    return named | {"doubts": [["misdeal", kind, None, "" if at else named["message"]] for at, kind in holds]}


def event(name: str, values: list[Any]) -> tuple[str, list[Any]]:
    """Three events set flags, where there are now doubts."""
    if name == "Torn":
        return "Suspected", ["splice"]
    cause = {"Wary": "mid_deal", "Skipping": "rest"}[name]
    return ("Answered", [[cause]]) if values == [False] else ("Doubted", [cause])
