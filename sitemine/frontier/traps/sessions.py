"""Session ids in addresses: a part that never changes the page, and is new at every visit."""

import re
from collections import Counter
from functools import partial

from sitemine.frontier.traps import shapes
from sitemine.frontier.traps.evidence import (
    PAGES_BEFORE_PROBE,
    Evidence,
    Probe,
    links_of,
    signature_of,
)
from sitemine.items import ParsedResponse
from sitemine.page.signature import TOKEN
from sitemine.urls.identity import is_web, origin

# A short value, such as that of `page=2`, is never taken for one.
_IN_QUERY = re.compile(r"(?<=[?&;])([^=&;/]+)=[^&;/]{6,}")
_IN_PATH = re.compile(rf"(?<=/)(?:(?=[^/]*[A-Z\d])[\w-]{{16,}}|\d{{9,}})(?=/)|{TOKEN.pattern}")


class Sessions:
    def __init__(self, evidence: Evidence, entrance: str) -> None:
        self.entrance = entrance
        """Where a visitor is given a session."""
        self._evidence = evidence
        self._first: dict[str, tuple[str, bytes]] = {}
        self._copies: Counter[str] = Counter()
        self._significant: set[str] = set()
        self._learned: set[str] = set()

    def observe(self, page: ParsedResponse) -> None:
        assert page.document
        url = page.url
        for name, rest in _without_session(url):
            if name in self._significant:
                continue
            # A clock on the page must not count as a difference. But where the id is a number,
            # figures may be all that tells two real pages apart.
            is_token = TOKEN.search(url, len(origin(url)))
            fingerprint = signature_of(page) if is_token else page.document.fingerprint
            first, content = self._first.setdefault(rest, (url, fingerprint))
            if content != fingerprint:
                self._significant.add(name)
                self._learned.discard(name)
            elif first != url:
                self._copies[name] += 1
                if self._copies[name] == PAGES_BEFORE_PROBE:
                    self._evidence.suspicions.append(partial(self._judge, name, url))

    def twin(self, url: str) -> str | None:
        """The fetched URL that differs from this one only in its session."""
        parts = _without_session(url) if self._learned else ()
        found = (self._first.get(rest) for name, rest in parts if name in self._learned)
        return next((first[0] for first in found if first), None)

    async def _judge(self, name: str, copy: str, probe: Probe) -> None:
        """Tell a session id, which is new at each fetch, from the ids of look-alike products."""
        for url in (copy, self.entrance):
            once, again = [_having(name, links_of(await probe(url))) for _ in range(2)]
            is_fresh = once and again and once.isdisjoint(again)
            if is_fresh and name not in self._significant:
                self._learned.add(name)
                return


def _having(name: str, links: list[str]) -> set[str]:
    return {link for link in filter(is_web, links) if name in dict(_without_session(link))}


def _without_session(url: str) -> list[tuple[str, str]]:
    """For each part that could be a session id: its name, and the address without it."""
    start = len(origin(url))
    named = [(match[1], match) for match in _IN_QUERY.finditer(url, start)]
    in_path = [
        (shapes.shape_of(url[: match.start()]), match)
        for match in _IN_PATH.finditer(url.partition("?")[0], start)
    ]
    return [(name, url[: match.start()] + url[match.end() :]) for name, match in (*named, *in_path)]
