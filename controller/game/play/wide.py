"""Copying a named tuple that has many fields, of which an event changes one or two."""

from typing import Any, TypeVar

Wide = TypeVar("Wide", bound=type[Any])


def wide(kind: Wide) -> Wide:
    """Gives it a `_replace` that visits only the fields that change. The standard one visits them all."""
    index = {name: at for at, name in enumerate(kind._fields)}

    def _replace(self: tuple[object, ...], /, **changes: object) -> object:
        values = list(self)
        for name in changes:
            values[index[name]] = changes[name]
        return tuple.__new__(kind, values)

    kind._replace = _replace
    return kind
