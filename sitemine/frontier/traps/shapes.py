"""The shape of a URL: what is left when its numbers, months and tokens are taken out."""

import re
from collections.abc import Collection, Iterable

from sitemine.page.signature import TOKEN
from sitemine.urls.identity import origin, path_of

_NUMBER = re.compile(r"\d+")
_LAST_NUMBER = re.compile(r"(?<![%\d])(?<!%\w)\d{1,15}(?=\D*$)")
_MONTH = re.compile(
    r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?(?![a-z])",
    re.I,
)
_YEAR = re.compile(
    r"(?<!\d)(?:19|20)\d\d(?=(?:[01]\d){1}(?:[0-3]\d)?(?!\d)|[-/_.](?:\d\d?(?!\d)|[A-Za-z]{3}))|"
    r"(?:(?<=year=)|(?<=[?&]y=)|(?<=\d[-/.]))(?:19|20)\d\d(?!\d)"
)
_LIKE_YEAR = re.compile(r"(?<![%\d])(?:19|20)\d\d(?!\d)")
# The calendar repeats every 400 years. Some servers take only years that begin with 2,
# and some word the past otherwise than the future.
_YEARS_AHEAD = (4000, 400, -400)


def shape_of(url: str) -> str:
    """`/cal/2026/may?day=3` and `/cal/2027/june?day=4` have one shape."""
    return _NUMBER.sub("#", _MONTH.sub("#", TOKEN.sub("#", path_of(url))))


def shapes_of(urls: Iterable[str]) -> frozenset[str]:
    return frozenset(shape_of(url) for url in urls if url.startswith("http") and url.count("/") > 2)


def has_date(url: str) -> bool:
    return _YEAR.search(path_of(url)) is not None


def in_far_years(url: str, run: Collection[str]) -> list[str]:
    """The address in far-off years, if it has a date. `run` has others of its shape."""
    path, year = path_of(url), _YEAR
    if not has_date(url):
        # A bare 2026 may be an id. But a year stays the same for many pages.
        years = {tuple(_LIKE_YEAR.findall(path_of(other))) for other in (url, *run)}
        if () in years or 2 * len(years) > len(run):
            return []
        year = _LIKE_YEAR
    return [origin(url) + _added(year, ahead, path) for ahead in _YEARS_AHEAD]


def _added(number: re.Pattern[str], amount: int, text: str) -> str:
    return number.sub(lambda found: str(int(found[0]) + amount), text)


def far_along(url: str) -> str:
    """An address of the same shape, far past the end of any real run of pages."""
    path = path_of(url)
    if TOKEN.search(path):
        return origin(url) + TOKEN.sub(lambda token: token[0][::-1], path)
    return origin(url) + _LAST_NUMBER.sub(lambda n: f"{int(n[0]) * 10 + 10**7}", path)
