"""Read a price as a number and a currency."""

import math
import re
from collections.abc import Callable

from sitemine_analysis.text.locales import known_locale

_PLAIN = re.compile(r"\d{1,15}(?:\.(?:\d{1,2}|\d{4,9}))?")
# Either a thousand or a fraction.
_AMBIGUOUS = re.compile(r"(\d{1,3})([.,])(\d{3})")
# As Babel has them. The third is the number of decimals in cash.
_USUAL_DIGITS = (2, 0, 2, 0)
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
    amount = float(text) if _PLAIN.fullmatch(text) or not isinstance(value, str) else None
    if amount is None or (currency and not code):
        written, code = _read_written(text, code, currency, language())
        amount = written if amount is None else amount
    return (amount if amount is not None and math.isfinite(amount) else None), code


def _read_written(
    text: str, code: str | None, hint: str | None, language: str
) -> tuple[float | None, str | None]:
    # Slow to import, and most pages write their prices for machines.
    from babel.core import Locale, get_global
    from babel.numbers import get_decimal_symbol
    from price_parser import Price

    locale = Locale(known_locale(language) or "en")
    price = Price.fromstring(text, currency_hint=hint)
    if not code and (sign := price.currency):
        # Too many countries share the dollar's sign.
        codes = {own: name for name, own in locale.currency_symbols.items() if own != "$"}
        code = codes.get(sign) or (sign if sign.isupper() and _CODE.fullmatch(sign) else None)
    if match := _AMBIGUOUS.fullmatch(price.amount_text or ""):
        has_cents = get_global("currency_fractions").get(code or "", _USUAL_DIGITS)[2] > 0
        is_fraction = match[1] == "0" or (has_cents and match[2] == get_decimal_symbol(locale))
        return float(f"{match[1]}{'.' * is_fraction}{match[3]}"), code
    return price.amount_float, code
