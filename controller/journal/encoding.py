"""Inputs and events as compact JSON: `["Shown","player",1,"2S"]`.

The class name comes first, then the fields in order, less any at the end that hold their default. Inside them a
named tuple is an array, a dataclass is an object and a fraction is a string.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from controller.game.events import Burned, Closed, Dealt, Event, Revealed, Told
from controller.game.inputs import Input, Pressed, Reading
from controller.game.kept import Kept
from controller.game.misdeals.catalogue import Remedies
from controller.journal import format_1

Decoder = Callable[[Any], Any]

_INPUTS = {kind.__name__: kind for kind in get_args(Input)}
_EVENTS = {kind.__name__: kind for kind in get_args(Event)}

# Most entries are one card or one close, and there are only so many. Each is encoded once, and decoded once.
_COMMON = {*get_args(Reading), Pressed, Dealt, Revealed, Burned, Told, Closed}
SHORT = 40  # characters
REMEMBERED = 1024


def _nested(value: object) -> object:
    if type(value) is Fraction:
        return str(value)
    if type(value) is Remedies:
        return dict(value)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"cannot journal a {type(value).__name__}")


_dumps = json.JSONEncoder(
    separators=(",", ":"), ensure_ascii=False, check_circular=False, default=_nested
).encode


@cache
def _defaults(kind: type) -> tuple[tuple[str, object], ...]:
    return tuple((field.name, field.default) for field in fields(kind))


def _encode(item: Input | Event) -> str:
    kind: type = type(item)
    defaults = _defaults(kind)
    row = [getattr(item, name) for name, _ in defaults]
    while row and row[-1] == defaults[len(row) - 1][1]:
        row.pop()
    return _dumps([kind.__name__, *row])


_encode_common = lru_cache(maxsize=REMEMBERED)(_encode)


def encode_input(happened: Input) -> str:
    return _encode_common(happened) if type(happened) in _COMMON else _encode(happened)


def encode_events(events: Iterable[Event]) -> str:
    rows = [_encode_common(event) if type(event) in _COMMON else _encode(event) for event in events]
    return f"[{','.join(rows)}]"


def _same(value: object) -> object:
    return value


@cache
def _decoder(hint: Any) -> Decoder:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        (present,) = [_decoder(each) for each in arguments if each is not NoneType]
        return lambda value: None if value is None else present(value)
    if origin is tuple:
        item = _decoder(arguments[0])
        return tuple if item is _same else lambda values: tuple(map(item, values))
    if origin is dict:
        key, item = map(_decoder, arguments)
        return lambda values: {key(name): item(value) for name, value in values.items()}
    if hint is Fraction:
        return lru_cache(maxsize=256, typed=True)(Fraction)  # slow to parse, and every coup has the same few
    if hint is Remedies:
        return lambda chosen: Remedies(**chosen)
    if not isinstance(hint, type):
        return _same
    if issubclass(hint, Enum):
        return {member.value: member for member in hint}.__getitem__
    if issubclass(hint, tuple):
        return _by_position(hint)
    if is_dataclass(hint):
        parts = {name: _decoder(part) for name, part in get_type_hints(hint).items()}

        def by_name(values: Any) -> object:
            named = format_1.kept(values) if hint is Kept and type(values) is list else values
            return hint(**{name: parts[name](value) for name, value in named.items()})

        return by_name
    return _same


@cache
def _by_position(kind: type) -> Decoder:
    hints = get_type_hints(kind).values()
    parts = [(at, part) for at, part in enumerate(map(_decoder, hints)) if part is not _same]

    def by_position(stored: Any) -> object:
        values = list(stored)
        for at, part in parts:
            if at < len(values):
                values[at] = part(values[at])
        return kind(*values)

    return by_position


def decode_input(text: str) -> Input:
    name, *values = json.loads(text)
    happened: Input = _by_position(_INPUTS[name])(values)
    return happened


def _decode_events(text: str) -> list[Event]:
    events: list[Any] = []
    for name, *values in json.loads(text):
        if name not in _EVENTS:
            name, values = format_1.event(name, values)
        events.append(_by_position(_EVENTS[name])(values))
    return events


_decode_common = lru_cache(maxsize=REMEMBERED)(_decode_events)


def decode_events(text: str) -> list[Event]:
    return _decode_common(text).copy() if len(text) <= SHORT else _decode_events(text)
