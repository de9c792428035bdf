"""Phrases such as "2 hours ago", which change while a page stays the same."""

import re
from datetime import timedelta
from functools import cache

from babel.dates import TIMEDELTA_UNITS, format_timedelta

from sitemine_analysis.text.locales import known_locale

_AS_PEOPLE_WRITE = (
    r"(?:an?|\d+) (?:sec|min|hr|hour|day|week|month|year|second|minute)s? ago|just now"
)
# Between them, these take every plural form of every language.
_COUNTS = (1, 2, 3, 5, 11)


def without_relative_times(text: str, lang: str) -> str:
    return _phrases(lang.partition("-")[0].lower()).sub("…", text)


@cache
def _phrases(code: str) -> re.Pattern[str]:
    locale = known_locale(code) or "en"
    written = {
        format_timedelta(
            timedelta(seconds=-count * seconds),
            threshold=1,
            add_direction=True,
            format=width,
            locale=locale,
        )
        for _, seconds in TIMEDELTA_UNITS
        for count in _COUNTS
        for width in ("long", "short")
    }
    patterns = {re.sub(r"\d+", r"\\d+", re.escape(" ".join(phrase.split()))) for phrase in written}
    longest_first = sorted(patterns, key=lambda pattern: (-len(pattern), pattern))
    return re.compile("|".join((rf"\b(?:{_AS_PEOPLE_WRITE})\b", *longest_first)), re.I)
