"""The simulated readers, by name. They are written from what real ones send, and share no code with the codecs."""

from collections.abc import Mapping
from random import Random
from typing import Any

from controller.problem import Problem
from drivers.simulated.house import USUAL, House
from drivers.simulated.wires.angel_eye import AngelEye, OpenAngelEye
from drivers.simulated.wires.bee_tek import BeeTek
from drivers.simulated.wires.text import Antennas, Labelled, Rfid, TextReader, tagged
from drivers.simulated.wires.wire import Setup, Wire


def _models(decks: int) -> dict[str, tuple[type[Wire], Setup]]:
    return {
        "angel-eye": (AngelEye, Setup()),
        "angel-eye-open": (OpenAngelEye, Setup()),
        "bee-tek": (BeeTek, Setup()),
        "bee-tek-burn-mode": (BeeTek, Setup(burn_mode_deals=True)),
        "text": (TextReader, Setup()),
        "scanner-7e1": (TextReader, Setup(framing="7E1")),
        "scanner-7o1": (TextReader, Setup(framing="7O1")),
        "scanner-no-line-end": (TextReader, Setup(idle_seconds=0.1)),
        "rfid": (Rfid, tagged(1)),
        "rfid-unique": (Rfid, tagged(decks)._replace(unique=True)),
        "antennas": (Antennas, Setup()),
    }


READERS = tuple(_models(1))


def wire_for(
    name: str, random: Random, house: House = USUAL, *, labels: bool = False, setup: Mapping[str, Any] = {}
) -> Wire:
    """`labels` has a text reader say which hand each card went to. `setup` has keys of `Setup` to change.

    The wire's `house` is `house`, but for what the reader makes impossible.
    """
    if name not in READERS:
        raise Problem(f"There is no simulated {name!r} reader. Choose from {', '.join(READERS)}.")
    model, usual = _models(house.decks)[name]
    if labels and model is not TextReader:
        raise Problem(f"The {name} reader has no P: and B: labels. Use labels with the text protocol.")
    return (Labelled if labels else model)(random, house, usual._replace(**setup))
