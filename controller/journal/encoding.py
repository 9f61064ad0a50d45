"""Inputs and events as JSON, in format 3: `{"is":"shown","side":"player","number":1,"card":"2S"}`."""

import json
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import msgspec

from controller.game.events import Event
from controller.game.inputs import Input
from controller.game.misdeals.catalogue import Remedies
from controller.journal import older

_fraction = lru_cache(maxsize=256, typed=True)(Fraction)  # slow to parse, and every coup has the same few


def _to_stored(value: Fraction | Remedies) -> object:
    """The two types that JSON does not have."""
    return dict(value) if isinstance(value, Remedies) else str(value)


def _from_stored(kind: type, stored: Any) -> Fraction | Remedies:
    return _fraction(stored) if kind is Fraction else Remedies(**stored)


_ENCODER = msgspec.json.Encoder(enc_hook=_to_stored)
_INPUT = msgspec.json.Decoder(Input, dec_hook=_from_stored)
_EVENTS = msgspec.json.Decoder(list[Event], dec_hook=_from_stored)


def encode(stored: Input | Sequence[Event]) -> str:
    try:
        return _ENCODER.encode(stored).decode()
    except UnicodeEncodeError:  # a message names a file whose name is not UTF-8
        plain = msgspec.to_builtins(stored, enc_hook=_to_stored)
        return json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def decode_input(text: str) -> Input:
    happened: Input
    if text.startswith("["):
        happened = msgspec.convert(older.input_of(text), Input, dec_hook=_from_stored)
    else:
        happened = _INPUT.decode(text)
    return happened


def decode_events(text: str) -> list[Event]:
    return events_of(older.Reading().events(text)) if older.holds_events(text) else _EVENTS.decode(text)


def events_of(named: Iterable[older.Named]) -> list[Event]:
    return msgspec.convert(list(named), list[Event], dec_hook=_from_stored)
