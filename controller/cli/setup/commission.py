"""`shoectl commission`: proves an installation, and leaves a record of it."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from controller.cli.shared.assembly import claim, start_of
from controller.cli.shared.options import ConfigOption, config_from, config_path
from controller.game.inputs import Commission
from controller.problem import Problem
from controller.reports.lines import printable
from controller.technician.commission import record
from controller.technician.commission.checks import checks
from controller.technician.service import refuse_while_running

LONGEST_NAME = 64


def command(
    by: Annotated[str, typer.Option(metavar="NAME", help="Who does the test.")],
    config: ConfigOption = None,
    only: Annotated[
        Literal["cards"] | None, typer.Option(case_sensitive=False, help="Count one deck, and ask nothing.")
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the page: .txt or .html.")] = None,
    seconds: Annotated[int, typer.Option(min=1, max=3600, help="The wait for a card or a button.")] = 60,
) -> None:
    """Test the reader, lamps, displays, buttons and disk of a stopped table. Exits with 1 on a fail."""
    settings = config_from(config)
    if not (by := printable(by).strip()) or len(by) > LONGEST_NAME:
        raise Problem(f"--by needs your name, in {LONGEST_NAME} characters or fewer.")
    if only and settings.reader.by_hand:
        raise Problem('This table has no reader: reader.protocol is "hand". Leave out --only.')
    if output and output.exists() and output.stat().st_size:
        raise Problem(f"{output} exists already, and has been left as it is. Give --output a new name.")
    if output and not os.access(output.parent, os.W_OK):
        raise Problem(f"{output} cannot be written. Give --output a file in a folder that you may write.")
    settings.reader.require_codes_file()
    refuse_while_running(settings, "the reader and the pins")
    started = start_of(settings)
    with claim(settings.journal.path, started.rules) as writer:
        record.open_journal(writer)
        facts = record.facts(settings, config_path(config), started, by)
        findings = list(checks(settings, seconds, cards_only=bool(only)))
        failures = tuple(each.words for each in findings if each.verdict == "FAIL")
        head = record.note(writer, started, Commission(by, bool(only), failures, started.checksum))
    verdict = ("FAIL" if failures else "PASS") + (" (cards only)" if only else "")
    title = f"Commissioning of table {settings.table.id}: {verdict}"
    page = record.page(title, facts | {"Journal": str(head)}, findings)
    print(f"\n{page}", end="", flush=True)
    if output:
        is_html = output.suffix.lower() in (".html", ".htm")
        output.write_text(record.as_html(title, page) if is_html else page, "utf-8")
    raise typer.Exit(1 if failures else 0)
