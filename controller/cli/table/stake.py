"""`shoectl stake`: what a bet-sensing system sends, by hand."""

import re
import sys
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, config_from
from controller.daemon.client import ask
from controller.game.baccarat.settlement import offered
from controller.problem import Problem


def command(
    bets: Annotated[list[str], typer.Argument(metavar="BOX:WAGER:STAKE...", help="Such as 3:banker:2500.")],
    config: ConfigOption = None,
    shoe: Annotated[int | None, typer.Option(metavar="N", min=1, help="The shoe of --coup.")] = None,
    coup: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only on this coup.")] = None,
    round_id: Annotated[str, typer.Option("--round", metavar="ID", help="Only on this round.")] = "",
) -> None:
    """Place stakes on the next coup: all of them, or none. They lock when bets close, or at its first card.

    A stake is in minor units, such as cents. A stake of 0 takes one back.
    """
    settings = config_from(config)
    keys = list(offered(settings.game_rules().pays))
    request = {"bets": [_bet(text, keys) for text in bets], "shoe": shoe, "coup": coup, "round": round_id}
    ask(settings.control.socket, {"command": "stake", **request})
    print("Taken.", file=sys.stderr)


def _bet(text: str, keys: list[str]) -> dict[str, object]:
    """`dragon7` will do for `dragon_7`. The table judges whether it offers the wager."""
    if not (parts := re.fullmatch(r"(\d{1,9}) *: *([-\w ]{1,32}?) *: *(\d{1,16})", text.strip(), re.ASCII)):
        raise Problem(
            f"{text!r} is not a stake. Give the box, the wager and the amount, as in 3:banker:2500. "
            "The amount is in minor units: 25.00 is 2500."
        )
    wager = re.sub("[- ]", "_", parts[2].lower())
    alike = [key for key in keys if key.replace("_", "") == wager.replace("_", "")]
    return {"box": int(parts[1]), "wager": alike[0] if len(alike) == 1 else wager, "stake": int(parts[3])}
