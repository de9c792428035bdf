"""Read a price as a number and a currency."""

import math
import re
from collections.abc import Callable

from sitemine_analysis.text.locales import known_locale

_PLAIN = re.compile(r"\d{1,15}(?:\.(?:\d{1,2}|\d{4,9}))?")
# Either a thousand or a fraction.
_AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,]*\d)")
_CODE = re.compile(r"[A-Za-z]{3}")
_LONGEST = 100


def read_price(
    value: object, currency: str | None, language: Callable[[], str]
) -> tuple[float | None, str | None]:
    """`currency` is as declared. `language` is asked only where the spelling needs it."""
    code = currency.upper() if currency and _CODE.fullmatch(currency) else None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None, code
    text = str(value).strip()[:_LONGEST]
    if (code or not currency) and (_PLAIN.fullmatch(text) or not isinstance(value, str)):
        return (amount if math.isfinite(amount := float(text)) else None), code
    # Slow to import, and most pages write their prices for machines.
    from babel import Locale
    from babel.numbers import get_decimal_symbol
    from price_parser import Price

    locale = Locale(known_locale(language()) or "en")
    decimal = None
    if match := _AMBIGUOUS.search(text):
        decimal = get_decimal_symbol(locale)
        text = text if match[1] == decimal else text.replace(match[1], "")
    elif _PLAIN.fullmatch(text) or text.startswith(("0.", "0,")):
        decimal = "," if "," in text else "."
    price = Price.fromstring(text, currency_hint=currency, decimal_separator=decimal)
    if not code and (sign := price.currency):
        # Too many countries share the dollar's sign.
        codes = {own: name for name, own in locale.currency_symbols.items() if own != "$"}
        code = codes.get(sign) or (sign if sign.isupper() and _CODE.fullmatch(sign) else None)
    return price.amount_float, code
