"""Phrases such as "2 hours ago", which change while a page stays the same."""

import re
from datetime import timedelta
from functools import cache

_AS_PEOPLE_WRITE = (
    r"(?:an?|\d+) (?:sec|min|hr|hour|day|week|month|year|second|minute)s? ago|just now"
)
# Between them, these take every plural form of every language.
_COUNTS = (1, 2, 3, 5, 11)
_MAY_COUNT = re.compile(r"\d|ago|just now")
_MINUTES = re.compile(r"\d\s*-?\s*(?:m[ií]n|мин|хв|menit|dakika|dk|phút|分|분|นาที)", re.I)
_READS = re.compile(
    r"\bread(?:ing)?\b|lese|lees|lect[uo]|leitura|lettura|l[äæ]s|czyt|čten|чтени|читан|baca|okuma|"
    r"đọc|阅读|閱讀|読|읽|อ่าน",
    re.I,
)
_WORD = re.compile(r"[^\W\d_]+")
_MOST_WORDS_OF_READING_TIME = 5
_MOST_WORDS_OF_LABEL = 2


def is_time_stamp(line: str, lang: str) -> bool:
    """True of a line that only says how long ago something was, or how long it takes to read."""
    if not _MAY_COUNT.search(line) or line.endswith((".", "!", "?", "。")):
        return False
    if _READS.search(line) and _MINUTES.search(line):
        return len(_WORD.findall(line)) <= _MOST_WORDS_OF_READING_TIME
    if lang[:2].lower() in ("en", "") and "ago" not in line and "now" not in line:
        return False
    rest = without_relative_times(line, lang)
    return rest != line and len(_WORD.findall(rest)) <= _MOST_WORDS_OF_LABEL


def without_relative_times(text: str, lang: str) -> str:
    return _phrases(lang.partition("-")[0].lower()).sub("…", text)


@cache
def _phrases(code: str) -> re.Pattern[str]:
    # Slow to import.
    from babel.dates import TIMEDELTA_UNITS, format_timedelta

    from sitemine_analysis.text.locales import known_locale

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
