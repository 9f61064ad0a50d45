"""What the page shows: the floor now, one table's recent play, and the floor's recent incidents."""

import time
from datetime import UTC, datetime, tzinfo

from controller.floor import telling
from controller.floor.messages import Json, Status
from controller.floor.pit import Pit, Watched
from controller.floor.store import Store

ON_THE_FLOOR = 10  # recent incidents, and acknowledged alarms
MOST_LISTED = 200
MOST_COUPS = 90  # a whole shoe of eight decks
MOST_GONE = 30
TILE = ("name", "shoe", "coup", "pace", "results", "rules", "by_hand", "faults", "unlisted")


class Overview:
    """The floor is asked for ten times a second, so the store is read again only where the pit has heard news."""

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
                self._tiles[name]
                | {"online": pit.online(table), "trouble": table.trouble, "behind": table.behind}
                for name, table in pit.tables.items()
            ],
            "recent": self._recent,
            "acknowledged": self._acknowledged(ON_THE_FLOOR),
            "dropped": dict(pit.dropped),
            "unknown": pit.unknown,
        }

    def recent(self) -> Json:
        return {"recent": self._incidents(MOST_LISTED), "acknowledged": self._acknowledged(MOST_LISTED)}

    def table(self, name: str) -> Json:
        """Its latest coups first. Those that its journal has lost are listed apart."""
        store, zone = self._store, self._zone(name)

        def stories(most: int, gone: bool) -> list[Json]:
            coups = (store.coup(name, *key) for key in store.latest_coups(name, most, gone=gone))
            return [telling.coup_story(records, zone) for records in coups if records]

        return {
            "coups": stories(MOST_COUPS, gone=False),
            "gone": stories(MOST_GONE, gone=True),
            "acknowledged": self._acknowledged(MOST_LISTED, name),
        }

    def _refresh(self, name: str, table: Watched | None) -> None:
        if table is None:  # it has been retired
            self._tiles.pop(name, None)
            self._misdeals.pop(name, None)
            return
        status, zone = table.status or Status.model_construct(), self._zone(name)
        numbers = range(status.coup - len(status.results), status.coup)
        ruled = self._store.ruled_on(name, status.shoe, numbers)
        marks = [
            telling.standing(self._store.coup(name, status.shoe, number))["ruled"] if number in ruled else ""
            for number in numbers
        ]
        self._tiles[name] = {"table": name, "ruled": marks} | {key: getattr(status, key) for key in TILE}
        # Ages are by the table's own clock, which may be set wrong.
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
