"""Fetch only a sample of each kind of view that adds nothing to the site.

A view is a page's history, its print version, or a listing under a filter or in another order.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable
from itertools import combinations

from sitemine_analysis.roles.conventions import Address, read_address

_WORD = re.compile(r"\w+")
_LONGEST_LABELS = 200
"""So many characters may name a listing's filters and count its items."""
_MOST_REMEMBERED = 500_000
_MOST_OPTIONS = 8

_Combination = tuple[str, tuple[str, ...]]
"""A script or a folder, and the names of two or more parameters."""


class ViewSamples:
    """Gives up on a kind of view once enough of them in a row were disowned or were repeats."""

    def __init__(self, size: int, known: Container[str]) -> None:
        """With a `size` of 0, it never does. `known` has the URLs that the crawl has seen."""
        self._known = known
        self._size = size
        self._barren: Counter[str | _Combination] = Counter()
        self._real: set[str] = set()
        self._fruitful: Counter[_Combination] = Counter()
        self._seen: set[int] = set()
        """The hashes of the blocks and the words of views, and of the pages that have views."""

    def observe(
        self,
        url: str,
        texts: Callable[[], Iterable[str]],
        *,
        is_disowned: bool,
        has_new_links: bool,
        has_views: bool,
    ) -> None:
        """A page is disowned if it is missing or `noindex`, or gives way to another address."""
        may_be_view = "?" in url or url.count(":") > url.count(":", 0, url.index("/", 8))
        if not self._size or not (may_be_view or has_views):
            return
        new_text, has_new_words = self._remember(texts()) if has_views or "?" in url else (1, True)
        if not may_be_view:
            return
        address = read_address(url)
        for kind in _kinds(address):
            self._barren[kind] = 0 if has_new_links else self._barren[kind] + 1
            if new_text and not is_disowned:
                self._real.add(kind)
        if combination := self._combination(url, address):
            says_more = (has_new_words or new_text > _LONGEST_LABELS) and not is_disowned
            is_fruitful = says_more or has_new_links
            self._fruitful[combination] += is_fruitful
            self._barren[combination] = 0 if is_fruitful else self._barren[combination] + 1

    def refusal(self, url: str, *, is_view: bool) -> str | None:
        """Why not to fetch a linked URL, or None. `is_view` says that its link made it one."""
        if not self._size or not (is_view or "&" in url):
            return None
        address = read_address(url)
        for kind in _kinds(address) if is_view else ():
            if self._barren[kind] >= self._size and kind not in self._real:
                return f"no page with {kind} in its address was a new one to index"
        if (combination := self._combination(url, address)) and self._is_spent(combination):
            return f"pages with {' and '.join(sorted(set(combination[1])))} only repeat others"
        return None

    def _combination(self, url: str, address: Address) -> _Combination | None:
        """None unless two of its parameters are optional, as filters are and an id is not."""
        if len(names := sorted(name for name, _ in address.parameters)) < 2:
            return None
        base, _, query = url.partition("?")
        pairs = query.split("&")
        fewer = ("&".join(pairs[:at] + pairs[at + 1 :]) for at in range(len(pairs)))
        if sum(f"{base}?{rest}" in self._known for rest in fewer) < 2:
            return None
        is_script = "." in address.path.rpartition("/")[2]
        return address.path if is_script else "/".join(address.steps[:-1]), tuple(names)

    def _is_spent(self, combination: _Combination) -> bool:
        """Filters multiply, so if each pair of them only gives repeats, so do all together."""
        place, names = combination

        def is_barren(kind: _Combination) -> bool:
            # The more a kind has brought, the longer it may bring nothing.
            return self._barren[kind] >= self._size + 2 * self._fruitful[kind]

        pairs = ((place, pair) for pair in combinations(names, 2))
        return is_barren(combination) or (
            len(names) <= _MOST_OPTIONS and all(map(is_barren, pairs))
        )

    def _remember(self, texts: Iterable[str]) -> tuple[int, bool]:
        """How many characters the texts that are new have, and whether any of their words is."""
        if len(self._seen) > _MOST_REMEMBERED:
            self._seen.clear()
        texts = {text for text in texts if hash(text) not in self._seen}
        words = {hash(word) for text in texts for word in _WORD.findall(text.lower())}
        has_new_words = not words <= self._seen
        self._seen.update(words, map(hash, texts))
        return sum(map(len, texts)), has_new_words


def _kinds(address: Address) -> list[str]:
    """Each option's name, and what comes before the page's name in a wiki's address."""
    kinds = [f"{name}=" for name, _ in address.options]
    named = address.identity[1] if address.identity else "/".join(address.steps)
    namespace, colon, rest = named.partition(":")
    tool, slash, _ = rest.partition("/")
    return [*kinds, f"{namespace}:{tool * bool(slash)}"] if colon else kinds
