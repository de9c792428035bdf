"""A PDF's author and dates, where its metadata can be believed."""

import re
from datetime import UTC, datetime, timedelta

from sitemine.page.bylines.dates import read_date
from sitemine.page.bylines.names import read_names

_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)(Z|[+-]\d\d'?\d\d)?)?")
# What a program writes for whoever has not given it a name.
_ACCOUNT = re.compile(
    r"\b(?:user|owner|admin\w*|customer|author|unknown|microsoft|windows|office|adobe|pdf|scanner"
    r"|benutzer|usuario|utilisateur|utente)\b|[\d@_\\]",
    re.I,
)
_FIRST_YEAR_OF_PDF = "1993"
_JUST_NOW = timedelta(minutes=5)


def believable_author(declared: str, lang: str | None) -> str | None:
    """People's names, joined with "; ". One word alone is the name of an account."""
    names = () if _ACCOUNT.search(declared) else read_names(declared, lang)
    people = (name for name in names if " " in name or not name.isascii())
    return "; ".join(name for name in people if not name.islower()) or None


def believable_date(declared: str) -> str | None:
    """None of a date from an unset clock, or from a file that is made anew for each request."""
    if not (match := _DATE.match(declared)) or match[1] < _FIRST_YEAR_OF_PDF:
        return None
    year, month, day, hour, minute, second, zone = match.groups()
    time = f"T{hour}:{minute}:{second}{zone.replace(chr(39), '')}" if zone else ""
    date = read_date(f"{year}-{month}-{day}{time}", None)
    recent = (datetime.now(UTC) - _JUST_NOW).isoformat()[:19]
    return date if date and date < recent[: len(date)] else None
