"""The demo's picture of the table. Lamps are read back from the mock pins, and displays from the simulated chips."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from controller.cli.shared.assembly import Daemon
from controller.game.cards import UNSEEN, Winner
from controller.game.view.picture import View
from controller.game.view.show import staff, view
from controller.settings.panel import LampPins

WIDTH = 80
COLOURS = {Winner.PLAYER: "dodger_blue1", Winner.BANKER: "red1", Winner.TIE: "green3"}
SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
LAMPS = {
    "player": ("Player", COLOURS[Winner.PLAYER]),
    "banker": ("Banker", COLOURS[Winner.BANKER]),
    "tie": ("Tie", COLOURS[Winner.TIE]),
    "card_to_player": ("To Player", "cyan"),
    "card_to_banker": ("To Banker", "cyan"),
    "misdeal": ("Misdeal", "yellow"),
    "buzzer": ("Buzzer", "yellow"),
}


@contextmanager
def draw_table(daemon: Daemon, lamp_pins: LampPins, notes: list[str]) -> Iterator[None]:
    logging.getLogger().addHandler(logging.NullHandler())
    pins = {name: daemon.panel.factory.pin(gpio) for name, gpio in lamp_pins.fitted().items()}

    def picture() -> RenderableType:
        state = daemon.status.snapshot.state
        shown, message = view(state), staff(state).message
        felt = Table.grid(padding=(0, 1))
        felt.add_row(_hand(shown, Winner.PLAYER), _hand(shown, Winner.BANKER), _displays(daemon))
        lamps = Text("  ").join(_lamp(name, bool(pin.state)) for name, pin in pins.items())
        words = Panel(Text(message), box.SIMPLE, height=6, padding=0, style="yellow" if shown.misdeal else "")
        table = Group(felt, Text(), lamps, Text(), _results(shown), words)
        last = f", last coup {shown.last_coup}" if shown.last_coup else ""
        title = f"shoectl demo: shoe {shown.shoe}, coup {shown.coup}{last}"
        return Group(
            Panel(table, title=title, subtitle="Ctrl-C ends it", width=WIDTH), Text("\n".join(notes))
        )

    with Live(get_renderable=picture, refresh_per_second=8):
        yield


def _hand(shown: View, side: Winner) -> Panel:
    cards, total = (
        (shown.player, shown.player_total) if side is Winner.PLAYER else (shown.banker, shown.banker_total)
    )
    rows = [Text(), Text(), Text()]
    for card in cards:
        rank = card[0].replace("T", "10")
        faces = ("░░░░░",) * 3 if card == UNSEEN else (f"{rank:<5}", f"  {SIGNS[card[1]]}  ", f"{rank:>5}")
        for row, face in zip(rows, faces, strict=True):
            row.append(face, f"{'red3' if card[1] in 'HD' else 'black'} on bright_white").append(" ")
    verdict = {side: "  WINS", Winner.TIE: "  TIE"}.get(shown.winner, "") if shown.winner else ""
    score = Text("" if total is None else f"Total {total}{verdict}", "bold")
    return Panel(
        Group(*rows, Text(), score), title=side.title(), border_style=COLOURS[side], width=26, height=7
    )


def _displays(daemon: Daemon) -> Group:
    digits, lcd = (Text("\n".join(daemon.panel.chips[name].lines)) for name in ("digits", "lcd"))
    digits.stylize("bold red1")
    return Group(Panel(digits, title="Digits", width=20), Panel(lcd, title="Dealer's LCD", width=20))


def _lamp(name: str, lit: bool) -> Text:
    label, colour = LAMPS[name]
    return Text(f"{'●' if lit else '○'} {label}", f"bold {colour}" if lit else "dim")


def _results(shown: View) -> Text:
    counts = Counter(score.winner for score in shown.scores)
    beads = (Text(score.winner[0].upper(), COLOURS[score.winner]) for score in shown.scores[-22:])
    totals = "  ".join(f"{winner.title()} {counts[winner]}" for winner in Winner)
    return Text.assemble(f"{totals}   ", Text(" ").join(beads))
