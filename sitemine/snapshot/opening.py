"""Open a snapshot for a feature to read."""

from collections.abc import Iterator
from contextlib import contextmanager

from sitemine.snapshot.reader import SnapshotReader
from sitemine.snapshot.role_finding import roles_of
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import derived, snapshot


@contextmanager
def open_snapshot(database: Database, crawl: Crawl) -> Iterator[SnapshotReader]:
    """Every page has a role. Those of an unfinished crawl are found now, and not saved."""
    with database.read(crawl) as connection:
        fetches = snapshot.load_fetches(connection, crawl.id)
        if not all(fetch.role for fetch in fetches if fetch.is_page):
            found = roles_of(SnapshotReader(connection, crawl, fetches))
            known = found | derived.load_pinned_roles(connection, crawl.id)
            fetches = [fetch._replace(role=known.get(fetch.url_id)) for fetch in fetches]
        yield SnapshotReader(connection, crawl, fetches)
