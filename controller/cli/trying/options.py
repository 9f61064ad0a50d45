"""What `demo` and `simulate` both take."""

from pathlib import Path
from typing import Annotated

import typer

from drivers.simulated.wires import READERS

# Not the usual option: only a config that is asked for by name is played, never the installed table's.
HouseOption = Annotated[
    Path | None,
    typer.Option("--config", "-c", metavar="FILE", help="Deal by this config's rules and procedures."),
]
READER_HELP = f"The simulated reader: {', '.join(READERS)}."
