"""`shoectl rule`: a supervisor's ruling on one coup."""

import re
from typing import Annotated

import typer

from controller.cli.shared.options import ConfigOption, SeqOption, config_from
from controller.cli.shared.terminal import read_pin
from controller.cli.table.answers import print_records, print_showing
from controller.daemon.client import ask
from controller.game.inputs import Action
from controller.problem import Problem

TAKES_A_CARD = (Action.ENTER, Action.CORRECT, Action.BURN)
TAKES_HANDS = (Action.KEY_IN, Action.INSERT)


def command(
    action: Annotated[Action, typer.Argument(metavar="ACTION", case_sensitive=False, help="See above.")],
    shoe: Annotated[int, typer.Argument(metavar="SHOE", min=1, max=10**9, help="The shoe's number.")],
    coup: Annotated[int, typer.Argument(metavar="COUP", min=0, max=10**9, help="The coup's number in it.")],
    by: Annotated[str, typer.Option("--by", "-b", metavar="NAME", help="Who rules.")],
    reason: Annotated[str, typer.Option("--reason", "-r", metavar="TEXT", help="Why.")],
    card: Annotated[list[str] | None, typer.Argument(metavar="[PLACE] [CARD]", help="Such as B2 7H.")] = None,
    player: Annotated[str, typer.Option(metavar="CARDS", help='The Player hand, such as "9S KD".')] = "",
    banker: Annotated[str, typer.Option(metavar="CARDS", help="The Banker hand.")] = "",
    seq: SeqOption = None,
    table_clear: Annotated[bool, typer.Option("--table-clear", help="Also give Table clear.")] = False,
    second: Annotated[str, typer.Option(metavar="NAME", help="A second supervisor, who gives a PIN.")] = "",
    again: Annotated[bool, typer.Option("--again", help="For burn: burn one more card.")] = False,
    config: ConfigOption = None,
) -> None:
    """Rule on a coup, or on the shoe. The journal keeps the ruling, and also what it changed.

    \b
    accept 3 14          the cards stand as recorded; or confirm a void
    void 3 14            no result, and stakes are returned
    enter 3 14 7H        give an unread card; if there are several, B2 7H
    correct 3 14 B2 7H   change a misread card: P1 to P3, B1 to B3
    key-in 3 14          give the whole coup, with --player and --banker
    insert 3 14          add a missed coup after that one, with --player and --banker
    burn 3 15            burn the next card through the reader; or burn 3 15 7H
    free-hand 3 15       that coup settles no wager
    new-shoe 3 15        start the next shoe
    clear 3 15           lift the unshuffled alarm
    by-hand 3 15         from that coup on, the dealer types the cards
    by-reader 3 16       from that coup on, they come from the reader again
    note 3 14            put the reason on that coup, and change nothing
    """
    if (player or banker) and action not in TAKES_HANDS:
        raise Problem("--player and --banker are for key-in and insert. Nothing was ruled.")
    request = {"command": "rule", "action": action, "shoe": shoe, "coup": coup, "by": by, "reason": reason}
    cards = _place_and_card(action, card or []) | {"player": _words(player), "banker": _words(banker)}
    request |= {"seq": seq, "again": again, "table_clear": table_clear}
    if second:
        request |= {"second": second, "second_pin": read_pin(f"{second}'s PIN: ")}
    socket = config_from(config).control.socket
    records = ask(socket, request | cards)["records"]
    print_records(sorted(records, key=lambda record: record["type"] != "ruling"))
    print_showing(socket, with_holds=True)


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,;:=]+", text) if word]


def _place_and_card(action: Action, given: list[str]) -> dict[str, object]:
    words = _words(" ".join(given))
    if words and action not in TAKES_A_CARD:
        hint = 'Give the hands as --player "9S KD" --banker "2H 3C"' if action in TAKES_HANDS else ""
        raise Problem(f"{action} takes no {words[0]!r}. {hint or 'Put a reason of several words in quotes'}.")
    match words:
        case []:
            return {}
        case [card]:
            return {"card": card}
        case [place, card] if action is not Action.BURN and re.fullmatch("[PBpb][123]", place):
            return {"place": place, "card": card}
    example = "7H" if action is Action.BURN else "B2 7H (places are P1 to P3 and B1 to B3)"
    raise Problem(f"{action} takes one card, as in {example}, not {' '.join(words)!r}.")
