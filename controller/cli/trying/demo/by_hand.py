"""`shoectl demo --by-hand`: the visitor is the dealer, and is led through a coup and two mistakes."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Thread

from controller.cli.shared.assembly import Daemon
from controller.cli.shared.felt import Status
from controller.cli.shared.keyboard import WORDS, Keyboard, lines_of, on_a_terminal, send
from controller.cli.trying.demo.screen import painter, print_lines
from controller.daemon.inbox import Inbox
from controller.daemon.status import StatusBoard
from controller.problem import Problem
from controller.settings.config import Config

# Each begins with a natural, so it holds under any tableau.
LESSONS = (
    ("You are the dealer. Type this coup, and Enter:", "9S 2H KD 3C END"),
    ("Now make a mistake, and draw a card too many:", "4D 8C QS KH 7H END"),
    ("Now let a card go unread:", "5C ? 3S JD END"),
)


def visitor_deals(config: Config, daemon: Daemon, inbox: Inbox, coups: int | None, console: str) -> None:
    """Runs the table. `console` says where the supervisor's page is, and how to sign in."""
    if coups:
        Thread(target=_end_after, args=(coups, daemon.status, inbox), daemon=True).start()
    if not on_a_terminal():
        with print_lines(inbox):
            Thread(target=_deal_piped, args=(config, inbox), daemon=True).start()
            daemon.run()
        return
    draw, hint = painter(daemon, config), partial(_lesson, config.rules.burn_each_coup, console)
    with ThreadPoolExecutor(1) as thread:
        typing = thread.submit(Keyboard(config.control.socket).deal, draw, hint, lambda: inbox.closed)
        typing.add_done_callback(lambda _: inbox.close())
        try:
            daemon.run()
        finally:
            inbox.close()
    typing.result()


def _lesson(burns: int, console: str, status: Status) -> str:
    coup = status["staff"]["current_coup"]
    if any(hold["status"] != "open" for hold in status["staff"]["holds"]):
        return f"A coup waits for a supervisor. To rule on it, open the console:\n{console}"
    if status["view"]["shoe"] > 1 or coup > len(LESSONS):
        return WORDS
    lesson, cards = LESSONS[coup - 1]
    return f"{lesson} {'BURN:? ' * burns}{cards}"


def _deal_piped(config: Config, inbox: Inbox) -> None:
    """The demo ends with the lines. If there are none it stays, for the pad."""
    dealt = False
    # Its own descriptor: Python cannot exit while a thread waits inside sys.stdin.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:
        try:
            for _, words in lines_of(pipe):
                dealt = True
                send(config.control.socket, words)
        except Problem as refusal:
            dealt = True
            print(refusal, file=sys.stderr)
    if dealt:
        inbox.close()


def _end_after(coups: int, board: StatusBoard, inbox: Inbox) -> None:
    closed: dict[int, int] = {}
    while not inbox.closed and sum(closed.values()) < coups:
        snapshot = board.snapshot
        closed[snapshot.state.coup.shoe] = snapshot.state.coup.number - 1
        board.wait_past(snapshot, 0.2)
    inbox.close()
