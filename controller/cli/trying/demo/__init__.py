"""`shoectl demo`: the real daemon, a simulated shoe, and the table drawn in the terminal."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from random import randrange
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

from controller.board.app import board_app
from controller.cli.shared.assembly import assemble, stop_on_signals
from controller.cli.trying.demo.screen import draw_table
from controller.cli.trying.demo.staff import Staff
from controller.daemon.inbox import Inbox
from controller.journal.export import shoe_records
from controller.journal.store import Journal
from controller.reports.lines import tally
from controller.settings.config import Config
from controller.settings.load import load
from controller.web.server import serving
from controller.web.supervisors import Supervisors, fresh_pin
from drivers.simulated.cable import Pty

CONFIG = """\
table = {{ id = "DEMO", name = "Demo table" }}
reader = {{ protocol = "{protocol}", port = "port" }}
payouts.pairs = 11
gpio.backend = "mock"
digits.enabled = true
lcd.enabled = true
"""
WATCHING_PACE = 10


def command(
    coups: Annotated[int | None, typer.Option(min=1, help="End after this many coups.")] = None,
    protocol: Annotated[Literal["text", "angel-eye"], typer.Option(help="The simulated reader.")] = "text",
    pace: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=10_000,
            help=f"Times real speed; 0 is flat out. By default {WATCHING_PACE}, or 0 for --coups with no terminal.",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Deal the same cards again.")] = None,
    tables: Annotated[
        int | None,
        typer.Option(min=1, help="A floor of this many tables, with the pit view. Needs Mosquitto."),
    ] = None,
) -> None:
    """Play a whole simulated table, with no config and no hardware."""
    if pace is None:
        pace = 0 if coups and not sys.stdout.isatty() else WATCHING_PACE
    seed = randrange(1_000_000) if seed is None else seed
    if tables:
        from controller.cli.trying.demo.floor import floor_demo

        floor_demo(tables, coups, pace, seed, protocol)
        return

    inbox = Inbox()
    stop_on_signals(inbox)
    with TemporaryDirectory(prefix="shoectl-") as folder, closing(Pty(Path(folder, "port"))) as pty:
        path = Path(folder, "table.toml")
        path.write_text(CONFIG.format(protocol=protocol))
        config = load(path)
        with assemble(config, inbox) as daemon, ThreadPoolExecutor() as threads:
            staff = Staff(config, daemon.status, inbox, pty, seed, pace)
            with _board(config, staff) as notes:
                notes.append(f"Try        shoectl log -c {path}")
                with (
                    draw_table(daemon, config.lamps, notes)
                    if sys.stdout.isatty()
                    else _print_lines(notes, inbox.close)
                ):
                    play = threads.submit(staff.play, coups)
                    try:
                        daemon.run()
                    finally:
                        staff.stop()
            play.result()
        print(f"Dealt {staff.dealt} coups (seed {seed}), of which the dealer got {staff.mistakes} wrong.")
        print(f"The journal has {_tally(config.journal.path)}")


@contextmanager
def _board(config: Config, staff: Staff) -> Iterator[list[str]]:
    pin = fresh_pin()
    Supervisors(config.board.supervisors).add("demo", pin)
    mistakes = staff.mistakes_on_request()
    app = board_app(config.board, config.control.socket, config.journal.path, mistakes, lambda: staff.felt)
    with serving(app, config.board, or_any_port=True) as url:
        yield [f"Scoreboard {url}", f"Console    {url}/console   name demo, PIN {pin}"]


@contextmanager
def _print_lines(notes: list[str], stop: Callable[[], None]) -> Iterator[None]:
    """The daemon's own account of play, on stdout."""

    class Lines(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            try:
                print(record.getMessage(), flush=True)
            except BrokenPipeError:
                stop()

    print(*notes, sep="\n", flush=True)
    logger, lines = logging.getLogger("controller.daemon"), Lines()
    logger.setLevel(logging.INFO)
    logger.addHandler(lines)
    try:
        yield
    finally:
        logger.removeHandler(lines)


def _tally(path: Path) -> str:
    with Journal.read(path) as journal:
        return tally(
            Counter(record["type"] for shoe in journal.shoes() for record in shoe_records(journal, shoe))
        )
