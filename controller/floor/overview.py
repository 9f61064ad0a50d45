"""What the page shows: the floor now, one table's recent play, and the floor's recent incidents."""

import time
from datetime import UTC, datetime, tzinfo
from typing import Any

from controller.floor import telling
from controller.floor.messages import Json, Status
from controller.floor.pit import Pit, Watched
from controller.floor.store import Store

ON_THE_FLOOR = 10  # recent incidents, and acknowledged alarms
MOST_LISTED = 200
MOST_COUPS = 90  # a whole shoe of eight decks
MOST_GONE = 30
NOT_ON_A_TILE = {"uplink", "online", "time", "trouble", "misdeals", "begins", "head", "time_zone"}


class Overview:
    """`floor` is called ten times a second, so it reads the store again only for tables that have news."""

    def __init__(self, pit: Pit, store: Store) -> None:
        self._pit, self._store = pit, store
        self._tiles: dict[str, Json] = {}
        self._misdeals: dict[str, list[Json]] = {}
        self._recent: list[Json] = []

    def floor(self) -> Json:
        pit = self._pit
        if pit.news:
            for name in pit.news:
                self._refresh(name, pit.tables.get(name))
            self._recent = self._incidents(ON_THE_FLOOR)
            pit.news.clear()
        misdeals = [misdeal for name in pit.tables for misdeal in self._misdeals[name]]
        return {
            "now": int(time.time()),
            "alarms": [self._alarm(alarm) for alarm in self._store.open_alarms()],
            "misdeals": sorted(misdeals, key=lambda misdeal: (not misdeal["needs_ruling"], misdeal["since"])),
            "tables": [
                self._tiles[name] | self._connection(name, table) for name, table in pit.tables.items()
            ],
            "recent": self._recent,
            "acknowledged": self._acknowledged(ON_THE_FLOOR),
            "dropped": dict(pit.dropped),
            "unknown": pit.unknown,
        }

    def recent(self) -> Json:
        return _cut_short(
            recent=(self._incidents(MOST_LISTED + 1), MOST_LISTED),
            acknowledged=(self._acknowledged(MOST_LISTED + 1), MOST_LISTED),
        )

    def table(self, name: str) -> Json:
        """The table's latest coups first. `gone` has the coups that its journal has lost."""
        store, zone = self._store, self._zone(name)

        def stories(keys: list[Any]) -> list[Json]:
            coups = (store.coup(name, *key) for key in sorted(keys, reverse=True))
            return [telling.coup_story(records, zone) for records in coups if records]

        sheet = _cut_short(
            coups=(store.latest_coups(name, MOST_COUPS + 1, gone=False), MOST_COUPS),
            gone=(store.latest_coups(name, MOST_GONE + 1, gone=True), MOST_GONE),
            acknowledged=(self._acknowledged(MOST_LISTED + 1, name), MOST_LISTED),
        )
        return sheet | {"coups": stories(sheet["coups"]), "gone": stories(sheet["gone"])}

    def _connection(self, name: str, table: Watched) -> Json:
        online = self._pit.online(table)
        spoke = None if online or not table.spoke else datetime.fromtimestamp(table.spoke, UTC)
        last_heard = spoke and telling.house_time(spoke, self._zone(name))
        return {"online": online, "last_heard": last_heard, "trouble": table.trouble, "behind": table.behind}

    def _refresh(self, name: str, table: Watched | None) -> None:
        if table is None:  # it has been retired
            self._tiles.pop(name, None)
            self._misdeals.pop(name, None)
            return
        status, zone = table.status or Status(table=name, uplink="0" * 32, online=False), self._zone(name)
        numbers = range(status.coup - len(status.results), status.coup)
        ruled = self._store.ruled_on(name, status.shoe, numbers)
        marks = [
            telling.standing(self._store.coup(name, status.shoe, number))["ruled"] if number in ruled else ""
            for number in numbers
        ]
        self._tiles[name] = status.model_dump(exclude=NOT_ON_A_TILE) | {"ruled": marks}
        # A misdeal's `since` is by the table's clock, which may be set wrong.
        slow = table.heard - status.time.timestamp() if status.time else 0
        self._misdeals[name] = [
            misdeal.model_dump(mode="json")
            | {"table": name, "since": misdeal.since.timestamp() + slow}
            | telling.open_misdeal(misdeal, self._store.coup(name, misdeal.shoe, misdeal.coup), zone)
            for misdeal in status.misdeals
        ]

    def _incidents(self, most: int) -> list[Json]:
        return [
            telling.standing(self._store.coup(record.table, record.shoe, record.coup, gone))
            | telling.incident(record, self._zone(record.table))
            | {"table": record.table, "shoe": record.shoe, "coup": record.coup, "gone": bool(gone)}
            for record, gone in self._store.incidents(most)
        ]

    def _acknowledged(self, most: int, table: str | None = None) -> list[Json]:
        return [self._alarm(alarm) for alarm in self._store.acknowledged_alarms(most, table)]

    def _alarm(self, alarm: Json) -> Json:
        zone, seen = self._zone(alarm["table"]), alarm["acknowledged"]
        return alarm | {
            "time": telling.house_time(datetime.fromtimestamp(alarm["since"], UTC), zone),
            "acknowledged": seen and telling.house_time(datetime.fromisoformat(seen), zone),
        }

    def _zone(self, name: str) -> tzinfo:
        table = self._pit.tables.get(name)
        return telling.zone_named(table.status.time_zone) if table and table.status else UTC


def _cut_short(**lists: tuple[list[Any], int]) -> Json:
    """Each list up to its limit, and the names of those that had more."""
    cut = [name for name, (items, most) in lists.items() if len(items) > most]
    return {name: items[:most] for name, (items, most) in lists.items()} | {"cut_short": cut}
