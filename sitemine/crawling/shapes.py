"""What is left of an address or a page when its numbers and tokens are taken out."""

import re
from collections.abc import Collection, Iterable
from hashlib import blake2b
from urllib.parse import unquote

from sitemine.page.urls import origin

_SHORTEST_TOKEN = 8
TOKEN = re.compile(
    r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])"
    rf"[A-Za-z0-9]{{{_SHORTEST_TOKEN},}}(?:-[0-9a-f]{{4,12}}){{0,4}}"
)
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
_FIGURES = re.compile(r"\d[\d\s.,:/-]*")
# The calendar repeats every 400 years. Some servers take only years that begin with 2,
# and some word the past otherwise than the future.
_YEARS_AHEAD = (4000, 400, -400)


def shape_of(url: str) -> str:
    """`/cal/2026/may?day=3` and `/cal/2027/june?day=4` have one shape."""
    return _NUMBER.sub("#", _MONTH.sub("#", TOKEN.sub("#", path_of(url))))


def shapes_of(urls: Iterable[str]) -> frozenset[str]:
    return frozenset(shape_of(url) for url in urls if url.startswith("http") and url.count("/") > 2)


def path_of(url: str) -> str:
    """With the query."""
    return url[len(origin(url)) :]


def signature(url: str, title: str, text: str) -> bytes:
    """The same for pages that differ only in figures, and in repeating their own address."""
    words = f"{title}\n{text}"
    path = path_of(url)
    for echo in (url, path, unquote(path), path.partition("?")[0], path.strip("/")):
        words = words.replace(echo, "") if len(echo) > 1 else words
    # Looking for a token at every letter would cost as much as parsing the page.
    plain = [
        TOKEN.sub("#", word) if len(word) >= _SHORTEST_TOKEN and not word.isalpha() else word
        for word in words.split(" ")
    ]
    return blake2b(_FIGURES.sub("#", " ".join(plain)).encode(), digest_size=8).digest()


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
