"""Save the main text and the role of each page, in one pass over the stored pages."""

from collections.abc import Iterator, Sequence

from sitemine.snapshot.main_text import read_sample
from sitemine.snapshot.pages import PageReader
from sitemine.snapshot.role_finding import RoleFinder, pinned_roles
from sitemine.store import Connection, crawls
from sitemine.store.crawls import Crawl
from sitemine.store.pages import roles, snapshot
from sitemine.store.pages.snapshot import Fetch
from sitemine.store.results import site_files
from sitemine.store.search import indexing
from sitemine_analysis.content.selection import learn_selector
from sitemine_analysis.content.template import as_text
from sitemine_analysis.progress import tracked


def save_contents(
    connection: Connection, crawl: Crawl, fetches: Sequence[Fetch], last: Crawl | None
) -> None:
    """`last` is the snapshot before, if it was parsed in the same way."""
    pages = [fetch for fetch in fetches if fetch.is_page]
    is_latest = [last] == crawls.finished_snapshots(connection, crawl.site)[:1]
    if last and is_latest and _has_same_pages(connection, last, pages):
        roles.save_found(connection, crawl.id, roles.found(connection, last.id).items())
    else:
        _read_pages(connection, crawl, PageReader(connection, crawl, fetches), pages)
    if pins := site_files.load_files(connection, crawl.site).get("pins"):
        roles.save_pinned(connection, crawl.id, pinned_roles(pages, pins).items())


def _read_pages(
    connection: Connection, crawl: Crawl, reader: PageReader, pages: Sequence[Fetch]
) -> None:
    sampled = read_sample(connection, reader.originals)
    finder = RoleFinder(connection, crawl, reader, learn_selector(list(sampled.values())))

    def main_texts() -> Iterator[tuple[Fetch, str]]:
        """In the order of their rows, in which the full-text index grows most quickly."""
        ordered = sorted(pages, key=lambda page: page.document_id or 0)
        others = snapshot.contents(connection, [page for page in ordered if page not in sampled])
        for page in tracked("finding main texts", ordered, len(ordered)):
            content = sampled.pop(page, None) or next(others)[1]
            yield page, as_text(map(content.blocks.__getitem__, finder.read(page, content)))

    # Snapshots share their unchanged pages, and a part of the site shows less of its template.
    has_whole = any(c.is_whole for c in crawls.finished_snapshots(connection, crawl.site))
    indexing.save_texts(connection, main_texts(), only_new=has_whole and not crawl.is_whole)
    roles.save_found(connection, crawl.id, finder.roles(pages))


def _has_same_pages(connection: Connection, last: Crawl, pages: Sequence[Fetch]) -> bool:
    """If so, the template, the main texts and the roles are the same too."""
    before = snapshot.load_fetches(connection, last.id)
    return {(v.url_id, v.document_id) for v in before if v.is_page} == {
        (page.url_id, page.document_id) for page in pages
    }
