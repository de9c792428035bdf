"""The number or date in a cell, for sorting."""

import re
from collections import Counter
from collections.abc import Sequence

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = re.compile(rf"(?i)\b({'|'.join(_MONTHS)})[a-z]*\b")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_NUMBER = re.compile(
    r"(?:[^\w\s−-]|[A-Z]{1,3}(?=[$£€\s])|c(?:a|irca)?\.?|\s){0,6}([−-]?)[$£€]?(\d(?:[\d.,]|"
    r"[ ']\d{3}\b)*)\s*([a-zA-Z]*)"
)
_SCALES = {
    "thousand": 1e3,
    "million": 1e6,
    "billion": 1e9,
    "bn": 1e9,
    "trillion": 1e12,
    "K": 1e3,
    "M": 1e6,
    "B": 1e9,
    "T": 1e12,
}
_CURRENCY_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "tn": 1e12}
# In metres and kilograms. One column never holds both kinds.
_UNITS = {
    "mm": 0.001,
    "cm": 0.01,
    "m": 1.0,
    "km": 1000.0,
    "in": 0.0254,
    "ft": 0.3048,
    "feet": 0.3048,
    "mi": 1609.344,
    "miles": 1609.344,
    "g": 0.001,
    "kg": 1.0,
    "t": 1000.0,
    "tonnes": 1000.0,
    "lb": 0.4536,
    "lbs": 0.4536,
}
_FEET_AND_INCHES = re.compile(r"(\d+)\s*(?:ft|['′])\s*(\d+(?:\.\d+)?)\s*(?:in\b|[\"″])")
_DURATION = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:\.\d+)?)(?!\d)")
_DECIMAL_COMMA = re.compile(r"\d\.\d{3}[.,]\d|\d,\d{1,2}(?![\d,])")
_DECIMAL_POINT = re.compile(r"\d,\d{3}[.,]\d|\d\.\d{1,2}(?![\d.])")


def column_values(texts: Sequence[str]) -> list[float | None]:
    """In the column's usual unit. The whole column shows whether a comma is a decimal point."""
    joined = " | ".join(texts)
    comma = len(_DECIMAL_COMMA.findall(joined)) > len(_DECIMAL_POINT.findall(joined))
    found = [_quantity(text, decimal_comma=comma) for text in texts]
    units = Counter(unit for _, unit in filter(None, found) if unit)
    usual = max(units, key=lambda unit: units[unit], default=1.0)
    return [quantity and quantity[0] * ((quantity[1] or usual) / usual) for quantity in found]


def _quantity(text: str, *, decimal_comma: bool) -> tuple[float, float | None] | None:
    """A value, and the size of its unit if it has one."""
    if date := _date(text):
        return date, None
    if match := _DURATION.match(text):
        return 3600 * int(match[1] or 0) + 60 * int(match[2]) + float(match[3]), None
    if match := _FEET_AND_INCHES.match(text):
        return int(match[1]) + float(match[2]) / 12, _UNITS["ft"]
    return _number(text, decimal_comma=decimal_comma)


def _date(text: str) -> float | None:
    if match := _ISO_DATE.match(text):
        return int(match[1]) + int(match[2]) / 13 + int(match[3]) / 420
    month, year = _MONTH.search(text, 0, 12), re.search(r"\b\d{4}\b", text)
    if not (month and year):
        return None
    day = re.search(r"\b\d{1,2}\b", text[: year.start()])
    return (
        int(year[0])
        + (_MONTHS.index(month[1].lower()) + 1) / 13
        + (int(day[0]) if day else 0) / 420
    )


def _number(text: str, *, decimal_comma: bool) -> tuple[float, float | None] | None:
    match = _NUMBER.match(text)
    if match is None:
        return None
    digits = re.sub(r"[ ']", "", match[2]).rstrip(".,")
    digits = digits.replace(".", "").replace(",", ".") if decimal_comma else digits.replace(",", "")
    try:
        value = float(digits.replace(".", "") if digits.count(".") > 1 else digits)
    except ValueError:
        return None
    value, word = -value if match[1] else value, match[3]
    if word in _CURRENCY_SCALES and re.search("[$£€]", match[0]):
        return value * _CURRENCY_SCALES[word], None
    return value * (-1 if word.startswith("BC") else _SCALES.get(word, 1)), _UNITS.get(word)
