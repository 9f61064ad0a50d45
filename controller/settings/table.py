"""The table itself, and where it keeps its things."""

import re
from datetime import time
from pathlib import Path

from pydantic import Field, field_validator

from controller.settings.section import ConfigPath, Section


class TableSection(Section):
    id: str = Field("T1", description="Every record has it. Use up to 32 letters, digits, `-`, `_` or `.`.")
    name: str = Field("", max_length=64, description="The scoreboard shows it. By default it is the id.")
    time_zone: str = Field("UTC", description='For example `"Europe/Rome"`. Times are stored in UTC.')
    day_start: time = Field(time(6), description="When a gaming day begins, in that time zone.")

    @field_validator("id")
    @classmethod
    def _id(cls, value: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,31}", value):
            fix = "Use up to 32 letters, digits, '-', '_' or '.'. Put any other text in table.name"
            raise ValueError(f"cannot be {value!r}. {fix}")
        return value

    @field_validator("time_zone")
    @classmethod
    def _time_zone(cls, value: str) -> str:
        if value.upper() == "UTC":
            return "UTC"
        from zoneinfo import ZoneInfo, available_timezones

        try:
            return ZoneInfo(value).key
        except (LookupError, ValueError, OSError):
            if zone := {zone.lower(): zone for zone in available_timezones()}.get(value.lower()):
                return zone
        raise ValueError(f"names no known zone, {value!r}. Use one from `timedatectl list-timezones`")

    @field_validator("day_start", mode="before")
    @classmethod
    def _day_start(cls, value: object) -> object:
        if isinstance(value, str) and re.fullmatch(r"\d?\d[:.]\d\d(:\d\d)?", value.strip()):
            return ":".join(part.zfill(2) for part in re.split("[:.]", value.strip()))
        if not isinstance(value, time):
            raise ValueError('is not a time of day. Write it as "06:00"')
        return value


class JournalFile(Section):
    path: ConfigPath = Field(Path("journal.db"), description="The journal. Keep it on a local disk.")
    backups: ConfigPath | None = Field(
        None,
        description="The folder for the [daily backup](journal.md#backups). Put it on another disk. "
        "By default it is `backups`, beside the journal.",
    )
    copies: int = Field(7, ge=1, le=1000, description="How many daily backups are kept.")

    @property
    def backups_folder(self) -> Path:
        return self.backups or self.path.parent / "backups"


class Control(Section):
    """Limit who may open the socket, because rulings are made through it."""

    socket: ConfigPath = Field(Path("table.sock"), description="Commands reach the table through this file.")
