"""The numbers, dates and durations of a column, for sorting."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_decimal_symbol

from sitemine_analysis.text.locales import known_locale
from sitemine_analysis.topk import lexicon

_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_DOTTED_DATE = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})")
_NUMBER = re.compile(
    r"(?:[^\w\s−–-]|[A-Z]{1,3}(?=[$£€\s])|c(?:a|irca)?\.?|\s){0,6}([−–-]?)[$£€]?"
    r"(\d(?:[.,]?\d|[ '’]\d{3}\b)*)(?:\s?[×x]\s?10\^(-?\d\d?))?\s*([^\W\d]*)"
)
# Accounts write a loss so. A bare year in brackets is none.
_IN_BRACKETS = re.compile(r"[$£€]?\s?\((?!(?:1[5-9]|20)\d\d\))[^()]+\)[\s%\w]{0,8}")
_ONE_GROUP = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_FEET_AND_INCHES = re.compile(r"(\d+)\s*(?:ft|['′])\s*(\d+(?:\.\d+)?)\s*(?:in\b|[\"″])")
_DURATION = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)(?!\d)")
_CURRENCY_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_MOST_DIGITS = 40


class Quantity(NamedTuple):
    value: float
    unit: float | None = None
    """Its size, in metres or kilograms."""


class Language(NamedTuple):
    decimal_mark: str | None
    """None if the page does not say which language it is in."""
    scales: dict[str, float]
    months: dict[str, int]


class Numbers(NamedTuple):
    values: list[float | None]
    """In the column's usual unit."""
    doubt: str | None
    """How a number such as 1.310 was read, if nothing settles it and the order depends on it."""


@cache
def language(tag: str) -> Language:
    """A page may write numbers and dates as its language does, or as English does."""
    code = known_locale(tag)
    scales, months = {"bn": 1e9}, dict[str, int]()
    for locale in (Locale("en"), Locale(code or "en")):
        for patterns in locale.compact_decimal_formats.values():
            for size, pattern in (pair for forms in patterns.values() for pair in forms.items()):
                if pattern.pattern.count("0") == 1:
                    scales[pattern.suffix[0].strip(" \xa0.'")] = float(size)
        for width in ("wide", "abbreviated"):
            months |= {n.lower().strip("."): at for at, n in locale.months["format"][width].items()}
    scales.pop("", None)
    return Language(get_decimal_symbol(code) if code else None, scales, months)


def read_column(texts: Sequence[str], written: Language) -> Numbers:
    """A cell such as 53,2 shows its own decimal mark. The rest follow it, or the language."""
    numbers = [match[2] for match in map(_NUMBER.match, texts) if match]
    votes = Counter(filter(None, map(_own_mark, numbers)))
    mark = max(votes, key=lambda mark: votes[mark], default=written.decimal_mark or ".")
    values = _values(texts, written, mark)
    unclear = next(filter(_ONE_GROUP.fullmatch, numbers), None)
    if (
        not unclear
        or len(votes) == 1
        or (not votes and written.decimal_mark and mark not in unclear)
    ):
        return Numbers(values, None)
    if _order(values) == _order(_values(texts, written, "," if mark == "." else ".")):
        return Numbers(values, None)
    return Numbers(
        values, f"{unclear} was read as a {'decimal' if mark in unclear else 'whole'} number"
    )


def _order(values: Sequence[float | None]) -> list[int]:
    return sorted(range(len(values)), key=lambda at: values[at] or 0)


def _values(texts: Sequence[str], written: Language, mark: str) -> list[float | None]:
    found = [
        _date(text, written) or _measure(text) or _number(text, written, mark) for text in texts
    ]
    units = Counter(unit for _, unit in filter(None, found) if unit)
    usual = max(units, key=lambda unit: units[unit], default=1.0)
    return [quantity and quantity.value * (quantity.unit or usual) / usual for quantity in found]


def _own_mark(digits: str) -> str | None:
    """The decimal mark that a number must have been written with."""
    marks = [sign for sign in digits if sign in ".,"]
    if not marks or _ONE_GROUP.fullmatch(digits):
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else "," if marks[-1] == "." else "."


def _number(text: str, written: Language, mark: str) -> Quantity | None:
    if not (match := _NUMBER.match(text)) or len(match[2]) > _MOST_DIGITS:
        return None
    sign, digits, power, word = match.groups()
    parts = digits.partition(_own_mark(digits) or mark)[::2]
    is_loss = bool(sign or _IN_BRACKETS.fullmatch(text))
    value = float("-" * is_loss + ".".join(re.sub(r"\D", "", part) for part in parts))
    if word == "k" or (word in _CURRENCY_SCALES and re.search("[$£€]", match[0])):
        return Quantity(value * _CURRENCY_SCALES[word])
    scale = -1 if word.startswith("BC") else written.scales.get(word, 10.0 ** int(power or 0))
    return Quantity(value * scale, lexicon.UNIT_SIZES.get(word))


def _measure(text: str) -> Quantity | None:
    if match := _DURATION.match(text):
        return Quantity(3600 * int(match[1] or 0) + 60 * int(match[2]) + float(match[3]))
    match = _FEET_AND_INCHES.match(text)
    return match and Quantity(int(match[1]) + float(match[2]) / 12, lexicon.UNIT_SIZES["ft"])


def _date(text: str, written: Language) -> Quantity | None:
    if match := _ISO_DATE.match(text):
        year, month, day = map(int, match.groups())
    elif match := _DOTTED_DATE.match(text):
        day, month, year = map(int, match.groups())
    elif match := re.match(
        r"(?:(\d\d?)\w{0,2}\.? )?([^\W\d]+)\.? (?:(\d\d?)\w{0,2},? )?(\d{4})\b", text
    ):
        year, month = int(match[4]), written.months.get(match[2].lower(), 0)
        day = int(match[1] or match[3] or 0)
    return Quantity(year + month / 13 + day / 420) if match and month else None
