"""`shoectl explain`: one coup, card by card. This is what settles a dispute."""

import json
import re
import shutil
import textwrap
from collections.abc import Iterator
from typing import Annotated

import typer

from controller.cli.shared import reading
from controller.cli.shared.options import ConfigOption, JournalOption, JsonOption, config_from
from controller.journal.period import Calendar
from controller.journal.store import Journal
from controller.problem import Problem
from controller.reports.lines import hand_words, line_of, winner_words
from controller.reports.money import Currency, money
from controller.reports.story import story, story_of_round
from controller.reports.story.recall import Story

STANDING = {"next": "Not begun", "open": "Still being dealt", "held": "Held: no winner yet", "void": "Void"}
NOT_STANDARD = ". Its tableau was NOT the standard one: `shoectl house` tells what changed."


def command(
    named: Annotated[str, typer.Argument(metavar="SHOE|ROUND", help="The shoe's number, or a round's id.")],
    coup: Annotated[
        int | None, typer.Argument(metavar="COUP", min=0, max=10**9, help="The coup's number in that shoe.")
    ] = None,
    config: ConfigOption = None,
    journal: JournalOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell one coup in full: each card with its time and rule, misdeals, rulings, payouts and raw frames."""
    if bool(re.fullmatch(r"[0-9]{1,9}", named)) == (coup is None):
        raise Problem("Give a shoe and a coup, such as `shoectl explain 3 14`, or the id of a round.")
    settings = config_from(config)
    calendar = reading.calendar_of(settings)
    with Journal.read(journal or settings.journal.path) as source:
        told = story_of_round(source, named) if coup is None else story(source, int(named), coup)
    if as_json:
        print(json.dumps(told))
        return
    print("\n".join(_heading(told, calendar)))
    sections = {
        "Cards, in their order out of the shoe": _cards(told, calendar),
        "Misdeals, results and rulings": _records(told, calendar),
        "Stakes": _stakes(told),
        "Frames and other inputs": _frames(told, calendar),
    }
    for title, section in sections.items():
        if lines := list(section):
            print("", title, *lines, sep="\n")


def _heading(told: Story, calendar: Calendar) -> Iterator[str]:
    yield f"Table {told['table']}, shoe {told['shoe']}, coup {told['coup']}"
    result = winner_words(told["winner"]) if told["winner"] else STANDING[told["status"]]
    result += ", a free hand" if told["free_hand"] else ""
    result += f", revision {told['revision']}" if told["revision"] > 1 else ""
    first = next(iter(told["cards"] or told["frames"]), None)
    rows = {
        "Result": result,
        "Player": hand_words(told["player"], told["player_total"]),
        "Banker": hand_words(told["banker"], told["banker_total"]),
        "Waiting": told["message"],
        "Secret": "Its cards are withheld until it is closed." if told["face_down"] else "",
        "Called": (told["called"] or "").title(),
        "Round": told["round"],
        "Rules": told["rules"] + ("" if told["standard_tableau"] else NOT_STANDARD),
        "Dealer": told["dealer"],
        "Pack": told["pack"],
        "Date": f"{calendar.local(first['time']):%Y-%m-%d %Z}" if first and first["time"] else "",
        "Clock": "" if told["clock_synced"] else "Times marked ? are from a clock that was not synchronised.",
    }
    yield from (_row(f"{name:<8} ", text) for name, text in rows.items() if text)


def _cards(told: Story, calendar: Calendar) -> Iterator[str]:
    rule = ""
    for card in told["cards"]:
        said = " ".join(filter(None, (card["note"], card["rule"] if card["rule"] != rule else "")))
        yield _row(f"{_time(card, calendar)}{card['place'] or '--'}  {card['card']}  ", said)
        rule = card["rule"]
    if told["last_rule"] not in ("", rule):
        yield _row(" " * 24, told["last_rule"])


def _records(told: Story, calendar: Calendar) -> Iterator[str]:
    for record in sorted(told["records"], key=lambda record: (record["seq"], record["type"] != "ruling")):
        line = line_of(record).partition(": ")[2]
        if record["type"] == "ruling" and record["before"] != record["after"]:
            line += f" (before: {_summary(record['before'])}; after: {_summary(record['after'])})"
        yield _row(_time(record, calendar), line)


def _summary(coup: Story) -> str:
    hands = [f"{side.title()} {' '.join(coup[side])}" for side in ("player", "banker") if coup[side]]
    return ", ".join([f"{coup['status']} for {coup['winner']}" if coup["winner"] else coup["status"], *hands])


def _stakes(told: Story) -> Iterator[str]:
    currency = Currency(told["currency"], told["decimals"])

    def signed(minor: int) -> str:
        return ("+" if minor > 0 else "") + money(minor, currency)

    for bet in told["payouts"] or told["bets"]:
        wager = told["wager_names"].get(bet["wager"], bet["wager"])
        line = f"  Box {bet['box']}: {money(bet['stake'], currency)} on {wager}"
        if "net" in bet:
            line += f", net {signed(bet['net'])}"
            if bet["commission"]:
                line += f" after commission of {money(bet['commission'], currency)}"
            if bet["change"] not in (0, bet["net"]):
                line += f"; the last ruling changed that by {signed(bet['change'])}"
        yield line


def _frames(told: Story, calendar: Calendar) -> Iterator[str]:
    digits = max((len(str(frame["seq"])) for frame in told["frames"]), default=0)
    for frame in told["frames"]:
        raw = "(withheld)" if frame["withheld"] else frame["raw"]
        yield f"{_time(frame, calendar)}#{frame['seq']:<{digits}}  {raw:<23}  {frame['what']}"


def _time(item: Story, calendar: Calendar) -> str:
    if not item["time"]:
        return " " * 16
    clock = calendar.local(item["time"]).time().isoformat("milliseconds")
    return f"  {clock}{' ' if item['clock_synced'] else '?'} "


def _row(start: str, text: str) -> str:
    width = max(shutil.get_terminal_size((110, 24)).columns, 60)
    wrapped = textwrap.fill(text, width, initial_indent=start, subsequent_indent=" " * len(start))
    return wrapped or start.rstrip()
