"""What a commissioning leaves behind: a note in the journal, and one page."""

import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from html import escape
from pathlib import Path
from textwrap import fill
from typing import NamedTuple

from controller.daemon import clock
from controller.daemon.inbox import Arrival
from controller.daemon.recorder import Recorder
from controller.game.inputs import Commission, Input, Started
from controller.journal.entry import iso_time
from controller.journal.period import Calendar
from controller.journal.verify import Head
from controller.journal.writer import Writer
from controller.problem import Problem
from controller.reports.lines import printable
from controller.settings.config import Config
from controller.technician.finding import Finding

WIDTH = 90  # characters across an A4 page
MARGIN = 15


class Page(NamedTuple):
    title: str
    facts: dict[str, str]
    findings: Sequence[Finding]

    def text(self) -> str:
        facts = [f"{name:<{MARGIN}}{words}" for name, words in self.facts.items()]
        lines = [
            self.title,
            "",
            *facts,
            "",
            *map(str, self.findings),
            "",
            "",
            f"{'Signed':<{MARGIN}}{'_' * 40}",
        ]
        wrapped = (
            fill(
                printable(line),
                WIDTH,
                subsequent_indent=" " * MARGIN,
                break_on_hyphens=False,
                break_long_words=False,
            )
            for line in lines
        )
        return "\n".join(wrapped) + "\n"

    def html(self) -> str:
        style = "@page { size: A4; margin: 15mm } pre { font-size: 9pt }"
        head = f'<meta charset="utf-8"><title>{escape(self.title)}</title><style>{style}</style>'
        return f'<!doctype html>\n<html lang="en">{head}\n<pre>{escape(self.text())}</pre></html>\n'


def open_journal(writer: Writer) -> None:
    """Finds a damaged journal before the work begins. One that sudo has just made goes to its folder's owner."""
    if not writer.open().head() and os.geteuid() == 0:
        folder = writer.path.parent.stat()
        os.chown(writer.path, folder.st_uid, folder.st_gid)


def note(writer: Writer, started: Started, commission: Commission) -> Head:
    """A new journal must begin with a start. Raises `Problem` if the note could not be written."""
    inputs: list[Input] = [commission] if writer.open().head() else [started, commission]
    recorder = Recorder(writer)
    recorder.record([Arrival(clock.now(), each) for each in inputs])
    if recorder.problem:
        raise Problem(f"{recorder.problem} Then commission the table again.")
    return Head(recorder.seq, recorder.hash)


def facts(config: Config, config_file: Path | None, started: Started, by: str) -> dict[str, str]:
    """Who, when, and on what."""
    now, reader = clock.now(), config.reader
    when = Calendar.of(config.table.time_zone, config.table.day_start).local(iso_time(now.time))
    known = {
        "By": by,
        "When": f"{when:%Y-%m-%d %H:%M:%S %Z}" + ("" if now.synced else " (the clock was not synchronised)"),
        "Machine": _machine(),
        "Software": f"shoectl {started.version}, SHA-256 {started.checksum}",
        "Config": _file(config_file) if config_file else "None: the defaults",
        "Rules": started.rules.fingerprint,
        "Reader": "None" if reader.by_hand else f"{reader.protocol} on {reader.port}",
    }
    if reader.codes_file:
        known["Codes"] = _file(reader.codes_file)
    return known


def _file(path: Path) -> str:
    return f"{path.absolute()}, SHA-256 {sha256(path.read_bytes()).hexdigest()}"


def _machine() -> str:
    parts = [platform.node()]
    for name in ("model", "serial-number"):
        with suppress(OSError):  # a Pi has these, and a PC does not
            parts.append(Path("/proc/device-tree", name).read_text().rstrip("\0"))
    return ", ".join(
        [*parts, f"Linux {platform.release()} {platform.machine()}", f"Python {platform.python_version()}"]
    )
