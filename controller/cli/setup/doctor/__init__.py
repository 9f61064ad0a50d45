"""`shoectl doctor`: what stands between this machine and a working table?"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from controller.cli.setup.access import lasting_name
from controller.cli.setup.doctor.advice import advice
from controller.cli.setup.doctor.checkup import Finding, Machine, fail, ok
from controller.cli.setup.doctor.listening import identify
from controller.cli.shared.options import ConfigOption, config_from, config_path
from controller.daemon.client import Unreachable, ask
from controller.problem import Problem
from controller.reports.wagers import refuse_dead_lines
from controller.settings.config import Config
from controller.settings.reader import Reader, names_keyboard
from drivers.readers.codec import codec_for
from drivers.readers.ports import PORT_ERRORS, why_not


def command(
    config: ConfigOption = None,
    seconds: Annotated[
        int, typer.Option(min=0, max=3600, help="How long to listen for the reader; 0 leaves that out.")
    ] = 30,
    port: Annotated[
        str | None, typer.Option(metavar="PATH", help="Try this in place of reader.port.")
    ] = None,
) -> None:
    """Check the port, pins, buses, clock and disk, and find the reader's settings. Exits with 1 if any fails."""
    settings = config_from(config)
    refuse_dead_lines(settings.game_rules())
    reader = settings.reader if port is None else _on_port(settings.reader, port)
    if not reader.by_hand:
        codec_for(reader)
    folder = (config_path(config) or Path("table.toml")).absolute().parent
    findings = []
    for finding in _findings(settings, folder, reader, seconds):
        print(f"{finding.verdict:<4}  {finding.subject:<8} {finding.words}", flush=True)
        findings.append(finding)
    print("".join(f"\n{finding.paste}" for finding in findings if finding.paste), end="")
    raise typer.Exit(1 if any(finding.verdict == "FAIL" for finding in findings) else 0)


def _on_port(reader: Reader, port: str) -> Reader:
    try:
        port = Reader.model_validate({"protocol": "text", "port": port}).port
    except ValueError:
        raise Problem(
            f"--port cannot be {port!a}. Give a path, or a URL such as socket://HOST:PORT."
        ) from None
    typed = reader.by_hand or names_keyboard(port)
    return reader.model_copy(
        update={"port": port} | ({"protocol": "text", "framing": "8N1"} if typed else {})
    )


def _findings(config: Config, folder: Path, reader: Reader, seconds: int) -> Iterator[Finding]:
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
        print(
            f"Listening for {seconds} s. Draw different cards, one a second, until this answers.",
            file=sys.stderr,
        )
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
