"""Joins a simulated shoe to the table, or the file, that it deals for."""

import csv
import io
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from controller.daemon.client import Declined, Unreachable, ask
from controller.problem import Problem
from controller.settings.config import Config
from controller.settings.editing import as_toml
from drivers.simulated.deal import Mistake
from drivers.simulated.wires.wire import Wire


def buttons_of(table: Config, link: Path | None) -> Callable[[str], None] | None:
    """The dealer presses a table's buttons only if that table listens to this shoe."""
    if not link or os.path.normpath(link.absolute()) != os.path.normpath(table.reader.port):
        return None

    def press(button: str) -> None:
        with suppress(Unreachable, Declined):  # like its cards, a press is lost on a table that is down
            ask(table.control.socket, {"command": "press", "button": button.replace("_", "-")})

    return press


def refuse_what_is_lost(
    wire: Wire, mistakes: Collection[str], pace: float, *, live: bool, pressing: bool
) -> None:
    """Buttons and pauses do not always reach the table."""
    if Mistake.PAST_CUT in mistakes and "cut_card" in wire.buttons and not pressing:
        raise Problem(
            "This reader does not report the cut card, so past_cut would not show. Use --protocol text."
        )
    if not live and (wire.setup.idle_seconds or wire.setup.double_scan_seconds):
        raise Problem("A table needs this reader's pauses, and a file has none. Leave out --output.")
    if Mistake.STALLED in mistakes and not (live and 0 < pace <= 1):
        raise Problem("A coup stalls only on a live table, in real time. Use --pace 1, without --output.")


def advice(wire: Wire, table: Config, codes: Path | None, *, live: bool, pressing: bool) -> Iterator[str]:
    """What the table's config lacks, to read this shoe."""
    reader = {key: value for key, value in wire.settings.items() if getattr(table.reader, key) != value}
    if not live:  # `replay` tells protocols apart by itself
        reader.pop("protocol", None)
    if reader.pop("codes", None) and not (codes and codes.absolute() == table.reader.codes_file):
        reader["codes_file"] = str(codes.absolute()) if codes else "the file that --codes writes"
    lacking = {"reader": reader} if reader else {}
    if table.rules.burn_marked != wire.house.burn_marked:
        lacking["rules"] = {"burn_marked": wire.house.burn_marked}
    if table.coup.close not in (None, wire.house.close):
        lacking["coup"] = {"close": wire.house.close}
    if lacking:
        yield f"The table's config needs:\n{as_toml(lacking)}"
    if not live and "new_shoe" in wire.buttons:
        yield "This reader does not announce a new shoe, so `replay` will take all these coups as one shoe."
    if live and not pressing and wire.buttons - {"cut_card"}:
        yield "This table needs its buttons. To have them pressed, give its --config, and its reader.port as --link."


def write_codes(path: Path, wire: Wire) -> None:
    if not wire.setup.codes:
        raise Problem("This reader sends cards by name, so it has no codes. Leave out --codes.")
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows([("code", "card"), *wire.setup.codes.items()])
    if path.exists() and path.read_bytes() != sheet.getvalue().encode():
        raise Problem(f"{path} holds other codes, which would be lost. Give --codes a new file.")
    path.write_bytes(sheet.getvalue().encode())
