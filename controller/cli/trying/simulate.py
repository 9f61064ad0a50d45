"""`shoectl simulate`: a shoe and its dealer, for a table that has neither."""

import json
import math
import os
import random
import signal
import sys
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from controller.cli.trying.options import READER_HELP, HouseOption
from controller.problem import Problem
from controller.reports.lines import counted, winner_words
from controller.settings.load import load
from controller.technician.simulate import advice, buttons_of, refuse_what_is_lost, write_codes
from drivers.simulated.cable import Cable, Port, Pty, Tape
from drivers.simulated.deal import Mistake, Truth
from drivers.simulated.dealer import Dealer
from drivers.simulated.likeness import house_of, reader_of, setup_of
from drivers.simulated.shoe import SimulatedShoe

RECORDED_COUPS = 80  # about a shoe
SLOWEST_PACE = 0.01


def command(
    protocol: Annotated[
        str | None, Option(metavar="NAME", help=f"{READER_HELP} By default the config's, or angel-eye.")
    ] = None,
    config: HouseOption = None,
    labels: Annotated[bool, Option("--labels", help="Have a text reader send P: and B: with cards.")] = False,
    decks: Annotated[int | None, Option(min=1, max=8, help="By default the config's, or 6.")] = None,
    seed: Annotated[
        int | None,
        Option(min=0, help="Deal the same cards as before. A table that saw them raises `unshuffled`."),
    ] = None,
    coups: Annotated[
        int | None,
        Option(min=1, help=f"Stop after this many. By default never, or {RECORDED_COUPS} to a file."),
    ] = None,
    pace: Annotated[
        float | None, Option(help="Coups a minute. 0 is as fast as possible. By default 1, or 0 to a file.")
    ] = None,
    mistake: Annotated[
        list[str] | None,
        Option(
            metavar="KIND[@N]",
            help="Make this mistake in coup N, or as soon after as possible. With no @N, --mistake-rate "
            f"says how often. You may give several. Kinds: {', '.join(Mistake)}.",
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
        Option(min=50, max=4_000_000, help="The speed of --port. By default the config's, or 4800."),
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
        raise Problem(f"--pace cannot be {pace:g}. Give {SLOWEST_PACE} or more, or 0 for full speed.")
    plan, at_random = _parse(mistake or [])
    if at_random and not mistake_rate:
        raise Problem(f"--mistake does not say when. Add a coup ({at_random[0]}@3) or --mistake-rate.")
    if coups and max(plan, default=0) > coups:
        raise Problem(f"A mistake is asked for on coup {max(plan)} of {coups}. Raise --coups.")
    if output and not coups:
        coups = max([RECORDED_COUPS, *plan])
    seed = random.randrange(1_000_000_000) if seed is None else seed

    table = load(config)
    protocol = protocol.lower() if protocol else reader_of(table)
    dealer = Dealer(
        protocol,
        seed,
        decks,
        house=house_of(table),
        labels=labels,
        setup=setup_of(table),
        rate=mistake_rate,
        mistakes=at_random,
        plan=plan,
    )
    wire, press = dealer.wire, buttons_of(table, link) if config else None
    refuse_what_is_lost(wire, {*plan.values(), *at_random}, pace, live=not output, pressing=bool(press))
    if codes:
        write_codes(codes, wire)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        cable = stack.enter_context(closing(_connect(link, port, baud or table.reader.baud, output)))
        record = stack.enter_context(truth.open("w", buffering=1)) if truth else None
        _say(f"Seed {seed}, {counted(wire.house.decks, 'deck')}, protocol {protocol}.")
        if isinstance(cable, Pty):
            print(cable.path, flush=True)
            _say(f'Set reader.port = "{cable.path}" and start `shoectl run`. Dealing begins when it listens.')
        for words in advice(wire, table, codes, live=not output, pressing=bool(press)):
            _say(words)

        def tell(dealt: Truth) -> None:
            if record:
                print(json.dumps(dealt._asdict()), file=record)
            if pace:
                _say(_in_words(dealt))

        def ask_to_press(button: str) -> None:
            if pace:
                _say(f"Now: shoectl press {button.replace('_', '-')}")

        SimulatedShoe(dealer, cable, pace, on_coup=tell, press=press or ask_to_press).play(coups)
        if unmade := [kind for kind in dict.fromkeys(dealer.waiting) if kind in plan.values()]:
            _say(f"No coup allowed {', '.join(unmade)} before the end. Raise --coups.")


def _apart(files: Mapping[str, Path | None]) -> None:
    first: dict[str, str] = {}
    for option, path in files.items():
        # Path.resolve would raise on a loop of links. Opening the file reports that.
        if path and (other := first.setdefault(os.path.realpath(path), option)) != option:
            raise Problem(f"{option} and {other} both name {path}. Give each its own file.")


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


def _connect(link: Path | None, port: str | None, baud: int | None, output: Path | None) -> Cable:
    if output == Path("-"):  # with a descriptor of its own, so that closing the recording leaves stdout open
        return Tape(open(sys.stdout.fileno(), "wb", closefd=False))
    if output:
        return Tape(output.open("wb"))
    return Pty(link and link.absolute()) if port is None else Port(port, baud or 4800)


def _in_words(dealt: Truth) -> str:
    hands = f"Player {' '.join(dealt.player)}, Banker {' '.join(dealt.banker) or 'no card'}"
    result = winner_words(dealt.winner) if dealt.winner else "Unfinished"
    mistake = f" Mistake: {dealt.mistake}." if dealt.mistake else ""
    return f"Shoe {dealt.shoe}, coup {dealt.coup}: {hands}. {result}.{mistake}"


def _say(message: str) -> None:
    print(message, file=sys.stderr)
