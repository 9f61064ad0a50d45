"""The doctor's checks, in their order."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from controller.daemon.client import Unreachable, ask
from controller.settings.config import Config
from controller.settings.reader import Reader
from controller.technician.access import lasting_name
from controller.technician.doctor.advice import advice
from controller.technician.doctor.checkup import Machine
from controller.technician.doctor.listening import identify
from controller.technician.finding import Finding, fail, ok
from drivers.readers.ports import PORT_ERRORS, why_not


def examine(
    config: Config, folder: Path, reader: Reader, seconds: int, tell: Callable[[str], None]
) -> Iterator[Finding]:
    """`reader` is the config's, on the port to be tried. `folder` holds the config."""
    try:
        health = ask(config.control.socket, {"command": "status"})["health"]
    except Unreachable:
        health = None
    machine = Machine(config.model_copy(update={"reader": reader}), Path("/"))
    yield from machine.service()
    yield from machine.pins()
    yield from machine.buses()
    yield from machine.clock()
    yield from machine.disk()
    yield from machine.memory()
    port = list(machine.port(table_running=health is not None))
    yield from port
    yield from machine.codes_file()
    if reader.by_hand:
        yield ok("reader", "None: cards are typed, with `shoectl deal`. To find a reader, give its --port.")
    if health:  # listening would take cards away from it
        yield from _as_the_table_reports(health, reader)
    elif seconds and not reader.by_hand and all(finding.verdict != "FAIL" for finding in port):
        tell(f"Listening for {seconds} s. Draw different cards, one a second, until this answers.")
        try:
            heard = identify(reader, seconds)
        except PORT_ERRORS as error:
            yield fail("reader", why_not(reader.port, error))
        else:
            if machine.installed:  # `install` gives a USB device that name
                reader = reader.model_copy(update={"port": lasting_name(reader.port)})
            yield from advice(config, folder, reader, heard)


def _as_the_table_reports(health: dict[str, Any], reader: Reader) -> Iterator[Finding]:
    if health["reader"] != "connected":
        yield fail("reader", health["reader_problem"] or "The table has not opened it. See `shoectl status`.")
    elif not reader.by_hand:
        heard = health["last_heard"] or "never"
        yield ok("reader", f"The table is running and has it; last heard {heard}. Stop the table to listen.")
    if health["journal_problem"]:
        yield fail("journal", health["journal_problem"])
    for name, trouble in health["displays"].items():
        if trouble:
            yield fail(name, trouble)
