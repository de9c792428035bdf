"""Find the pages that a site has replaced with a notice, by comparing them with their last copies.

No word counts, since a notice may be in any language.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from sitemine.page.actions import is_login_address
from sitemine.page.signature import signature
from sitemine.page.urls import is_web
from sitemine.snapshot.main_text import site_template
from sitemine.store import Connection, snapshot
from sitemine.store.snapshot import Content, Visit
from sitemine_analysis.content.template import Template

FEWEST_ALIKE = 3
"""So many different pages do not become one by chance."""

_LONGEST_NOTICE = 1000
_MOST_TEXT_KEPT = 0.2
_MOST_TEMPLATE_KEPT = 1 / 3
_SHORTEST_ARTICLE = 300
_SHRINKAGE = 4
_TEMPORARY_REDIRECTS = (302, 303, 307)


class StandIns:
    def __init__(
        self, connection: Connection, before: Sequence[Visit], now: Mapping[int, Visit]
    ) -> None:
        """`before` has the last copy of each distinct page."""
        self._connection = connection
        self._before = before
        self._now = now

    def find(self) -> set[int]:
        """The ids of the URLs that gave a stand-in, or that led to one."""
        known = {page.fingerprint for page in self._before}
        found: set[int] = set()
        changed: list[tuple[Visit, list[Visit]]] = []
        for old in self._before:
            chain = redirect_chain(self._now, old.url_id)
            if self._leads_to_login(chain):
                found.update(visit.url_id for visit in chain)
            elif chain and chain[-1].is_page and chain[-1].fingerprint not in known:
                # A PDF that is replaced whole is a new issue, and no notice.
                changed += [(old, chain)] if chain[-1].is_html else []
        olds = snapshot.contents(self._connection, [old for old, _ in changed])
        news = snapshot.contents(self._connection, [chain[-1] for _, chain in changed])
        alike: defaultdict[bytes, list[tuple[int, bytes]]] = defaultdict(list)
        for (old, was), (new, page), (_, chain) in zip(olds, news, changed, strict=True):
            if self._is_notice(was, page):
                found.update(visit.url_id for visit in chain)
            elif new.url_id == old.url_id:
                alike[_gist(new, page)].append((new.url_id, _gist(old, was)))
        for gist, pages in alike.items():
            if len({former for _, former in pages} - {gist}) >= FEWEST_ALIKE:
                found.update(url_id for url_id, former in pages if former != gist)
        return found

    def _leads_to_login(self, chain: Sequence[Visit]) -> bool:
        if not chain or chain[0].status not in _TEMPORARY_REDIRECTS:
            return False
        targets = (visit.redirect_id for visit in chain if visit.redirect_id)
        urls = (snapshot.url_of(self._connection, url_id) for url_id in targets)
        return any(is_web(url) and is_login_address(url) for url in urls)

    def _is_notice(self, was: Content, page: Content) -> bool:
        """An edit keeps the page's title, some of its text, or the site's frame around it."""
        texts = {block.text for block in page.blocks}
        length = sum(map(len, texts))
        if length > _LONGEST_NOTICE or page.title == was.title:
            return False
        in_template = self._template.find(was.blocks)
        frame = {was.blocks[at].text for at in in_template} - {""}
        own = {block.text for block in was.blocks} - frame
        own_length = sum(map(len, own))
        if sum(map(len, own & texts)) > _MOST_TEXT_KEPT * own_length:
            return False
        if frame:
            return len(frame & texts) <= _MOST_TEMPLATE_KEPT * len(frame)
        # A site with no template leaves only the page's own shape to go by.
        has_shrunk = own_length >= max(_SHORTEST_ARTICLE, _SHRINKAGE * length)
        return not any(block.link_chars for block in page.blocks) and (
            has_shrunk or {b.place for b in was.blocks}.isdisjoint(b.place for b in page.blocks)
        )

    @cached_property
    def _template(self) -> Template:
        return site_template(self._connection, self._before)


def redirect_chain(visits: Mapping[int, Visit], url_id: int) -> list[Visit]:
    """A URL's visit, then those that it redirects to, for as far as they were fetched."""
    chain: list[Visit] = []
    visit = visits.get(url_id)
    while visit and visit not in chain:
        chain.append(visit)
        visit = visits.get(visit.redirect_id or 0)
    return chain


def _gist(visit: Visit, page: Content) -> bytes:
    """The same for notices that differ only in their address, the time or a token."""
    return signature(visit.url, page.title, Template().main_text(page.blocks))
