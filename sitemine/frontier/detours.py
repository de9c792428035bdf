"""Fetch content before what a CMS generates around it, and only a sample of each kind of view.

A view is a page's history, its print version, or a listing under a filter.
"""

from collections import Counter
from enum import IntEnum

from sitemine_analysis.roles.conventions import Address, read_address

RANK_STEP = 2_000_000
"""The queue goes by depth, so a URL is put off by adding this much for each rank."""


class Rank(IntEnum):
    CONTENT = 0
    ARCHIVE = 1
    VIEW = 2


def rank_of_link(source: str, source_rank: int, target: str, rel: str) -> int:
    address = read_address(target)
    if (address.options or ":" in address.path + address.name) and address.is_view_of(
        read_address(source)
    ):
        return Rank.VIEW
    if address.options:
        return max(source_rank, Rank.ARCHIVE)
    relations = rel.split()
    if (
        ("category" not in relations and not {"tag", "author"}.isdisjoint(relations))
        or address.is_dated
        or address.has_word("archive")
    ):
        return Rank.ARCHIVE
    return source_rank if address.is_numbered else Rank.CONTENT


class ViewSamples:
    """Gives up on a kind of view once the site has disowned enough of them in a row."""

    def __init__(self, size: int) -> None:
        """With a `size` of 0, it never does."""
        self._size = size
        self._barren: Counter[str] = Counter()
        self._real: set[str] = set()

    def observe(self, url: str, *, is_disowned: bool, has_new_links: bool) -> None:
        """A page is disowned if it is missing or `noindex`, or gives way to another address."""
        if "?" not in url and url.count(":") <= url.count(":", 0, url.index("/", 8)):
            return
        for kind in _kinds(read_address(url)):
            self._barren[kind] = 0 if has_new_links else self._barren[kind] + 1
            if not is_disowned:
                self._real.add(kind)

    def refusal(self, url: str) -> str | None:
        """Why not to fetch a view."""
        for kind in _kinds(read_address(url)) if self._size else ():
            if self._barren[kind] >= self._size and kind not in self._real:
                return f"no page with {kind} in its address was one to index"
        return None


def _kinds(address: Address) -> list[str]:
    """Each option's name, and what comes before the page's name in a wiki's address."""
    kinds = [f"{name}=" for name, _ in address.options]
    named = address.identity[1] if address.identity else "/".join(address.steps)
    namespace, colon, rest = named.partition(":")
    tool, slash, _ = rest.partition("/")
    return [*kinds, f"{namespace}:{tool * bool(slash)}"] if colon else kinds
