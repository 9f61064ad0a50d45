"""`shoectl demo`: the real daemon, a simulated shoe, and the table drawn in the terminal."""

import shlex
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import randrange
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from controller.board.app import board_app
from controller.cli.shared.assembly import assemble, stop_on_signals
from controller.cli.trying.demo.by_hand import visitor_deals
from controller.cli.trying.demo.screen import draw_table, print_lines
from controller.cli.trying.options import READER_HELP, HouseOption
from controller.daemon.inbox import Inbox
from controller.demo.staff import SUPERVISOR, Staff
from controller.demo.stage import HAND, Stage
from controller.journal.export import shoe_records
from controller.journal.store import Journal
from controller.problem import Problem
from controller.reports.lines import counted, tally
from controller.reports.wagers import refuse_dead_lines
from controller.settings.config import Config
from controller.settings.load import load
from controller.web.server import serving
from controller.web.supervisors import Dealers, Supervisors, fresh_pin
from drivers.simulated.likeness import reader_of

WATCHING_PACE = 10
BETTING_SECONDS = 50  # of the table's own time


def command(
    coups: Annotated[int | None, typer.Option(min=1, help="End after this many coups.")] = None,
    protocol: Annotated[str | None, typer.Option(metavar="NAME", help=READER_HELP)] = None,
    by_hand: Annotated[bool, typer.Option("--by-hand", help="You deal, by keyboard or on the pad.")] = False,
    config: HouseOption = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Serve the pages on this port.")] = None,
    pace: Annotated[float | None, typer.Option(min=0, max=10_000, help="Times real speed.")] = None,
    seed: Annotated[int | None, typer.Option(help="Deal the same cards again.")] = None,
    tables: Annotated[int | None, typer.Option(min=1, help="A floor, with a pit. Needs Mosquitto.")] = None,
) -> None:
    """Play a whole simulated table, with no hardware. It keeps nothing, and touches no real table.

    The pace is 10, unless you give one. Pace 0 never waits: that is the default for --coups with no terminal.
    """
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
    stage = Stage(reader, house, coups, pace, randrange(1_000_000) if seed is None else seed, port)
    with TemporaryDirectory(prefix="shoectl-") as folder:
        if tables:
            from controller.cli.trying.demo.floor import floor_demo  # needs the `floor` extra

            floor_demo(stage, Path(folder), tables)
        else:
            _table_demo(stage, Path(folder, "table.toml"))


def _table_demo(stage: Stage, path: Path) -> None:
    inbox = Inbox()
    stop_on_signals(inbox)
    countdown = stage.pace and not stage.house
    config = stage.set(
        path,
        table={"id": "DEMO", "name": (stage.house and stage.house.table.name) or "Demo table"},
        coup={"betting_seconds": min(60, BETTING_SECONDS / stage.pace)} if countdown else {},
        digits={"enabled": True},
        lcd={"enabled": True},
        board=stage.site,
    )
    with assemble(config, inbox) as daemon:
        staff = None if stage.reader == HAND else Staff(stage, config, daemon.status, inbox)
        with _board(config, staff, or_any_port=stage.port is None) as console:
            # By its whole path, since another terminal may not have this one's venv on its PATH.
            program = Path(sysconfig.get_path("scripts"), "shoectl")
            for words in ("status", "log"):
                line = [str(program) if program.exists() else "shoectl", words, "-c", str(path)]
                print(f"Try        {shlex.join(line)}", flush=True)
            if staff:
                with draw_table(daemon, config) if sys.stdout.isatty() else print_lines(inbox):
                    staff.work(daemon.run)
                dealt = counted(staff.dealt, "coup")
                print(f"Dealt {dealt} (seed {stage.seed}), of which the dealer got {staff.mistakes} wrong.")
            else:
                visitor_deals(config, daemon, inbox, stage.coups, console)
    with Journal.read(config.journal.path) as journal:
        records = (record for shoe in journal.openings() for record in shoe_records(journal, shoe))
        print(f"The journal has {tally(Counter(record['type'] for record in records))}")


@contextmanager
def _board(config: Config, staff: Staff | None, or_any_port: bool) -> Iterator[str]:
    """Gives the console's address, and how to sign in there."""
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
        mistakes=staff.on_request if staff else None,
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
