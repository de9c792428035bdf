"""Save a site's template, and each page's main text, role and language, in one pass."""

from collections.abc import Iterator, Sequence

from sitemine.snapshot.languages import Languages
from sitemine.snapshot.main_text import read_sample
from sitemine.snapshot.reader import SnapshotReader
from sitemine.snapshot.role_finding import RoleFinder, pinned_roles
from sitemine.store import Connection, crawls
from sitemine.store.crawls import Crawl
from sitemine.store.pages import derived, snapshot, templates
from sitemine.store.pages.snapshot import Fetch
from sitemine.store.results import site_files
from sitemine.store.rows import chunks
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
        derived.save_roles(connection, crawl.id, derived.load_roles(connection, last.id).items())
        languages = derived.load_column(connection, last.id, "language")
        derived.save_column(connection, crawl.id, "language", languages.items())
        templates.copy_template(connection, last.id, crawl.id)
    else:
        _read_pages(SnapshotReader(connection, crawl, fetches), pages)
    if pins := site_files.load_files(connection, crawl.site).get("pins"):
        derived.save_pinned_roles(connection, crawl.id, pinned_roles(pages, pins).items())


def _read_pages(reader: SnapshotReader, pages: Sequence[Fetch]) -> None:
    connection, crawl = reader.connection, reader.crawl
    sampled = read_sample(connection, reader.originals)
    selector = learn_selector(list(sampled.values()))
    templates.save_selector(connection, crawl.id, selector)
    finder, languages = RoleFinder(reader, selector), Languages()

    def main_texts() -> Iterator[tuple[Fetch, str]]:
        """In the order of their rows, in which the full-text index grows most quickly."""
        ordered = sorted(pages, key=lambda page: page.document_id or 0)
        others = snapshot.contents(connection, [page for page in ordered if page not in sampled])
        for chunk in chunks(tracked("finding main texts", ordered, len(ordered))):
            splits = {}
            for page in chunk:
                content = sampled.pop(page, None) or next(others)[1]
                splits[page.url_id] = split = selector.split(content)
                finder.read(page, content, split)
                languages.read(page, content, split)
                yield page, as_text(map(content.blocks.__getitem__, split.main))
            templates.save_splits(connection, crawl.id, splits.items())

    # Snapshots share their unchanged pages, and a part of the site shows less of its template.
    has_whole = any(c.is_whole for c in crawls.finished_snapshots(connection, crawl.site))
    indexing.save_texts(connection, main_texts(), only_new=has_whole and not crawl.is_whole)
    derived.save_roles(connection, crawl.id, finder.roles(pages))
    languages.save(connection, crawl)


def _has_same_pages(connection: Connection, last: Crawl, pages: Sequence[Fetch]) -> bool:
    """If so, the template, the main texts and the roles are the same too."""
    before = snapshot.load_fetches(connection, last.id)
    return {(v.url_id, v.document_id) for v in before if v.is_page} == {
        (page.url_id, page.document_id) for page in pages
    }
