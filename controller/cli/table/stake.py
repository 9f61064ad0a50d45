"""`shoectl stake`: what a bet-sensing system sends, by hand."""

import re
import sys
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.daemon.client import ask
from controller.game.baccarat.wagers import Wager
from controller.problem import Problem


def command(
    bets: Annotated[
        list[str],
        typer.Argument(
            metavar="BOX:WAGER:STAKE...",
            help="Such as 3:banker:2500, in minor units (cents). A stake of 0 takes one back.",
        ),
    ],
    config: ConfigOption = None,
    shoe: Annotated[int | None, typer.Option(metavar="N", min=1, help="The shoe of --coup.")] = None,
    coup: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Only on this coup, so they cannot slip to the next."),
    ] = None,
) -> None:
    """Place stakes on the next coup: all of them, or none. They lock at its first card."""
    request = {"command": "stake", "bets": [_bet(text) for text in bets], "shoe": shoe, "coup": coup}
    ask(config_from(config).control.socket, request)
    print("Taken.", file=sys.stderr)


def _bet(text: str) -> dict[str, object]:
    if not (parts := re.fullmatch(r"\s*(\d{1,9})\s*:([^:]+):([^:]+)", text)):
        raise Problem(
            f"{text!r} is not a stake. Give the box, the wager and the amount, as in 3:banker:2500."
        )
    wager = re.sub(r"[-_ ]", "", parts[2].lower())
    named = next((each for each in Wager if each.replace("_", "") == wager), None)
    if named is None:
        raise Problem(f"{text!r}: there is no wager {parts[2]!r}. Use one of: {', '.join(Wager)}.")
    if not re.fullmatch(r"\d{1,16}", parts[3].strip()):
        raise Problem(f"{text!r}: give the amount in minor units, in digits alone. 25.00 is 2500.")
    return {"box": int(parts[1]), "wager": named, "stake": int(parts[3])}
