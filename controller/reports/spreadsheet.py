"""Records as CSV that a spreadsheet opens rightly: no text becomes a formula, a number or a date."""

import csv
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TextIO

from controller.game.baccarat.wagers import Wager
from controller.journal.period import Calendar
from controller.journal.records import Record
from controller.reports.lines import summary_words

COLUMNS = (
    "type", "table", "shoe", "coup", "time", "local_time", "gaming_day", "clock_synced", "seq", "revision",
    "player", "banker", "player_total", "banker_total", "winner", "natural", "player_pair", "banker_pair",
    "free_hand", "dealer", "pack", *(f"settlement_{wager}" for wager in Wager),
    "staked", "table_win", "commission", "payouts", "bets",
    "kind", "remedy", "message", "action", "by", "key_switch", "reason", "before", "after",
    "source", "rules",
)  # fmt: skip
NEWEST_COLUMNS = ("round", "called", "proof", "second")
_TYPED = ("table", "dealer", "pack", "by", "reason", "message", "second", "round")  # by a person

_FORMULA = r"[\s\"]*[-=+@－＝＋＠]"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FIGURE = rf"(?=.*\d)([\d\s.,:/()%$€£¥+-]|(?<=\d)e(?=[-+\d])|{_MONTH}\b|{_MONTH}(?=\d)|[ap]m?$)++$"
# A formula; an apostrophe of its own; a figure or date, other than a short whole number; a truth value; an error.
_misread = re.compile(rf"{_FORMULA}|'|(?![1-9]\d{{0,10}}$){_FIGURE}|(true|false)$|#", re.IGNORECASE).match


def write_csv(
    records: Iterable[Record],
    out: TextIO,
    calendar: Calendar,
    decimal_comma: bool,
    wagers: Iterable[str] = (),
) -> None:
    """`wagers` are the keys of the house's own."""
    columns = (*COLUMNS, *(f"settlement_{key}" for key in wagers), *NEWEST_COLUMNS)
    out.write("\ufeff")  # without it, Excel reads UTF-8 as the local code page
    writer = csv.writer(out, delimiter=";" if decimal_comma else ",")
    writer.writerow(columns)
    for record in records:
        row = _row(record, calendar, decimal_comma)
        writer.writerow(map(row.get, columns))


def _row(record: Record, calendar: Calendar, decimal_comma: bool) -> dict[str, Any]:
    row: dict[str, Any] = dict(record)
    local = calendar.local(record["time"])
    row["local_time"], row["gaming_day"] = local.isoformat(" ")[:19], calendar.day_of(local)
    for name in _TYPED:
        if text := row.get(name):
            row[name] = _as_text(text, "," if decimal_comma else ";")
    if record["type"] == "coup" or record["type"] == "held":
        row["player"], row["banker"] = " ".join(record["player"]), " ".join(record["banker"])
    if record["type"] == "coup":
        for wager, net in record["settlement"].items():
            row[f"settlement_{wager}"] = _decimal(net, decimal_comma)
    if record["type"] == "coup" or record["type"] == "void":
        paid = record["payouts"]
        row["payouts"] = " | ".join(f"box {p['box']} {p['wager']} {p['stake']} net {p['net']}" for p in paid)
        if paid:
            row["staked"] = sum(payout["stake"] for payout in paid)
            row["table_win"] = -sum(payout["net"] for payout in paid)
            row["commission"] = sum(payout["commission"] for payout in paid)
    elif record["type"] == "held":
        row["kind"] = " ".join(record["kinds"])
    elif record["type"] == "ruling":
        row["before"], row["after"] = summary_words(record["before"]), summary_words(record["after"])
    elif record["type"] == "late_stake":
        row["bets"] = " | ".join(f"box {b['box']} {b['wager']} {b['stake']}" for b in record["bets"])
    return row


@lru_cache(maxsize=64)
def _decimal(fraction: str, comma: bool) -> str:
    """A spreadsheet would take 1/2 for a date."""
    exact = Fraction(fraction)
    digits = f"{Decimal(exact.numerator) / exact.denominator:f}"
    return digits.replace(".", ",") if comma else digits


@lru_cache(maxsize=64)  # the table, the dealer and the pack are in every row
def _as_text(text: str, other_separator: str) -> str:
    """A spreadsheet that is set to the other separator would start a new cell there."""
    text = re.sub(f"(?<={other_separator})(?={_FORMULA})", "'", text)
    return f"'{text}" if _misread(text) else text
