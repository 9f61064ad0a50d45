"""What format 1 stored in another form. Its entries are never rewritten: they are read through this."""

from typing import Any

_COUP = [
    "shoe", "number", "rules", "status", "draws", "strays", "concealed", None, "free", "bets", "dealer", "pack",
    "flags", "holds", None, "message", None, "overdrawn", "closed_at", None, None, "verdict", None, "payouts",
    "revision", None,
]  # fmt: skip


def kept(stored: list[Any]) -> dict[str, Any]:
    """A coup that outlived its shoe was 26 values in a row."""
    return {name: value for name, value in zip(_COUP, stored, strict=True) if name}
