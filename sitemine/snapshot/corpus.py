"""Load one site's snapshot as the analyses need it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from sitemine.errors import SitemineError
from sitemine.output.terminal import counted, say
from sitemine.snapshot.opening import open_snapshot
from sitemine.snapshot.page_names import find_page
from sitemine.snapshot.roles import say_left_out
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import snapshot
from sitemine_analysis.pages import SHOWN_ROLES, Page, Role, gives_way, is_closed, shelved
from sitemine_analysis.progress import tracked
from sitemine_analysis.roles.teasers import without_teasers
from sitemine_analysis.trails import declared_trail

if TYPE_CHECKING:
    from sitemine_analysis.text.vectors import PageVectors


@dataclass(frozen=True, kw_only=True)
class Corpus:
    pages: list[Page]
    """The original pages. A link to a duplicate or a redirect leads to the page behind it."""
    home: str | None
    noindex: frozenset[str]
    aliases: Mapping[str, str]
    """The URL of the original page behind each fetched URL."""
    copies: Mapping[str, str]
    """The part of `aliases` that is duplicates, and not redirects."""
    utility_copies: frozenset[str] = frozenset()

    @cached_property
    def shown(self) -> "Corpus":
        """Without archives and utility pages, and without what listings repeat of their items."""
        pages = [page for page in self.pages if page.role in SHOWN_ROLES]
        return replace(self, pages=without_teasers(pages), copies=self._copies_of(pages))

    @cached_property
    def is_closed(self) -> bool:
        """Whether the site as a whole is marked noindex, as a staging copy is."""
        return is_closed([page.url in self.noindex for page in self.pages if page.is_html])

    @cached_property
    def without_noindex(self) -> "Corpus":
        """Without the pages marked noindex, unless the site is. A listing leads its section."""
        pages = [p for p in self.pages if p.url not in self.noindex or p.role == Role.LISTING]
        keeps_all = self.is_closed or len(pages) in (0, len(self.pages))
        return self if keeps_all else replace(self, pages=pages)

    @cached_property
    def indexable(self) -> set[str]:
        """The pages that advice may send a reader to. A staging copy stands for the live site."""
        noindex = frozenset() if self.is_closed else self.noindex
        urls = {page.url for page in self.pages}
        return {
            page.url
            for page in self.pages
            if page.role in SHOWN_ROLES
            and page.url not in noindex
            and not gives_way(page.url, page.canonical or None, urls)
        }

    def chosen(self, *, all_pages: bool) -> "Corpus":
        """The pages that a command takes, with a word on those that it leaves out."""
        if all_pages:
            return self
        say_left_out(page.role for page in self.pages)
        return self.shown

    def _copies_of(self, pages: Sequence[Page]) -> dict[str, str]:
        urls = {page.url for page in pages}
        return {
            copy: url
            for copy, url in self.copies.items()
            if url in urls and copy not in self.utility_copies
        }

    @cached_property
    def vectors(self) -> "PageVectors":
        from sitemine_analysis.text.vectors import PageVectors  # Slow to import.

        return PageVectors(self.pages)

    def find(self, address: str, *, suggest: bool = True) -> str:
        """The URL of the page that a user means by a whole address or by the end of one."""
        return find_page(self.aliases, address, suggest=suggest)

    def find_all(self, addresses: Iterable[str], source: object) -> dict[str, str]:
        """As `find`, for the addresses in a file. One that is gone costs only a warning."""
        found: dict[str, str] = {}
        problems: list[SitemineError] = []
        for address in sorted(addresses):
            try:
                found[address] = self.find(address, suggest=not problems)
            except SitemineError as error:
                problems.append(error)
        if problems:
            say(f"{source}: passed over {counted(len(problems), 'URL')}. {problems[0]}")
        return found


def load_corpus(database: Database, crawl: Crawl, *, links: bool = True) -> Corpus:
    with open_snapshot(database, crawl) as reader:
        fetches, originals, aliases = reader.fetches, reader.originals, reader.aliases
        pages = shelved(
            reader.page(*stored, snapshot.links_of if links else None)
            for stored in tracked("reading pages", reader.contents(originals), len(originals))
        )
    return Corpus(
        pages=pages,
        home=reader.home,
        noindex=frozenset(fetch.url for fetch in originals if fetch.is_noindex),
        aliases=aliases,
        copies={v.url: aliases[v.url] for v in fetches if v.duplicate_of_id and v.url in aliases},
        utility_copies=frozenset(
            v.url for v in fetches if v.duplicate_of_id and v.role not in SHOWN_ROLES
        ),
    )


def load_hidden(
    database: Database, crawl: Crawl, corpus: Corpus, shown: Iterable[Page]
) -> list[Page]:
    """The pages that are not in `shown`, and the duplicates, with only their breadcrumb trails."""
    urls = {page.url for page in shown}
    hidden = [page for page in corpus.pages if page.url not in urls]
    with open_snapshot(database, crawl) as reader:
        originals = {fetch.document_id for fetch in reader.originals}
        copies = [
            fetch
            for fetch in reader.fetches
            if fetch.url in corpus.copies and fetch.document_id not in originals
        ]
        for fetch, content, split in reader.contents(copies):
            if trail := declared_trail(reader.page(fetch, content, split, snapshot.links_of)):
                original = corpus.copies[fetch.url]
                hidden.append(Page(url=fetch.url, canonical=original, trail=tuple(trail)))
    return hidden


def load_corpora(database: Database, chosen: Sequence[Crawl], *, links: bool = False) -> Corpus:
    return joined([load_corpus(database, crawl, links=links) for crawl in chosen])


def joined(parts: Sequence[Corpus]) -> Corpus:
    """Several sites as one corpus. A page that lies in two of them counts once."""
    if len(parts) == 1:
        return parts[0]
    aliases = {url: page for part in parts for url, page in part.aliases.items()}
    pages = {page.url: page for part in parts for page in part.pages}
    return Corpus(
        pages=list(pages.values()),
        home=parts[0].home,
        noindex=frozenset(url for part in parts for url in part.noindex),
        aliases=aliases,
        copies={url: page for part in parts for url, page in part.copies.items()},
        utility_copies=frozenset(url for part in parts for url in part.utility_copies),
    )
