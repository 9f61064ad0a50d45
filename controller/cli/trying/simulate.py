"""`shoectl simulate`: a shoe and its dealer, for a table that has neither."""

import csv
import io
import json
import math
import os
import random
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Annotated, TextIO

import typer
from typer import Option

from controller.cli.shared.options import HouseOption
from controller.daemon.client import Declined, Unreachable, ask
from controller.demo.likeness import READER_HELP, as_toml, house_of, reader_of, setup_of
from controller.problem import Problem
from controller.reports.lines import counted, winner_words
from controller.settings.config import Config
from controller.settings.load import load
from drivers.simulated.cable import Cable, Port, Pty, Tape
from drivers.simulated.deal import Mistake, Truth
from drivers.simulated.dealer import Dealer
from drivers.simulated.house import USUAL
from drivers.simulated.shoe import SimulatedShoe
from drivers.simulated.wires.wire import Wire

RECORDED_COUPS = 80  # about a shoe
SLOWEST_PACE = 0.01


def command(
    protocol: Annotated[
        str | None, Option(metavar="NAME", help=f"{READER_HELP} By default the config's, or angel-eye.")
    ] = None,
    config: HouseOption = None,
    labels: Annotated[bool, Option("--labels", help="Have a text reader send P: and B: with cards.")] = False,
    decks: Annotated[int | None, Option(min=1, max=8, help="Without it: the config's, or 6.")] = None,
    seed: Annotated[
        int | None,
        Option(min=0, help="Deal the same cards as before. A table that saw them raises `unshuffled`."),
    ] = None,
    coups: Annotated[
        int | None,
        Option(min=1, help=f"Stop after this many. Without it: never, or {RECORDED_COUPS} to a file."),
    ] = None,
    pace: Annotated[
        float | None,
        Option(help="1 is a coup a minute, 10 is ten, 0 is flat out. Without it: 1, or 0 to a file."),
    ] = None,
    mistake: Annotated[
        list[str] | None,
        Option(
            metavar="KIND[@N]",
            help="A mistake for the Nth coup dealt, or the first after it that allows it; without @N, one "
            f"for --mistake-rate to choose from. May be repeated. Kinds: {', '.join(Mistake)}.",
        ),
    ] = None,
    mistake_rate: Annotated[float, Option(help="The share of coups with a mistake, 0 to 1.")] = 0.0,
    link: Annotated[
        Path | None, Option(metavar="PATH", help="Give the new pty this lasting name, for reader.port.")
    ] = None,
    port: Annotated[
        str | None, Option("--port", metavar="PORT", help="Send to this serial port or pyserial URL.")
    ] = None,
    baud: Annotated[
        int | None,
        Option(min=50, max=4_000_000, help="The speed of --port. Without it: the config's, or 4800."),
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write the bytes here, for `replay`; - is stdout.")
    ] = None,
    truth: Annotated[
        Path | None, Option(metavar="FILE", help="Write what was really dealt here, as JSON lines.")
    ] = None,
    codes: Annotated[
        Path | None, Option(metavar="FILE", help="Write an RFID reader's tags here, for reader.codes_file.")
    ] = None,
) -> None:
    """Play a simulated shoe and dealer on a new pty, whose path is printed, or on a port or into a file."""
    if sum(place is not None for place in (link, port, output)) > 1:
        raise Problem("--link, --port and --output each say where the bytes go. Give one of them.")
    _apart({"--config": config, "--output": output, "--truth": truth, "--codes": codes})
    if pace is None:
        pace = 0.0 if output else 1.0
    if pace and not SLOWEST_PACE <= pace < math.inf:
        raise Problem(
            f"--pace cannot be {pace:g}. Give 0 for flat out, or {SLOWEST_PACE} or more; 1 is real time."
        )
    seed = random.randrange(1_000_000_000) if seed is None else seed
    plan, at_random = _parse(mistake or [])
    table = load(config) if config else None
    protocol = protocol.lower() if protocol else reader_of(table) if table else "angel-eye"
    dealer = Dealer(
        protocol,
        seed,
        decks,
        house=house_of(table) if table else USUAL,
        labels=labels,
        setup=setup_of(table) if table else {},
        rate=mistake_rate,
        mistakes=at_random,
        plan=plan,
    )
    wire, press = dealer.wire, _buttons(table, link)
    coups = coups or (max(RECORDED_COUPS, *plan, 0) if output else None)

    asked = {*plan.values(), *at_random}
    if at_random and not mistake_rate:
        raise Problem(
            f"--mistake {at_random[0]} does not say when. Add a coup ({at_random[0]}@3) or --mistake-rate."
        )
    if coups and max(plan, default=0) > coups:
        raise Problem(f"A mistake is asked for on coup {max(plan)} of {coups}. Raise --coups.")
    if Mistake.PAST_CUT in asked and "cut_card" in wire.buttons and not press:
        raise Problem(
            f"The {protocol} reader does not report the cut card, so past_cut would not show. Use --protocol text."
        )
    if output and wire.timed:
        raise Problem(f"The {protocol} reader is read by its timing, which a file loses. Leave out --output.")
    if Mistake.STALLED in asked and (output or not 0 < pace <= 1):
        raise Problem(
            "Only a live table at real time can see that a coup has stalled. Use --pace 1, without --output."
        )

    if codes:
        _write_codes(codes, wire.setup.codes)

    baud = baud or (table and table.reader.baud) or 4800
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        cable = stack.enter_context(closing(_connect(link, port, baud, output)))
        record: TextIO | None = stack.enter_context(truth.open("w", buffering=1)) if truth else None
        _say(f"Seed {seed}, {counted(wire.house.decks, 'deck')}, protocol {protocol}.")
        if isinstance(cable, Pty):
            print(cable.path, flush=True)
            _say(f'Set reader.port = "{cable.path}" and start `shoectl run`. Dealing begins when it listens.')
        for advice in _advice(wire, table, codes, live=not output, pressing=press is not None):
            _say(advice)

        def tell(dealt: Truth) -> None:
            if record:
                print(json.dumps(dealt._asdict()), file=record)
            if pace:
                _say(_in_words(dealt))

        SimulatedShoe(dealer, cable, pace, on_coup=tell, press=press or _announce(pace)).play(coups)
        if unmade := [kind for kind in dict.fromkeys(dealer.waiting) if kind in plan.values()]:
            _say(f"No coup allowed {', '.join(unmade)} before the end. Raise --coups.")


