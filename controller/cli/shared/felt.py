"""The table drawn in a terminal, from what the control socket's `status` answers."""

from collections import Counter
from collections.abc import Mapping
from math import ceil
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from controller.game.baccarat.wagers import name_of
from controller.game.cards import UNSEEN

WIDTH = 80
COLOURS = {"player": "dodger_blue1", "banker": "red1", "tie": "green3"}
SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
LAMPS = {
    **{winner: (winner.title(), colour) for winner, colour in COLOURS.items()},
    "card_to_player": ("To Player", "cyan"),
    "card_to_banker": ("To Banker", "cyan"),
    "misdeal": ("Misdeal", "yellow"),
    "buzzer": ("Buzzer", "yellow"),
}

Status = Mapping[str, Any]


def felt(
    status: Status, name: str, lit: Mapping[str, bool] | None = None, beside: RenderableType | None = None
) -> Panel:
    """`lit` replaces the view's lamps, and `beside` its prompt."""
    view = status["view"]
    lit = {lamp: light != "off" for lamp, light in view["lamps"].items()} if lit is None else lit
    hands = Table.grid(padding=(0, 1))
    prompt = Panel(Text(view["prompt"], "bold"), title="Next", width=20, height=7)
    hands.add_row(_hand(view, "player"), _hand(view, "banker"), beside or prompt)
    lamps = Text("  ").join(_lamp(lamp, on) for lamp, on in lit.items())
    message = Text(status["staff"]["message"], "yellow" if view["misdeal"] else "")
    words = Panel(
        Group(*filter(None, (_countdown(status), message, _side_wins(view)))), box.SIMPLE, height=6, padding=0
    )
    last = f", last coup {view['last_coup']}" if view["last_coup"] else ""
    title = Text(f"{name}: shoe {view['shoe']}, coup {view['coup']}{last}")
    table = Group(hands, Text(), lamps, Text(), _results(view), words)
    return Panel(table, title=title, subtitle="Ctrl-C ends it", width=WIDTH)


def _hand(view: Status, side: str) -> Panel:
    rows = [Text(), Text(), Text()]
    for card in view[side]:
        rank = card[0].replace("T", "10")
        faces = ("░░░░░",) * 3 if card == UNSEEN else (f"{rank:<5}", f"  {SIGNS[card[1]]}  ", f"{rank:>5}")
        for row, face in zip(rows, faces, strict=True):
            row.append(face, f"{'red3' if card[1] in 'HD' else 'black'} on bright_white").append(" ")
    total, verdict = view[f"{side}_total"], {side: "  WINS", "tie": "  TIE"}.get(view["winner"], "")
    score = Text("" if total is None else f"Total {total}{verdict}", "bold")
    return Panel(
        Group(*rows, Text(), score), title=side.title(), border_style=COLOURS[side], width=26, height=7
    )


def _countdown(status: Status) -> Text:
    left = status["health"]["bets_close_in"]
    return Text("" if left is None else f"Place your bets: {ceil(left)} s", "bold green3")


def _side_wins(view: Status) -> Text:
    names = {wager["key"]: wager["name"] for wager in view["pays"]["wagers"]}
    wins = (
        f"{names.get(win['wager']) or name_of(win['wager'])} {win['odds']} to 1" for win in view["side_wins"]
    )
    return Text(", ".join(wins), "green3")


def _lamp(name: str, lit: bool) -> Text:
    label, colour = LAMPS[name]
    return Text(f"{'●' if lit else '○'} {label}", f"bold {colour}" if lit else "dim")


def _results(view: Status) -> Text:
    winners = [score["winner"] for score in view["scores"]]
    counts = Counter(winners)
    beads = (Text(winner[0].upper(), COLOURS[winner]) for winner in winners[-22:])
    totals = "  ".join(f"{winner.title()} {counts[winner]}" for winner in COLOURS)
    return Text.assemble(f"{totals}   ", Text(" ").join(beads))
