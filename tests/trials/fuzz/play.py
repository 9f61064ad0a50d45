"""Readers' bytes and the control socket's lines, played through the game. They are much the slowest."""

import json
from contextlib import suppress
from copy import copy

from controller.daemon.commands import Look, parse
from controller.game.play.turn import Refused
from controller.journal.encoding import decode_events, encode
from tests.rigs.game import Felt
from tests.trials.fuzz.codecs import TEXT_WORDS, framed
from tests.trials.fuzz.files import JSON_WORDS
from tests.trials.fuzz.target import Target

HELD = Felt().deal("9S 2H KD 3C END").deal("2S ? 3D 4C END")
RULING = {"command": "rule", "shoe": 1, "coup": 2, "by": "a", "reason": "b"}
COMMANDS = [
    RULING | {"action": "void"},
    RULING | {"action": "enter", "card": "7H", "place": "B1"},
    RULING | {"action": "correct", "coup": 1, "card": "6C", "place": "B2"},
    {"command": "stake", "bets": [{"box": 1, "wager": "tie", "stake": 500}]},
    {"command": "duty", "dealer": "D-1"},
    {"command": "press", "button": "new-shoe"},
]


def holds_up(felt):
    """It can be stored, and every result is the one that its cards give."""
    assert decode_events(encode(felt.events).encode().decode()) == felt.events
    for coup in felt.records("coup"):
        player, banker = (
            sum(max(0, "_A23456789".find(card[0])) for card in coup[hand]) % 10
            for hand in ("player", "banker")
        )
        assert coup["winner"] == ("player" if player > banker else "banker" if banker > player else "tie")
    return felt.events


def check_game(data):
    felt = Felt(protocol="angel-eye").feed(framed(data[1:])) if data[:1] == b"F" else Felt().feed(data)
    return holds_up(felt) and felt.records()


def check_control(data):
    felt = copy(HELD)
    felt.events = []
    for line in data.split(b"\n"):
        with suppress(Refused):
            if not isinstance(command := parse(line), Look):
                felt.put(*command.inputs())
    return felt.events and holds_up(felt)


TARGETS = {
    "control": Target(
        check_control,
        256,
        [json.dumps(command, separators=(",", ":")) for command in COMMANDS],
        [*JSON_WORDS, "accept", "burn", "by-hand", "\n", '\n{"command":"deal","words":["9S","END"]}'],
    ),
    "game": Target(
        check_game,
        96,
        ["9S 2H KD 3C END\n", b"F" + bytes([0, 1, 57, 0, 17, 66, 0, 2, 29, 0, 18, 35, 6, 16, 0])],
        TEXT_WORDS,
    ),
}
