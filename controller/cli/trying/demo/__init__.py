"""`shoectl demo`: the real daemon, a simulated shoe, and the table drawn in the terminal."""

import shlex
import shutil
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import randrange
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from controller.board.app import board_app
from controller.cli.shared.assembly import Daemon, assemble, stop_on_signals
from controller.cli.trying.demo.by_hand import visitor_deals
from controller.cli.trying.demo.screen import draw_table, print_lines
from controller.cli.trying.demo.staff import SUPERVISOR, Staff
from controller.cli.trying.demo.stage import HAND, Stage, listening
from controller.cli.trying.options import READER_HELP, HouseOption
from controller.daemon.inbox import Inbox
from controller.journal.export import shoe_records
from controller.journal.store import Journal
from controller.problem import Problem
from controller.reports.lines import counted, tally
from controller.reports.wagers import refuse_dead_lines
from controller.settings.config import Config
from controller.settings.load import load
from controller.web.server import serving
from controller.web.supervisors import Dealers, Supervisors, fresh_pin
from drivers.simulated.cable import Pty
from drivers.simulated.likeness import reader_of

WATCHING_PACE = 10
BETTING_SECONDS = 50  # of the table's own time


def command(
    coups: Annotated[int | None, typer.Option(min=1, help="End after this many coups.")] = None,
    protocol: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"{READER_HELP} By default the config's, or text.")
    ] = None,
    by_hand: Annotated[
        bool, typer.Option("--by-hand", help="You are the dealer: type the cards, or tap them on the pad.")
    ] = False,
    config: HouseOption = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, help="Serve the pages on this port. By default the usual one, if free."
        ),
    ] = None,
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
    """Play a whole simulated table, with no hardware. It keeps nothing, and touches no real table."""
    house = load(config) if config else None
    if house:
        refuse_dead_lines(house.game_rules())
    reader = protocol.lower() if protocol else reader_of(house) if house else "text"
    if by_hand or reader == HAND:
        if tables or pace is not None or seed is not None or (protocol and reader != HAND):
            raise Problem("By hand, you are the dealer. Leave out --protocol, --pace, --seed and --tables.")
        reader = HAND
    if pace is None:
        pace = 0 if coups and not sys.stdout.isatty() else WATCHING_PACE
    seed = randrange(1_000_000) if seed is None else seed
    if tables:
        from controller.cli.trying.demo.floor import floor_demo

        floor_demo(Stage(reader, house), tables=tables, coups=coups, pace=pace, seed=seed, port=port)
    else:
        _table_demo(Stage(reader, house), coups=coups, pace=pace, seed=seed, port=port)


def _table_demo(stage: Stage, *, coups: int | None, pace: float, seed: int, port: int | None) -> None:
    inbox = Inbox()
    stop_on_signals(inbox)
    with TemporaryDirectory(prefix="shoectl-") as folder, closing(Pty(Path(folder, "port"))) as pty:
        path = Path(folder, "table.toml")
        table = {"id": "DEMO", "name": (stage.house and stage.house.table.name) or "Demo table"}
        fitted = {"enabled": True}
        own: dict[str, Mapping[str, object]] = {
            "table": table,
            "digits": fitted,
            "lcd": fitted,
            "board": listening(port),
        }
        if pace and not stage.house:
            own["coup"] = {"betting_seconds": min(60, BETTING_SECONDS / pace)}
        config = stage.set(path, own)
        with assemble(config, inbox) as daemon:
            staff = None
            if stage.reader != HAND:
                staff = Staff(config, daemon.status, inbox, pty, reader=stage.reader, seed=seed, pace=pace)
            with _board(config, staff, or_any_port=port is None) as console, ExitStack() as stack:
                for words in ("status", "log"):
                    print(f"Try        {shlex.join([_program(), words, '-c', str(path)])}", flush=True)
                stack.enter_context(
                    _staff_deal(staff, config, daemon, inbox, coups)
                    if staff
                    else visitor_deals(config, daemon, inbox, coups, console)
                )
                daemon.run()
        if staff:
            dealt = counted(staff.dealt, "coup")
            print(f"Dealt {dealt} (seed {seed}), of which the dealer got {staff.mistakes} wrong.")
        print(f"The journal has {_tally(config.journal.path)}")


@contextmanager
def _staff_deal(
    staff: Staff, config: Config, daemon: Daemon, inbox: Inbox, coups: int | None
) -> Iterator[None]:
    shown = draw_table(daemon, config.lamps) if sys.stdout.isatty() else print_lines(inbox.close)
    with shown, ThreadPoolExecutor(1) as thread:
        play = thread.submit(staff.play, coups)
        try:
            yield
        finally:
            staff.stop()
    play.result()


@contextmanager
def _board(config: Config, staff: Staff | None, or_any_port: bool) -> Iterator[str]:
    pin = fresh_pin()
    Supervisors(config.board.supervisors).add("demo", pin)
    if staff:
        Supervisors(config.board.supervisors).add(SUPERVISOR, token_hex())
    else:
        Dealers.beside(config.board.supervisors).add("demo", pin)
    app = board_app(
        config.board,
        config.control.socket,
        config.journal.path,
        mistakes=staff.mistakes_on_request() if staff else None,
        felt=lambda: staff.felt if staff else "",
        time_zone=config.table.time_zone,
    )
    with serving(app, config.board, or_any_port) as url:
        print(f"Scoreboard {url}")
        console = f"{url}/console   name demo, PIN {pin}"
        print(f"Console    {console}")
        if not staff:
            print(f"Pad        {url}/pad       the same")
        yield console


def _program() -> str:
    """This shoectl, as another terminal must call it. That one may not have this one's venv on its PATH."""
    ours = Path(sysconfig.get_path("scripts"), "shoectl")
    if Path(sys.argv[0]).name == "shoectl":
        ours = Path(sys.argv[0]).absolute()
    return str(ours) if ours.exists() else shutil.which("shoectl") or "shoectl"


def _tally(path: Path) -> str:
    with Journal.read(path) as journal:
        return tally(
            Counter(record["type"] for shoe in journal.openings() for record in shoe_records(journal, shoe))
        )
