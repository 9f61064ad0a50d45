"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from controller.settings.config import Config
from controller.settings.load import load

INSTALLED_CONFIG = Path("/etc/shoectl/table.toml")

ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        "-c",
        metavar="FILE",
        envvar="SHOECTL_CONFIG",
        help=f"The table's config. Without it: {INSTALLED_CONFIG} if that exists, or else the defaults.",
    ),
]
JournalOption = Annotated[
    Path | None, typer.Option("--journal", metavar="FILE", help="A journal, in place of the config's.")
]
SeqOption = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="From `shoectl status`. Refused if play has moved on.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for a program to read.")]


def config_path(given: Path | None) -> Path | None:
    """None if there is no file, and the defaults apply."""
    return given or (INSTALLED_CONFIG if INSTALLED_CONFIG.exists() else None)


def config_from(given: Path | None) -> Config:
    return load(config_path(given))
