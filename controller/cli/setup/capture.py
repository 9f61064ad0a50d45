"""`shoectl capture`: record a reader's bytes, as they come."""

import os
import signal
import sys
import time
from contextlib import closing
from math import inf
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.problem import Problem
from controller.technician.service import refuse_while_running
from controller.technician.tap import Tap, described
from drivers.readers.line import line_end
from drivers.readers.text import UNREADABLE


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file.")],
    config: ConfigOption = None,
    seconds: Annotated[int | None, typer.Option(min=1, help="Stop after this long, not at Ctrl-C.")] = None,
) -> None:
    """Record the reader to a file that `replay` reads. The table must be stopped."""
    settings = config_from(config)
    refuse_while_running(settings, "the reader")
    if os.path.lexists(file):
        raise Problem(f"{file} already exists, and has been left as it is. Name a new file.")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    reader, messages, trouble = settings.reader, 0, None
    with closing(Tap(reader)) as tap, file.open("xb") as recording:
        deadline = time.monotonic() + (seconds or inf)
        try:
            print(f"Recording the {described(reader)}. Ctrl-C ends it.", file=sys.stderr, flush=True)
            while time.monotonic() < deadline:
                data, heard = tap.look()
                if heard and not data and heard[0][1]:
                    data = line_end(reader.framing)  # a file has no silence to end a message with
                messages += sum(1 for reading, raw in heard if raw and reading != UNREADABLE)
                recording.write(data)
                recording.flush()
        except KeyboardInterrupt:
            pass
        except Problem as gone:
            trouble = f"{gone} What came before is kept."
    if not (size := file.stat().st_size):
        file.unlink()
        sys.exit("Nothing was heard, so no file was made. Check the cable with `shoectl doctor`.")
    print(f"{file}: {size} bytes, {messages} {reader.protocol} messages.", file=sys.stderr)
    if not messages:
        trouble = "None of it could be read. Check the protocol and baud rate with `shoectl doctor`."
    sys.exit(trouble)
