"""The number or date in a cell, for sorting."""

import re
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
_DECIMAL_COMMA = re.compile(r"\d\.\d{3}[.,]\d|\d,\d{1,2}(?![\d,])")
_DECIMAL_POINT = re.compile(r"\d,\d{3}[.,]\d|\d\.\d{1,2}(?![\d.])")


def column_values(texts: Sequence[str]) -> list[float | None]:
    """The column as a whole shows whether a comma is a decimal point."""
    joined = " | ".join(texts)
    comma = len(_DECIMAL_COMMA.findall(joined)) > len(_DECIMAL_POINT.findall(joined))
    return [_date(text) or _number(text, decimal_comma=comma) for text in texts]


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


def _number(text: str, *, decimal_comma: bool) -> float | None:
    match = _NUMBER.match(text)
    if match is None:
        return None
    digits = re.sub(r"[ ']", "", match[2]).rstrip(".,")
    digits = digits.replace(".", "").replace(",", ".") if decimal_comma else digits.replace(",", "")
    try:
        value = float(digits.replace(".", "") if digits.count(".") > 1 else digits)
    except ValueError:
        return None
    scale = -1 if match[3].startswith("BC") else _SCALES.get(match[3], 1)
    return value * scale * (-1 if match[1] else 1)
