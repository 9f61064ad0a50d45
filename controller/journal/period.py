"""The house's gaming days, and the stretch of time that a person asks for."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple, Self

from controller.journal.entry import EPOCH
from controller.journal.store import LAST
from controller.problem import Problem

_DAY = timedelta(days=1)
_EXAMPLES = "2025-03-14, 2025-03-14T21:30, or 2025-03-14T20:30Z"


class Period(NamedTuple):
    """In ms since 1970, UTC."""

    start: int = -LAST
    end: int = LAST  # not included

    def has(self, time: int) -> bool:
        return self.start <= time < self.end


ALWAYS = Period()


class Calendar(NamedTuple):
    zone: tzinfo = UTC
    day_start: time = time(6)

    @classmethod
    def of(cls, zone: str, day_start: time) -> Self:
        from zoneinfo import ZoneInfo  # here, so that the daemon starts light

        return cls(UTC if zone == "UTC" else ZoneInfo(zone), day_start)

    def local(self, stored: str) -> datetime:
        """A record's time on the house's clock."""
        return datetime.fromisoformat(stored).astimezone(self.zone)

    def day_of(self, moment: datetime) -> date:
        """The gaming day, named for the date on which it begins."""
        # Compared in UTC, so that an hour which the clocks repeat cannot go back to the day before.
        moment, day = moment.astimezone(UTC), moment.astimezone(self.zone).date()
        return day if moment >= self._begins(day) else day - _DAY

    def day(self, text: str) -> Period:
        if day := self.named_day(text):
            return self._whole(day)
        raise Problem(f"--day {text!r} is not a date. Give year-month-day, such as 2025-03-14, or yesterday.")

    def between(self, first: str | None, last: str | None) -> Period:
        """A date stands for its whole gaming day."""
        start = ALWAYS.start if first is None else self._moment("--from", first).start
        end = ALWAYS.end if last is None else self._moment("--to", last).end
        if start >= end:
            raise Problem(f"--from {first} is not before --to {last}. Swap them.")
        return Period(start, end)

    def _begins(self, day: date) -> datetime:
        return datetime.combine(day, self.day_start, self.zone).astimezone(UTC)

    def _whole(self, day: date) -> Period:
        return Period(_milliseconds(self._begins(day)), _milliseconds(self._begins(day + _DAY)))

    def named_day(self, text: str) -> date | None:
        if (word := text.strip().lower()) in ("today", "yesterday"):
            today = self.day_of(datetime.now(UTC))
            return today if word == "today" else today - _DAY
        parts = re.fullmatch(r"([12]\d{3})[-/.](\d\d?)[-/.](\d\d?)", word)
        try:
            return date(*map(int, parts.groups())) if parts else None
        except ValueError:
            raise Problem(f"There is no such date as {word}. Check the month and the day.") from None

    def _moment(self, option: str, text: str) -> Period:
        if day := self.named_day(text):
            return self._whole(day)
        moment = None
        if re.match(r"[12]\d{3}-\d\d-\d\d[Tt ]\d", text.strip()):
            self.named_day(text.strip()[:10])  # it refuses a day such as 31 November
            with suppress(ValueError):
                moment = datetime.fromisoformat(text.strip().upper())
        if moment is None:
            raise Problem(f"{option} {text!r} is not a time. Give {_EXAMPLES}.")
        moment = moment.replace(tzinfo=moment.tzinfo or self.zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise Problem(
                f"{option} {text}: the clocks in {self.zone} skip or repeat that time. "
                f"Add its offset, as in {moment.isoformat(timespec='minutes')}."
            )
        return Period(_milliseconds(moment), _milliseconds(moment))


def _milliseconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(milliseconds=1)
