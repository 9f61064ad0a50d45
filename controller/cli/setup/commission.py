"""`shoectl commission`: proves an installation, and leaves a record of it."""

import os
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from queue import Queue
from typing import Annotated

import typer

from controller.cli.shared.assembly import claim, start_of
from controller.cli.shared.options import ConfigOption, config_from, config_path
from controller.cli.shared.panel import open_panel
from controller.game.inputs import Button, Commission, Heard, Pressed
from controller.problem import Problem
from controller.reports.lines import printable
from controller.settings.config import Config
from controller.technician.commission import checks, record
from controller.technician.finding import Finding
from controller.technician.service import refuse_while_running

LONGEST_NAME = 64


class Part(StrEnum):
    CARDS = "cards"


def command(
    by: Annotated[str, typer.Option(metavar="NAME", help="Who does the test.")],
    config: ConfigOption = None,
    only: Annotated[
        Part | None, typer.Option(case_sensitive=False, help="Only count one deck, and ask nothing.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the page: as HTML for a .html file, or else as text."),
    ] = None,
    seconds: Annotated[
        int, typer.Option(min=1, max=3600, help="How long to wait for a card or a button.")
    ] = 60,
) -> None:
    """Test the reader, lamps, displays, buttons and disk of a stopped table. Exits with 1 on a fail."""
    settings = config_from(config)
    if not (by := printable(by).strip()) or len(by) > LONGEST_NAME:
        raise Problem(f"--by needs your name, in {LONGEST_NAME} characters or fewer.")
    if only and settings.reader.by_hand:
        raise Problem('This table has no reader: reader.protocol is "hand". Leave out --only.')
    if output:
        _check_output(output)
    settings.reader.require_codes_file()
    refuse_while_running(settings, "the reader and the pins")
    started = start_of(settings)
    with claim(settings.journal.path, started.rules) as writer:
        record.open_journal(writer)
        facts = record.facts(settings, config_path(config), started, by)
        findings = list(checks.to_the_end(_checks(settings, only, seconds)))
        failures = tuple(each.words for each in findings if each.verdict == "FAIL")
        head = record.note(writer, started, Commission(by, bool(only), failures, started.checksum))
    verdict = ("FAIL" if failures else "PASS") + (" (cards only)" if only else "")
    page = record.Page(
        f"Commissioning of table {settings.table.id}: {verdict}", facts | {"Journal": str(head)}, findings
    )
    print(f"\n{page.text()}", end="", flush=True)
    if output:
        output.write_text(page.html() if output.suffix.lower() in (".html", ".htm") else page.text(), "utf-8")
    raise typer.Exit(1 if failures else 0)


def _check_output(output: Path) -> None:
    if output.exists() and output.stat().st_size:
        raise Problem(f"{output} exists already, and has been left as it is. Give --output a new name.")
    if not os.access(output.parent, os.W_OK):
        raise Problem(f"{output} cannot be written. Give --output a file in a folder that you may write.")


def _checks(config: Config, only: Part | None, seconds: int) -> Iterator[Finding]:
    if only:
        yield from checks.cards_only(config, AtTheKeyboard(), seconds)
        return
    presses: Queue[Button] = Queue()

    def put(heard: Sequence[Heard]) -> None:
        for happened, _ in heard:
            if isinstance(happened, Pressed):
                presses.put(happened.button)

    with open_panel(config, put) as panel:
        yield from checks.everything(config, panel, presses, AtTheKeyboard(), seconds)


class AtTheKeyboard:
    def tell(self, words: str) -> None:
        print(printable(words), flush=True)

    def choose(self, question: str, answers: Sequence[str]) -> str:
        """The start of an answer will do, if no other answer starts so."""
        while True:
            typed = input(f"{question} [{'/'.join(answers)}] ").strip().lower()
            typed = typed.replace(" ", "_").replace("-", "_")
            meant = [answer for answer in answers if answer.startswith(typed)]
            if len(meant) == 1:
                return meant[0]
            print("Type one of the answers in the brackets, then Enter.")
