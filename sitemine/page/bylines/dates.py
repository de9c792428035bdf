"""Turn dates, as machines and people write them, into ISO 8601."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sitemine.page.bylines.words import words_for
from sitemine_analysis.text.detection import primary

if TYPE_CHECKING:
    from babel import Locale

YEAR = re.compile(r"\d\d\d\d")

_ISO_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:[\d:.]+) ?(Z|UTC|GMT|[+-][\d:]+)", re.I)
_MAIL_TIME = re.compile(r"(?:\w{3}, )?\d\d? \w{3} \d{4} [\d:]+ (?:GMT|UTC?|[+-]\d{4})")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T[\d:Z+-]+)?")
_IN_URL = re.compile(r"/((?:19|20)\d\d)([/-])(\d\d?)\2(\d\d?)[/_-]+[^/?#]*[^\W\d_]")
# Marks are not word characters, and the months of Indic scripts and Thai have them.
_WORD = r"[^\s\d,./|:()–—·•-]"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|°)?"
_YEAR = r"(?P<year>\d{4})"
_FORMS = [
    re.compile(rf"(?<!\d)(?<!\d[./-]){form}(?!\d)", re.I)
    for form in (
        rf"{_YEAR}\s?[-/.年년]\s?(?P<month>\d\d?)\s?[-/.月월]\s?{_DAY}",
        rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?{_YEAR}",
        rf"{_DAY}[\s.-]*(?:(?:de|of) )?(?P<name>{_WORD}{{2,}}(?: \d\d?)?)[\s.,-]*(?:del? )?{_YEAR}",
        rf"(?<!{_WORD})(?P<name>{_WORD}{{3,}})\.? ?{_DAY}(?:, ?|\.? ){_YEAR}",
        rf"{_YEAR}\.? (?P<name>{_WORD}{{3,}})\.? {_DAY}",
    )
]
_EARLIEST_YEAR = 1800
_BUDDHIST_ERA = 543
# What programs write for "no date".
_EPOCHS = (date(1970, 1, 1), date(1969, 12, 31), date(1900, 1, 1), date(1899, 12, 30))
_LONGEST_VALUE = 200


class WrittenDate(NamedTuple):
    start: int
    end: int
    iso: str | None
    """None if it is impossible, or if its day and month could be swapped."""


def read_date(value: str, lang: str | None) -> str | None:
    """A time in UTC if the value has a time and a zone, or else a date."""
    value = value.strip()[:_LONGEST_VALUE]
    if moment := _moment(value):
        is_possible = _iso(moment.year, moment.month, moment.day)
        return is_possible and f"{moment.astimezone(UTC).isoformat()[:19]}Z"
    if compact := _COMPACT.fullmatch(value):
        return _iso(*map(int, compact.groups()))
    return next((found.iso for found in find_dates(value, lang)), None)


def find_dates(text: str, lang: str | None) -> list[WrittenDate]:
    """Each date with a day, a month and a year, in order."""
    dates: list[WrittenDate] = []
    for found in sorted(_matches(text, lang), key=lambda found: found.start):
        if not dates or found.start >= dates[-1].end:
            dates.append(found)
    return dates


def date_in_url(url: str) -> str | None:
    """The date before a post's name. A date that ends an address is an archive's."""
    match = _IN_URL.search(url)
    return _iso(int(match[1]), int(match[3]), int(match[4])) if match else None


def _moment(value: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if match := _ISO_TIME.fullmatch(value):
            zone = "Z" if match[3].isalpha() else match[3]
            return datetime.fromisoformat(f"{match[1]}T{match[2]}{zone}")
        if _MAIL_TIME.fullmatch(value):
            moment = parsedate_to_datetime(value)
            return moment if moment.tzinfo else None
    return None


def _matches(text: str, lang: str | None) -> Iterator[WrittenDate]:
    for form in _FORMS if YEAR.search(text) else ():
        for match in form.finditer(text):
            parts = match.groupdict()
            year = int(parts["year"])
            if year > _EARLIEST_YEAR + _BUDDHIST_ERA and primary(lang or "") == "th":
                year -= _BUDDHIST_ERA
            if "first" in parts:
                month, day = _month_and_day(int(parts["first"]), int(parts["second"]), lang)
            else:
                day = int(parts["day"])
                month = int(parts["month"]) if "month" in parts else _month(parts["name"], lang)
            if month or "name" not in parts:
                yield WrittenDate(*match.span(), _iso(year, month, day))


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        found = date(year, month, day)
    except ValueError:
        return None
    # It is already tomorrow somewhere.
    is_past = found <= datetime.now(UTC).date() + timedelta(days=1)
    return (
        found.isoformat() if is_past and year >= _EARLIEST_YEAR and found not in _EPOCHS else None
    )


def _month_and_day(first: int, second: int, lang: str | None) -> tuple[int, int]:
    """The month is 0 if nothing decides which is which."""
    if first == second or second > 12:
        return first, second
    if first > 12:
        return second, first
    locale = _locale(lang)
    # English is written both ways, so only a country decides it.
    if locale is None or (locale.language == "en" and not locale.territory):
        return 0, 0
    order = "".join(dict.fromkeys(re.findall("[dMy]", locale.date_formats["short"].pattern)))
    return {"Mdy": (first, second), "dMy": (second, first)}.get(order, (0, 0))


def _month(name: str, lang: str | None) -> int:
    name = name.casefold()
    if lang and primary(lang) != "en" and (month := _local_months(lang).get(name)):
        return month
    months = enumerate(words_for(None).english_months, 1) if len(name) >= 3 else ()
    return next((number for number, month in months if month.startswith(name)), 0)


@lru_cache(maxsize=256)
def _local_months(lang: str) -> dict[str, int]:
    locale = _locale(lang)
    if locale is None:
        return {}
    return {
        name.casefold().removeprefix("de ").rstrip("."): number
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for number, name in locale.months[context][width].items()
    }


@lru_cache(maxsize=256)
def _locale(lang: str | None) -> "Locale | None":
    if not lang:
        return None
    # Babel takes 50 ms to load, which most crawls need not spend.
    from babel import Locale, UnknownLocaleError

    for tag in (lang, primary(lang)):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(tag, sep="-")
    return None
