"""Cron expressions, read as Debian's cron reads them."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from tzlocal import get_localzone

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_SATURDAY = _DAYS.index("sat")
_DAY_RANGE = re.compile(r"([0-7])(?=[-/])(?:-([0-7]))?(?:/([1-7]))?")


@dataclass(frozen=True, slots=True)
class Cron:
    expression: str
    timezone: tzinfo

    def next_after(self, moment: datetime) -> datetime:
        """In UTC, since Python compares two times of one zone by the clock on the wall."""
        times = CronSim(self.expression, moment.astimezone(self.timezone))
        # While an hour repeats, cronsim may first give a time from that hour's first pass.
        return next(due for time in times if (due := time.astimezone(UTC)) > moment)


def read_cron(expression: str, timezone: str | None) -> Cron:
    """Raises `ValueError` for the expression, and `LookupError` for the timezone."""
    text = expression.strip().lower()
    fields = _SHORTHANDS.get(text, text).split()
    if len(fields) != 5:
        raise ValueError("it needs five fields: minute, hour, day, month and weekday")
    minute, hour, day, month, weekday = fields
    day, weekday = day.replace("last", "L"), ",".join(map(_listed, weekday.split(",")))
    cron = Cron(f"{minute} {hour} {day} {month} {weekday}", _zone(timezone))
    try:
        cron.next_after(datetime.now(UTC))
    except CronSimError as error:
        raise ValueError(f"it has a {str(error).lower()}") from None
    except StopIteration:
        raise ValueError("that day never comes") from None
    return cron


def _zone(name: str | None) -> tzinfo:
    try:
        return ZoneInfo(name) if name else get_localzone()
    except (ValueError, OSError) as error:
        raise LookupError(name) from error


def _listed(weekdays: str) -> str:
    """Spell out a range. cronsim refuses `fri-mon`, and would let `mon/2` run on to Sunday."""
    for number, name in enumerate(_DAYS):
        weekdays = weekdays.replace(name, str(number))
    if not (match := _DAY_RANGE.fullmatch(weekdays)):
        return weekdays
    first, last, step = int(match[1]), int(match[2] or _SATURDAY), int(match[3] or 1)
    return ",".join(str(day % 7) for day in range(first, last + 7 * (last < first) + 1, step))
