"""Read a snapshot's stored pages as the analyses see them."""

import json
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from sitemine.page.directives import snippet_limit
from sitemine.page.meta import breadcrumb_trail, declared_site_name, declared_types
from sitemine.snapshot.depths import forwards
from sitemine.snapshot.main_text import learn_site_selector
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.pages import snapshot, templates
from sitemine.store.pages.snapshot import Content, Fetch
from sitemine.store.rows import chunks
from sitemine.urls.identity import without_twin_parts
from sitemine_analysis.addresses import index_folder
from sitemine_analysis.content.selection import Selector, Split
from sitemine_analysis.pages import Link, Page, Role
from sitemine_analysis.text.detection import find_language
from sitemine_analysis.text.markup import without_markup

_PAGES_AT_ONCE = 100

LinkReader = Callable[[Connection, Fetch], Iterable[Sequence[Any]]]


class SnapshotReader:
    """It reads through the connection, so it is valid only while that is open."""

    def __init__(self, connection: Connection, crawl: Crawl, fetches: Sequence[Fetch]) -> None:
        self.connection = connection
        self.crawl = crawl
        self.fetches = fetches
        self.originals = [fetch for fetch in fetches if fetch.is_original]

    @cached_property
    def _original_of(self) -> dict[int, str]:
        forward = forwards(self.connection, self.crawl, self.fetches)
        return _original_pages(self.fetches, self.originals, forward)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The URL of the original page behind each fetched URL."""
        original_of = self._original_of
        return {f.url: original_of[f.url_id] for f in self.fetches if f.url_id in original_of}

    @cached_property
    def home(self) -> str | None:
        return _home(self.crawl, self.fetches, self.aliases)

    @cached_property
    def selector(self) -> Selector:
        """As it was stored when the crawl ended, or else learned now."""
        stored = templates.load_selector(self.connection, self.crawl.id)
        return stored or learn_site_selector(self.connection, self.originals)

    def contents(self, pages: Sequence[Fetch]) -> Iterator[tuple[Fetch, Content, Split]]:
        """Each page with its main blocks, in the order given, a few in memory at a time."""
        for chunk in chunks(pages, _PAGES_AT_ONCE):
            stored = templates.load_splits(
                self.connection, self.crawl.id, [p.url_id for p in chunk]
            )
            for fetch, content in snapshot.contents(self.connection, chunk):
                yield fetch, content, stored.get(fetch.url_id) or self.selector.split(content)

    def page(
        self, fetch: Fetch, content: Content, split: Split, read_links: LinkReader | None
    ) -> Page:
        """A link to a duplicate or a redirect leads to the original page behind it."""
        aliases, original_of = self.aliases, self._original_of
        robots, open_graph = json.loads(fetch.robots), json.loads(content.open_graph or "{}")
        links = [
            # Calling `Link` would run Python code for each of millions.
            tuple.__new__(
                Link, (original_of[to], part, sys.intern(anchor), rel, block, bool(leads))
            )
            for to, part, anchor, rel, block, leads in (
                read_links(self.connection, fetch) if read_links else ()
            )
            if to in original_of
        ]
        return Page(
            url=fetch.url,
            title=content.title,
            description=without_markup(content.description),
            keywords=tuple(content.keywords),
            lang=sys.intern(content.lang),
            language=sys.intern(_language(fetch, content, split) or ""),
            blocks=content.blocks,
            template=frozenset(range(len(content.blocks))).difference(split.left),
            main=array("I", split.main),
            links=tuple(links),
            trail=tuple(aliases.get(u, u) for u in breadcrumb_trail(content.json_ld, fetch.url)),
            snippet_limit=snippet_limit(robots),
            is_html=fetch.is_html,
            role=Role(fetch.role or Role.CONTENT),
            h1=content.h1 or "",
            shared_title=str(open_graph.get("title") or ""),
            author=content.author or "",
            published_at=content.published_at or "",
            robots=tuple(robots),
            canonical=aliases.get(fetch.canonical or "", ""),
            types=_shared(declared_types(content.json_ld, open_graph)),
            site_name=sys.intern(declared_site_name(content.json_ld, open_graph)),
        )


def _language(fetch: Fetch, content: Content, split: Split) -> str | None:
    """An unfinished crawl has none stored. Finding the roles, which comes first, needs none."""
    if fetch.language or fetch.role is None:
        return fetch.language
    return find_language(map(content.blocks.__getitem__, split.main), content.lang)


@lru_cache(maxsize=256)
def _shared(types: frozenset[str]) -> frozenset[str]:
    return types


def _original_pages(
    fetches: Sequence[Fetch], originals: Sequence[Fetch], forward: dict[int, int]
) -> dict[int, str]:
    original_of = {fetch.url_id: fetch.url for fetch in originals}
    forward = forward | {v.url_id: v.duplicate_of_id for v in fetches if v.duplicate_of_id}
    for url_id in forward:
        chain: dict[int, None] = {}
        while url_id in forward and url_id not in chain and url_id not in original_of:
            chain[url_id] = None
            url_id = forward[url_id]
        if url_id in original_of:
            original_of |= dict.fromkeys(chain, original_of[url_id])
    return original_of


def _home(crawl: Crawl, fetches: Sequence[Fetch], aliases: Mapping[str, str]) -> str | None:
    """The index page of the site's folder, or else a lone seed."""
    reached = [fetch for fetch in fetches if fetch.url in aliases]
    site = without_twin_parts(crawl.site)
    indexes = [v for v in reached if without_twin_parts(index_folder(v.url) or "") == site]
    if indexes:
        return aliases[min(indexes, key=lambda fetch: (not fetch.is_seed, len(fetch.url))).url]
    seeds = {aliases[fetch.url] for fetch in reached if fetch.is_seed}
    if len(set(aliases.values())) == 1:
        seeds = set(aliases.values())
    return seeds.pop() if len(seeds) == 1 else None
