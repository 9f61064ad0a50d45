"""The game's values never change. They are msgspec's structs, which are quick to define, copy, compare and store."""

from typing import TYPE_CHECKING, Any, dataclass_transform

from msgspec import Struct

if TYPE_CHECKING:
    from dataclasses import replace  # mypy checks the fields of this one
else:
    from msgspec.structs import replace

__all__ = ["Stored", "Value", "fields_of", "replace"]


@dataclass_transform(frozen_default=True)
class Value(Struct, frozen=True, forbid_unknown_fields=True):
    """Every field of it is written out, in the journal and on the control socket."""


class Stored(Value, tag_field="is", omit_defaults=True):
    """An input or an event. The journal stores it under its `tag`, and leaves out each field that is at its default.

    So never change a tag, a field's name or a default, and give each new field a default.
    """


def fields_of(base: type[Value], value: Value) -> dict[str, Any]:
    """Those that `value` has from that base class."""
    return {name: getattr(value, name) for name in base.__struct_fields__}
