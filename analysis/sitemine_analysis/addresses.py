"""What a URL's path says about a page's place."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

_INDEX_NAME = re.compile(
    r"(?:_?index|readme)(?:\.[a-z]{2}(?:-[a-z]+)?)?(?:\.\w+)?|default\.(?:aspx?|htm|cfm|php)|", re.I
)
_EXTENSION = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|md)$", re.I)
_ROUTERS = frozenset("node index page pages content item view html cgi-bin component p".split())
_NUMBER = re.compile(r"(\d{1,18})")
_ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:[-/](?:\d\d?|[A-Z][a-z]{2})){0,2}$|/\?")


def index_folder(url: str) -> str | None:
    """The folder that this URL is the index page of, if it is one."""
    folder, _, name = url.rpartition("/")
    return f"{folder}/" if "?" not in url and _INDEX_NAME.fullmatch(name) else None


def folders(url: str) -> tuple[str, ...]:
    """The names of the folders that the page lies in."""
    return tuple(url.partition("?")[0].split("/")[3:-1])


def route(url: str) -> tuple[str, ...]:
    """The page's path as steps: `/a/`, `/a/index.html`, `/a.html` and `/a` all give ("a",)."""
    path, _, query = url.partition("?")
    name = () if index_folder(path) else (_EXTENSION.sub("", path.rpartition("/")[2]),)
    return (*folders(path), *name, *([f"?{query}"] if query else []))


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    """How many steps or words both begin with."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def readable(step: str) -> str:
    """A step of a route as a title."""
    words = " ".join(re.sub(r"[-_+]", " ", unquote(step)).split())
    return words[:1].upper() + words[1:]


def names_a_subject(folder: str) -> bool:
    """False of a folder that only routes a request, such as `index.php` or `node`."""
    return not _EXTENSION.search(folder) and folder.lower() not in _ROUTERS


def natural_key(text: str) -> tuple[str | int, ...]:
    """Sorts "page2" before "page10"."""
    return tuple(int(part) if odd % 2 else part for odd, part in enumerate(_NUMBER.split(text)))


def is_archive(steps: tuple[str, ...]) -> bool:
    """Whether a route ends in a date or in a query."""
    return _ARCHIVE.search("/".join(("", *steps))) is not None
