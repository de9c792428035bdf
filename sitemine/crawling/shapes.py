"""What is left of an address or a page when its numbers and tokens are taken out."""

import re
from hashlib import blake2b
from urllib.parse import unquote

from sitemine.page.urls import origin

_TOKEN = re.compile(
    r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{8,}(?:-[0-9a-f]{4,12}){0,4}"
)
_NUMBER = re.compile(r"\d+")
_MONTH = re.compile(
    r"(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?(?![a-z])",
    re.I,
)
_YEAR = re.compile(
    r"(?<!\d)(?:19|20)\d\d(?=(?:[01]\d){1}(?:[0-3]\d)?(?!\d)|[-/_.](?:\d\d?(?!\d)|[A-Za-z]{3}))|"
    r"(?:(?<=year=)|(?<=[?&]y=)|(?<=\d[-/.]))(?:19|20)\d\d(?!\d)"
)
_QUERY_VALUE = re.compile(r"(?<=[?&;])([^=&;/]+)=[^&;/]*")
_FIGURES = re.compile(r"\d[\d\s.,:/-]*")


def shape_of(url: str) -> str:
    """`/cal/2026/may?day=3` and `/cal/2027/june?day=4` have one shape."""
    return _NUMBER.sub("#", _MONTH.sub("#", _TOKEN.sub("#", url[len(origin(url)) :])))


def without_session(url: str) -> list[tuple[str, str]]:
    """For each part that could be a session id: its name, and the address without it."""
    start = len(origin(url))
    # A short value, such as that of `page=2`, is never taken for one.
    named = [(m[1], m) for m in _QUERY_VALUE.finditer(url, start) if len(m[0]) - len(m[1]) > 6]
    in_path = [("/", match) for match in _TOKEN.finditer(url.partition("?")[0], start)]
    return [(name, url[: match.start()] + url[match.end() :]) for name, match in (*named, *in_path)]


def signature(url: str, title: str, text: str) -> bytes:
    """The same for pages that differ only in figures, and in repeating their own address."""
    words = f"{title}\n{text}"
    path = url[len(origin(url)) :]
    for echo in (url, path, unquote(path), path.partition("?")[0], path.strip("/")):
        words = words.replace(echo, "") if len(echo) > 1 else words
    return blake2b(_FIGURES.sub("#", _TOKEN.sub("#", words)).encode(), digest_size=8).digest()


def has_date(url: str) -> bool:
    return _YEAR.search(url, len(origin(url))) is not None


def is_counted(url: str) -> bool:
    """True if what varies in the address is a plain number."""
    return not has_date(url) and not _TOKEN.search(url, len(origin(url)))


def far_along(url: str) -> str:
    """An address of the same shape, far past the end of any real run of pages."""
    start = len(origin(url))
    path = url[start:]
    if has_date(url):
        # The calendar repeats every 400 years.
        return url[:start] + _YEAR.sub(lambda year: str(int(year[0]) + 4000), path)
    if _TOKEN.search(path):
        return url[:start] + _TOKEN.sub(lambda token: token[0][::-1], path)
    return url[:start] + re.sub(
        r"(?<![%\d])(?<!%\w)\d{1,15}(?=\D*$)", lambda n: f"{int(n[0]) * 10 + 10**7}", path
    )
