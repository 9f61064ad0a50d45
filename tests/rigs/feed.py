"""The feed's other end: the manual's own consumer, and a picture of the table made from events alone."""

import json
import os
import re
import socket
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "events.md"
TOKEN = "only-for-this-test"
DIRECT = os.environ | {"TOKEN": TOKEN, "no_proxy": "127.0.0.1"}


def from_the_manual(heading):
    return re.search(rf"(?s)## {heading}.*?```\w+\n(.*?)```", PAGE.read_text())[1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def consumed(folder, what="json"):
    """What the manual's consumer has stored there."""
    with closing(sqlite3.connect(Path(folder, "events.db"), timeout=30)) as db:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchall():
            return []
        return [json.loads(str(stored)) for (stored,) in db.execute(f"SELECT {what} FROM events")]


class Picture:
    """What a stream's overlay would show."""

    def __init__(self):
        self.places, self.winners = defaultdict(dict), {}

    def take(self, event):
        named = event["shoe"], event.get("coup")
        match event["type"]:
            case "card" | "reveal" if event["place"]:
                self.places[named][event["place"]] = event["card"]
            case "taken_back":
                self.places[named].pop(event["place"], None)
            case "correction":
                hands = (("P", event["player"]), ("B", event["banker"]))
                self.places[named] = {
                    f"{side}{n}": card for side, hand in hands for n, card in enumerate(hand, 1)
                }
                self.winners.pop(named, None)
            case "coup" | "void":
                assert named not in self.winners, f"a second result with no correction: {event}"
                self.winners[named] = event.get("winner")

    def of(self, shoe, coup):
        places = sorted(self.places[shoe, coup].items())
        hands = (tuple(card for place, card in places if place[0] == side) for side in "PB")
        return *hands, self.winners.get((shoe, coup))
