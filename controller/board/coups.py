"""Past coups, read from the journal, so the daemon has no work to do for them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from msgspec.structs import asdict
from starlette.exceptions import HTTPException

from controller.game.play.coup import Coup
from controller.journal.history import coups_of
from controller.journal.store import Journal
from controller.reports.lines import line_of
from controller.reports.story import story
from controller.reports.story.recall import NoSuchCoup, Story

T = TypeVar("T")

_READERS = ThreadPoolExecutor(2)  # apart from asyncio's own threads, which stay free for rulings


async def in_reading_thread(read: Callable[[], T]) -> T:
    return await asyncio.wrap_future(_READERS.submit(read))


class Coups:
    """Takes the numbers as a URL gives them."""

    def __init__(self, journal: Path) -> None:
        self._journal = journal

    async def shoe(self, shoe: str) -> Story:
        return await in_reading_thread(lambda: _shoe(self._journal, _number("shoe", shoe)))

    async def story(self, shoe: str, coup: str) -> Story:
        numbers = _number("shoe", shoe), _number("coup", coup)
        return await in_reading_thread(lambda: _story(self._journal, *numbers))


def _number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise HTTPException(404, f"Give the {name}'s number, in up to 9 digits.")
    return int(text)


def _shoe(path: Path, shoe: int) -> Story:
    with Journal.read(path) as journal:
        coups = coups_of(journal, shoe)
    if not coups:
        raise HTTPException(404, f"There is no shoe {shoe}.")
    return {"coups": [_listed(coup) for coup in coups.values() if coup.closed]}


def _listed(coup: Coup) -> object:
    result = coup.result
    return {
        "shoe": coup.shoe,
        "coup": coup.number,
        **asdict(coup.summary()),
        "player_total": result.player_total if result else None,
        "banker_total": result.banker_total if result else None,
        "free_hand": coup.free,
        "misdeals": coup.flags,
        "revision": coup.revision,
        "after": coup.after,
    }


def _story(path: Path, shoe: int, coup: int) -> Story:
    with Journal.read(path) as journal:
        try:
            told = story(journal, shoe, coup)
        except NoSuchCoup as missing:
            raise HTTPException(404, str(missing)) from None
        tableau = coups_of(journal, shoe)[coup].rules.tableau
    decisions = [record for record in told["records"] if "payouts" in record]
    return told | {
        "records": [record | {"text": line_of(record)} for record in told["records"]],
        "earlier": [_if_paid(decision, told["payouts"]) for decision in reversed(decisions[:-1])],
        "tableau": asdict(tableau),
    }


def _if_paid(decision: Story, due: list[Story]) -> Story:
    """An earlier decision of the coup, with what must change hands if the dealer paid that one."""
    nets = {(payout["box"], payout["wager"]): payout["net"] for payout in decision["payouts"]}
    payouts = []
    for payout in due:
        paid = nets.get((payout["box"], payout["wager"]), 0)
        payouts.append(payout | {"paid": paid, "hand_over": payout["net"] - paid})
    return decision | {"payouts": payouts}
