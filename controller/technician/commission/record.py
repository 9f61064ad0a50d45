"""What a commissioning leaves behind: a note in the journal, and one page."""

import os
import platform
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from pathlib import Path
from textwrap import TextWrapper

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
from controller.technician.service import text_of
from controller.technician.tap import described

MARGIN = 15
A4 = TextWrapper(width=90, subsequent_indent=" " * MARGIN, break_on_hyphens=False, break_long_words=False)


def page(title: str, facts: dict[str, str], findings: Sequence[Finding]) -> str:
    rows = [f"{name:<{MARGIN}}{words}" for name, words in facts.items()]
    lines = [title, "", *rows, "", *map(str, findings), "", "", "Signed".ljust(MARGIN) + "_" * 40]
    return "".join(f"{A4.fill(printable(line))}\n" for line in lines)


def as_html(title: str, page: str) -> str:
    style = "@page { size: A4; margin: 15mm } pre { font-size: 9pt }"
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{style}</style>'
    return f'<!doctype html>\n<html lang="en">{head}\n<pre>{escape(page)}</pre></html>\n'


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
    now, codes = clock.now(), config.reader.codes_file
    when = Calendar.of(config.table.time_zone, config.table.day_start).local(iso_time(now.time))
    pi = [text_of(Path("/proc/device-tree", name)).rstrip("\0") for name in ("model", "serial-number")]
    system = f"Linux {platform.release()} {platform.machine()}, Python {platform.python_version()}"
    return {
        "By": by,
        "When": f"{when:%Y-%m-%d %H:%M:%S %Z}" + ("" if now.synced else " (the clock was not synchronised)"),
        "Machine": ", ".join(filter(None, [platform.node(), *pi, system])),
        "Software": f"shoectl {started.version}, SHA-256 {started.checksum}",
        "Config": _file(config_file) if config_file else "none: the defaults",
        "Rules": started.rules.fingerprint,
        "Reader": described(config.reader),
        "Codes file": _file(codes) if codes else "none",
    }


def _file(path: Path) -> str:
    return f"{path.absolute()}, SHA-256 {sha256(path.read_bytes()).hexdigest()}"
