"""Fill the columns of `pages` that an earlier release did not store."""

from collections.abc import Sequence

from sitemine.snapshot.depths import forwards
from sitemine.snapshot.link_weights import save_link_weights
from sitemine.snapshot.roles import fill_roles
from sitemine.snapshot.saving import try_saving
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import links, snapshot


def fill_page_facts(database: Database, chosen: Sequence[Crawl]) -> None:
    """For a reader of the `pages` view."""
    fill_roles(database, chosen)
    for crawl in chosen:
        _fill_link_weights(database, crawl)


def _fill_link_weights(database: Database, crawl: Crawl) -> None:
    with database.read(crawl) as connection:
        if not crawl.finished or not links.lacks_weights(connection, crawl.id):
            return
        fetches = snapshot.load_fetches(connection, crawl.id)
        forward = forwards(connection, crawl, fetches)
    try_saving(database, lambda saving: save_link_weights(saving, crawl, fetches, forward))
