"""`shoectl capture`: record a reader's bytes, exactly as they come."""

import os
import signal
import sys
import time
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.cli.shared.service import refuse_while_running
from controller.problem import Problem
from drivers.readers.codec import codec_for
from drivers.readers.serial_port import PORT_ERRORS, open_port, why_not


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file.")],
    config: ConfigOption = None,
    seconds: Annotated[int | None, typer.Option(min=1, help="Stop after this long, not at Ctrl-C.")] = None,
) -> None:
    """Record the reader to a file that `replay` reads. The table must be stopped."""
    settings = config_from(config)
    refuse_while_running(settings, "the reader")
    name, codec = settings.reader.port, codec_for(settings.reader)
    baud = settings.reader.baud or codec.baud
    if os.path.lexists(file):
        raise Problem(f"{file} already exists, and has been left as it is. Name a new file.")
    try:
        port = open_port(name, baud, timeout=0.2)
    except PORT_ERRORS as error:
        raise Problem(why_not(name, error)) from None

    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    size = messages = 0
    started, trouble = time.monotonic(), ""
    with port, file.open("xb") as recording:
        print(f"Recording {name} at {baud} baud. Ctrl-C ends it.", file=sys.stderr, flush=True)
        while not stop.is_set() and (seconds is None or time.monotonic() - started < seconds):
            try:
                data = port.read(max(1, port.in_waiting))  # type: ignore[attr-defined]
            except PORT_ERRORS:
                trouble = f"{name} has gone. What came before that is kept."
                break
            size += recording.write(data)
            recording.flush()
            messages += sum(1 for _, raw in codec.feed(data) if raw)

    if size:
        print(f"{file}: {size} bytes, {messages} {settings.reader.protocol} messages.", file=sys.stderr)
    else:
        file.unlink()
        trouble = "Nothing was heard, so no file was made. Check the cable with `shoectl doctor`."
    if size and not messages:
        trouble = "None of it could be read. Check the protocol and baud rate with `shoectl doctor`."
    if trouble:
        print(trouble, file=sys.stderr)
        raise typer.Exit(1)
