"""Inputs and events as JSON, in format 3: `{"is":"shown","side":"player","number":1,"card":"2S"}`.

Every fact has a name, and one at its default is left out. So a stored field keeps its name and its default for ever.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from controller.game import events as ev
from controller.game import inputs as inp
from controller.game.misdeals.catalogue import Remedies
from controller.journal import older
from controller.journal.names import EVENTS, INPUTS

Coder = Callable[[Any], Any]

_NAMES = {kind: name for name, kind in (*INPUTS.items(), *EVENTS.items())}

# Most entries are one card or one close, and there are only so many. Each is encoded once, and decoded once.
_COMMON = {*get_args(inp.Reading), inp.Pressed}
_COMMON |= {ev.Dealt, ev.Revealed, ev.Burned, ev.Told, ev.Called, ev.Closed, ev.Trusted}
SHORT = 120  # characters
REMEMBERED = 2048

_dumps = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode
_NO_DEFAULT = object()


def _same(value: object) -> object:
    return value


def _is_a_record(hint: Any) -> bool:
    return is_dataclass(hint) or hasattr(hint, "_fields")


def _inside(hint: Any, coder: Callable[[Any], Coder], sequence: type) -> Coder | None:
    """For a type that only holds others."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        present = coder(next(each for each in arguments if each is not NoneType))
        return _same if present is _same else lambda value: None if value is None else present(value)
    if origin is tuple:
        item = coder(arguments[0])
        return sequence if item is _same else lambda values: sequence(map(item, values))
    if origin is dict:
        item = coder(arguments[1])
        return lambda values: {name: item(value) for name, value in values.items()}
    return None


@cache
def _encoder(hint: Any) -> Coder:
    if inside := _inside(hint, _encoder, list):
        return inside
    if not _is_a_record(hint):
        return {Fraction: str, Remedies: dict}.get(hint, _same)
    defaults = (
        {each.name: each.default for each in fields(hint)} if is_dataclass(hint) else hint._field_defaults
    )
    parts = [
        (name, _encoder(part), defaults.get(name, _NO_DEFAULT)) for name, part in get_type_hints(hint).items()
    ]
    return lambda record: {
        name: part(value)
        for name, part, default in parts
        if (value := getattr(record, name)) != default or type(value) is Remedies
    }


@cache
def _decoder(hint: Any) -> Coder:
    if inside := _inside(hint, _decoder, tuple):
        return inside
    if hint is Fraction:
        return lru_cache(maxsize=256, typed=True)(Fraction)  # slow to parse, and every coup has the same few
    if hint is Remedies:
        return lambda chosen: Remedies(**chosen)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return {member.value: member for member in hint}.__getitem__
    if not _is_a_record(hint):
        return _same
    parts = {name: _decoder(part) for name, part in get_type_hints(hint).items()}
    return lambda stored: hint(**{name: parts[name](value) for name, value in stored.items()})


def _encode(item: inp.Input | ev.Event) -> str:
    kind: type = type(item)
    return _dumps({"is": _NAMES[kind], **_encoder(kind)(item)})


_encode_common = lru_cache(maxsize=REMEMBERED)(_encode)


def encode_input(happened: inp.Input) -> str:
    return _encode_common(happened) if type(happened) in _COMMON else _encode(happened)


def encode_events(events: Iterable[ev.Event]) -> str:
    rows = [_encode_common(event) if type(event) in _COMMON else _encode(event) for event in events]
    return f"[{','.join(rows)}]"


def decode_input(text: str) -> inp.Input:
    stored = json.loads(text)
    if type(stored) is list:
        stored = older.input_of(stored)
    happened: inp.Input = _decoder(INPUTS[stored.pop("is")])(stored)
    return happened


def event_of(stored: dict[str, Any]) -> ev.Event:
    event: ev.Event = _decoder(EVENTS[stored.pop("is")])(stored)
    return event


def _decode_events(text: str) -> list[ev.Event]:
    rows = json.loads(text)
    return list(map(event_of, older.Reading().events(rows) if older.holds_events(text) else rows))


_decode_common = lru_cache(maxsize=REMEMBERED)(_decode_events)


def decode_events(text: str) -> list[ev.Event]:
    return _decode_common(text).copy() if len(text) <= SHORT else _decode_events(text)
