"""Find the pages that a site has replaced with a notice, by comparing them with their last copies.

No word counts, since a notice may be in any language.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import pairwise

from sitemine.snapshot.main_text import learn_site_selector
from sitemine.store import Connection
from sitemine.store.pages import snapshot
from sitemine.store.pages.snapshot import Content, Fetch
from sitemine.urls.actions import is_login_address
from sitemine.urls.identity import is_web
from sitemine_analysis.content.template import Template

FEWEST_ALIKE = 3
"""So many different pages do not become one by chance."""

_LONGEST_NOTICE = 1000
_MOST_TEXT_KEPT = 0.2
_MOST_TEMPLATE_KEPT = 1 / 3
_SHORTEST_ARTICLE = 300
_SHRINKAGE = 4
_SHORTEST_TEXT = 15
_LEAST_SHARED = 0.6
_FIGURES = re.compile(r"\S*[\d/]\S*")
TEMPORARY_REDIRECTS = (302, 303, 307)


class StandIns:
    def __init__(
        self, connection: Connection, before: Sequence[Fetch], now: Mapping[int, Fetch]
    ) -> None:
        """`before` has the last copy of each distinct page."""
        self._connection = connection
        self._before = before
        self._now = now

    def find(self) -> tuple[set[int], set[int]]:
        """The ids of the URLs that surely gave a stand-in or led to one, and of the likely ones."""
        known = {page.fingerprint for page in self._before}
        sure: set[int] = set()
        likely: set[int] = set()
        changed: list[tuple[Fetch, list[Fetch]]] = []
        for old in self._before:
            chain = redirect_chain(self._now, old.url_id)
            if self._leads_to_login(chain):
                sure.update(fetch.url_id for fetch in chain)
            elif chain and chain[-1].is_page and chain[-1].fingerprint not in known:
                # A PDF that is replaced whole is a new issue, and no notice.
                changed += [(old, chain)] if chain[-1].is_html else []
        olds = snapshot.contents(self._connection, [old for old, _ in changed])
        news = snapshot.contents(self._connection, [chain[-1] for _, chain in changed])
        emptied: dict[int, _Change] = {}
        for (old, was), (_, page), (_, chain) in zip(olds, news, changed, strict=True):
            if not _may_be_replaced(was, page):
                continue
            change = _Change(was, page, self._template)
            if change.is_bare_notice():
                (sure if change.is_sure() else likely).update(fetch.url_id for fetch in chain)
            elif change.is_emptied():
                emptied[old.url_id] = change
        return sure, likely | _saying_the_same(emptied, min(FEWEST_ALIKE, len(self._before)))

    def _leads_to_login(self, chain: Sequence[Fetch]) -> bool:
        if not chain or chain[0].status not in TEMPORARY_REDIRECTS:
            return False
        targets = (fetch.redirect_id for fetch in chain if fetch.redirect_id)
        urls = (snapshot.url_of(self._connection, url_id) for url_id in targets)
        return any(is_web(url) and is_login_address(url) for url in urls)

    @cached_property
    def _template(self) -> Template:
        return learn_site_selector(self._connection, self._before).template


def redirect_chain(fetches: Mapping[int, Fetch], url_id: int) -> list[Fetch]:
    """A URL's fetch, then those that it redirects to, for as far as they were fetched."""
    chain: list[Fetch] = []
    fetch = fetches.get(url_id)
    while fetch and fetch not in chain:
        chain.append(fetch)
        fetch = fetches.get(fetch.redirect_id or 0)
    return chain


def _may_be_replaced(was: Content, page: Content) -> bool:
    """False if the page's longest paragraph, which is most likely its own, is still there."""
    longest = max((block.text for block in was.blocks), key=len, default="")
    return len(longest) < _SHORTEST_ARTICLE or all(block.text != longest for block in page.blocks)


class _Change:
    """A page before and after."""

    def __init__(self, was: Content, page: Content, template: Template) -> None:
        self._was, self._page = was, page
        self._texts = {block.text for block in page.blocks} - {""}
        self._frame = {was.blocks[at].text for at in template.find(was.blocks)} - {""}
        self._had = _own_texts(was, self._frame)
        self._has = _own_texts(page, self._frame)
        # A home page may have little but links, which stand where the template has menus.
        self._had_text = _length(_own_texts(was, template.texts)) >= _SHORTEST_TEXT

    def is_bare_notice(self) -> bool:
        """An edit keeps the page's title, some of its text, or the site's frame around it."""
        is_short = _length(self._texts) <= _LONGEST_NOTICE
        is_renamed = self._page.title != self._was.title
        if not (is_short and self._had_text and is_renamed) or self._keeps_text():
            return False
        if self._frame:
            return len(self._frame & self._texts) <= _MOST_TEMPLATE_KEPT * len(self._frame)
        # A site with no template leaves only the page's own shape to go by.
        has_shrunk = _length(self._had) >= max(_SHORTEST_ARTICLE, _SHRINKAGE * _length(self._texts))
        return self._links() <= 1 and (has_shrunk or self._has_other_shape())

    def is_sure(self) -> bool:
        """Of a bare notice. A longer one may be a landing page."""
        is_brief = _length(self._texts) <= _SHORTEST_ARTICLE and self._links() <= 1
        return is_brief and (bool(self._frame) or self._has_other_shape())

    def is_emptied(self) -> bool:
        is_short = _length(self._has) <= max(_LONGEST_NOTICE, _length(self._had))
        return is_short and not self._keeps_text()

    def is_halved(self) -> bool:
        return 2 * _length(self._has) <= _length(self._had)

    def word_pairs(self) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
        """Those of the page's own text, before and after, with all figures alike."""
        before, after = (
            {pair for text in texts for pair in pairwise(["", *_FIGURES.sub("0", text).split()])}
            for texts in (self._had, self._has)
        )
        return before, after

    def _keeps_text(self) -> bool:
        return _length(self._had & self._texts) > _MOST_TEXT_KEPT * _length(self._had)

    def _has_other_shape(self) -> bool:
        return {b.place for b in self._was.blocks}.isdisjoint(b.place for b in self._page.blocks)

    def _links(self) -> int:
        return sum(block.link_chars > 0 for block in self._page.blocks)


def _saying_the_same(emptied: Mapping[int, _Change], fewest: int) -> set[int]:
    """The pages that now have little but words which many of them have, and once had their own."""
    pairs = {url_id: change.word_pairs() for url_id, change in emptied.items()}
    least = max(2, fewest, len(pairs) / 2)
    counts = [Counter(pair for sides in pairs.values() for pair in sides[at]) for at in (0, 1)]

    def is_common(words: set[tuple[str, str]], side: int) -> bool:
        return sum(counts[side][pair] >= least for pair in words) >= _LEAST_SHARED * len(words)

    alike = {
        url_id
        for url_id, (before, after) in pairs.items()
        if is_common(after, 1) and (emptied[url_id].is_halved() or not is_common(before, 0))
    }
    return alike if len(alike) >= max(2, fewest) else set()


def _own_texts(page: Content, frame: Set[str]) -> set[str]:
    """Without the headline, which a site may still know when the rest cannot be loaded."""
    return {block.text for block in page.blocks if block.text not in page.title} - frame


def _length(texts: Iterable[str]) -> int:
    return sum(map(len, texts))
