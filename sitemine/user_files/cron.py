"""Cron expressions, read as cron reads them."""

import re
from datetime import UTC, datetime
from typing import Any

from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger

_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_DAY_RANGE = re.compile(r"(?:\*|([0-7])(?:-([0-7]))?)(?:/([1-7]))?")


def cron_trigger(expression: str, timezone: str | None) -> Any:
    """Unlike cron, APScheduler starts weeks on Monday and wants both day fields to match."""
    text = expression.strip().lower()
    fields = _SHORTHANDS.get(text, text).split()
    if len(fields) != 5:
        raise ValueError("it needs five fields: minute, hour, day, month and weekday")
    minute, hour, day, month, weekday = fields
    days = [{"day": day}, {"day_of_week": _weekdays(weekday)}]
    either = not (day.startswith("*") or weekday.startswith("*"))
    trigger = OrTrigger(
        [
            CronTrigger(minute=minute, hour=hour, month=month, timezone=timezone, **part)
            for part in (days if either else [days[0] | days[1]])
        ]
    )
    if trigger.get_next_fire_time(None, datetime.now(UTC)) is None:
        raise ValueError("that day never comes")
    return trigger


def _weekdays(field: str) -> str:
    for number, name in enumerate(_DAYS):
        field = field.replace(name, str(number))
    names: list[str] = []
    for part in field.split(","):
        if not (match := _DAY_RANGE.fullmatch(part)):
            raise ValueError(f"{part!r} is no weekday")
        first = int(match[1] or 0)
        last = int(match[2] or (match[1] if match[1] and not match[3] else 6))
        names += (
            _DAYS[day % 7]
            for day in range(first, last + 7 * (last < first) + 1, int(match[3] or 1))
        )
    return ",".join(dict.fromkeys(names))
