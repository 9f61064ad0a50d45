"""The house's gaming days, and the stretch of time that a person asks for."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple, Self

from controller.journal.entry import EPOCH
from controller.journal.store import LAST
from controller.problem import Problem

_DAY = timedelta(days=1)


class Period(NamedTuple):
    """In ms since 1970, UTC."""

    start: int = -LAST
    end: int = LAST  # not included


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
        text = text.strip().lower()
        if text in ("today", "yesterday"):
            return self.day_of(datetime.now(UTC)) - _DAY * (text == "yesterday")
        try:
            parts = re.fullmatch(r"([12]\d{3})[-/.](\d\d?)[-/.](\d\d?)", text)
            return date(*map(int, parts.groups())) if parts else None
        except ValueError:
            return None

    def _moment(self, option: str, text: str) -> Period:
        if day := self.named_day(text):
            return self._whole(day)
        try:
            if not re.match(r"[12]\d{3}-\d\d-\d\d[Tt ]\d", text.strip()):
                raise ValueError
            moment = datetime.fromisoformat(text.strip().upper())
        except ValueError:
            raise Problem(
                f"{option} {text!r} is not a time. Give 2025-03-14, 2025-03-14T21:30, or 2025-03-14T20:30Z."
            ) from None
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=self.zone)
            if moment.utcoffset() != moment.replace(fold=1).utcoffset():
                raise Problem(
                    f"{option} {text}: the clocks in {self.zone} skip or repeat that time. "
                    f"Add its offset, as in {moment.isoformat(timespec='minutes')}."
                )
        return Period(_milliseconds(moment), _milliseconds(moment))


def _milliseconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(milliseconds=1)
