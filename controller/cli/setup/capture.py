"""`shoectl capture`: record a reader's bytes, as they come."""

import os
import signal
import sys
import time
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.game.inputs import CardRead
from controller.problem import Problem
from controller.technician.service import refuse_while_running
from drivers.readers.codec import codec_for
from drivers.readers.line import line_end
from drivers.readers.listener import Listener
from drivers.readers.ports import LOOK_SECONDS, PORT_ERRORS, open_port, why_not


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file.")],
    config: ConfigOption = None,
    seconds: Annotated[int | None, typer.Option(min=1, help="Stop after this long, not at Ctrl-C.")] = None,
) -> None:
    """Record the reader to a file that `replay` reads. The table must be stopped."""
    settings = config_from(config)
    refuse_while_running(settings, "the reader")
    reader = settings.reader
    name, codec = reader.port, codec_for(reader)
    if os.path.lexists(file):
        raise Problem(f"{file} already exists, and has been left as it is. Name a new file.")
    try:
        port = open_port(reader)
    except PORT_ERRORS as error:
        raise Problem(why_not(name, error)) from None

    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    size = messages = 0
    started, trouble, listener = time.monotonic(), "", Listener(reader, codec)
    listener.opened(started, b"")
    with closing(port), file.open("xb") as recording:
        speed = "" if reader.is_keyboard else f" at {reader.baud or codec.baud} baud"
        print(f"Recording {name}{speed}. Ctrl-C ends it.", file=sys.stderr, flush=True)
        while not stop.is_set() and (seconds is None or time.monotonic() - started < seconds):
            try:
                port.wait(LOOK_SECONDS)
                now, data = time.monotonic(), port.read()
                heard = listener.read(data, now) if data else listener.silent(now)
                if outgoing := listener.outgoing(now):  # some readers speak only when polled
                    port.write(outgoing)
            except PORT_ERRORS:
                trouble = f"{name} has gone. What came before that is kept."
                break
            if heard and not data and heard[0][1]:
                data = line_end(reader.framing)  # a file has no silence to end a message with
            size += recording.write(data)
            recording.flush()
            messages += sum(1 for reading, raw in heard if raw and reading != CardRead(None, garbled=True))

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