def _apart(files: Mapping[str, Path | None]) -> None:
    first: dict[str, str] = {}
    for option, path in files.items():
        # Path.resolve would raise on a loop of links. Opening the file reports that.
        if path and (other := first.setdefault(os.path.realpath(path), option)) != option:
            raise Problem(f"{option} and {other} both name {path}. Give each its own file.")


def _buttons(table: Config | None, link: Path | None) -> Callable[[str], None] | None:
    """The dealer presses a table's buttons only if this is the shoe that it listens to."""
    if not (table and link and os.path.normpath(link.absolute()) == os.path.normpath(table.reader.port)):
        return None

    def press(button: str) -> None:
        with suppress(Unreachable, Declined):  # like its cards, a press is lost on a table that is down
            ask(table.control.socket, {"command": "press", "button": button.replace("_", "-")})

    return press


def _announce(pace: float) -> Callable[[str], None]:
    return lambda button: _say(f"Now: shoectl press {button.replace('_', '-')}") if pace else None


def _advice(
    wire: Wire, table: Config | None, codes: Path | None, *, live: bool, pressing: bool
) -> Iterator[str]:
    """What the table's config lacks, to read this shoe."""
    table = table or load(None)
    wanted: dict[str, dict[str, object]] = {
        "reader": wire.settings,
        "rules": {"burn_marked": wire.house.burn_marked},
        "coup": {"close": wire.house.close} if table.coup.close else {},
    }
    lacking = {
        name: {key: value for key, value in section.items() if getattr(getattr(table, name), key) != value}
        for name, section in wanted.items()
    }
    if not live:  # `replay` tells protocols apart by itself
        lacking["reader"].pop("protocol", None)
    if lacking["reader"].pop("codes", None) and not (codes and codes.absolute() == table.reader.codes_file):
        lacking["reader"]["codes_file"] = str(codes.absolute()) if codes else "the file that --codes writes"
    if lacking := {name: section for name, section in lacking.items() if section}:
        yield f"The table's config needs:\n{as_toml(lacking)}"
    if not live and "new_shoe" in wire.buttons:
        yield "This reader does not announce a new shoe, so `replay` will take all these coups for one shoe's."
    if live and not pressing and wire.buttons - {"cut_card"}:
        yield "This table needs its buttons. To have them pressed, give its --config, and its reader.port as --link."


def _write_codes(path: Path, codes: Mapping[str, str]) -> None:
    if not codes:
        raise Problem("This reader sends cards by name, so it has no codes. Leave out --codes.")
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows([("code", "card"), *codes.items()])
    if path.exists() and path.read_bytes() != sheet.getvalue().encode():
        raise Problem(f"{path} holds other codes, which would be lost. Give --codes a new file.")
    path.write_bytes(sheet.getvalue().encode())


def _parse(requests: list[str]) -> tuple[dict[int, str], list[str]]:
    """The mistakes asked for on chosen coups, and those to be made at random."""
    plan: dict[int, str] = {}
    at_random = []
    for request in requests:
        kind, timed, when = (part.strip() for part in request.lower().replace("-", "_").partition("@"))
        if not timed:
            at_random.append(kind)
        elif not (when.isdecimal() and len(when) < 10 and int(when) > 0):
            raise Problem(f"--mistake {request!r} has no coup number after the @. Write it like overdraw@3.")
        elif plan.setdefault(int(when), kind) != kind:
            raise Problem(f"Two mistakes are asked for on coup {when}. A coup has one: move the other.")
    return plan, at_random


def _connect(link: Path | None, port: str | None, baud: int, output: Path | None) -> Cable:
    if output:
        # Its own descriptor, so that closing the recording leaves stdout open.
        return Tape(
            open(sys.stdout.fileno(), "wb", closefd=False) if output == Path("-") else output.open("wb")
        )
    return Pty(link and link.absolute()) if port is None else Port(port, baud)


def _in_words(dealt: Truth) -> str:
    hands = f"Player {' '.join(dealt.player)}, Banker {' '.join(dealt.banker) or 'no card'}"
    result = winner_words(dealt.winner) if dealt.winner else "Unfinished"
    mistake = f" Mistake: {dealt.mistake}." if dealt.mistake else ""
    return f"Shoe {dealt.shoe}, coup {dealt.coup}: {hands}. {result}.{mistake}"


def _say(message: str) -> None:
    typer.echo(message, err=True)
