"""Settle what only the whole crawl can tell: depths, originals and main texts.

All three come out the same whatever order the pages were fetched in.
"""

from collections.abc import Sequence

from sitemine.snapshot.depths import click_depths, forwards
from sitemine.snapshot.duplicates import find_originals
from sitemine.snapshot.main_text import main_texts
from sitemine.snapshot.notes import add_notes
from sitemine.store import Connection, crawls, snapshot
from sitemine.store.crawls import Crawl, SnapshotCounts
from sitemine.store.snapshot import Visit


def finish_snapshot(
    connection: Connection, crawl: Crawl, not_found: bytes | None, last: Crawl | None
) -> SnapshotCounts:
    """`last` is the snapshot before, if it was parsed in the same way."""
    visits = add_notes(connection, crawl, not_found)
    depths = click_depths(connection, visits, forwards(connection, crawl, visits))
    originals = find_originals(visits, depths)
    snapshot.save_places(
        connection,
        crawl.id,
        ((visit.url_id, depths.get(visit.url_id), originals.get(visit.url_id)) for visit in visits),
    )

    pages = [visit for visit in visits if visit.is_page]
    distinct = [page for page in pages if page.url_id not in originals]
    if last is None or not _has_same_pages(connection, last, pages):
        snapshot.settle_texts(connection, main_texts(connection, pages, distinct))
    crawls.end(connection, crawl, error=None if pages else "No HTML page was found.")
    return crawls.count_snapshot(connection, crawl)


def _has_same_pages(connection: Connection, last: Crawl, pages: Sequence[Visit]) -> bool:
    """If so, the template and the main texts are the same too."""
    before = {visit.document_id for visit in snapshot.visits(connection, last.id) if visit.is_page}
    return before == {page.document_id for page in pages}
