"""`shoectl stake`: what a bet-sensing system sends, by hand."""

import re
import sys
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.daemon.client import ask
from controller.game.baccarat.settlement import offered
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
    round_id: Annotated[str, typer.Option("--round", metavar="ID", help="Only on this round.")] = "",
) -> None:
    """Place stakes on the next coup: all of them, or none. They lock when bets close, or at its first card."""
    settings = config_from(config)
    known = [*Wager, *offered(settings.game_rules().pays)]
    request = {"command": "stake", "bets": [_bet(text, known) for text in bets], "shoe": shoe, "coup": coup}
    ask(settings.control.socket, request | {"round": round_id})
    print("Taken.", file=sys.stderr)


def _bet(text: str, known: list[str]) -> dict[str, object]:
    if not (parts := re.fullmatch(r"\s*(\d{1,9})\s*:([^:]+):([^:]+)", text)):
        raise Problem(
            f"{text!r} is not a stake. Give the box, the wager and the amount, as in 3:banker:2500."
        )
    wager = re.sub(r"[- ]", "_", parts[2].strip().lower())
    alike = {key for key in known if key.replace("_", "") == wager.replace("_", "")}
    # Any other key is for the table to judge: it may be running on an older config than this one.
    named = alike.pop() if len(alike) == 1 else wager
    if not re.fullmatch(r"[a-z0-9_]{1,32}", named):
        keys = ", ".join(dict.fromkeys(known))
        raise Problem(f"{text!r}: there is no wager {parts[2]!r}. Use one of: {keys}.")
    if not re.fullmatch(r"\d{1,16}", parts[3].strip()):
        raise Problem(f"{text!r}: give the amount in minor units, in digits alone. 25.00 is 2500.")
    return {"box": int(parts[1]), "wager": named, "stake": int(parts[3])}
