"""Phrases such as "2 hours ago", which change while a page stays the same."""

import re
from datetime import timedelta
from functools import cache

from sitemine_analysis.text.detection import primary

_AS_PEOPLE_WRITE = (
    r"(?:an?|\d+) (?:sec|min|hr|hour|day|week|month|year|second|minute)s? ago|just now"
)
# Between them, these take every plural form of every language.
_COUNTS = (1, 2, 3, 5, 11)
_MAY_COUNT = re.compile(r"\d|ago|just now")
_MINUTES = re.compile(
    r"\d+\s*-?\s*(?:(?:min|mín|мин|menit|dakika|dk)\w{0,5}\b\.?|分[钟鐘]?|분)", re.I
)
# What is left of a reading time without its minutes.
_READING = {
    "en": r"(?:est(?:imated)? )?(?:to )?read(?:ing)?(?: time)?",
    "de": r"lese(?:zeit|dauer)(?: ca)?",
    "es": r"(?:tiempo )?de lectura",
    "fr": r"(?:temps )?de lecture",
    "id": r"(?:waktu )?(?:mem)?baca",
    "it": r"(?:tempo )?di lettura",
    "ja": r"(?:この記事は)?約? ?で読めます",
    "nl": r"leestijd",
    "pl": r"(?:czas )?czytania",
    "pt": r"(?:tempo )?de leitura",
    "ru": r"(?:время )?чтения",
    "zh": r"(?:预计)?阅读(?:时间|时长)?",
}
_LABEL = re.compile(r"(?:last )?(?:posted|updated|published|edited|modified|asked|answered)?")
_WORD = re.compile(r"\w+")


def is_time_stamp(line: str, lang: str) -> bool:
    """True of a line that only says how long ago something was, or how long it takes to read."""
    if not _MAY_COUNT.search(line):
        return False
    code = primary(lang) or "en"
    if (rest := _MINUTES.sub(" ", line)) != line:
        patterns = (_READING["en"], _READING.get(code, _READING["en"]))
        if any(re.fullmatch(pattern, _words(rest)) for pattern in patterns):
            return True
    if code == "en" and "ago" not in line and "now" not in line:
        return False
    rest = without_relative_times(line, code)
    return rest != line and _LABEL.fullmatch(_words(rest)) is not None


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))


def without_relative_times(text: str, lang: str) -> str:
    return _phrases(primary(lang)).sub("…", text)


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
