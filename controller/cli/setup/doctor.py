"""`shoectl doctor`: what stops this machine from working as a table?"""

from pathlib import Path
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from, config_path
from controller.problem import Problem
from controller.reports.wagers import refuse_dead_lines
from controller.settings.reader import Reader, names_keyboard
from controller.technician.doctor.deduce import changed
from controller.technician.doctor.examine import examine
from drivers.readers.codec import codec_for


def command(
    config: ConfigOption = None,
    seconds: Annotated[int, typer.Option(min=0, max=3600, help="How long to listen to the reader.")] = 30,
    port: Annotated[str | None, typer.Option(metavar="PATH", help="Try this, not reader.port.")] = None,
) -> None:
    """Check the port, pins, buses, clock and disk, and find the reader's settings. Exits with 1 if any fails."""
    settings = config_from(config)
    refuse_dead_lines(settings.game_rules())
    reader = settings.reader if port is None else _on_port(settings.reader, port)
    if not reader.by_hand:
        codec_for(reader)  # refuses an unknown protocol
    folder = (config_path(config) or Path("table.toml")).absolute().parent
    findings = []
    for finding in examine(settings, folder, reader, seconds):
        print(finding, flush=True)
        findings.append(finding)
    print("".join(f"\n{finding.paste}" for finding in findings if finding.paste), end="")
    raise typer.Exit(1 if any(finding.verdict == "FAIL" for finding in findings) else 0)


def _on_port(reader: Reader, port: str) -> Reader:
    try:
        port = Reader.model_validate({"protocol": "text", "port": port}).port
    except ValueError:
        raise Problem(f"--port cannot be {port!a}. Give a path, or socket://HOST:PORT.") from None
    if reader.by_hand or names_keyboard(port):
        return changed(reader, port=port, protocol="text", framing="8N1")
    return changed(reader, port=port)
