"""`shoectl deal`: cards by hand."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.shared.felt import felt
from controller.cli.shared.keyboard import Keyboard, lines_of, on_a_terminal, send, words_in
from controller.cli.shared.options import ConfigOption, config_from
from controller.cli.table.answers import print_records, print_showing
from controller.daemon.client import Declined, ask
from controller.problem import Problem


def command(
    words: Annotated[list[str] | None, typer.Argument(metavar="WORD", help="See above.")] = None,
    by: Annotated[str, typer.Option("--by", "-b", metavar="NAME", help="Who deals, if not on duty.")] = "",
    config: ConfigOption = None,
) -> None:
    """Deal by hand, at a table with no reader or after `rule by-hand`. A line is taken whole, or not at all.

    Example: shoectl deal 9S 2H KD 3C END:P. With no words, it takes cards as you type them, or from a pipe.

    \b
    9S 10h P:KD   a card; P: or B: says which hand it was put on
    '?'           a card that cannot be read
    END:P         close the coup, and call Player; END:B is Banker, END:T a tie
    END           close it with no call, so nothing checks the cards
    UNDO          take back the last card, before the close
    'BURN:?'      a burned card; BURN:7H if it was turned up
    CUT  SHOE     the cut card; a new shoe
    """
    socket = config_from(config).control.socket
    if words:
        if not (given := words_in(" ".join(words))):
            raise Problem("There is no card in that. Give some, as in `shoectl deal 9S 2H KD 3C END`.")
        print_records(send(socket, given, by)["records"])
    elif on_a_terminal():
        _at_the_keyboard(socket, by)
        return
    else:
        for number, line in lines_of(sys.stdin.buffer):
            try:
                print_records(send(socket, line, by)["records"])
            except Declined as refusal:
                raise Declined(f"Line {number}: {refusal} Nothing from that line on was dealt.") from None
    print_showing(socket)


def _at_the_keyboard(socket: Path, by: str) -> None:
    status = ask(socket, {"command": "status"})
    if not status["view"]["by_hand"]:
        coup = f"{status['view']['shoe']} {status['staff']['current_coup']}"
        raise Problem(f"The table uses its reader. A supervisor can run `shoectl rule by-hand {coup}`.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        Keyboard(socket, by).deal(lambda status: felt(status, status["health"]["name"]))
