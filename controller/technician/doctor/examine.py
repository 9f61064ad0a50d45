"""The doctor's checks, in their order."""

import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from controller.daemon.client import Unreachable, ask
from controller.problem import Problem
from controller.settings.config import Config
from controller.settings.reader import Reader
from controller.technician.access import lasting_name
from controller.technician.doctor.advice import advice
from controller.technician.doctor.checkup import Machine
from controller.technician.doctor.listening import identify
from controller.technician.finding import Finding, fail, ok
from controller.technician.tap import Tap


def examine(config: Config, folder: Path, reader: Reader, seconds: int) -> Iterator[Finding]:
    """`reader` is the config's, on the port to be tried. `folder` holds the config."""
    try:
        health = ask(config.control.socket, {"command": "status"})["health"]
    except Unreachable:
        health = None
    machine = Machine(config.model_copy(update={"reader": reader}), Path("/"))
    yield from machine.service()
    yield from (machine.pins(), *machine.buses(), machine.clock(), machine.memory())
    yield (disk := machine.disk())
    yield from (each for each in machine.journal() if each.subject != "disk" or disk.verdict == "ok")
    may_listen = seconds > 0 and not reader.by_hand
    if reader.by_hand:
        yield ok("reader", "None: the dealer enters the cards. To find a reader, give its --port.")
    elif "://" not in reader.port:
        port = machine.port(table_running=health is not None)
        may_listen = may_listen and port.verdict != "FAIL"
        yield port
    if reader.codes_file and not reader.by_hand:
        yield machine.codes_file(reader.codes_file)
    if health:  # listening would take cards away from the table
        yield from _as_the_table_reports(health, reader)
    elif may_listen:
        try:
            with closing(Tap(reader)) as tap:
                print(f"Listening for {seconds} s. Draw different cards, one a second.", file=sys.stderr)
                heard = identify(tap, seconds)
        except Problem as problem:
            yield fail("reader", str(problem))
        else:
            name = lasting_name(reader.port) if machine.installed else reader.port
            yield from advice(config, folder, name, heard)


def _as_the_table_reports(health: dict[str, Any], reader: Reader) -> Iterator[Finding]:
    if health["reader"] != "connected":
        yield fail("reader", health["reader_problem"] or "The table has not opened it. See `shoectl status`.")
    elif not reader.by_hand:
        heard = health["last_heard"] or "never"
        yield ok("reader", f"The running table has it; last heard {heard}. Stop the table to listen.")
    troubles = {"journal": health["journal_problem"], **health["displays"]}
    yield from (fail(name, trouble) for name, trouble in troubles.items() if trouble)
