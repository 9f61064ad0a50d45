"""`shoectl doctor`: what stands between this machine and a working table?"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from controller.cli.setup.doctor.checkup import Finding, Machine, fail, ok
from controller.cli.setup.doctor.listening import identify
from controller.cli.shared.options import ConfigOption, config_from
from controller.daemon.client import Unreachable, ask
from controller.settings.config import Config
from drivers.readers.codec import codec_for
from drivers.readers.serial_port import PORT_ERRORS, why_not


def command(
    config: ConfigOption = None,
    seconds: Annotated[
        int, typer.Option(min=0, max=3600, help="How long to listen for the reader; 0 leaves that out.")
    ] = 30,
) -> None:
    """Check the port, pins, buses, clock and disk, and listen to the reader. Exits with 1 if any fails."""
    settings = config_from(config)
    codec_for(settings.reader)
    failed = False
    for verdict, subject, words in _findings(settings, seconds):
        print(f"{verdict:<4}  {subject:<8} {words}", flush=True)
        failed |= verdict == "FAIL"
    raise typer.Exit(int(failed))


def _findings(config: Config, seconds: int) -> Iterator[Finding]:
    try:
        health = ask(config.control.socket, {"command": "status"})["health"]
    except Unreachable:
        health = None
    machine = Machine(config, Path("/"))
    yield from machine.service()
    yield from machine.pins()
    yield from machine.buses()
    yield from machine.clock()
    yield from machine.disk()
    port = list(machine.port(table_running=health is not None))
    yield from port
    if health:  # listening would take cards away from it
        yield from _as_the_table_reports(health)
    elif seconds and all(finding.verdict != "FAIL" for finding in port):
        yield _listen(config, seconds)


def _as_the_table_reports(health: dict[str, Any]) -> Iterator[Finding]:
    if health["reader"] == "connected":
        heard = health["last_heard"] or "never"
        yield ok("reader", f"The table is running and has it; last heard {heard}. Stop the table to listen.")
    else:
        yield fail("reader", health["reader_problem"] or "The table has not opened it. See `shoectl status`.")
    if health["journal_problem"]:
        yield fail("journal", health["journal_problem"])
    for name, trouble in health["displays"].items():
        if trouble:
            yield fail(name, trouble)


def _listen(config: Config, seconds: int) -> Finding:
    reader = config.reader
    print(f"Listening for {seconds} s. Draw cards, one a second, until this answers.", file=sys.stderr)
    try:
        heard = identify(reader, seconds)
    except PORT_ERRORS as error:
        return fail("reader", why_not(reader.port, error))
    if not heard.size:
        return fail(
            "reader",
            "Nothing was heard. Check that it is switched on and that a card was drawn; "
            "then try a null-modem cable, which swaps pins 2 and 3.",
        )
    if not heard.protocol:
        return fail(
            "reader",
            f"{heard.size} bytes came, but no message at {', '.join(map(str, heard.tried))} baud. Draw more "
            "cards, with more --seconds. Check the ground wire, and that the adapter is RS-232, not TTL.",
        )
    words = f"Heard {heard.protocol} at {heard.baud} baud."
    fixes = [f'reader.protocol = "{heard.protocol}"'] * (heard.protocol != reader.protocol)
    usual = codec_for(reader.model_copy(update={"protocol": heard.protocol})).baud
    fixes += [f"reader.baud = {heard.baud}"] * (heard.baud != (reader.baud or usual))
    if heard.unknown:
        fixes.append(f"the meaning of {heard.unknown!a} in [reader.codes], with any prefix and suffix")
    return fail("reader", f"{words} Set {' and '.join(fixes)}.") if fixes else ok("reader", words)
