"""What every section of the config file shares."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, GetPydanticSchema, ValidationInfo
from pydantic_core import core_schema

# Or pydantic searches every installed package for plug-ins, at each start.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


class Section(BaseModel):
    """A section's docstring and its keys' descriptions are their entries in the config reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True, defer_build=True)


def read_by(parse: Callable[[object], object]) -> GetPydanticSchema:
    """Like pydantic's `PlainValidator`, which takes several times as long to build."""
    return GetPydanticSchema(lambda *_: core_schema.no_info_plain_validator_function(parse))


def beside_config(path: Path | str, info: ValidationInfo) -> Path:
    if "\0" in str(path):
        raise ValueError("holds a NUL character. Type the path again")
    folder: Path = (info.context or {}).get("folder") or Path.cwd()
    return folder / os.path.expanduser(path)  # noqa: PTH111 - Path's own raises on an unknown user


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


ConfigPath = Annotated[Path, AfterValidator(beside_config)]
"""Absolute once loaded: a relative path starts at the config file."""

AnyCase = BeforeValidator(_lower)
"""For a choice among fixed words."""
