"""Follows the daemon, over one connection however many pages are open."""

import asyncio
import json
import logging
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from controller.daemon.client import Declined, ask, connect
from controller.game.baccarat import roads
from controller.game.baccarat.roads import Score
from controller.game.baccarat.wagers import PayTable
from controller.game.cards import UNSEEN, Winner
from controller.game.misdeals.catalogue import CATALOGUE
from controller.problem import Problem
from controller.reports.wagers import told_apart, wager_names
from controller.web.streams import Broadcast

log = logging.getLogger(__name__)

Json = dict[str, Any]

SILENCE_SECONDS = 2.0  # the daemon speaks every second
RETRY_SECONDS = 0.5
LONGEST_LINE = 4_000_000
# Together well under the server's limit on connections:
MOST_PUBLIC_STREAMS, MOST_STAFF_STREAMS, MOST_PAD_STREAMS = 256, 32, 8


class Feed:
    """The table's state for each kind of page. `public` takes nothing from the daemon's `staff` part."""

    def __init__(self, socket: Path, languages: tuple[str, ...], time_zone: str) -> None:
        self._socket = socket
        self._languages = languages
        self._words = {
            "time_zone": time_zone,
            "misdeal_names": {kind: CATALOGUE[kind].name for kind in CATALOGUE},
        }
        self._scores: list[Json] = []
        self._roads = _roads([])
        self.public_stream = Broadcast(MOST_PUBLIC_STREAMS)
        self.staff_stream = Broadcast(MOST_STAFF_STREAMS)
        self.pad_stream = Broadcast(MOST_PAD_STREAMS)
        self._lose()

    async def ask(self, request: Json) -> Json:
        """The table's answer. Its refusal is a 409."""
        try:
            return await asyncio.to_thread(ask, self._socket, request)
        except Declined as refusal:
            raise HTTPException(409, str(refusal)) from None

    async def follow(self) -> None:
        told = ""
        while True:
            try:
                await self._watch()
            except (Problem, OSError, ValueError, LookupError, TypeError) as error:
                why = str(error) if isinstance(error, Problem) else f"Lost the table ({error!r})."
                if why != told or self.public["live"]:
                    log.warning("%s The board will keep trying.", told := why)
            self._lose()
            await asyncio.sleep(RETRY_SECONDS)

    async def _watch(self) -> None:
        connection = await asyncio.to_thread(connect, self._socket)
        reader, writer = await asyncio.open_unix_connection(sock=connection, limit=LONGEST_LINE)
        try:
            writer.write(b'{"command":"watch"}\n')
            while True:
                async with asyncio.timeout(SILENCE_SECONDS):
                    line = await reader.readline()
                if not line:
                    raise Problem("The table has stopped.")
                answer = json.loads(line)
                if not answer["ok"]:
                    raise Problem(answer["error"])
                self._hear(answer["view"], answer["staff"], answer["health"])
        finally:
            writer.close()

    def _hear(self, view: Json, staff: Json, health: Json) -> None:
        if view["scores"] != self._scores:
            self._roads = _roads([Score(**s | {"winner": Winner(s["winner"])}) for s in view["scores"]])
            self._scores = view["scores"]
        if not self.public["live"]:
            log.info("Following table %s.", view["table"])
        shared = {"live": True, "name": health["name"], "bets_close_in": health["bets_close_in"], **view}
        self._publish(
            public=shared | {"roads": self._roads},
            staff=shared | {"staff": staff, "health": health, "wager_names": _wager_names(view["pays"])},
            pad=shared | _for_the_dealer(view, staff) | {"seq": health["seq"]},
        )

    def _lose(self) -> None:
        lost = {"live": False, "error": "The table is not answering."}
        self._publish(lost, lost, lost)

    def _publish(self, public: Json, staff: Json, pad: Json) -> None:
        self.public = public | {"languages": self._languages}
        self.staff: Json = staff | self._words
        self.pad = pad
        self.public_stream.publish(self.public)
        self.staff_stream.publish(self.staff)
        self.pad_stream.publish(self.pad)


def _for_the_dealer(view: Json, staff: Json) -> Json:
    """The players can see the pad, so it explains nothing while a card is face down."""
    # The dealer must call the winner from the felt, and not from the screen.
    totals = {"player_total": None, "banker_total": None} if view["awaits_call"] else {}
    return totals | {
        "message": "" if UNSEEN in view["player"] + view["banker"] else staff["message"],
        "can_take_back": staff["can_take_back"],
        "payouts": staff["payouts"] if view["coup"] == staff["current_coup"] - 1 else [],
    }


def _wager_names(pays: Json) -> dict[str, str]:
    built_in = PayTable(
        tie=pays["tie"], pairs=pays["pairs"], dragon_7=pays["dragon_7"], panda_8=pays["panda_8"]
    )
    return told_apart(wager_names(built_in) | {wager["key"]: wager["name"] for wager in pays["wagers"]})


def _roads(scores: list[Score]) -> Json:
    derived = {road.name.lower(): road for road in roads.Derived}
    return {
        "bead_plate": [bead._asdict() for bead in roads.bead_plate(scores)],
        "big_road": [ring._asdict() for ring in roads.big_road(scores)],
        **{name: [m._asdict() for m in roads.derived_road(scores, road)] for name, road in derived.items()},
        "ask": {
            winner: {name: roads.ask(scores, road, winner) for name, road in derived.items()}
            for winner in (Winner.BANKER, Winner.PLAYER)
        },
    }
