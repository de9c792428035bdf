"""Leave old snapshots like new ones, so that no other code asks which release wrote them.

This runs after the last migration, so unlike a migration it may use the code of today.
"""

from collections.abc import Iterator

from sqlalchemy import Connection, exists, select

from sitemine.snapshot.dates import save_modification_dates
from sitemine.snapshot.depths import forwards
from sitemine.snapshot.history import record_history
from sitemine.snapshot.languages import Languages
from sitemine.snapshot.link_weights import save_link_weights
from sitemine.snapshot.reader import SnapshotReader
from sitemine.snapshot.role_finding import roles_of
from sitemine.store import crawls, schema
from sitemine.store.crawl import earlier, extent
from sitemine.store.crawls import Crawl, State
from sitemine.store.migrations.reread import reread_pages
from sitemine.store.pages import derived, snapshot, templates
from sitemine_analysis.content.selection import Split


def refresh(connection: Connection, old_format: int) -> None:
    reread_pages(connection, old_format)
    for site in connection.scalars(select(schema.crawls.c.site).distinct()).all():
        for crawl in crawls.of_site(connection, site):
            if crawl.state in (State.FINISHED, State.UNSOUND):
                crawls.set_whole(connection, crawl, extent.is_whole(connection, crawl))
        # An older one is seldom read, and is then read as an unfinished one is.
        for crawl in earlier.up_to_whole(crawls.finished_snapshots(connection, site)):
            _complete(connection, crawl)
        for crawl in crawls.finished_snapshots(connection, site):
            record_history(connection, crawl)


def _complete(connection: Connection, crawl: Crawl) -> None:
    """Store what finishing stores today, and keep the roles and link weights that it has."""
    fetches = snapshot.load_fetches(connection, crawl.id)
    reader = SnapshotReader(connection, crawl, fetches)
    if not (pages := [fetch for fetch in fetches if fetch.is_page]):
        return
    templates.save_selector(connection, crawl.id, reader.selector)
    languages = Languages()

    def splits() -> Iterator[tuple[int, Split]]:
        for fetch, content, split in reader.contents(pages):
            languages.read(fetch, content, split)
            yield fetch.url_id, split

    templates.save_splits(connection, crawl.id, splits())
    languages.save(connection, crawl)
    save_modification_dates(connection, crawl)
    if not derived.load_roles(connection, crawl.id):
        derived.save_roles(connection, crawl.id, roles_of(reader).items())
    of_crawl = schema.fetches.c.crawl_id == crawl.id
    if connection.scalar(select(exists().where(of_crawl, schema.fetches.c.link_score.is_(None)))):
        save_link_weights(connection, crawl, fetches, forwards(connection, crawl, fetches))
